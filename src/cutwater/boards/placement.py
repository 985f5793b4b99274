"""The most, or the heaviest, pieces that fit on a board with none attacking another."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from cutwater.boards.board import Board, ChargedPairs
from cutwater.boards.charges import within_weights
from cutwater.boards.methods import ByClosure, ByMatching, solve
from cutwater.boards.moves import piece_name
from cutwater.boards.textbook import placement_network
from cutwater.choices import METHODS, Method, require_choice
from cutwater.errors import VerificationError
from cutwater.exact.amounts import Amounts, Number, number_text
from cutwater.exact.claims import claimed
from cutwater.pictures.preview import LONGEST_SIDE, preview
from cutwater.pictures.scenes import BoardScene, Floor, PairsProof
from cutwater.proofs.handed import claimed_cells, claimed_marks, claimed_value, require_numbers
from cutwater.proofs.placement import check_placement
from cutwater.results import Array, Result, collector_paused, frozen, is_read, lazy

if TYPE_CHECKING:
    from cutwater.model.network import NamedNetwork


def place(board: object, piece: object = "knight", method: Method = "auto") -> Placement:
    """Place as many pieces as possible on a board, so that none attacks another.

    If the cells have weights, the pieces cover the greatest total weight instead.

    - ``board``: a table of booleans, with True for each free cell, or a table of weights. A cell
      that weighs 0 or less is never used. The board may also be rows of text, with ``.`` for a free
      cell and one of ``#``, ``X`` or ``*`` for an obstacle.
    - ``piece``: a name, a leap or a list of moves. The names are ``"knight"``, ``"wazir"``,
      ``"ferz"``, ``"dabbaba"``, ``"alfil"``, ``"camel"``, ``"zebra"`` and ``"giraffe"``. A leap
      ``(a, b)`` goes in all eight directions, as the knight's ``(1, 2)`` does. A list of
      ``(row, col)`` moves gives only those moves and their opposites.
    - ``method``: ``"auto"`` picks the fastest solver. ``"dinic"`` and ``"edmonds-karp"`` run those
      textbook methods.

    Returns a ``Placement``.

    Raises ``InputError`` for a bad argument, or if a list of moves makes a cycle with an odd number
    of attacks on this board. Raises ``UnboundedError`` for a weight of plus infinity.

    Time: usually near linear in the number of cells, and cubic at worst.

    >>> place([[False, True, True], [True, True, True], [True, True, False]]).value
    5
    >>> best = place([[1, 2, 3], [3, 2, 3], [2, 3, 1]], piece="wazir")
    >>> best.value, best.cells.tolist()[0]
    (11, [False, True, False])
    """
    require_choice(method, METHODS, "method")
    return solve_board(Board(board, piece), method)


def solve_board(board: Board, method: Method) -> Placement:
    solved = solve(board, method)
    value = int(solved.value) if board.weights is None else board.weights.number(solved.value)
    return Placement(value, solved.value, board, solved)


@dataclass(frozen=True, eq=False, repr=False)
class Placement(Result):
    """A best placement of pieces, as ``place`` returns.

    ``cells`` says where the pieces stand, and ``value`` is their number or their total weight.

    >>> best = place([[1, 5]], piece="wazir")
    >>> best.value, best.cells.tolist(), best.pairs
    (5, [[False, True]], [((0, 0), (0, 1))])
    """

    value: Number
    """The number of pieces or, on a board of weights, the total weight of their cells."""
    _exact: Fraction
    _board: Board
    _solver: ByMatching | ByClosure
    _pickled = ("_cells", "_pairs")

    @lazy
    def cells(self) -> Array:
        """A boolean array in the board's shape, with True for each cell that holds a piece."""
        return frozen(self._cells)

    @lazy
    def always(self) -> Array:
        """A boolean array with True for each cell that holds a piece in every best placement."""
        return frozen(np.logical_and(*self._extremes))

    @lazy
    def never(self) -> Array:
        """A boolean array with True for each usable cell that is empty in every best placement.

        Obstacles, and cells that weigh 0 or less, are False.
        """
        return frozen(self._board.free & ~np.logical_or(*self._extremes))

    @lazy
    def pairs(self) -> list[tuple[tuple[int, int], tuple[int, int]]]:
        """Pairs of ``(row, col)`` cells that attack each other. They prove the placement best.

        One cell of each pair must stay empty. Without weights, no two pairs share a cell, and
        ``value`` is the number of free cells minus the number of pairs. With weights, pairs may
        share a cell, and ``charges`` completes the proof.
        """
        *ends, _ = self._proof
        cols = self._board.shape[1]
        ones, others = (
            zip(*(part.tolist() for part in divmod(cells, cols or 1)), strict=True)
            for cells in ends
        )
        with collector_paused():
            return list(zip(ones, others, strict=True))

    @lazy
    def charges(self) -> Array:
        """For each of the ``pairs``, an amount of weight that every placement must lose to it.

        The charges on the pairs that contain a cell add up to at most that cell's weight. ``value``
        is the total weight of the usable cells minus the sum of the charges.
        """
        return frozen(self._proof[2].numbers())

    @lazy
    def network(self) -> NamedNetwork:
        """The textbook ``Network`` for this board, to pass to ``max_flow`` or ``augmenting_paths``.

        Its nodes are ``"source"``, ``"sink"``, and ``(row, col)`` for each usable cell. ``value``
        is the total weight of those cells minus the network's maximum flow.
        """
        board = self._board
        floor = Floor(board.free, board.weight_table(), board.base)
        return cast("NamedNetwork", placement_network(board).named(floor))

    def verify(self) -> None:
        """Check that the placement is legal, and that ``pairs`` and ``charges`` prove it best.

        Raises ``VerificationError`` if the check fails.
        """
        cells, (ones, others, amounts) = (
            claimed_marks(self.cells, self._board.shape, "cells"),
            self._pairs,
        )
        if is_read(self, "pairs") or is_read(self, "charges"):
            ones, others, amounts = *self._proof[:2], claimed(self._proof[2])
            require_numbers(self.charges, amounts, "charges")
        if is_read(self, "pairs"):
            if len(self.pairs) != len(ones):
                raise VerificationError("the pairs and the charges differ in number")
            ones, others = (
                claimed_cells(chain.from_iterable(self.pairs), cells.shape, "pairs")
                .reshape(-1, 2)
                .T
            )
        value = claimed_value(self.value, self._exact)
        check_placement(self._board.statement(), value, cells, ones, others, amounts)

    def plot(
        self,
        ax: Any = None,
        legend: bool = True,
        routes: bool = True,
        marks: bool = False,
        pairs: bool = False,
    ) -> Any:
        """Draw the board and its pieces, and return the matplotlib axes.

        - ``ax``: the axes to draw on. By default, a new figure is made.
        - ``legend``: whether to add a legend.
        - ``routes``: has no effect. It is accepted so that the arguments match ``Escape.plot``.
        - ``marks``: whether to mark the cells in ``always`` and ``never``.
        - ``pairs``: whether to draw the proof, with a line for each of the ``pairs``. On a board of
          weights, each line is labelled with its charge.

        Drawing needs the ``plot`` extra.
        """
        from cutwater.pictures.plots import plot

        return plot(scene_of(self, marks, pairs), ax, legend)

    def _repr_png_(self) -> bytes | None:
        return preview(scene_of(self)) if max(self._board.shape) <= LONGEST_SIDE else None

    def __repr__(self) -> str:
        rows, cols = self._board.shape
        return f"<Placement of value {number_text(self.value)} on a {rows}x{cols} board>"

    @lazy
    def _cells(self) -> Array:
        return self._solver.cells()

    @lazy
    def _extremes(self) -> tuple[Array, Array]:
        solver = vars(self).get("_solver") or solve(self._board, "auto")  # A pickle has none.
        return solver.cells(), solver.cells(is_opposite=True)

    @lazy
    def _pairs(self) -> ChargedPairs:
        return self._solver.pairs()

    @lazy
    def _proof(self) -> tuple[Array, Array, Amounts]:
        return within_weights(self._pairs, self._board.worth)


def proof_of(best: Placement) -> tuple[Array, Array, Amounts]:
    """Pairs of cells, by flat index, and what each pair is charged."""
    return best._proof


def scene_of(best: Placement, marks: bool = False, pairs: bool = False) -> BoardScene:
    board = best._board
    weights, name = board.weight_table(), piece_name(board.moves)
    scene = BoardScene(board.free, weights, best.cells, name, number_text(best.value), board.base)
    if pairs:
        ones, others, charges = best._proof
        total = board.worth.total()
        sums = (number_text(board.worth.number(part)) for part in (total, total - best._exact))
        scene = scene._replace(proof=PairsProof(ones, others, charges.numbers(), *sums))
    return scene._replace(always_and_never=(best.always, best.never)) if marks else scene
