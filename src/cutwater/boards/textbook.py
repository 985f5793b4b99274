"""The explicit networks by which the two problems are taught. Source and sink come last."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutwater.boards.board import Board
from cutwater.boards.cells import unpadded
from cutwater.boards.jumps import count_jumps, half_widths, list_jumps
from cutwater.boards.room import Room
from cutwater.kernels.layouts import LEFT, SINK, SOURCE
from cutwater.limits import MAX_ARCS, MAX_CELLS, MAX_NODES, require_at_most
from cutwater.networks.amounts import Amounts, concatenate, infinities, narrowest
from cutwater.networks.closure import independent_set_network
from cutwater.networks.graph import Graph
from cutwater.results import Array


class Textbook(NamedTuple):
    graph: Graph
    capacities: Amounts
    cells: Array  # The flat index of the cell that each node stands for.
    moves: int  # This many arcs, which come first, are attacks or jumps.


def placement_network(board: Board, only: Array | None = None) -> Textbook:
    """A node for each free cell, or ``only`` some, and attacks from one colour to the other."""
    attacks, free = board.attacks(), board.free if only is None else only
    is_left = unpadded(attacks.grid, np.asarray(attacks.side)) == LEFT
    is_left &= free
    require_at_most(int(is_left.sum()) * len(attacks.offsets), MAX_ARCS, "arcs in the network")
    lefts, rights = _join(is_left, free, board.moves)
    cells = np.flatnonzero(free)
    weights = board.worth[cells]
    weights = replace(
        weights, values=weights.values.astype(np.promote_types(weights.values.dtype, np.int32))
    )
    graph, capacities = independent_set_network(weights, is_left.ravel()[cells], lefts, rights)
    return Textbook(graph, capacities, cells, len(lefts))


def escape_network(room: Room) -> Textbook:
    """A node before each pillar, then a node after each, with jumps from after to before."""
    heights = np.asarray(room.heights)
    cells = np.flatnonzero(heights)
    count, widths = len(cells), half_widths(room.jump, room.metric, *room.shape)
    require_at_most(2 * count + 2, MAX_NODES, "nodes in the network")
    require_at_most(count * (count_jumps(widths) + 3), MAX_ARCS, "arcs in the network")
    pillars = heights.reshape(room.shape) > 0
    tails, heads = _join(pillars, pillars, list_jumps(widths) if count else [])
    nodes = np.arange(count, dtype=np.int32)
    lizards = nodes[np.asarray(room.lizards)[cells] > 0]
    exits = nodes[np.frombuffer(room.exits(), np.uint8)[cells] > 0]
    role = np.zeros(2 * count + 2, np.uint8)
    role[-2:] = SOURCE, SINK
    graph = Graph(
        np.concatenate((tails + count, exits + count, nodes, np.full_like(lizards, 2 * count))),
        np.concatenate((heads, np.full_like(exits, 2 * count + 1), nodes + count, lizards)),
        role,
    )
    capacities = concatenate(
        infinities(len(tails) + len(exits)),
        Amounts(narrowest(np.minimum(heights[cells], np.uint64(MAX_CELLS + 1)))),
        Amounts(np.ones_like(lizards)),
    )
    return Textbook(graph, capacities, np.tile(cells, 2), len(tails))


def _join(starts: Array, targets: Array, moves: Sequence[tuple[int, int]]) -> tuple[Array, Array]:
    """Each move from ``starts`` to ``targets``, with cells numbered among the targets."""
    rows, cols = targets.shape
    number = np.cumsum(targets, dtype=np.int32).reshape(targets.shape) - 1
    tails, heads = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
    for down, right in moves:
        if abs(down) < rows and abs(right) < cols:
            here = np.s_[max(-down, 0) : rows - max(down, 0), max(-right, 0) : cols - max(right, 0)]
            there = np.s_[max(down, 0) : rows + min(down, 0), max(right, 0) : cols + min(right, 0)]
            joined = starts[here] & targets[there]
            tails.append(number[here][joined])
            heads.append(number[there][joined])
    all_tails = np.concatenate(tails)
    by_tail = np.argsort(all_tails, kind="stable")
    return all_tails[by_tail], np.concatenate(heads)[by_tail]
