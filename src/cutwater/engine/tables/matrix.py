"""A table of exact costs, and the floats in which the kernels read it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cutwater.exact.amounts import Amounts, extremes_of, has_fractions, narrowest
from cutwater.exact.combining import in_common
from cutwater.exact.rounding import finest_bit_of, largest_size, log2_above
from cutwater.kernels.topologies.cost_table import CostTable
from cutwater.proofs.numbers import times_power_of_two
from cutwater.results import Array

# Floats are read in units of two to this power, so that no sum of them overflows.
_HEADROOM = 40
_MOST_BITS = 900  # A float's exponent has room for this, either way.


class BadEntry(Exception):
    """A cost is NaN, or is an infinite gain."""


class CostMatrix(NamedTuple):
    """The costs ``sign * values``, whose sum is to be least. ``values`` are flat, in reading order.

    They are floats or integers of 32 or 64 bits, or Python integers and fractions. A forbidden
    float is infinite. Other forbidden entries hold 0, and are marked in ``forbidden``.

    A sparse matrix has ``starts`` and ``columns``, which ascend in each row. ``outside`` is what
    it costs to leave each row out, with no further sign, as 64-bit floats or Python numbers. It is
    infinite for a row that may not stay out.
    """

    values: Array
    height: int
    cols: int
    sign: int = 1
    starts: Array | None = None
    columns: Array | None = None
    forbidden: Array | None = None
    outside: Array | None = None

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
        """A table of the costs as floats, in units of two to the power that comes with it."""
        values, outside, exponent = self.values, self.outside, _HEADROOM
        objects = [part for part in (values, outside) if part is not None and part.dtype == object]
        if objects:
            top = max(log2_above(largest_finite(part)) for part in objects)
            exponent = max(top - _MOST_BITS, _HEADROOM)
        if values.dtype == object or self.forbidden is not None or exponent > _MOST_BITS:
            values, factor = as_floats(values, exponent), float(self.sign)
            if self.forbidden is not None:
                values[self.forbidden] = self.sign * math.inf
        else:
            factor = math.ldexp(self.sign, -exponent)
        outside = None if outside is None else as_floats(outside, exponent)
        sparse = self.starts, self.columns
        table = CostTable(values, self.height, self.cols, factor, *sparse, outside, shares_outside)
        return table, exponent

    def remainders(self, rows: Array, cols: Array, shift: int) -> tuple[Array, int]:
        """How far each of these costs is above the nearest multiple of ``2**shift``, in that unit.

        Also returns a denominator that all of the costs have.
        """
        rests, denominator = np.zeros(len(rows)), 1
        for places, values, sign in self._parts(rows, cols):
            rests[places] = sign * _remainders(values, shift)
            denominator = math.lcm(denominator, denominator_of(values))
        return rests, denominator

    def amounts(self, rows: Array, cols: Array) -> Amounts:
        """These costs, which must be finite."""
        parts = self._parts(rows, cols)
        pieces = in_common([_as_amounts(values) for _, values, _ in parts])
        costs = np.zeros(len(rows), np.result_type(np.int64, *(piece.values for piece in pieces)))
        for (places, _, sign), piece in zip(parts, pieces, strict=True):
            costs[places] = sign * piece.values
        return Amounts(costs, pieces[0].denominator, pieces[0].kind)

    def _parts(self, rows: Array, cols: Array) -> list[tuple[Array, Array, int]]:
        """Which of these entries are stored in each array, their values there, and its sign.

        A column beyond the matrix is the outside. A row beyond it is a dummy, whose costs are 0.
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
        starts, columns, shape = None, None, (self.height, self.cols)
        if self.columns is None:
            order: Any = ...
        else:
            order = np.argsort(self.columns, kind="stable")
            starts, columns = starts_of(self.columns, self.cols), self.entry_rows()[order]

        def turned(items: Array) -> Array:
            return items.reshape(shape).T.ravel() if starts is None else items[order]

        forbidden = None if self.forbidden is None else turned(self.forbidden)
        return CostMatrix(turned(self.values), *shape[::-1], self.sign, starts, columns, forbidden)


def starts_of(rows: Array, height: int) -> Array:
    """Where each row starts, once the entries are sorted by these rows."""
    return np.append(0, np.bincount(rows, minlength=height).cumsum()).astype(np.int64)


def as_floats(values: Array, exponent: int) -> Array:
    """A new array of the floats nearest to ``values / 2**exponent``."""
    if values.dtype == object:
        unit = 1 << exponent if exponent >= 0 else Fraction(2) ** exponent
        is_finite, floats = values != math.inf, np.full(len(values), math.inf)
        floats[is_finite] = values[is_finite] / unit
        return floats
    with np.errstate(over="ignore", under="ignore"):
        return times_power_of_two(values.astype(float, copy=False), -exponent)


def _as_amounts(values: Array) -> Amounts:
    if values.dtype.kind == "f":
        return Amounts(values.astype(float), kind=float)
    if has_fractions(values):
        return Amounts(np.array([Fraction(value) for value in values], object), kind=Fraction)
    return Amounts(narrowest(values))


def exact_objects(numbers: Iterable[Any]) -> Array:
    """As Python integers where they are whole, and otherwise as fractions. Infinity stays."""
    exact = (number if number == math.inf else Fraction(number) for number in numbers)
    return np.array(
        [n if n == math.inf or n.denominator > 1 else n.numerator for n in exact], object
    )


def largest_finite(values: Array) -> Fraction:
    """The greatest size of the values, leaving out infinity."""
    return largest_size(extremes_of(values[values != math.inf]))


def denominator_of(values: Array) -> int:
    """A number that makes each of the finite values whole."""
    if values.dtype.kind == "f":
        return 1 << max(-finest_bit_of(values), 0)
    if values.dtype != object:
        return 1
    return math.lcm(*{item.denominator for item in values if item != math.inf})


def _remainders(values: Array, shift: int) -> Array:
    if values.dtype.kind == "f":
        units = np.minimum(np.maximum(as_floats(values, shift), -(2.0**53)), 2.0**53)
        units -= np.rint(units)
        return units
    if values.dtype != object and shift < 63:
        half = 1 << shift - 1 if shift > 0 else 0
        low = values.astype(np.int64) & max(2 * half - 1, 0)
        return as_floats(low - 2 * (low & half), shift)
    middle = 1 << shift - 1 if shift > 0 else Fraction(2) ** (shift - 1)
    return as_floats((values.astype(object) + middle) % (2 * middle) - middle, shift)
