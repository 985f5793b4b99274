"""The extremes and the sums of machine numbers, each found in one pass."""

from __future__ import annotations

from typing import Any

import cython

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.floats import as_double, lesser, ordered
    from cutwater.kernels.support.steps import BLOCK, StepCounter

    LIMBS: int
    Number: Any
    fabs: Callable[[float], float]


def extremes(values: Buffer) -> tuple[Any, Any]:
    """The minimum and the maximum of the values and 0. If any value is NaN, so is one of them."""
    if Number is cython.double:
        low = high = 0
        with cython.nogil:
            for index in range(len(values)):  # Vectorised.
                low, high = min(low, ordered(values[index])), max(high, ordered(values[index]))
        return as_double(low), as_double(high)
    else:
        least = most = 0
        with cython.nogil:
            for index in range(len(values)):  # Vectorised.
                least, most = min(least, values[index]), max(most, values[index])
        return least, most


def copy_as_int32(given: Buffer, copy: Buffer) -> tuple[int, int] | None:
    """Copy ``given`` into the 32-bit array ``copy``, and return the ``extremes`` of the copy.

    Returns None if an integer does not fit in 32 bits. Each is read once, so the extremes fit the
    copy even if ``given`` changes meanwhile.
    """
    least = most = lost = 0
    with cython.nogil:
        for index in range(len(copy)):  # Vectorised.
            value = given[index]
            narrow = value
            copy[index] = narrow
            least, most, lost = min(least, narrow), max(most, narrow), lost | value ^ narrow
    return None if lost else (least, most)


def float_sum(values: Buffer) -> tuple[int, int]:
    """The exact sum of finite floats, as a whole number and the exponent of its unit.

    Each mantissa is added to three limbs, which stand 32 bits apart. A limb has 64 bits, so it
    takes 2**31 such pieces without a carry.
    """
    if not cython.compiled:
        limbs: Any
        bits: Any
    steps, first, last = StepCounter(), LIMBS, 0
    hidden = cython.cast(cython.longlong, 1) << 52  # The leading bit of a normal float.
    for limb in range(LIMBS):
        limbs[limb] = 0
    with cython.nogil:
        for block in range(len(values) // BLOCK + 1):
            for index in range(block * BLOCK, steps.end_of_block(block, len(values))):
                bits.real = values[index]
                place, sign = bits.whole >> 52 & 0x7FF, bits.whole >> 63 | 1
                mantissa = bits.whole & (hidden - 1) | hidden * (place > 0)
                place -= place > 0  # Subnormal floats have the same unit as the least normal ones.
                limb, upper = place >> 5, mantissa >> (32 - (place & 31))
                limbs[limb] += sign * ((mantissa - (upper << (32 - (place & 31)))) << (place & 31))
                limbs[limb + 1] += sign * (upper - (upper >> 32 << 32))
                limbs[limb + 2] += sign * (upper >> 32)
    for limb in range(LIMBS):
        if limbs[limb]:
            first, last = min(first, limb), limb
    total = 0
    for limb in range(last, first - 1, -1):
        total = (total << 32) + limbs[limb]
    return total, 32 * first - 1074


def capped_sum(values: Buffer, scale: int, cap: float) -> float:
    """Add up ``min(abs(value) * 2**-scale, cap)`` in floats."""
    if not cython.compiled:
        sums: Any
    # Scale by two factors, because 2**-scale itself might be beyond the range of floats.
    one, other = 2.0 ** -(scale >> 1), 2.0 ** -(scale - (scale >> 1))
    sums[0] = sums[1] = sums[2] = sums[3] = total = 0.0
    with cython.nogil:
        # Four sums need not wait for each other.
        for index in range(len(values) // 4):  # Vectorised for 2 of 3 types.
            for lane in range(4):
                sums[lane] += lesser(fabs(values[4 * index + lane]) * one * other, cap)
        for index in range(len(values) // 4 * 4, len(values)):
            total += lesser(fabs(values[index]) * one * other, cap)
    found: float = total + sums[0] + sums[1] + sums[2] + sums[3]
    return found
