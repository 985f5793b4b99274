"""Exact sums of floats and of their products, held as several floats (Shewchuk's expansions).

The caller must keep the numbers in a range where no product overflows or underflows.
"""

from __future__ import annotations

from typing import Any

import cython

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.floats import as_double, ordered

    FloatSum = Any
    INT64_MAX: int
    fabs: Callable[[float], float]
    fma: Callable[[float, float, float], float]
    nextafter: Callable[[float, float], float]
    rounding_error: Callable[[float, float, float], float]


def add(total: FloatSum, term: float) -> None:
    if term == 0:
        return
    kept = 0
    for index in range(total.count):
        rounded = term + total.parts[index]
        total.parts[kept] = error = rounding_error(term, total.parts[index], rounded)
        kept += error != 0
        term = rounded
    total.parts[kept] = term
    total.count = kept + (term != 0)


def add_product(total: FloatSum, one: float, other: float) -> None:
    add(total, fma(one, other, -(one * other)))
    add(total, one * other)


def leading(total: FloatSum) -> float:
    """The largest part, which has the sign of the sum."""
    return total.parts[total.count - 1] if total.count else 0.0


def estimate(exact: FloatSum) -> float:
    total = 0.0
    for index in range(exact.count - 1, -1, -1):
        total += exact.parts[index]
    return total


def nearest_quotient(over: FloatSum, under: FloatSum) -> float:
    """The float nearest to ``over / under``, or the even one of two. ``under`` must be positive.

    An estimate moves one float at a time, until the quotient is not beyond the next midpoint.
    """
    if not cython.compiled:
        rest: Any
        bits: Any
    quotient = estimate(over) / estimate(under)
    while True:
        rest.count = 0
        for index in range(over.count):
            add(cython.address(rest), over.parts[index])
        for index in range(under.count):
            add_product(cython.address(rest), -quotient, under.parts[index])
        if rest.count == 0:
            return quotient
        side = 1.0 if leading(cython.address(rest)) > 0 else -1.0
        bits.real = nextafter(quotient, side * 1e308)
        for index in range(under.count):
            add(cython.address(rest), (quotient - bits.real) / 2 * under.parts[index])
        beyond = side * leading(cython.address(rest))
        if beyond < 0 or (beyond == 0 and bits.whole & 1):
            return quotient
        quotient = bits.real


def bit_range(numbers: Buffer) -> tuple[float, float]:
    """The greatest power of two, up to 1, that divides all the numbers, and their largest size."""
    if not cython.compiled:
        size: Any
        lowest: Any
    finest, largest = ordered(1.0) - 1, 0
    mask = (cython.cast(cython.longlong, 1) << 52) - 1
    with cython.nogil:
        for index in range(len(numbers)):
            size.real = fabs(numbers[index])
            # Clear the lowest bit of the mantissa, or all bits if the size is a power of two.
            lowest.whole = size.whole & (size.whole - 1) if size.whole & mask else 0
            lowest.real = size.real - lowest.real
            # Less one and without its sign, a zero comes after every other float.
            finest, largest = min(finest, (lowest.whole - 1) & INT64_MAX), max(largest, size.whole)
    return as_double(finest + 1), as_double(largest)
