"""Turns a flow of lizards into routes that can be walked one after another.

A flow ignores the rule that lizards may not share a pillar. Two steps restore the rule. First, if a
route passes a lizard that stays, that lizard takes over the rest of the route, and the lizard that
began the route stays instead. Second, the flow is made acyclic and the lizards furthest downstream
leave first, so every pillar on a route is already vacant.
"""

from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import Claimed
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.decomposition import exact_flows_of, settle, split
from cutwater.kernels.searches.paths import cut_up
from cutwater.results import Array, collector_paused
from cutwater.rooms.room import Room


class Traffic(NamedTuple):
    """Flow between cells, by flat index. It enters at ``starts`` and leaves at ``ends``."""

    tails: Array
    heads: Array
    amounts: Array
    starts: Array
    supplies: Array
    ends: Array
    deliveries: Array


def turn_round(backward: Traffic, cells: int) -> Traffic:
    """Convert a preflow from the exits to the lizards into a flow from the lizards to the exits."""
    graph, flows = _network(backward, cells)
    _settle(graph, flows)
    jumps, supplies = len(backward.tails), len(backward.starts)
    return Traffic(
        tails=backward.heads,
        heads=backward.tails,
        amounts=flows[:jumps],
        starts=backward.ends,
        supplies=backward.deliveries,
        ends=backward.starts,
        deliveries=flows[jumps : jumps + supplies],
    )


def walkable_routes(traffic: Traffic, lizards: Array, cells: int) -> tuple[Array, Array]:
    """The cells of all routes end to end, and each route's length."""
    # Give every lizard a supply of 1. Settling then cancels flow into its pillar before its own.
    graph, flows = _network(traffic._replace(starts=lizards, supplies=np.ones_like(lizards)), cells)
    rank = np.empty(cells + 2, np.int32)
    rank[_settle(graph, flows)] = np.arange(cells + 2, dtype=np.int32)
    starts = slice(len(traffic.tails), len(traffic.tails) + len(lizards))
    downstream_first = np.argsort(-rank[lizards])
    graph.heads[starts], flows[starts] = lizards[downstream_first], flows[starts][downstream_first]
    steps, ends, _ = split(graph, Claimed(flows))
    return steps[steps < cells], np.diff(np.array([0, *ends])) - 2


def list_routes(
    steps: Array, lengths: Array, shape: tuple[int, int], base: int
) -> list[list[tuple[int, int]]]:
    """The routes as lists of (row, col), counted from ``base``."""
    visited = np.zeros(shape[0] * shape[1], bool)
    visited[steps] = True
    rows, cols = divmod(np.flatnonzero(visited), shape[1])
    cells = np.empty(len(visited), object)
    with collector_paused():
        places = zip((rows + base).tolist(), (cols + base).tolist(), strict=True)
        cells[visited] = np.fromiter(places, object, len(rows))
        picks = steps.astype(np.int32, copy=False)
        return cut_up(cells.tolist(), picks, np.cumsum(lengths, dtype=np.intp))


def _settle(arcs: ArcList, flows: Array) -> Array:
    exact = exact_flows_of(arcs, flows)
    order = settle(arcs, exact)
    flows[:] = exact.wholes[: len(flows)]
    return order


def _network(traffic: Traffic, cells: int) -> tuple[ArcList, Array]:
    ends = np.append(traffic.starts, traffic.ends)
    jumps = ArcList(traffic.tails, traffic.heads, np.zeros(cells, np.uint8))
    graph = jumps.with_terminals(ends, np.arange(len(ends)) < len(traffic.starts))
    amounts = (traffic.amounts, traffic.supplies, traffic.deliveries)
    return graph, np.concatenate(amounts, dtype=np.int64)


def left_behind(room: Room, steps: Array, lengths: Array) -> Array:
    """Mark the lizards that start none of these routes."""
    staying = np.asarray(room.lizards) > 0
    staying[steps[np.cumsum(lengths) - lengths]] = False
    return staying.reshape(room.shape)
