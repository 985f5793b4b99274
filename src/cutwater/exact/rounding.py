"""Rounds floats and large integers down to whole units that fit 64 bits."""

import math
from fractions import Fraction

import numpy as np

from cutwater.results import Array

_BITS = 59  # Totals stay below two to this power, which leaves the kernels room to double them.
_FINEST_FLOAT = -1074


def coarse_enough(total: Fraction, values: Array) -> int:
    finest = _FINEST_FLOAT if values.dtype.kind == "f" else 0
    return max(_log2_above(total) - _BITS, finest) if total else finest


def split(values: Array, shift: int, ceiling: int) -> tuple[Array, Array]:
    """Whole units of ``2**shift``, up to ``ceiling``, and what is left below one unit."""
    if values.dtype.kind == "f":
        with np.errstate(over="ignore", under="ignore"):
            scaled = _times_power_of_two(values, -shift)
            units = np.minimum(scaled, ceiling, out=scaled).astype(np.int64)
            taken = _times_power_of_two(units, shift)
            return units, np.subtract(values, taken, out=taken)
    values = values.astype(object if values.dtype == object or shift > 62 else np.int64, copy=False)
    return np.minimum(values >> shift, ceiling).astype(np.int64), values & (1 << shift) - 1


def _times_power_of_two(values: Array, power: int) -> Array:
    """A product is far quicker than ``ldexp``, where the factor is itself a float."""
    product: Array = (
        values * 2.0**power if abs(power) < 1000 else np.ldexp(values.astype(float), power)
    )
    return product


def upper_sum(values: Array, cap: Fraction | None = None) -> Fraction:
    """At least the sum of the values, each first lowered to ``cap``, and hardly more."""
    top = Fraction(values.max(initial=0, keepdims=True).item())
    if cap is not None and cap < top:
        top = cap
        rounded_up = math.nextafter(cap, math.inf) if values.dtype.kind == "f" else math.ceil(cap)
        values = np.minimum(values, rounded_up)
    if values.dtype == object or not top:
        return Fraction(int(values.sum())) if top else top
    scale = _log2_above(top)
    with np.errstate(under="ignore"):
        estimate = float(_times_power_of_two(values, -scale).sum())
    return Fraction(estimate * (1 + 2**-20)) * Fraction(2) ** scale


def _log2_above(number: Fraction) -> int:
    return number.numerator.bit_length() - number.denominator.bit_length() + 1
