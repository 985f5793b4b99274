"""A placement problem as the caller gave it: validated, copied, and ready to check answers."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import Claimed, Given
from cutwater.boards.arguments import read_board_table
from cutwater.boards.attacks import Attacks
from cutwater.boards.moves import moves_of
from cutwater.exact.amounts import Amounts
from cutwater.inputs.numbers import forbid_infinite_gain, read_amounts
from cutwater.proofs.placement import PlacementProblem
from cutwater.results import Array


class ChargedPairs(NamedTuple):
    """The proof of a placement: attacking cells, by flat index, and what each pair is charged."""

    ones: Array
    others: Array
    amounts: Claimed


class Board:
    """A validated board and its piece's moves. Messages count rows and columns from ``base``."""

    def __init__(self, board: object, piece: object = "knight", base: int = 0) -> None:
        self.moves, self.base = moves_of(piece), base
        self.weights: Amounts | None = None
        table = board.values if isinstance(board, Amounts) else read_board_table(board)
        self.shape: tuple[int, int] = table.shape
        cols = table.shape[1]
        if table.dtype != bool:

            def cell(index: int) -> tuple[int, int]:
                return index // cols + base, index % cols + base

            if not isinstance(board, Amounts):
                board = read_amounts(table, "the board", lambda index: f"cell {cell(index)}")
            forbid_infinite_gain(board, cell)
            self.weights = board.positive_part().ravel()
            table = self.weights.values > 0
        self._free_bits = np.packbits(table)

    @property
    def free(self) -> Array:
        """True for each cell that can hold a piece."""
        rows, cols = self.shape
        return np.unpackbits(self._free_bits, count=rows * cols).view(bool).reshape(self.shape)

    @property
    def worth(self) -> Amounts:
        """What a piece on each cell is worth, row after row."""
        return Amounts(self.free.view(np.uint8).ravel()) if self.weights is None else self.weights

    def weight_table(self) -> Array | None:
        """The weights in the caller's own type of number, if the board has any."""
        return None if self.weights is None else self.weights.numbers().reshape(self.shape)

    def attacks(self) -> Attacks:
        return Attacks(*self.shape, self.free.view(np.uint8).ravel(), self.moves, self.base)

    def statement(self) -> PlacementProblem:
        worth = self.worth
        weights = Given(worth.values.reshape(self.shape), worth.denominator)
        return PlacementProblem(weights, self.moves, self.base)
