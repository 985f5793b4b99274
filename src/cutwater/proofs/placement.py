"""Checks that pieces stand legally, and that attacking pairs rule out a better placement."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import BLOCK, Claimed, Given
from cutwater.errors import VerificationError
from cutwater.geometry import fits, windows
from cutwater.proofs.faults import cell_name, forbid, require_tight, require_value
from cutwater.proofs.selection import independent_bound
from cutwater.results import Array


class PlacementProblem(NamedTuple):
    weights: Given  # Shaped like the board. An obstacle weighs 0 or less.
    moves: Sequence[tuple[int, int]]
    base: int  # What messages call the first row and column.

    def name(self, cell: int) -> str:
        return cell_name(cell, self.weights.values.shape[1], self.base)


def check_placement(
    problem: PlacementProblem,
    value: Fraction,
    cells: Array,
    ones: Array,
    others: Array,
    amounts: Claimed,
) -> None:
    """Check that the pieces on ``cells`` are legal, weigh ``value``, and are proved best.

    The proof charges each of the ``amounts`` to a pair of cells that attack each other, as in
    ``independent_bound``. ``ones`` and ``others`` are the flat indices of those cells.
    """
    weights, name, cols = problem.weights.values, problem.name, cells.shape[1]
    forbid_illegal_pieces(problem, cells)
    reached = problem.weights.total(cells)
    require_value(value, reached, "the pieces come to")

    moves = [down * 2 * cols + right for down, right in _moves(problem)]
    is_no_attack = np.empty(len(ones), bool)
    for start in range(0, len(ones), BLOCK):
        some = slice(start, start + BLOCK)
        down = others[some] // cols - ones[some] // cols
        leaps = down.astype(np.int64) * cols + (others[some] - ones[some])
        is_no_attack[some] = ~np.isin(leaps, moves)
    forbid(
        is_no_attack,
        lambda pair: (
            f"legal but not proved best: the proof pairs {name(ones[pair])} "
            f"with {name(others[pair])}, which it does not attack"
        ),
    )
    bound = independent_bound(
        problem.weights._replace(values=weights.ravel()), ones, others, amounts, name
    )
    require_tight(reached, bound)


def forbid_illegal_pieces(problem: PlacementProblem, cells: Array) -> None:
    forbid(
        cells & (problem.weights.values <= 0),
        lambda cell: f"the piece on {problem.name(cell)} stands on an obstacle",
    )
    for down, right in _moves(problem):
        _forbid_attacks(problem, cells, down, right)


def forbid_overcharges(
    problem: PlacementProblem, ones: Array, others: Array, amounts: Claimed
) -> None:
    """Check that the proof charges no cell more than its weight.

    The bound holds without this rule. Solution files must obey it, so that their proofs are simple
    to check.
    """
    weights = problem.weights._replace(values=np.maximum(problem.weights.values.ravel(), 0))
    charged = amounts.totals_at_both(ones, others, len(weights.values))
    forbid(
        charged.compare(weights) > 0,
        lambda cell: f"legal but not proved best: the proof overcharges {problem.name(cell)}",
    )


def _moves(problem: PlacementProblem) -> list[tuple[int, int]]:
    return [move for move in problem.moves if fits(problem.weights.values.shape, move)]


def _forbid_attacks(problem: PlacementProblem, cells: Array, down: int, right: int) -> None:
    (here, there), cols = windows(cells.shape, (down, right)), cells.shape[1]
    attacks = cells[here] & cells[there]
    if attacks.any():
        row, col = np.argwhere(attacks)[0]
        cell = (here[0].start + row) * cols + here[1].start + col
        one, other = sorted((cell, cell + down * cols + right))
        raise VerificationError(
            f"the pieces on {problem.name(one)} and {problem.name(other)} attack each other"
        )
