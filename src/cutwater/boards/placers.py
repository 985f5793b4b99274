"""Three ways to solve a board. Each finds the value at once, and cells and proof on demand."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import Protocol

import numpy as np

from cutwater.boards.board import Board, Pairs
from cutwater.boards.cells import flat_cells, unpadded
from cutwater.boards.textbook import placement_network
from cutwater.kernels.layouts import LEFT, NONE, RIGHT
from cutwater.kernels.pseudoflow import Pseudoflow, tree_flows
from cutwater.networks.amounts import Amounts, exact_sum
from cutwater.networks.solution import solve
from cutwater.results import Array

_WORD_TOTAL = 2**61


class Placer(Protocol):
    value: Fraction

    def cells(self) -> Array: ...

    def pairs(self) -> Pairs: ...


def placer_for(board: Board, method: str) -> Placer:
    if method != "auto":
        return _NetworkPlacer(board, method)
    if board.weights is None:
        return _MatchingPlacer(board, Amounts(np.ones(1, np.int32)))
    values = board.weights.values
    heaviest = values.max(initial=0)
    if len(values) and not ((values != heaviest) & (values != 0)).any():
        return _MatchingPlacer(board, board.weights[[values.argmax()]])
    weights = board.weights.as_integers()
    total = exact_sum(weights.values)
    if total < _WORD_TOTAL:
        return _PseudoflowPlacer(board, weights, total)
    return _NetworkPlacer(board, method)


class _MatchingPlacer:
    """All free cells are worth the same, so the best is what a minimum vertex cover leaves."""

    def __init__(self, board: Board, worth: Amounts) -> None:
        self.board, self.worth, self.attacks = board, worth, board.attacks()
        self.matching = self.attacks.match()
        self.value = (self.matching.present - self.matching.size) * worth.total()

    def cells(self) -> Array:
        covered = np.frombuffer(self.matching.cover(self.attacks.stencil), bool)
        cells: Array = self.board.free & ~unpadded(self.attacks.grid, covered)
        return cells

    def pairs(self) -> Pairs:
        mate, grid = np.asarray(self.matching.mate), self.attacks.grid
        ones = np.flatnonzero(mate > np.arange(len(mate), dtype=np.int32)).astype(np.int32)
        amounts = replace(self.worth, values=np.repeat(self.worth.values, len(ones)))
        return Pairs(flat_cells(grid, ones), flat_cells(grid, mate[ones]), amounts)


class _PseudoflowPlacer:
    """Weight flows from left cells to the right cells that they attack. What flows is lost."""

    def __init__(self, board: Board, weights: Amounts, total: Fraction) -> None:
        self.weights, self.attacks = weights, board.attacks()
        grid, side = self.attacks.grid, np.asarray(self.attacks.side)
        self.side = unpadded(grid, side)
        table = weights.values.reshape(board.shape)
        supply = int(table.sum(where=self.side == LEFT, dtype=np.int64))
        self.forest = Pseudoflow(grid.size, side)
        amounts = unpadded(grid, self.forest.records["amount"])
        amounts[...] = np.where(self.side == LEFT, table, -table)
        lost = supply - self.forest.solve(self.attacks.stencil)
        self.value = (total - lost) / weights.denominator

    def cells(self) -> Array:
        reached = np.frombuffer(self.forest.source_side(self.attacks.stencil), bool)
        cells: Array = self.side == np.where(unpadded(self.attacks.grid, reached), LEFT, RIGHT)
        return cells

    def pairs(self) -> Pairs:
        records, grid = self.forest.records, self.attacks.grid
        upward, flows = tree_flows(records)
        children = np.flatnonzero(flows).astype(np.int32)
        parents, upward, flows = records["parent"][children], upward[children], flows[children]
        lefts = flat_cells(grid, np.where(upward, children, parents))
        rights = flat_cells(grid, np.where(upward, parents, children))
        # A right root may hold more than its weight. Its children take the excess back.
        excess = np.where(records["parent"] == NONE, records["amount"], 0)
        trimmed = np.flatnonzero(upward & (excess[parents] > 0))
        trimmed = trimmed[np.argsort(parents[trimmed], kind="stable")]
        roots, sent = parents[trimmed], flows[trimmed]
        before = np.cumsum(sent) - sent
        before -= before[np.searchsorted(roots, roots)]
        flows[trimmed] -= np.clip(excess[roots] - before, 0, sent)
        used = flows > 0
        return Pairs(lefts[used], rights[used], replace(self.weights, values=flows[used]))


class _NetworkPlacer:
    """The textbook network, which takes weights of any size and every method."""

    def __init__(self, board: Board, method: str) -> None:
        self.shape, self.network = board.shape, placement_network(board)
        self.solution = solve(self.network.graph, self.network.capacities, method)
        self.value = board.worth.total() - self.solution.value

    def cells(self) -> Array:
        graph, _, nodes, attacks = self.network
        is_left = graph.tails[attacks:] == len(nodes)
        cells = np.zeros(self.shape, bool)
        cells.flat[nodes[is_left == self.solution.smallest_side[:-2]]] = True
        return cells

    def pairs(self) -> Pairs:
        graph, _, nodes, attacks = self.network
        flows = self.solution.flows
        used = np.flatnonzero(flows.values[:attacks])
        return Pairs(nodes[graph.tails[used]], nodes[graph.heads[used]], flows[used])
