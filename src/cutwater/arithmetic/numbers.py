"""Exact sums and comparisons, mostly in machine numbers."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cutwater.results import Array

MANTISSA_BITS = 53
BLOCK = 1 << 15  # Passes over this many numbers at a time stay in cache.


class Given(NamedTuple):
    """A problem's numbers, ``values / denominator``: integers, floats or fractions."""

    values: Array
    denominator: int = 1

    def total(self, chosen: Array | slice = slice(None)) -> Fraction:
        return exact_sum(self.values[chosen]) / self.denominator

    def times(self, factor: int, places: Array | slice) -> Array:
        """The numbers at ``places``, multiplied by ``factor``, as exact Python numbers."""
        values, ratio = self.values[places], Fraction(factor, self.denominator)
        if values.dtype.kind == "f":
            mantissas, exponents = odd_parts(values)
            twos = (ratio.numerator & -ratio.numerator).bit_length() - 1
            twos = max(twos, -int(exponents.min(initial=0)))
            values = mantissas.astype(object) << (exponents + twos).astype(object)
            ratio /= 1 << twos
        scaled: Array = values.astype(object, copy=False)
        return (
            scaled
            if ratio == 1
            else scaled * (ratio.numerator if ratio.denominator == 1 else ratio)
        )


@dataclass(frozen=True, eq=False)
class Claimed:
    """The numbers of an answer, such as flows: ``(whole * unit + fine) / denominator``.

    ``whole`` has an item for every number. The corrections in ``fine`` are sparse: ``fine[i]`` is a
    Python number that is added at the index ``at[i]``. An index may appear in ``at`` several times.
    """

    whole: Array
    denominator: int = 1
    unit: int | Fraction = 1
    at: Array = field(default_factory=lambda: np.empty(0, np.intp))
    fine: Array = field(default_factory=lambda: np.empty(0, object))

    @classmethod
    def of(cls, values: Array, denominator: int) -> Claimed:
        """The numbers ``values / denominator``, where the values are integers or fractions."""
        if values.dtype != object or Fraction not in set(map(type, values.flat)):
            return cls(values, denominator)
        used = np.flatnonzero(values)
        return cls(np.zeros(len(values), int), denominator, 1, used, values[used])

    def __getitem__(self, places: Array) -> Claimed:
        """Pick the numbers at ``places``, which must ascend."""
        found = np.searchsorted(places, self.at)
        kept = found < len(places)
        kept[kept] = places[found[kept]] == self.at[kept]
        return replace(self, whole=self.whole[places], at=found[kept], fine=self.fine[kept])

    def __add__(self, other: Claimed) -> Claimed:
        at, fine = np.concatenate((self.at, other.at)), np.concatenate((self.fine, other.fine))
        return replace(self, whole=self.whole + other.whole, at=at, fine=fine)

    def __neg__(self) -> Claimed:
        return replace(self, whole=-self.whole, fine=-self.fine)

    def used(self) -> Array:
        """The places whose numbers may not be zero."""
        used = self.whole != 0
        used[self.at] = True
        return np.flatnonzero(used)

    def total(self, chosen: Array | None = None) -> Fraction:
        """The exact sum of all the numbers, or of those marked in ``chosen``."""
        whole = self.whole if chosen is None else self.whole[chosen]
        fine = self.fine if chosen is None else self.fine[chosen[self.at]]
        return (exact_sum(whole) * self.unit + exact_sum(fine)) / self.denominator

    def totals_by(self, keys: Array, count: int) -> Claimed:
        """Sum the numbers by key. The type of the totals holds the sum of any two of them."""
        used = np.flatnonzero(self.whole != 0)
        whole, used_keys = self.whole[used], keys[used]
        totals = np.zeros(count, np.int64 if _sums_fit(whole, used_keys) else object)
        np.add.at(totals, used_keys, whole.astype(totals.dtype, copy=False))
        return replace(self, whole=totals, at=keys[self.at])

    def totals_at_both(self, ones: Array, others: Array, count: int) -> Claimed:
        """Sum the numbers by key, adding each to its key in ``ones`` and its key in ``others``.

        The totals have the narrowest integer type that is safe.
        """
        size = math.inf if self.whole.dtype == object else _mass(self.whole)
        totals = np.zeros(count, np.int32 if size < 2**29 else np.int64 if size < 2**59 else object)
        for start in range(0, len(ones), BLOCK):
            some = slice(start, start + BLOCK)
            for keys in (ones, others):
                np.add.at(totals, keys[some], self.whole[some].astype(totals.dtype))
        at = np.concatenate((ones[self.at], others[self.at]))
        return replace(self, whole=totals, at=at, fine=np.tile(self.fine, 2))

    def number(self, place: int) -> Fraction:
        return self[np.array([place])].total()

    def numerators(self) -> Array:
        """The full numerator of every number, as Python numbers."""
        numerators: Array = self.whole.astype(object) * self.unit
        np.add.at(numerators, self.at, self.fine)
        return numerators

    def exact(self) -> tuple[Array, Array]:
        """Return the distinct places in ``at``, and the full numerator at each."""
        places, term_places = np.unique(self.at, return_inverse=True)
        return places, replace(self, whole=self.whole[places], at=term_places).numerators()

    def compare(self, given: Given | None = None) -> Array:
        """The sign of each number less its ``given`` one or, by default, the sign of the number."""
        signs = np.empty(len(self.whole), np.int8)
        if given is None:
            signs[:] = np.sign(self.whole)
        else:
            for start in range(0, len(signs), BLOCK):
                block = slice(start, start + BLOCK)
                gap, is_above_floor = self._less_floors(given, block)
                signs[block] = np.sign(gap) - (is_above_floor & (gap == 0))
        if not len(self.at):
            return signs
        places, numerators = self.exact()
        if given is not None:
            numerators -= given.times(self.denominator, places)
        signs[places] = np.sign(numerators)
        return signs

    def _unit_as_power(self, given: Given) -> int | None:
        """If ``given`` has floats, and one unit is a power of two on their scale, its exponent."""
        if given.values.dtype.kind != "f":
            return None
        over, under = Fraction(self.unit * given.denominator, self.denominator).as_integer_ratio()
        is_power = over.bit_count() == under.bit_count() == 1
        return over.bit_length() - under.bit_length() if is_power else None

    def _less_floors(self, given: Given, places: slice) -> tuple[Array, Array]:
        """Round the given numbers down to whole units, and subtract them from ``whole``.

        Also returns a mask of the given numbers that lost something in that rounding.
        """
        values, whole = given.values[places], self.whole[places]
        if values.dtype != object and whole.dtype != object and size_of(whole) < 2**61:
            if values.dtype.kind != "f" and self.unit * given.denominator == self.denominator:
                return whole - np.clip(values.astype(np.int64), -(2**62), 2**62), np.zeros(1, bool)
            if (power := self._unit_as_power(given)) is not None:
                floors, is_above_floor = _floors(values, power)
                return whole - floors.astype(np.int64), is_above_floor
        exact = given.times(self.denominator, places)
        floors = exact // self.unit
        return whole - floors, floors * self.unit != exact


def _floors(floats: Array, power: int) -> tuple[Array, Array]:
    """Round down to whole units of ``2**power``, and clip at ``2**62`` units either way.

    Returns the units as floats, and a mask of the numbers that changed.
    """
    with np.errstate(over="ignore", under="ignore"):
        floors = np.floor(np.clip(times_power_of_two(floats, -power), -(2.0**62), 2.0**62))
        floors -= (floors == 0) & (floats < 0)  # It underflowed.
        return floors, times_power_of_two(floors, power) != floats


def times_power_of_two(values: Array, power: int) -> Array:
    """Return ``values * 2**power`` as floats.

    Multiplying is far quicker than ``ldexp``, which is used only if ``2**power`` is near or beyond
    the limits of a float.
    """
    product: Array = (
        values * 2.0**power if abs(power) < 1000 else np.ldexp(values.astype(float), power)
    )
    return product


def float_parts(values: Array) -> tuple[Array, Array]:
    """Integer mantissas and exponents such that ``values == mantissas * 2**exponents``."""
    fractions, exponents = np.frexp(values)
    return (fractions * 2.0**MANTISSA_BITS).astype(np.int64), exponents - MANTISSA_BITS


def odd_parts(values: Array) -> tuple[Array, Array]:
    """As ``float_parts``, but each mantissa is odd. Zero has a mantissa and an exponent of 0."""
    mantissas, exponents = float_parts(values)
    zeros = np.maximum(np.frexp(mantissas & -mantissas)[1] - 1, 0)
    return mantissas >> zeros, (exponents + zeros) * (mantissas != 0)


def exact_sum(values: Array) -> Fraction:
    if values.dtype == object:
        return Fraction(_sum_in_halves(values.ravel()))
    if values.dtype.kind != "f":
        if values.itemsize < 8:
            return Fraction(int(values.sum(dtype=np.int64)))
        return Fraction((int((values >> 32).sum()) << 32) + int((values & 0xFFFFFFFF).sum()))
    # Split each mantissa into two pieces of at most 27 bits, and sum the pieces by exponent.
    # ``bincount`` adds in floats, which is exact for one block of such pieces.
    sums, values = np.zeros((2, 2200), np.int64), values.ravel()
    for start in range(0, len(values), BLOCK):
        mantissas, exponents = float_parts(values[start : start + BLOCK])
        for row, pieces in enumerate((mantissas & (1 << 27) - 1, mantissas >> 27)):
            sums[row] += np.bincount(exponents + 1127, pieces, 2200).astype(np.int64)
    units = sum(int(sums[row, at]) << int(at + 27 * row) for row, at in np.argwhere(sums))
    return Fraction(units, 1 << 1127)


def _sum_in_halves(values: Array) -> Any:
    """Sum pairwise, which keeps the denominators of unrelated fractions short for longer."""
    if len(values) <= 256:
        return sum(values.tolist())
    return _sum_in_halves(values[: len(values) // 2]) + _sum_in_halves(values[len(values) // 2 :])


def size_of(integers: Array) -> int:
    """The largest absolute value of some integers, or 0 if there are none."""
    return max(int(integers.max(initial=0)), -int(integers.min(initial=0)))


def _mass(integers: Array) -> float:
    """The approximate sum of the absolute values."""
    blocks = (integers[start : start + BLOCK] for start in range(0, len(integers), BLOCK))
    return sum(float(np.abs(block, dtype=float).sum()) for block in blocks)


def _sums_fit(integers: Array, keys: Array) -> bool:
    """Whether the absolute values with each key add up to less than about ``2**60``."""
    if integers.dtype == object:
        return False
    return _mass(integers) < 2**60 or np.bincount(keys, np.abs(integers, dtype=float)).max() < 2**60
