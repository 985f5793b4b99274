"""Transport in which each unit of unused supply or of unmet demand has a cost.

``unused`` has that cost for each row, and ``unmet`` for each column. An infinite cost forbids a
leftover. The costs of the entries are the matrix's values over a ``denominator``.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from cutwater.arithmetic.numbers import Given
from cutwater.engine.points.clouds import Clouds
from cutwater.engine.points.sifting import ship_between
from cutwater.engine.shipping import Shipping, ship_masses
from cutwater.engine.tables.matrix import CostMatrix
from cutwater.engine.tables.numbers import exact_objects, largest_finite
from cutwater.engine.tables.transport import Plan
from cutwater.exact.amounts import Amounts, zeros
from cutwater.exact.combining import concatenate, in_common, joined
from cutwater.exact.rounding import log2_above
from cutwater.exact.wholes import with_inserted
from cutwater.kernels.support.exact_array import ExactArray
from cutwater.kernels.support.words import group_totals
from cutwater.results import Array, lazy


def ship_through_hubs(
    matrix: CostMatrix, denominator: int, masses: ExactArray, unused: Amounts, unmet: Amounts
) -> Shipping:
    """Add a column that takes the unused supply, and a row that stands in for the unmet demand.

    In the result, a row's price is at most its cost in ``unused``, and a column's price is at most
    its cost in ``unmet``. Its plan ``is_short`` if something forbidden had to be left over.
    """
    height, width = matrix.height, matrix.cols
    padded, finer = _with_hubs(matrix, denominator, unused, unmet)
    sides = (np.arange(height + width) >= height).astype(np.intp)
    supply, demand = group_totals(masses, sides, 2).numbers(2).tolist()
    # Each hub has 1 more than it could need, so that the free entry between them is always used.
    masses = with_inserted(
        masses, height + width, [height, height + width], [demand + 1, supply + 1]
    )
    whole = ship_masses(padded, masses)
    # The hubs take the places of the dummy row and the outside, which a feasible plan leaves empty.
    (rows, cols, _), used = whole.plan.ends, whole.plan.used
    real = (rows[:used] < height).astype(int) + (cols[:used] < width)
    kept = np.append(np.flatnonzero(real == 2), np.flatnonzero(real == 1))
    ends, used = whole.plan.ends[:, kept], int(np.count_nonzero(real == 2))
    ends[2, :used] = matrix.places(*ends[:2, :used])
    places = np.full(len(rows), len(kept))
    places[kept] = np.arange(len(kept))
    amounts = group_totals(whole.plan.amounts, places, len(kept) + 1)
    plan = Plan(ends, used, amounts, whole.plan.is_short)
    return _ThroughHubs(matrix, whole.penalty_bits, plan, None, whole, finer)


@dataclass(eq=False)
class _ThroughHubs(Shipping):
    """A part of the ``whole`` shipment, whose matrix has the hubs and was scaled by ``finer``."""

    whole: Shipping | None = None
    finer: int = 1

    def paid(self) -> tuple[ExactArray, Array, int]:
        """What goes through the hubs counts too."""
        assert self.whole is not None
        return *self.whole.paid()[:2], self.finer

    @lazy
    def prices(self) -> tuple[Given, Given]:
        assert self.whole is not None
        (rows, scale), (cols, _) = self.whole.prices
        scale *= self.finer
        return Given(rows[:-1] - rows[-1:], scale), Given(cols[:-1] - cols[-1:], scale)


def _with_hubs(
    matrix: CostMatrix, denominator: int, unused: Amounts, unmet: Amounts
) -> tuple[CostMatrix, int]:
    """The matrix with one more row and column, and the factor by which its values were scaled."""
    values, height, width, _, starts, columns, forbidden, _ = matrix
    if is_float := values.dtype.kind == "f":
        values = values.astype(float, copy=False)
        if values.max(initial=0) == math.inf:
            forbidden = np.isinf(values)
            values = np.where(forbidden, 0, values)
    marks = None if forbidden is None else forbidden.view(np.int8)
    inner = Amounts(values, denominator, float if is_float else int, marks)
    inner, last_column, last_row = in_common([inner, unused, concatenate(unmet, zeros(1))])
    if starts is None or columns is None:

        def insert(entries: Array, extra: Array) -> Array:
            table = np.empty((height + 1, width + 1), np.result_type(entries, extra))
            table[:-1, :-1] = entries.reshape(height, width)
            table[:-1, -1], table[-1] = extra[:height], extra[height:]
            return table.ravel()

    else:
        places = np.append(starts[1:], np.full(width + 1, len(values)))

        def insert(entries: Array, extra: Array) -> Array:
            return np.insert(entries.astype(np.result_type(entries, extra)), places, extra)

        columns = insert(columns, np.append(np.full(height, width), np.arange(width + 1)))
        columns = columns.astype(np.int32)
        starts = np.append(starts + np.arange(height + 1), len(columns))
    hubs = joined(last_column, last_row)
    values, forbidden = insert(inner.values, hubs.values), None
    if inner.infinite is not None or hubs.is_infinite().any():
        forbidden = insert(inner.is_infinite(), hubs.is_infinite())
        if values.dtype == float:
            values[forbidden], forbidden = math.inf, None
    padded = CostMatrix(values, height + 1, width + 1, 1, starts, columns, forbidden)
    return padded, inner.denominator // denominator


def ship_points_or_keep(
    clouds: Clouds, blank: CostMatrix, masses: ExactArray, unused: Array, unmet: Fraction | float
) -> Shipping:
    """As ``ship_through_hubs``, for points whose columns all have the same cost ``unmet``.

    These costs are Python numbers, on the scale of the distances. Each unit that a row keeps means
    one more unit of unmet demand, so the row can pay for both, as its outside cost.
    """
    may_keep, charge = unused != math.inf, unmet
    if unmet == math.inf:  # Any row can serve any column, and at this charge it would rather do so.
        dearest = Fraction(clouds.largest) + largest_finite(unused)
        charge = Fraction(2) ** (log2_above(dearest or Fraction(1)) + 1)
    outside = exact_objects(cost + charge if cost != math.inf else cost for cost in unused)
    if ((floats := outside.astype(float)) == outside).all():
        outside = floats
    shipping = ship_between(clouds, blank._replace(outside=outside), masses)
    (kept, lacking), ((rows, scale), (cols, _)) = shipping.left_over(), shipping.prices
    is_short = kept[~may_keep].any() or (unmet == math.inf and lacking.any())
    shift = Fraction(charge) * scale
    if unmet == math.inf and may_keep.any():  # The least shift that keeps the rows' prices valid.
        shift = Fraction((rows[may_keep] - unused[may_keep] * scale).max())
    rows, cols = rows * shift.denominator, cols * shift.denominator
    prices = np.concatenate((shift.numerator - rows, [0], cols + shift.numerator))
    plan = shipping.plan._replace(is_short=bool(is_short))
    return replace(shipping, plan=plan, _prices=Given(prices, scale * shift.denominator))
