"""Amounts over one denominator, with floats kept as floats until exact values are needed."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.exact.amounts import Amounts, extremes_of
from cutwater.exact.combining import in_common
from cutwater.exact.rounding import finest_bit_of, largest_size, round_down, upper_sum
from cutwater.proofs.numbers import Given
from cutwater.results import Array


class Scaled(NamedTuple):
    """The numbers ``values * 2**bits / scale``.

    The numerators, ``values * 2**bits``, are integers or fractions. For floats, ``bits`` is large
    enough to make every numerator whole. For other types it is 0.
    """

    values: Array
    scale: int
    bits: int = 0

    @classmethod
    def of(cls, amounts: Amounts, least_bits: int = 0) -> Scaled:
        if amounts.values.dtype.kind != "f":
            return cls(amounts.values, amounts.denominator)
        bits = max(-finest_bit_of(amounts.values), least_bits)
        return cls(amounts.values, 1 << bits, bits)

    def exact(self, places: Array | slice = slice(None)) -> Array:
        """The numerators: Python numbers, or 64-bit integers with room for a few sums."""
        if self.values.dtype.kind == "f":
            return Given(self.values).times(self.scale, places)
        values = self.values[places]
        is_small = values.dtype.kind == "i" and largest_size(extremes_of(values)) < 2**60
        return values.astype(np.int64 if is_small else object)

    def units(self, shift: int, ceiling: int) -> tuple[Array, int]:
        """Apply ``round_down`` to the numerators."""
        if self.values.dtype == np.int32 and not shift and ceiling >> 31:
            return self.values.astype(np.int64), 0
        return round_down(self.values, shift - self.bits, ceiling)

    def largest(self) -> Fraction:
        return largest_size(extremes_of(self.values)) * (1 << self.bits)

    def upper_sum(self) -> Fraction:
        return upper_sum(self.values) * (1 << self.bits)


def scaled_alike(many: Amounts, few: Amounts) -> tuple[Scaled, Scaled]:
    """Give two lists one scale. Where possible, ``many`` stays in machine numbers."""
    few = few if few.values.dtype.kind != "f" else few.as_integers()
    if few.kind is float or many.kind is float:
        floats = in_common([many, Amounts(np.empty(0), kind=float)])[0]
        if floats.values.dtype.kind == "f" and few.denominator.bit_count() == 1:
            first = Scaled.of(floats, few.denominator.bit_length() - 1)
            return first, Scaled(
                few.values.astype(object) * (first.scale // few.denominator), first.scale
            )
    many, few = in_common([many, few], as_floats=False)
    return Scaled.of(many), Scaled.of(few)
