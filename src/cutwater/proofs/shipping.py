"""Checks by row and column prices that a shipment across a table is the cheapest.

The prices of an entry's row and column must add up to at most its cost, and to exactly its cost if
the entry is used. Any other shipment of the same amounts then costs at least as much. Leaving other
amounts behind cannot help either, because the rows and columns with something left have the highest
prices.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.errors import VerificationError
from cutwater.proofs.faults import forbid, require_value
from cutwater.proofs.numbers import BLOCK, Array, Given, exact_sum

_UNPROVED = "legal but not proved best: "


class Table(NamedTuple):
    """A table of costs, ``sign * costs``, which is flat, row by row.

    A sparse table has ``places``, the ascending flat indices of its entries. An entry is forbidden
    if it is infinite or is marked in ``forbidden``.

    ``outside`` is what each row pays for a unit that it keeps, as Python numbers over the costs'
    denominator. If ``outside`` is None, as much as possible must be shipped.
    """

    costs: Given
    height: int
    cols: int
    sign: int
    places: Array | None
    forbidden: Array | None
    outside: Array | None


class Shipment(NamedTuple):
    """Entries, and the amount on each. Amounts, supplies and demands have one ``denominator``."""

    rows: Array
    cols: Array
    amounts: Array
    denominator: int = 1


def check_shipment(
    table: Table,
    supplies: Array,
    demands: Array,
    shipment: Shipment,
    cost: Fraction,
    prices: tuple[Given, Given],
) -> tuple[Array, Array]:
    """Check that the shipment is legal and costs ``cost``, and that the prices prove it best.

    ``cost`` is the total as the user sees it, without ``table.sign``. ``prices`` are those of the
    rows and of the columns. They share one denominator, and are on the scale of
    ``table.costs.values``.

    Returns what each row keeps, and what each column lacks.
    """
    rows, cols, amounts, denominator = shipment
    amounts, scale = amounts.astype(object), prices[0].denominator
    forbid(amounts <= 0, lambda at: f"entry ({rows[at]}, {cols[at]}) carries no positive amount")
    unused, unmet = supplies.astype(object), demands.astype(object)
    np.subtract.at(unused, rows, amounts)
    np.subtract.at(unmet, cols, amounts)
    forbid(unused < 0, lambda row: f"row {row} gives more than it has")
    forbid(unmet < 0, lambda col: f"column {col} takes more than it may")
    of_rows, of_cols = (part.values.astype(object) for part in prices)
    costs = _exact(table, _indices(table, rows, cols), scale)
    paid = exact_sum(amounts * costs) / scale
    if table.outside is None:
        _check_most(table, of_rows, of_cols, unused != 0, unmet != 0, scale)
    else:
        paid += _check_outside(table.outside, of_rows, of_cols, unused, unmet != 0, scale)
    require_value(cost, table.sign * paid / (denominator * table.costs.denominator), "it costs")
    forbid(
        costs != of_rows[rows] + of_cols[cols],
        lambda at: f"{_UNPROVED}entry ({rows[at]}, {cols[at]}) loses, yet is used",
    )
    _check_no_gain(table, of_rows, of_cols, scale)
    return unused, unmet


def _indices(table: Table, rows: Array, cols: Array) -> Array:
    """Find these entries in the table's flat costs. Raises if one is absent or forbidden."""
    at = rows.astype(np.int64) * table.cols + cols
    is_absent = np.zeros(len(at), bool)
    if table.places is not None:
        wanted, at = at, np.searchsorted(table.places, at)
        is_absent = np.append(table.places, -1)[at] != wanted
    if not is_absent.any():
        is_absent = ~_is_allowed(table, at)
    forbid(is_absent, lambda one: f"entry ({rows[one]}, {cols[one]}) is forbidden")
    return at


def _is_allowed(table: Table, at: Array | slice) -> Array:
    values = table.costs.values[at]
    if values.dtype.kind == "f":
        is_allowed: Array = values != table.sign * math.inf
        return is_allowed
    return np.ones(len(values), bool) if table.forbidden is None else ~table.forbidden[at]


def _exact(table: Table, at: Array, scale: int) -> Array:
    values = table.costs.values[at]
    values = values.astype(float) if values.dtype.kind == "f" else values
    return table.sign * Given(values).times(scale, slice(None))


def _check_most(
    table: Table, of_rows: Array, of_cols: Array, keeps: Array, lacks: Array, scale: int
) -> None:
    """Check that the best rows and columns were served, and that no more could be shipped.

    If both a row and a column have something left, the prices must show that one more unit would
    cost more than any path does.
    """
    for prices, is_left, what in ((of_rows, keeps, "row"), (of_cols, lacks, "column")):
        if is_left.any() and (prices[is_left] != prices.max()).any():
            raise VerificationError(f"{_UNPROVED}another {what} should have been left out")
    if keeps.any() and lacks.any():
        allowed = table.costs.values[_is_allowed(table, slice(None))]
        sizes = [
            Fraction(abs(end(allowed, keepdims=True).item()))
            for end in (np.min, np.max)
            if len(allowed)
        ]
        if (
            of_rows.max() + of_cols.max()
            <= 2 * min(table.height, table.cols) * max(sizes, default=0) * scale
        ):
            raise VerificationError(f"{_UNPROVED}more might be shipped")


def _check_outside(
    outside: Array, of_rows: Array, of_cols: Array, unused: Array, lacks: Array, scale: int
) -> Fraction:
    """Check the prices against the costs of staying out. Returns what the rows pay to stay out."""
    may_stay = outside != math.inf
    forbid((unused != 0) & ~may_stay, lambda row: f"row {row} may not stay out")
    limits = np.where(may_stay, outside, 0) * scale
    forbid(
        may_stay & ((of_rows > limits) | ((of_rows < limits) & (unused != 0))),
        lambda row: f"{_UNPROVED}the price of row {row} does not fit its cost of staying out",
    )
    forbid(
        (of_cols > 0) | ((of_cols < 0) & lacks),
        lambda col: f"{_UNPROVED}the price of column {col} does not fit the room that it has",
    )
    return exact_sum(unused * limits) / scale


def _check_no_gain(table: Table, of_rows: Array, of_cols: Array, scale: int) -> None:
    """Check that no allowed entry costs less than the prices of its row and column together.

    Floats clear the entries whose margin is far above any rounding error. The other entries are
    checked exactly.
    """
    rough_rows, rough_cols = _rough(of_rows, scale), _rough(of_cols, scale)
    prices = np.append(of_rows, of_cols)
    are_whole = bool((prices % scale == 0).all() and (abs(prices) < 2**50 * scale).all())
    for first, rows, cols in _blocks(table):
        shape = np.broadcast_shapes(rows.shape, cols.shape)
        block = slice(first, first + math.prod(shape))
        stored = table.costs.values[block]
        costs = table.sign * _rough(stored, 1).reshape(shape)
        with np.errstate(all="ignore"):
            gaps = costs - rough_rows[rows] - rough_cols[cols]
            sizes = abs(costs) + abs(rough_rows[rows]) + abs(rough_cols[cols])
            is_dear = gaps > sizes * 2.0**-50 + 2.0**-1000
        if are_whole and stored.dtype != object:  # Small whole numbers have no errors.
            is_dear |= (gaps == 0) & (costs == np.rint(costs))
        doubtful = first + np.flatnonzero(~is_dear.ravel() & _is_allowed(table, block))
        ones, others = np.divmod(
            doubtful if table.places is None else table.places[doubtful], table.cols
        )
        gains = _exact(table, doubtful, scale) < of_rows[ones] + of_cols[others]
        if gains.any():
            raise VerificationError(
                f"{_UNPROVED}entry ({ones[gains][0]}, {others[gains][0]}) gains"
            )


def _blocks(table: Table) -> Iterator[tuple[int, Array, Array]]:
    """The first index of each block of entries, and their rows and columns, to be broadcast."""
    if table.places is not None:
        for first in range(0, len(table.places), BLOCK):
            yield first, *np.divmod(table.places[first : first + BLOCK], table.cols)
    elif table.cols:
        step = BLOCK // table.cols + 1
        for row in range(0, table.height, step):
            rows = np.arange(row, min(row + step, table.height))
            yield row * table.cols, rows[:, None], np.arange(table.cols)


def _rough(values: Array, denominator: int) -> Array:
    """The nearest floats, or NaN if any is beyond their range."""
    try:
        return (values / denominator if denominator > 1 else values).astype(float)
    except OverflowError:
        return np.full(len(values), math.nan)
