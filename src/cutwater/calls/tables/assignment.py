"""The cheapest assignment of rows to columns."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from cutwater.calls.tables.crowding import too_crowded
from cutwater.engine.loads import Choice, Loads, cheapest_choice, crowd_among_all, crowd_of
from cutwater.engine.points.sifting import choose_between
from cutwater.engine.tables.assignment import (
    BadEntry,
    Crowded,
    Pairing,
    cheapest_pairs,
    is_tall,
    prices_of,
)
from cutwater.errors import InfeasibleError, InputError, VerificationError
from cutwater.exact.amounts import Amounts, Number, no_amounts, number_text
from cutwater.inputs.arrays import require_flag
from cutwater.model.cost_matrices import Costs, forbid_tight_arcs, read_costs, with_outside
from cutwater.model.loads import read_loads
from cutwater.proofs.faults import require_value
from cutwater.proofs.handed import claimed_value
from cutwater.proofs.shipping import Shipment, check_shipment
from cutwater.results import Array, Result, lazy


def assign(
    costs: object,
    *,
    maximize: bool = False,
    quotas: object = 1,
    min_quotas: object = 0,
    per_row: object = 1,
    unassigned: object = None,
    partial: bool = False,
) -> Assignment:
    """Pair the rows of a table with its columns, at the least total cost.

    By default, each row gets a column of its own. If there are fewer columns than rows, each column
    gets a row instead.

    - ``costs``: the cost of each pair, as a dense matrix of any shape, a DataFrame or a SciPy
      sparse matrix. A cost of ``inf`` forbids a pair. In a sparse matrix, only the stored entries
      are allowed. The costs may also be a network, whose arcs are the allowed pairs. Each tail is
      then a row, and each head is a column. For distances between points, pass
      ``pairwise(x, y)``.
    - ``maximize``: if True, find the greatest total instead. ``-inf`` then forbids a pair.
    - ``quotas``: how many rows each column may take.
    - ``min_quotas``: how many rows each column must take.
    - ``per_row``: how many different columns each row gets.
    - ``unassigned``: the cost of leaving a row without a column. If you give it, any row may be
      left out at that cost. With ``per_row``, a row pays it for each column that it lacks.
    - ``partial``: if True, make as many pairs as possible, at the least cost for that many.

    ``quotas``, ``min_quotas``, ``per_row`` and ``unassigned`` are each one number for all, a list,
    or a mapping from the table's labels to numbers.

    Returns an ``Assignment``.

    Raises ``InputError`` for a bad argument. If no assignment exists, raises
    ``InfeasibleError``, which names rows that compete for too few columns, or the reverse.

    Time: usually a few passes over the matrix, and about cubic at worst.

    >>> best = assign([[4, 1, 4], [2, 0, 5]])
    >>> best.cost, best.pairs.tolist()
    (3, [[0, 1], [1, 0]])
    >>> assign([[4, 9], [1, 8]], unassigned=5).pairs.tolist()
    [[1, 0]]
    """
    require_flag(maximize, "maximize")
    table = read_costs(costs, -1 if maximize else 1)
    if table.arcs is not None:
        forbid_tight_arcs(
            table, *(Amounts(np.ones(table.count(axis), np.int32)) for axis in (0, 1))
        )
    if partial is not False:
        require_flag(partial, "partial")
    if unassigned is not None:
        if partial:
            raise InputError(
                "partial makes as many pairs as possible, but unassigned leaves a row out when "
                "that is cheaper: pass only one of them"
            )
        table = with_outside(table, unassigned)
    is_plain = type(quotas) is type(min_quotas) is type(per_row) is int
    if table.points is not None and table.unbuilt is not None:
        return _with_loads(table, read_loads(table, per_row, min_quotas, quotas, partial))
    if not (is_plain and quotas == 1 == per_row and min_quotas == 0):
        loads = read_loads(table, per_row, min_quotas, quotas, partial)
        if loads.least.any() or (loads.most != 1).any() or (loads.per_row != 1).any():
            return _with_loads(table, loads)
    try:
        return _one_to_one(table, cheapest_pairs(table.matrix))
    except BadEntry:
        table.forbid_bad_entries()
        raise InputError(
            "costs changed while they were being read: do not write to them during the call"
        ) from None
    except Crowded as crowd:
        if not partial:
            lines = np.sort(crowd.rows)
            raise _too_crowded(table, is_tall(table.matrix), lines, len(lines), 1) from None
    return _with_loads(table, read_loads(table, 1, 0, 1, True))


def _one_to_one(table: Costs, pairing: Pairing) -> Assignment:
    """The result for a table that the engine has paired one to one."""
    pairs, total, _, _ = pairing
    if math.isnan(total) or table.denominator != 1 or table.kind not in (float, int):
        cost = _cost(table, None, pairs)
    else:
        cost = table.kind(total)
    return Assignment(cost, cost, table.owned(), None, pairs, pairing)


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Assignment(Result):
    """A best assignment, as ``assign`` returns. It has the ``pairs`` and their total ``cost``.

    >>> assign([[1, 2], [4, 8]], maximize=True)
    <Assignment of 2 pairs and cost 9>
    """

    cost: Number
    """The total cost of the pairs, plus the ``unassigned`` cost of each row that is left out.

    With ``maximize=True``, this is the total that was maximised.
    """
    value: Number
    """The same as ``cost``."""
    _costs: Costs
    _loads: Loads | None
    _pairs: Array
    _proof: Pairing | Choice

    def __init__(
        self,
        cost: Number,
        value: Number,
        _costs: Costs,
        _loads: Loads | None,
        _pairs: Array,
        _proof: Pairing | Choice,
    ) -> None:
        parts = self.__dict__  # A frozen dataclass's own way takes as long as a small solve.
        parts["cost"], parts["value"], parts["_costs"] = cost, value, _costs
        parts["_loads"], parts["_pairs"], parts["_proof"] = _loads, _pairs, _proof
        if _costs.labels is None:
            parts["pairs"] = _pairs.copy()  # PyTorch warns about arrays that are read-only.

    @lazy
    def pairs(self) -> Any:
        """The chosen pairs, as an array with one ``(row, column)`` for each, sorted by row.

        If the table of costs has labels, this is a list of pairs of labels.
        """
        return self._costs.named_pairs(self._pairs.copy())

    @lazy
    def columns(self) -> Array:
        """An array with the position of each row's column, or -1 for a row that is left out.

        If ``per_row`` is above 1, each row has a line of positions in ascending order. A line that
        is short ends in -1s.
        """
        return self._columns_of(*self._pairs.T)

    @lazy
    def unassigned_rows(self) -> Any:
        """The rows that are in no pair, as an array of positions or a list of labels."""
        return self._left_out(0)

    @lazy
    def unassigned_columns(self) -> Any:
        """The columns that are in no pair, as an array of positions or a list of labels."""
        return self._left_out(1)

    def verify(self) -> None:
        """Check that the pairs are legal, and that no assignment is better.

        The proof is a price for each row and each column.
        Raises ``VerificationError`` if the check fails.
        """
        costs, matrix, proof = self._costs, self._costs.matrix, self._proof
        loads = self._loads or read_loads(costs, 1, 0, 1, False)
        rows, cols = ends = costs.claimed_pairs(self.pairs)
        wanted = min(loads.per_row.sum(), loads.most.sum())
        if matrix.outside is None and not loads.is_partial and len(rows) != wanted:
            raise VerificationError(f"{len(rows)} pairs are not as many as the smaller side allows")
        exact = _exact_cost(costs, self._loads, self._pairs)
        require_value(claimed_value(self.value, exact), exact, "the pairs cost")
        check_shipment(
            costs.for_checker(),
            loads.per_row,
            loads.most,
            Shipment(rows, cols, np.ones(len(rows), np.int64)),
            claimed_value(self.cost, exact),
            proof.prices() if isinstance(proof, Choice) else prices_of(matrix, proof),
            self._loads and loads.least,
        )
        order = np.lexsort((cols, rows))
        if not np.array_equal(self.columns, self._columns_of(rows[order], cols[order])):
            raise VerificationError("columns does not agree with the pairs")
        for axis, handed in enumerate((self.unassigned_rows, self.unassigned_columns)):
            claimed = costs.lines(axis).claimed_numbers(handed, "what is unassigned")
            if not np.array_equal(claimed, _absent(ends[axis], costs.count(axis))):
                raise VerificationError("what is unassigned does not agree with the pairs")

    def plot(self, ax: Any = None, legend: bool = True) -> Any:
        """Draw the points with a line for each pair, and return the matplotlib axes.

        - ``ax``: the axes to draw on. By default, a new figure is made.
        - ``legend``: whether to add a legend.

        A point that is in no pair is hollow.
        Drawing needs the ``plot`` extra.

        Raises ``InputError`` unless the costs are ``pairwise`` distances in the plane.
        """
        from cutwater.calls.tables.point_scenes import clouds_of
        from cutwater.pictures.plots import plot
        from cutwater.pictures.scenes import PointsScene

        costs, (rows, cols) = self._costs, self._pairs.T
        are_left = (
            np.bincount(ends, minlength=costs.count(axis)) == 0
            for axis, ends in enumerate((rows, cols))
        )
        clouds = clouds_of(costs, are_left, ("in no pair", "in no pair"))
        return plot(PointsScene(clouds, rows, cols, None, self.cost), ax, legend)

    def _columns_of(self, rows: Array, cols: Array) -> Array:
        depth = 1 if self._loads is None else max(self._loads.per_row.max(initial=1), 1)
        if depth == 1:
            columns = np.full(self._costs.count(0), -1, np.int64)
            columns[rows] = cols
        else:
            columns = np.full((self._costs.count(0), depth), -1, np.int64)
            columns[rows, np.arange(len(rows)) - rows.searchsorted(rows)] = cols
        return columns

    def _left_out(self, axis: int) -> Array | list[Any]:
        absent = _absent(self._pairs[:, axis], self._costs.count(axis))
        return absent if self._costs.labels is None else self._costs.names_at(axis, absent)

    def __repr__(self) -> str:
        return f"<Assignment of {len(self._pairs)} pairs and cost {number_text(self.cost)}>"


def _absent(lines: Array, count: int) -> Array:
    return np.flatnonzero(np.bincount(lines, minlength=count) == 0)


def _with_loads(costs: Costs, loads: Loads) -> Assignment:
    costs.forbid_bad_entries()
    if (clouds := costs.unbuilt) is not None:
        if crowd := crowd_among_all(costs.matrix, loads):
            raise _unmet_loads(costs, loads, *crowd)
        matrix, choice = choose_between(clouds, costs.matrix, loads)
        costs = costs._replace(matrix=matrix)
    elif found := cheapest_choice(costs.matrix, loads):
        choice = found
    else:
        raise _unmet_loads(costs, loads, *crowd_of(costs.matrix, loads))
    costs, cost = costs.owned(), _cost(costs, loads, choice.pairs)
    return Assignment(cost, cost, costs, loads, choice.pairs, choice.reading(costs.matrix.values))


def _unmet_loads(
    costs: Costs, loads: Loads, axis: int, lines: Array, short: int
) -> InfeasibleError:
    needed = int(loads.needs(costs.matrix, axis)[lines].sum())
    return _too_crowded(costs, axis, lines, needed, short, not axis or loads.fills_columns)


def _too_crowded(
    costs: Costs, axis: int, lines: Array, needed: int, short: int, could_be_partial: bool = True
) -> InfeasibleError:
    words = "assignment", "get {} of the rows" if axis else "have {} of the places"
    could_be_partial &= costs.matrix.outside is None
    advice = ". To make as many pairs as possible, pass partial=True" * could_be_partial
    return too_crowded(costs, axis, lines, (needed, needed - short, short), words, advice)


def _cost(costs: Costs, loads: Loads | None, pairs: Array) -> Number:
    """Return the total cost of the pairs, in the user's type of number.

    Plain floats and integers skip exact arithmetic, as small tables are often solved in a loop.
    """
    matrix = costs.matrix
    if costs.kind in (int, float) and costs.denominator == 1 and matrix.values.dtype != object:
        terms = matrix.values[matrix.places(pairs[:, 0], pairs[:, 1])].tolist()
        if costs.kind is int and matrix.outside is None:
            return int(sum(terms))
        if matrix.values.dtype.kind == "f" and (
            matrix.outside is None or matrix.outside.dtype == float
        ):
            if matrix.outside is not None:
                terms += (matrix.sign * matrix.outside[_lacking(costs, loads, pairs)]).tolist()
            with suppress(OverflowError):
                return math.fsum(terms)
    return no_amounts(costs.kind).number(_exact_cost(costs, loads, pairs))


def _exact_cost(costs: Costs, loads: Loads | None, pairs: Array) -> Fraction:
    matrix, (rows, cols) = costs.matrix, pairs.T
    if matrix.outside is not None:
        rows = np.append(rows, _lacking(costs, loads, pairs))
        cols = np.append(cols, np.full(len(rows) - len(cols), matrix.cols))
    return matrix.sign * matrix.amounts(rows, cols).total() / costs.denominator


def _lacking(costs: Costs, loads: Loads | None, pairs: Array) -> Array:
    """The rows, each listed once for every column that it lacks."""
    rows = np.arange(costs.matrix.height)
    wanted = 1 if loads is None else loads.per_row
    return rows.repeat(wanted - np.bincount(pairs[:, 0], minlength=len(rows)))
