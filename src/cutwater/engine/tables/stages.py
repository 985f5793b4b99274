"""Makes an answer exact by solving again, in finer units, on the entries that nearly tie.

The kernels work in floats. Their prices rule out every entry that is dearer than its row's best by
more than a small window. If the other entries leave a choice, they become the next stage's table.

That table holds reduced costs, which are small, so its floats have bits to spare. The prices are
first rounded to a unit. An exact reduced cost is then a whole number of units, which the floats
reveal, plus the remainder of the entry's original cost. So no stage needs a long number.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from cutwater.engine.tables.matrix import CostMatrix
from cutwater.engine.tables.numbers import denominator_of
from cutwater.kernels.searches.near_ties import near_ties
from cutwater.kernels.topologies.cost_table import CostTable
from cutwater.kernels.topologies.market import doubt_of
from cutwater.kernels.topologies.slots import decided_bits
from cutwater.results import Array


class Doubt(NamedTuple):
    """Bounds on the error of floats: ``unit`` for one entry, and ``window`` for any cycle."""

    unit: float
    window: float

    @classmethod
    def of(cls, size: float, rows: int, gap: float = 0) -> Doubt:
        """Compute the bounds for prices up to ``size``, and cycles through at most ``rows`` rows.

        ``gap`` is the most by which the solver has left any row above its best entry.
        """
        return cls(*doubt_of(size, rows, gap))


class Ties(NamedTuple):
    """A sparse table of reduced ``costs`` in some ``rows``, at these rounded ``prices``."""

    rows: Array
    prices: Array
    starts: Array
    columns: Array
    costs: Array


class Stage(NamedTuple):
    """One round of solving: a ``table`` of floats in units of ``2**exponent``.

    ``rows`` and ``cols`` give the place in ``matrix`` of each row and column of the table, and
    ``denominator`` is a common denominator of its exact costs. The first stage covers the whole
    matrix, and leaves these three unset.
    """

    matrix: CostMatrix
    table: CostTable
    exponent: int
    rows: Array | None = None
    cols: Array | None = None
    denominator: int = 0

    def is_as_stored(self) -> bool:
        """Whether the table is the matrix's own dense floats, so that equal numbers tie exactly."""
        return self.table.array is self.matrix.values and self.matrix.is_dense_floats()

    def bits(self, doubt: Doubt) -> int:
        """The ``decided_bits`` of the first stage."""
        return decided_bits(doubt.window, self.exponent)

    def is_decided(self, doubt: Doubt) -> bool:
        """Whether this stage's answer is sure to be exact.

        It is if all the costs are multiples of a step wider than the window. Any cycle that saved
        something would then save enough for the floats to show it.
        """
        if self.denominator:
            return self.denominator.bit_length() <= -math.frexp(doubt.window)[1] - self.exponent
        if (bits := self.bits(doubt)) < 0:
            return False
        values, outside = self.matrix.values, self.matrix.outside
        if values.dtype.kind == "f" and not self.table.is_whole(2.0**bits):
            return False
        if outside is not None and outside.dtype == float:
            if np.fmod(outside[np.isfinite(outside)], 2.0**-bits).any():
                return False
        elif outside is not None and denominator_of(outside) > 1:
            return False
        return values.dtype != object or all(type(value) is int for value in values)

    def near_ties(
        self, doubt: Doubt, rows: Array, values: Array, prices: Array, groups: tuple[Array, Array]
    ) -> Ties:
        """Find the entries of these rows that are within the window of their row's best.

        ``values`` holds each row's least cost plus column price. ``groups`` has a group number for
        each row and for each column, and an entry is kept only if its two numbers agree.
        """
        unit, window = doubt
        with np.errstate(under="ignore"):
            values, prices = np.rint(values / unit) * unit, np.rint(prices / unit) * unit
        return Ties(rows, prices, *near_ties(self.table, rows, values, prices, window, *groups))

    def next(self, doubt: Doubt, ties: Ties, has_free_columns: bool = False) -> Stage:
        """Build the next stage from the near ties. It reuses and overwrites their arrays."""
        (unit, window), (rows, prices, starts, columns, costs) = doubt, ties
        shift = self.exponent + math.frexp(unit)[1] - 1
        if has_free_columns:
            # Leaving a column free forfeits its price, so taking the column earns that price as a
            # reward. Rewards are capped, because all those beyond the window have the same effect.
            costs -= np.minimum(prices - prices.min(), 2 * window)[columns]
        with np.errstate(under="ignore"):
            costs /= unit
        is_used = np.zeros(len(prices), bool)
        is_used[columns] = True
        used = is_used.nonzero()[0]
        columns[:] = (is_used.cumsum(dtype=np.int32) - 1)[columns]
        rows = rows if self.rows is None else self.rows[rows]
        cols = used if self.cols is None else self.cols[used]
        denominator = self.matrix.add_remainders(rows, cols, (starts, columns, costs), shift)
        table = CostTable(costs, len(rows), len(cols), 1.0, starts, columns)
        return Stage(self.matrix, table, shift, rows, cols, denominator)
