"""Converts the numbers of a table between floats and exact types."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from cutwater.arithmetic.numbers import times_power_of_two
from cutwater.exact.amounts import Amounts, extremes_of, has_fractions, narrowest
from cutwater.exact.rounding import finest_bit_of, largest_size
from cutwater.results import Array


def as_floats(values: Array, exponent: int) -> Array:
    """A new array of the floats nearest to ``values / 2**exponent``."""
    if values.dtype == object:
        unit = 1 << exponent if exponent >= 0 else Fraction(2) ** exponent
        is_finite, floats = values != math.inf, np.full(len(values), math.inf)
        floats[is_finite] = values[is_finite] / unit
        return floats
    with np.errstate(over="ignore", under="ignore"):
        return times_power_of_two(values.astype(float, copy=False), -exponent)


def as_amounts(values: Array) -> Amounts:
    if values.dtype.kind == "f":
        return Amounts(values.astype(float), kind=float)
    if has_fractions(values):
        return Amounts(np.array([Fraction(value) for value in values], object), kind=Fraction)
    return Amounts(narrowest(values))


def exact_objects(numbers: Iterable[Any]) -> Array:
    """Convert to an array of Python integers and fractions. Infinity stays a float."""
    exact = (number if number == math.inf else Fraction(number) for number in numbers)
    return np.array(
        [n if n == math.inf or n.denominator > 1 else n.numerator for n in exact], object
    )


def largest_finite(values: Array) -> Fraction:
    """The largest absolute value, leaving out infinity."""
    return largest_size(extremes_of(values[values != math.inf]))


def denominator_of(values: Array) -> int:
    """A common denominator of the finite values, which need not be the least."""
    if values.dtype.kind == "f":
        return 1 << max(-finest_bit_of(values), 0)
    if values.dtype != object:
        return 1
    return math.lcm(*{item.denominator for item in values if item != math.inf})


def remainders(values: Array, shift: int) -> Array:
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
