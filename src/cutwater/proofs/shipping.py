"""Checks by row and column prices that a shipment across a table is the cheapest.

The prices of an entry's row and column must add up to at most its cost, and to exactly its cost if
the entry is used. Any other shipment of the same amounts then costs at least as much. Leaving other
amounts behind cannot help either, because the rows and columns with something left have the highest
prices.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import BLOCK, Given, exact_sum
from cutwater.errors import VerificationError
from cutwater.proofs.faults import forbid, require_value
from cutwater.proofs.points import Distances
from cutwater.results import Array

_UNPROVED = "legal but not proved best: "


class Table(NamedTuple):
    """A table of costs, ``sign * costs``, which is flat, row by row.

    A sparse table has ``places``, the ascending flat indices of its entries. An entry is forbidden
    if it is infinite or is marked in ``forbidden``.

    ``outside`` is what each row pays for a unit that it keeps, over the costs' denominator. If
    ``outside`` is None, as much as possible must be shipped.

    ``shortage`` is likewise what each column pays for a unit that it lacks. It is 0 by default.

    If there are ``points``, the values are their distances, and ``costs`` has only the denominator.
    """

    costs: Given
    height: int
    cols: int
    sign: int
    places: Array | None
    forbidden: Array | None
    outside: Array | None
    points: Distances | None = None
    shortage: Array | None = None

    def stored(self, at: Array) -> Array:
        """The values of these entries, without the sign and the denominator."""
        return self.costs.values[at] if self.points is None else self.points.at(at)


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
    least: Array | None = None,
) -> tuple[Array, Array]:
    """Check that the shipment is legal and costs ``cost``, and that the prices prove it best.

    ``cost`` is the total as the user sees it, without ``table.sign``. ``prices`` are those of the
    rows and of the columns. They share one denominator, and are on the scale of
    ``table.costs.values``.

    If ``least`` is given, each column must get that much, and each entry carries at most one unit.
    A used entry may then cost less than its prices, because it could not carry more.

    Returns what each row keeps, and what each column lacks.
    """
    rows, cols, amounts, denominator = shipment
    scale = prices[0].denominator
    forbid(amounts <= 0, lambda at: f"entry ({rows[at]}, {cols[at]}) carries no positive amount")
    fits = (
        object not in (amounts.dtype, supplies.dtype, demands.dtype) and exact_sum(amounts) < 2**62
    )
    amounts, unused, unmet = (
        part.astype(np.int64 if fits else object) for part in (amounts, supplies, demands)
    )
    np.subtract.at(unused, rows, amounts)
    np.subtract.at(unmet, cols, amounts)
    forbid(unused < 0, lambda row: f"row {row} gives more than it has")
    forbid(unmet < 0, lambda col: f"column {col} takes more than it may")
    of_rows, of_cols = (part.values.astype(object) for part in prices)
    used, may_fall = _indices(table, rows, cols), np.ones(table.cols, bool)
    if least is not None:
        forbid(demands - unmet < least, lambda col: f"column {col} takes less than it must")
        if (amounts != denominator).any() or not np.diff(np.sort(used)).all():
            raise VerificationError("an entry is used more than once")
        may_fall = demands - unmet > least
    costs, sums = _exact(table, used, scale), of_rows[rows] + of_cols[cols]
    paid = exact_sum(amounts * costs) / scale
    if table.outside is None:
        _check_most(table, of_rows, of_cols, unused != 0, unmet != 0, may_fall, scale)
    elif table.shortage is not None:
        paid += _check_outside(table.outside, of_rows, unused, scale)
        paid += _check_outside(table.shortage, of_cols, unmet, scale, "column")
    else:
        paid += _check_outside(table.outside, of_rows, unused, scale)
        forbid(
            ((of_cols > 0) & may_fall) | ((of_cols < 0) & (unmet != 0)),
            lambda col: f"{_UNPROVED}the price of column {col} does not fit the room that it has",
        )
    require_value(cost, table.sign * paid / (denominator * table.costs.denominator), "it costs")
    forbid(
        costs != sums if least is None else costs > sums,
        lambda at: f"{_UNPROVED}entry ({rows[at]}, {cols[at]}) loses, yet is used",
    )
    _check_no_gain(table, of_rows, of_cols, scale, used[costs < sums])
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
    if table.points is not None and not isinstance(at, slice):
        return np.ones(len(at), bool)
    values = table.costs.values[at]
    if values.dtype.kind == "f":
        is_allowed: Array = values != table.sign * math.inf
        return is_allowed
    return np.ones(len(values), bool) if table.forbidden is None else ~table.forbidden[at]


def _exact(table: Table, at: Array, scale: int) -> Array:
    values = table.stored(at)
    values = values.astype(float) if values.dtype.kind == "f" else values
    return table.sign * Given(values).times(scale, slice(None))


def _check_most(
    table: Table,
    of_rows: Array,
    of_cols: Array,
    keeps: Array,
    lacks: Array,
    may_fall: Array,
    scale: int,
) -> None:
    """Check that the best rows and columns were served, and that no more could be shipped.

    If both a row and a column have something left, the prices must show that one more unit would
    cost more than any path does.
    """
    sides = (of_rows[keeps], of_rows, "row"), (of_cols[lacks], of_cols[may_fall], "column")
    for left, others, what in sides:
        if len(left) and len(others) and left.min() < others.max():
            raise VerificationError(f"{_UNPROVED}another {what} should have been left out")
    if keeps.any() and lacks.any():
        allowed = table.costs.values[_is_allowed(table, slice(None))]
        allowed = allowed if table.points is None else table.points.largest()
        sizes = [
            Fraction(abs(end(allowed, keepdims=True).item()))
            for end in (np.min, np.max)
            if len(allowed)
        ]
        if (
            of_rows.max() + of_cols[lacks].min()
            <= 2 * min(table.height, table.cols) * max(sizes, default=0) * scale
        ):
            raise VerificationError(f"{_UNPROVED}more might be shipped")


def _check_outside(
    outside: Array, prices: Array, left: Array, scale: int, line: str = "row"
) -> Fraction:
    """Check the prices against the costs of staying out. Returns what the lines pay to stay out."""
    may_stay = outside != math.inf
    forbid((left != 0) & ~may_stay, lambda at: f"{line} {at} may not stay out")
    limits = Given(np.where(may_stay, outside, 0)).times(scale, slice(None))
    forbid(
        may_stay & ((prices > limits) | ((prices < limits) & (left != 0))),
        lambda at: f"{_UNPROVED}the price of {line} {at} does not fit its cost of staying out",
    )
    return exact_sum(left * limits) / scale


def _check_no_gain(table: Table, of_rows: Array, of_cols: Array, scale: int, full: Array) -> None:
    """Check that no allowed entry costs less than its two prices, unless it is ``full``."""
    prices = np.append(of_rows, of_cols)
    rough, highest = _rough(prices, scale), of_rows.max(initial=0) + of_cols.max(initial=0)
    high, low = _in_two_floats(prices, rough, scale)
    for at in _doubtful(table, rough):
        at = at[_is_allowed(table, at)]
        at = at[~np.isin(at, full)] if len(full) else at
        if len(at):  # The dearest entries may be many, and too large for floats to judge.
            stored = table.stored(at)
            dearest = at[[stored.argmax() if table.sign > 0 else stored.argmin()]]
            if _exact(table, dearest, scale)[0] >= highest:
                at = at[stored != table.stored(dearest)]
        rows, cols = np.divmod(at if table.places is None else table.places[at], table.cols)
        others = table.height + cols
        left = ~_is_surely_at_least(table, at, high[rows] + high[others], low[rows] + low[others])
        rows, cols = rows[left], cols[left]
        gains = _exact(table, at[left], scale) < of_rows[rows] + of_cols[cols]
        if gains.any():
            raise VerificationError(f"{_UNPROVED}entry ({rows[gains][0]}, {cols[gains][0]}) gains")


def _doubtful(table: Table, rough: Array) -> Iterator[Array]:
    """Batches of the entries that are not above their two prices by far more than floats can err.

    ``rough`` has the floats nearest to the prices of the rows, and then of the columns.
    """
    with np.errstate(all="ignore"):
        of_rows, of_cols = np.split(rough + abs(rough) * 2.0**-49 + 2.0**-1000, [table.height])
    if table.points is None:
        pieces = _doubtful_stored(table, of_rows, of_cols)
    else:
        pieces = table.points.doubtful(table.sign, of_rows, of_cols)
    batch, count = [], 0
    for piece in pieces:
        batch.append(piece)
        count += len(piece)
        if count > BLOCK:
            yield np.concatenate(batch)
            batch, count = [], 0
    if count:
        yield np.concatenate(batch)


def _doubtful_stored(table: Table, of_rows: Array, of_cols: Array) -> Iterator[Array]:
    """For each block of the stored costs, the entries that may be at most their two prices."""
    for first, row_prices, col_prices in _blocks(table, of_rows, of_cols):
        stored = table.costs.values[first : first + len(row_prices) * col_prices.shape[1]]
        costs = (_rough(stored, 1) if stored.dtype == object else stored).reshape(
            len(row_prices), -1
        )
        with np.errstate(all="ignore"):
            is_dear = (costs - col_prices if table.sign > 0 else -col_prices - costs) > row_prices
        yield first + np.flatnonzero(~is_dear)


def _blocks(table: Table, of_rows: Array, of_cols: Array) -> Iterator[tuple[int, Array, Array]]:
    """Each block's first index, and the prices of its rows and of its columns, to be broadcast."""
    if table.places is not None:
        for first in range(0, len(table.places), BLOCK):
            rows, cols = np.divmod(table.places[first : first + BLOCK], table.cols)
            yield first, of_rows[rows, None], of_cols[cols, None]
    elif table.cols:
        step = BLOCK // table.cols + 1
        for row in range(0, table.height, step):
            yield row * table.cols, of_rows[row : row + step, None], of_cols[None]


def _in_two_floats(prices: Array, rough: Array, scale: int) -> tuple[Array, Array]:
    """Split each price exactly into a high and a low float, or give NaN if that is impossible.

    The high parts are multiples of one power of two, and the low parts of another. Each has at most
    51 bits, so that the sum of two high parts, or of two low parts, has no rounding error.
    """
    unknown, largest = np.full(len(prices), math.nan), abs(rough).max(initial=0)
    bits = scale.bit_length() - 1
    if scale != 1 << bits or bits > 900 or not largest < 2.0**900 or set(map(type, prices)) - {int}:
        return unknown, unknown
    cut = max(math.frexp(largest)[1] + bits - 50, 0)
    if cut > 51:
        return unknown, unknown
    if not cut:
        return rough, np.zeros(len(prices))
    high, low = (prices >> cut).astype(float), (prices & (1 << cut) - 1).astype(float)
    return high * 2.0 ** (cut - bits), low * 2.0**-bits


def _is_surely_at_least(table: Table, at: Array, high: Array, low: Array) -> Array:
    """Mark the entries for which floats prove that the cost is at least ``high + low``."""
    stored = table.stored(at)
    if stored.dtype == object:
        return np.zeros(len(at), bool)
    costs = table.sign * stored.astype(float)
    with np.errstate(all="ignore"):
        rest = costs - high
        part = rest - costs
        error = (costs - (rest - part)) - (high + part)  # Knuth's two-sum: exactly what rest lost.
        is_sure: Array = (rest > low) | ((rest == low) & (error >= 0))
    return is_sure if stored.dtype.kind == "f" else is_sure & (abs(costs) < 2**53)


def _rough(values: Array, denominator: int) -> Array:
    """The nearest floats, or NaN if any is beyond their range."""
    if denominator.bit_count() == 1 and denominator < 2**900:  # Long division is slow.
        with suppress(OverflowError), np.errstate(under="ignore"):
            return np.asarray(values.astype(float) / float(denominator))
    try:
        return (values / denominator).astype(float)
    except OverflowError:
        return np.full(len(values), math.nan)
