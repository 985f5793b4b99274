"""Rounds floats, fractions and large integers down to whole units that fit 64 bits."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from cutwater.arithmetic.numbers import BLOCK, MANTISSA_BITS, times_power_of_two
from cutwater.exact.amounts import SCANNED, Amounts, extremes_of, has_fractions, times_two_to
from cutwater.exact.patched import Patched
from cutwater.kernels.support.floats import round_floats
from cutwater.kernels.support.sums import capped_sum
from cutwater.results import Array

_BITS = 59  # Totals stay below two to this power, which leaves the kernels room to double them.
_FINEST_FLOAT = -1074


def coarse_enough(total: Fraction, values: Array) -> int:
    """Choose the ``shift`` at which ``total`` just fits 59 bits, in units of ``2**shift``.

    The unit is never finer than the type of ``values`` needs: 1 for integers, and the smallest
    float for floats.
    """
    shift = log2_above(total) - _BITS
    if has_fractions(values):
        return shift
    finest = _FINEST_FLOAT if values.dtype.kind == "f" else 0
    return max(shift, finest) if total else finest


class Rounded:
    """Amounts in whole units of ``2**shift``, up to ``ceiling``. NumPy reads it as an array.

    The array is large and quick to compute, so it is made on demand and can be dropped.
    """

    def __init__(
        self, amounts: Patched, shift: int, ceiling: int, units: Array | None = None
    ) -> None:
        self.amounts, self.shift, self.ceiling, self._units = amounts, shift, ceiling, units

    def __reduce__(self) -> tuple[object, ...]:
        return Rounded, (self.amounts, self.shift, self.ceiling)

    def __array__(self, dtype: object = None, copy: object = None) -> Array:
        if (units := self._units) is None:
            units = self._units = to_units(self.amounts.whole, self.shift, self.ceiling)[0]
        return units

    def __getitem__(self, index: Array) -> Array:
        if (units := self._units) is None:
            return to_units(self.amounts[index], self.shift, self.ceiling)[0]
        picked: Array = units[index]
        return picked

    def drop(self) -> None:
        self._units = None


def to_units(amounts: Amounts, shift: int, ceiling: int) -> tuple[Array, int]:
    """As ``round_down``, but for amounts, whose infinities become the ceiling."""
    units, inexact = round_down(amounts.values, shift, ceiling)
    if amounts.infinite is not None:
        units[amounts.infinite > 0], units[amounts.infinite < 0] = ceiling, -ceiling
    return units, inexact


def round_down(
    values: Array, shift: int, ceiling: int, units: Array | None = None
) -> tuple[Array, int]:
    """Round towards zero to whole units of ``2**shift``, and cap at plus or minus ``ceiling``.

    Returns the units, and the number of values that lost something to rounding. The result is
    written to ``units`` if that is given, which may share memory with ``values``.
    """
    units, inexact = np.empty(len(values), np.int64) if units is None else units, 0
    for start in range(0, len(values), BLOCK):
        block, part = values[start : start + BLOCK], units[start : start + BLOCK]
        if block.dtype.kind == "f":
            inexact += round_floats(block.copy(), shift, ceiling, part)
        elif block.dtype.kind == "i" and not shift:
            np.clip(block, np.int64(-ceiling), np.int64(ceiling), out=part, dtype=np.int64)
        else:
            sizes, rest = split(abs(block), shift, ceiling)
            inexact += int(np.count_nonzero(rest != 0))
            part[:] = np.where(block < 0, -sizes, sizes)
    return units, inexact


def split(sizes: Array, shift: int, ceiling: int) -> tuple[Array, Array]:
    """Split non-negative numbers into whole units of ``2**shift`` and exact remainders.

    The units are capped at ``ceiling``, and a capped number has a remainder of 0.
    """
    if sizes.dtype.kind == "f":
        units = round_down(sizes, shift, ceiling)[0]
        with np.errstate(over="ignore", under="ignore"):
            rest = sizes - times_power_of_two(units, shift)
    elif has_fractions(sizes) or shift < 0:
        unit = Fraction(2) ** shift
        units, rest = np.minimum(sizes // unit, ceiling), sizes % unit
    else:
        sizes = sizes.astype(
            object if sizes.dtype == object or shift > 62 else np.int64, copy=False
        )
        units, rest = np.minimum(sizes >> shift, ceiling), sizes & (1 << shift) - 1
    rest[units == ceiling] = 0
    return units.astype(np.int64), rest


def from_units(units: Array, shift: int, like: Array) -> Array:
    """Return ``units * 2**shift``, as floats if ``like`` has floats, or else as Python numbers.

    For floats, the caller must ensure that the result is exact.
    """
    if like.dtype.kind == "f":
        return times_power_of_two(units, shift)
    return times_unit(units.astype(object), shift)


def times_unit(units: Array, shift: int) -> Array:
    """``units * 2**shift``, exactly."""
    if not shift:
        return units
    scaled: Array = units.astype(object) * (1 << shift if shift > 0 else Fraction(2) ** shift)
    return scaled


def upper_sum(values: Array, cap: Fraction | None = None) -> Fraction:
    """A close upper bound on the sum of the absolute values, each first lowered to ``cap``."""
    least, most = extremes_of(values)
    if not (top := max(-least, most)) or cap == 0:
        return Fraction(0)
    if values.dtype.hasobject:
        top = Fraction(top if cap is None else min(top, cap))
        if not has_fractions(values):
            return Fraction(np.minimum(abs(values), math.ceil(top)).sum())
        scale = log2_above(top)
        scaled = (np.minimum(abs(values), np.array(top)) * Fraction(2) ** -scale).astype(float)
        estimate = float(scaled.sum())
    else:
        scale, limit = math.frexp(top)[1], 1.0
        if cap is not None and (bits := log2_above(cap)) <= scale + 1:
            scale = max(bits, _FINEST_FLOAT)
            limit = (cap.numerator << max(-scale, 0)) / (cap.denominator << max(scale, 0))
        estimate = capped_sum(
            values.ravel() if values.dtype in SCANNED else values.astype(float).ravel(),
            scale,
            limit,
        )
    # The estimate is a quarter or more, and a billion additions in floats lose under 2**-22 of it.
    return times_two_to(int(estimate * (2.0**40 + 2.0**20)) + 1, scale - 40)


def whole_units(number: Fraction, shift: int) -> int:
    """Round a number down to a count of units of ``2**shift``."""
    if shift < 0:
        return (number.numerator << -shift) // number.denominator
    return number.numerator // (number.denominator << shift)


def largest_size(extremes: tuple[Any, Any]) -> Fraction:
    return Fraction(max(-extremes[0], extremes[1]))


def log2_above(number: Fraction) -> int:
    """An exponent ``e`` with ``number < 2**e``. It may exceed the least such exponent by 1."""
    return number.numerator.bit_length() - number.denominator.bit_length() + 1


def finest_bit_of(floats: Array) -> int:
    """An exponent ``e`` such that every one of the floats is a multiple of ``2**e``."""
    return int(np.frexp(abs(floats).min(initial=1, where=floats != 0))[1]) - MANTISSA_BITS


def bits_of_largest(amounts: Amounts) -> int:
    """An exponent ``e`` such that every finite amount is below ``2**e`` in absolute value."""
    return log2_above(largest_size(amounts.extremes) / amounts.denominator or Fraction(1))


def as_scaled_floats(amounts: Amounts, shift: int) -> Array:
    """The nearest floats to the amounts times ``2**shift``."""
    values = amounts.values
    if values.dtype == object or amounts.denominator > 1:
        values, shift = values.astype(object) * (Fraction(2) ** shift / amounts.denominator), 0
    with np.errstate(under="ignore"):
        return times_power_of_two(values.astype(float), shift)


def are_whole(amounts: Amounts) -> bool:
    """Whether all are whole numbers, held as machine integers or floats."""
    if amounts.values.dtype.kind == "f":
        return bool((amounts.values == np.floor(amounts.values)).all())
    return amounts.denominator == 1 and amounts.values.dtype != object
