"""Amounts over one denominator, with floats kept as floats until exact values are needed."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import Given
from cutwater.exact.amounts import Amounts, extremes_of
from cutwater.exact.combining import exact_dot, in_common
from cutwater.exact.rounding import finest_bit_of, log2_above, round_down, upper_sum
from cutwater.results import Array


class Scaled(NamedTuple):
    """The numbers ``values * 2**bits / scale``.

    The numerators, ``values * 2**bits``, are integers or fractions. For floats, ``bits`` is large
    enough to make every numerator whole. For other types it is 0. ``extremes`` bound the values
    and 0.
    """

    values: Array
    extremes: tuple[Any, Any]
    scale: int
    bits: int = 0

    @classmethod
    def of(cls, amounts: Amounts, least_bits: int = 0) -> Scaled:
        if amounts.values.dtype.kind != "f":
            return cls(amounts.values, amounts.extremes, amounts.denominator)
        bits = max(-finest_bit_of(amounts.values), least_bits)
        return cls(amounts.values, amounts.extremes, 1 << bits, bits)

    def exact(self, places: Array | slice = slice(None)) -> Array:
        """The numerators: Python numbers, or 64-bit integers with room for a few sums."""
        values, (least, most), scale, _ = self
        if (kind := values.dtype.kind) == "f":
            return Given(values).times(scale, places)
        is_small = kind == "i" and least > -(2**60) and most < 2**60
        return values[places].astype(np.int64 if is_small else object)

    def units(self, shift: int, ceiling: int) -> tuple[Array, int]:
        """Apply ``round_down`` to the numerators."""
        values, (least, most), _, bits = self
        if shift or values.dtype.kind != "i" or least < -ceiling:
            return round_down(values, shift - bits, ceiling)
        units = values.astype(np.int64)
        return np.minimum(units, ceiling, out=units) if most > ceiling else units, 0

    def dot(self, places: Array, factors: Array) -> Fraction:
        """The exact sum of the numerators at ``places``, each times its non-negative factor."""
        if self.values.dtype.kind == "i" and factors.dtype == np.int64:
            size = max(-self.extremes[0], self.extremes[1])
            if size * extremes_of(factors)[1] * len(factors) < 2**63:
                return Fraction(int(factors.dot(self.values[places])))
        return exact_dot(factors, self.exact(places))

    def bit_length(self) -> int:
        """An exponent ``e`` such that every numerator is below ``2**e`` in absolute value."""
        size = max(-self.extremes[0], self.extremes[1])
        return (math.frexp(size)[1] if isinstance(size, float) else log2_above(size)) + self.bits

    def upper_sum(self) -> Fraction:
        return upper_sum(self.values) * (1 << self.bits)


def scaled_alike(many: Amounts, few: Amounts) -> tuple[Scaled, Scaled]:
    """Give two lists one scale. Where possible, ``many`` stays in machine numbers."""
    if few.kind is float or many.kind is float:
        few = few if few.values.dtype.kind != "f" else few.as_integers()
        floats = in_common([many, Amounts(np.empty(0), kind=float)])[0]
        if floats.values.dtype.kind == "f" and few.denominator.bit_count() == 1:
            first = Scaled.of(floats, few.denominator.bit_length() - 1)
            numerators = few.values.astype(object) * (first.scale // few.denominator)
            return first, Scaled.of(Amounts(numerators, first.scale))
    if many.denominator != few.denominator or "f" in many.values.dtype.kind + few.values.dtype.kind:
        many, few = in_common([many, few], as_floats=False)
    return Scaled.of(many), Scaled.of(few)
