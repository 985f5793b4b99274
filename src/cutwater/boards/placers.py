"""The ways to solve a board. Each finds the value at once, and cells and proof on demand."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Protocol

import numpy as np

from cutwater.boards.board import Board, Pairs
from cutwater.boards.cells import flat_cells, unpadded
from cutwater.boards.textbook import placement_network
from cutwater.kernels.layouts import LEFT, NONE, RIGHT
from cutwater.kernels.pseudoflow import Pseudoflow, tree_flows
from cutwater.networks.amounts import Amounts, from_units
from cutwater.networks.rounding import coarsen
from cutwater.networks.solution import solve
from cutwater.results import Array

# Steps of pseudoflow for each arc, far above what any ordinary board takes.
_PATIENCE = 500


class _TooSlow(Exception):
    """Weight travels far in small amounts. The explicit network has a remedy for that."""


class Placer(Protocol):
    value: Fraction

    def cells(self) -> Array: ...

    def pairs(self) -> Pairs: ...


def placer_for(board: Board, method: str) -> Placer:
    if method == "auto":
        with suppress(_TooSlow):
            return _grid_placer(board)
    return _NetworkPlacer(board, method)


def _grid_placer(board: Board) -> Placer:
    if board.weights is None:
        return _MatchingPlacer(board, Amounts(np.ones(1, np.int32)))
    values = board.weights.values
    heaviest = values.max(initial=0)
    if len(values) and not ((values != heaviest) & (values != 0)).any():
        return _MatchingPlacer(board, board.weights[[values.argmax()]])
    if values.dtype == np.int32:
        return _PseudoflowPlacer(board, board.weights)
    units, exact, shift = coarsen(values)
    if exact and shift <= 0:
        return _PseudoflowPlacer(board, from_units(units, shift, board.weights))
    return _RoundingPlacer(board, units)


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

    def __init__(self, board: Board, weights: Amounts) -> None:
        self.weights, self.attacks = weights, board.attacks()
        grid, side = self.attacks.grid, np.asarray(self.attacks.side)
        self.side = unpadded(grid, side)
        table = weights.values.reshape(board.shape)
        sign = np.int8(LEFT + RIGHT) - 2 * self.side.view(np.int8)  # Left is 1, and right is -1.
        total = int(table.sum(dtype=np.int64))
        balance = int(np.einsum("ij,ij", table, sign, dtype=np.int64))
        if balance > 0:
            # Stranded excess is costly, so the lighter colour takes the left.
            side[...] = side >> 1 | (side & 1) << 1
            sign, balance = np.negative(sign, out=sign), -balance
        self.forest = Pseudoflow(grid.size, side)
        np.multiply(table, sign, out=unpadded(grid, self.forest.records["amount"]))
        del sign
        # The best takes all right cells, and gains on that just the excess that is stranded.
        if not self.forest.solve(
            self.attacks.stencil, _PATIENCE * grid.size * (len(self.attacks.offsets) + 1)
        ):
            raise _TooSlow
        self.value = Fraction((total - balance) // 2 + self.forest.stranded, weights.denominator)

    def reach(self, forward: bool, above: int = 0) -> Array:
        reached = self.forest.reach(self.attacks.stencil, forward, above)
        return unpadded(self.attacks.grid, np.frombuffer(reached, bool))

    def cells(self) -> Array:
        cells: Array = self.side == np.where(self.reach(forward=True), LEFT, RIGHT)
        return cells

    def pairs(self) -> Pairs:
        records, grid = self.forest.records, self.attacks.grid
        sent = tree_flows(records)
        children = np.flatnonzero(sent).astype(np.int32)
        parents, upward, flows = (
            records["parent"][children],
            sent[children] > 0,
            abs(sent[children]),
        )
        lefts = flat_cells(grid, np.where(upward, children, parents))
        rights = flat_cells(grid, np.where(upward, parents, children))
        # A right root may hold more than its weight. Its children take the excess back.
        excess = np.where(records["parent"] == NONE, records["amount"], 0)
        trimmed = np.flatnonzero(upward & (excess[parents] > 0))
        trimmed = trimmed[np.argsort(parents[trimmed], kind="stable")]
        roots, given = parents[trimmed], flows[trimmed]
        before = np.cumsum(given) - given
        before -= before[np.searchsorted(roots, roots)]
        flows[trimmed] -= np.clip(excess[roots] - before, 0, given)
        used = flows > 0
        return Pairs(lefts[used], rights[used], replace(self.weights, values=flows[used]))


class _RoundingPlacer:
    """For weights too fine or too large for 64 bits, given rounded down to ``units``.

    Rounding costs any placement less than a unit a cell. So residuals above that fix a cell's
    fate for the true weights too, and only the few other cells need the exact network.
    """

    def __init__(self, board: Board, units: Array) -> None:
        self.board = board
        rough = _PseudoflowPlacer(board, Amounts(units))
        sourceward, sinkward = rough.reach(True, len(units)), rough.reach(False, len(units))
        self.chosen = np.where(rough.side == LEFT, sourceward, sinkward)
        undecided = board.free & ~sourceward & ~sinkward
        if undecided.any():
            self.chosen |= _NetworkPlacer(board, "auto", undecided).cells()
        self.value = board.worth[self.chosen.ravel()].total()

    def cells(self) -> Array:
        return self.chosen

    def pairs(self) -> Pairs:
        return _NetworkPlacer(self.board, "auto").pairs()


class _NetworkPlacer:
    """The textbook network, which takes weights of any size and every method."""

    def __init__(self, board: Board, method: str, only: Array | None = None) -> None:
        self.shape, self.network = board.shape, placement_network(board, only)
        self.solution = solve(self.network.graph, self.network.capacities, method)
        self.value = board.worth[self.network.cells].total() - self.solution.value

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
