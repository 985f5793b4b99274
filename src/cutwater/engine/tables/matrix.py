"""A table of exact costs, and the floats in which the kernels read it."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import BLOCK
from cutwater.engine.tables.numbers import (
    as_amounts,
    as_floats,
    denominator_of,
    largest_finite,
    remainders,
)
from cutwater.exact.amounts import Amounts
from cutwater.exact.combining import in_common
from cutwater.exact.rounding import log2_above
from cutwater.kernels.topologies.cost_table import CostTable
from cutwater.results import Array

# Floats are read in units of two to this power, so that no sum of them overflows.
_HEADROOM = 40
_HEADROOM_UNIT = 2.0**-_HEADROOM
_MOST_BITS = 900  # Scaling by two to this power, up or down, stays within a float's range.
# Makes a named tuple from all its fields, in a third of the time that calling its class takes.
record = tuple.__new__


class CostMatrix(NamedTuple):
    """A matrix of costs to minimise, ``sign * values``. ``values`` is flat, row by row.

    The values are floats or integers of 32 or 64 bits, or Python integers and fractions. Among
    floats, a forbidden entry is infinite. Among other types it holds 0, and is marked in
    ``forbidden``.

    A sparse matrix has ``starts`` and ``columns``, as in the CSR format, with the columns ascending
    in each row.

    ``outside`` is the cost of leaving each row out, as 64-bit floats or Python numbers. ``sign``
    does not apply to it. It is infinite for a row that may not stay out.
    """

    values: Array
    height: int
    cols: int
    sign: int = 1
    starts: Array | None = None
    columns: Array | None = None
    forbidden: Array | None = None
    outside: Array | None = None

    def is_dense_floats(self) -> bool:
        """Whether every cost is a float in its own place of ``values``."""
        return self.values.dtype.kind == "f" and self.columns is None and self.outside is None

    def entry_rows(self) -> Array:
        """The row of each entry of a sparse matrix."""
        assert self.starts is not None
        return np.repeat(np.arange(self.height, dtype=np.int32), np.diff(self.starts))

    def places(self, rows: Array, cols: Array) -> Array:
        """The indices in ``values`` of these entries, which must be stored."""
        if self.columns is None:
            places: Array = rows.astype(np.intp, copy=False) * self.cols + cols
            return places
        assert self.starts is not None
        low, high = self.starts[rows], self.starts[rows + 1] - 1
        while (low < high).any():  # A binary search in each row at once.
            middle = (low + high) >> 1
            is_later = (self.columns[middle] < cols) & (low < high)
            low, high = np.where(is_later, middle + 1, low), np.where(is_later, high, middle)
        return low

    def approximate(self, shares_outside: bool = False) -> tuple[CostTable, int]:
        """Return the costs as a table of floats in units of ``2**exponent``, and that exponent."""
        values, height, cols, sign, starts, columns, forbidden, outside = self
        exponent, factor, has_objects = _HEADROOM, sign * _HEADROOM_UNIT, values.dtype.hasobject
        if has_objects or (outside is not None and outside.dtype.hasobject):
            parts = [
                part for part in (values, outside) if part is not None and part.dtype == object
            ]
            top = max(log2_above(largest_finite(part)) for part in parts)
            exponent = max(top - _MOST_BITS, _HEADROOM)
            factor = math.ldexp(sign, -exponent)
        if has_objects or forbidden is not None or exponent > _MOST_BITS:
            values, factor = as_floats(values, exponent), float(sign)
            if forbidden is not None:
                values[forbidden] = sign * math.inf
        if outside is not None:
            outside = as_floats(outside, exponent)
        table = CostTable(values, height, cols, factor, starts, columns, outside, shares_outside)
        return table, exponent

    def add_remainders(
        self, rows: Array, cols: Array, table: tuple[Array, Array, Array], shift: int
    ) -> int:
        """Make a table's rough costs exact, and return a common denominator of its entries.

        ``table`` has the starts, columns and costs of a sparse table over these ``rows`` and
        ``cols``, in units of ``2**shift``. Each cost becomes the nearest number that differs from
        its entry by whole units.
        """
        (starts, columns, costs), denominator = table, 1
        step = max(BLOCK * len(rows) // len(costs), 1)
        for first in range(0, len(rows), step):
            ends = starts[first : first + step + 1]
            entry_rows = rows[first : first + step].repeat(ends[1:] - ends[:-1])
            rests, common = self.remainders(entry_rows, cols[columns[ends[0] : ends[-1]]], shift)
            block = costs[ends[0] : ends[-1]]
            block[:] = np.rint(block - rests) + rests
            denominator = math.lcm(denominator, common)
        return denominator

    def remainders(self, rows: Array, cols: Array, shift: int) -> tuple[Array, int]:
        """Return each entry's cost less the nearest multiple of ``2**shift``, in that unit.

        Also returns a common denominator of these costs.
        """
        rests, denominator = np.zeros(len(rows)), 1
        for places, values, sign in self._parts(rows, cols):
            rests[places] = sign * remainders(values, shift)
            denominator = math.lcm(denominator, denominator_of(values))
        return rests, denominator

    def amounts(self, rows: Array, cols: Array) -> Amounts:
        """The exact costs of these entries, which must be finite."""
        parts = self._parts(rows, cols)
        pieces = in_common([as_amounts(values) for _, values, _ in parts])
        costs = np.zeros(len(rows), np.result_type(np.int64, *(piece.values for piece in pieces)))
        for (places, _, sign), piece in zip(parts, pieces, strict=True):
            costs[places] = sign * piece.values
        return Amounts(costs, pieces[0].denominator, pieces[0].kind)

    def _parts(self, rows: Array, cols: Array) -> list[tuple[Array, Array, int]]:
        """Split these entries into those stored in ``values`` and those stored in ``outside``.

        Each part has the entries' positions in ``rows``, their stored values, and the sign to
        apply. A column beyond the matrix is the outside. A row beyond the matrix is a dummy, which
        costs 0 and is in neither part.
        """
        is_real = rows < self.height
        inner = (is_real & (cols < self.cols)).nonzero()[0]
        parts = [(inner, self.values[self.places(rows[inner], cols[inner])], self.sign)]
        if self.outside is not None:
            outer = (is_real & (cols >= self.cols)).nonzero()[0]
            parts.append((outer, self.outside[rows[outer]], 1))
        return parts

    def allowed(self) -> tuple[Array, Array]:
        """The row and the column of each entry that is not forbidden."""
        is_allowed = np.ones(len(self.values), bool) if self.forbidden is None else ~self.forbidden
        places = np.flatnonzero(
            np.isfinite(self.values) if self.values.dtype.kind == "f" else is_allowed
        )
        if self.columns is None:
            return np.divmod(places, self.cols)
        return self.entry_rows()[places], self.columns[places]

    def transposed(self) -> CostMatrix:
        """A copy with rows and columns exchanged. It must have no outside."""
        values, height, cols, sign, starts, columns, forbidden, _ = self
        if columns is None:
            values = values.reshape(height, cols).ravel("F")
            if forbidden is not None:
                forbidden = forbidden.reshape(height, cols).ravel("F")
        else:
            order = np.argsort(columns, kind="stable")
            starts, columns = starts_of(columns, cols), self.entry_rows()[order]
            values, forbidden = values[order], None if forbidden is None else forbidden[order]
        return record(CostMatrix, (values, cols, height, sign, starts, columns, forbidden, None))


def starts_of(rows: Array, height: int) -> Array:
    """The CSR row pointers for entries in these ``rows``, once they are sorted by row."""
    return np.append(0, np.bincount(rows, minlength=height).cumsum()).astype(np.int64)
