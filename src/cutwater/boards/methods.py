"""The two ways to solve a board. Each finds the value at once, and cells and proof on demand."""

from __future__ import annotations

import math

import numpy as np

from cutwater.arithmetic.numbers import BLOCK
from cutwater.boards.board import Board, ChargedPairs
from cutwater.cells.tables import flat_cells, unpadded
from cutwater.choices import Method
from cutwater.engine.flow.problem import Cells
from cutwater.engine.solution import max_closure
from cutwater.exact.amounts import Amounts
from cutwater.exact.claims import claimed
from cutwater.kernels.topologies.neighbours import LEFT, RIGHT
from cutwater.limits import MAX_ARCS, require_at_most
from cutwater.results import Array


def solve(board: Board, method: Method) -> ByMatching | ByClosure:
    if method != "auto":
        arcs = int(np.count_nonzero(board.free)) * len(board.moves) // 2
        require_at_most(arcs, MAX_ARCS, "arcs in the network")
        return ByClosure(board, method)
    if board.weights is None:
        return ByMatching(board, Amounts(np.ones(1, np.int32)))
    values = board.weights.values
    if len(values) and not ((values != values.max()) & (values != 0)).any():
        return ByMatching(board, board.weights[[values.argmax()]])
    return ByClosure(board, method)


class ByMatching:
    """Solves a board whose free cells all have the same weight, by a maximum matching.

    The pieces go on the free cells that are outside a minimum vertex cover.
    """

    def __init__(self, board: Board, worth: Amounts) -> None:
        attacks = board.attacks()
        self.board, self.worth, self.grid, self.state = board, worth, attacks.grid, attacks.match()
        self.value = (self.state.rights + self.state.stranded()) * worth.total()

    def cells(self, is_opposite: bool = False) -> Array:
        """Return the best placement with the most pieces on one colour.

        With ``is_opposite``, it has the most on the other colour.
        """
        covered = np.frombuffer(self.state.cover(is_opposite), bool)
        cells: Array = self.board.free & ~unpadded(self.grid, covered)
        return cells

    def pairs(self) -> ChargedPairs:
        mate = np.asarray(self.state.mates())
        ends, done = np.empty((2, self.state.pairs), np.int32), 0
        for start in range(0, len(mate), BLOCK):
            block = mate[start : start + BLOCK]
            ones = np.flatnonzero(block > np.arange(start, start + len(block), dtype=np.int32))
            both = np.array((ones + start, block[ones]), np.int32)
            ends[:, done : done + len(ones)], done = flat_cells(self.grid, both), done + len(ones)
        amounts = self.worth.as_integers().arranged(lambda one: np.broadcast_to(one, done))
        return ChargedPairs(ends[0], ends[1], claimed(amounts))


class ByClosure:
    """Solves a board as a closure.

    Begin with a piece on every right cell. A piece on a left cell then requires giving up the right
    cells that it attacks.
    """

    def __init__(self, board: Board, method: Method) -> None:
        attacks, worth = board.attacks(), board.worth
        self.grid, side = attacks.grid, np.asarray(attacks.cells.side)
        self.side, table = unpadded(self.grid, side), worth.values.reshape(board.shape)
        signed = np.zeros(self.grid.size, np.promote_types(table.dtype, np.int32))
        sign = np.int8(LEFT + RIGHT) - 2 * self.side.view(np.int8)  # Left is 1, and right is -1.
        np.multiply(table, sign, out=unpadded(self.grid, signed))
        del sign
        with np.errstate(over="ignore", invalid="ignore"):
            surplus = signed.sum() if signed.dtype != object else sum(map(math.floor, signed))
        if surplus > 0:  # Stranded excess is costly, so the lighter colour goes left.
            side[...] = side >> 1 | (side & 1) << 1
            np.negative(signed, out=signed)
        rights = (worth.total() - Amounts(signed, worth.denominator).total()) / 2
        cells = Cells(attacks.cells.offsets, side)
        weights = Amounts(signed, worth.denominator, worth.kind)
        self.closure = max_closure(cells, weights, method)
        self.value = rights + self.closure.value

    def cells(self, is_opposite: bool = False) -> Array:
        members = self.closure.most_members if is_opposite else self.closure.members
        taken = unpadded(self.grid, members)
        cells: Array = self.side == np.where(taken, np.uint8(LEFT), np.uint8(RIGHT))
        return cells

    def pairs(self) -> ChargedPairs:
        _, lefts, rights, flows = self.closure.moves
        return ChargedPairs(flat_cells(self.grid, lefts), flat_cells(self.grid, rights), flows)
