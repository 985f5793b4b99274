"""Finds how far rounding may have moved floats, and moves them so far to make two totals equal."""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.support.arena import Arena
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.exact_array import WORD_BITS, ExactArray
    from cutwater.kernels.support.floats import greater, lesser
    from cutwater.kernels.support.words import (
        FRACTION_WORDS,
        PRODUCT_WORDS,
        add_product,
        binary_of,
        no_words,
    )

    GAPS: int
    DBL_EPSILON: float
    DBL_MAX: float
    DBL_MIN: float
    Mover: Any
    power: Any
    fabs: Callable[[float], float]
    floor: Callable[[float], float]
    nextafter: Callable[[float, float], float]
    signbit: Callable[[float], int]
    qsort: Callable[..., None]


class FloatType:
    """A type of float, with its gap above 1, and its least and greatest positive numbers.

    An array whose sizes add up to less than ``least_difference`` is small in its own right, and is
    not taken for a difference of shares.
    """

    def __init__(self, epsilon: float, least: float, most: float, least_difference: float) -> None:
        self.epsilon, self.least, self.most = epsilon, least, most
        self.least_difference, self.is_narrow = least_difference, epsilon > DBL_EPSILON

    def gap(self, size: float) -> float:
        """The distance from ``size`` to the next larger float of this type."""
        power.real = size
        power.whole = power.whole >> 52 << 52
        return greater(power.real * self.epsilon, self.least)

    def holds(self, size: float) -> bool:
        gaps = size / self.gap(size)
        return size <= self.most and gaps == floor(gaps)

    def fill_steps(self, floats: Buffer, steps: Buffer) -> int:
        """As ``write_steps``, for arrays."""
        if len(floats):
            self.write_steps(cython.address(floats[0]), len(floats), cython.address(steps[0]))
        return 0

    def write_steps(self, floats: Buffer, count: int, steps: Buffer) -> bool:
        """Write each float's gap, or 0 for a zero. If all are whole, write zeros and return False.

        A list may mix types of float. So a number has this type's gap only if it is not whole and
        the type holds it. The others have the gap of a 64-bit float.
        """
        has_fraction = False
        for at in range(count):
            has_fraction |= floats[at] != floor(floats[at])
        for at in range(count):
            size = fabs(floats[at])
            if not (has_fraction and 0 < size < DBL_MAX):
                steps[at] = 0
            elif self.is_narrow and size != floor(size) and self.holds(size):
                steps[at] = self.gap(size)
            else:
                steps[at] = DOUBLE.gap(size)
        return has_fraction

    def write_leeway(self, floats: Buffer, count: int, leeway: Buffer) -> None:
        """Write how far each float may move, which is never more than its size."""
        if not self.write_steps(floats, count, leeway):
            return
        total, gaps, is_all_narrow = 0.0, 1.0 * GAPS, self.is_narrow
        for at in range(count):
            size = fabs(floats[at])
            total, is_all_narrow = total + size, is_all_narrow and self.holds(size)
            # A sum of n floats can be n gaps off. In a narrow type, that would hide real errors.
            gaps += size > 0 and not self.is_narrow
        # The difference of two arrays that each add up to 1 is small, but has the errors of both.
        if total >= self.least_difference:
            gaps = max(gaps, floor(GAPS / total))
        for at in range(count):
            size, leeway[at] = fabs(floats[at]), leeway[at] * gaps
            if is_all_narrow:  # Even a whole number may have been rounded, as 1 - 1e-8 is.
                leeway[at] = greater(leeway[at], self.gap(nextafter(size, 0)))
            leeway[at] = lesser(leeway[at], size)


# The least differences limit a move to about 1e-9 of a float64, and 5e-5 of a float32.
DOUBLE = FloatType(DBL_EPSILON, DBL_MIN * DBL_EPSILON, DBL_MAX, 1e-6)
FLOAT_TYPES = {
    "float": DOUBLE,
    "float32": FloatType(2.0**-23, 2.0**-149, 2.0**128 - 2.0**104, 1e-2),
    "float16": FloatType(2.0**-10, 2.0**-24, 2.0**16 - 2.0**5, 1),
}


def compare_movers(first: Buffer, second: Buffer) -> int:
    one, other = cython.cast("Mover*", first), cython.cast("Mover*", second)
    if one.rank != other.rank:
        return -1 if one.rank < other.rank else 1
    if one.leeway != other.leeway:
        return -1 if one.leeway > other.leeway else 1
    return -1 if one.at < other.at else 1


class Leeway:
    """How far each of ``count`` supplies and demands may move. Add them array by array."""

    def __init__(self, count: int) -> None:
        self.arena, self.work, self.product = Arena.__new__(Arena), no_words(), no_words()
        self.restart(count)

    def restart(self, count: int) -> int:
        """Forget the numbers, and make room for ``count`` new ones."""
        self.arena.rewind()
        self.steps: Buffer = cython.cast(cython.p_double, self.arena.take(8 * count))
        self.movers: Buffer = cython.cast("Mover*", self.arena.take(count * cython.sizeof(Mover)))
        self.count = 0
        return 0

    def add_floats(self, floats: Buffer, type_: FloatType, are_demands: bool) -> int:
        """As ``add``, for an array."""
        if len(floats):
            self.add(cython.address(floats[0]), len(floats), type_, are_demands)
        return 0

    def add(self, floats: Buffer, count: int, type_: FloatType, are_demands: bool) -> None:
        """Add some supplies or some demands. A negative number is of the other sort."""
        steps, movers = self.steps + self.count, self.movers + self.count
        type_.write_leeway(floats, count, steps)
        for at in range(count):
            movers[at].leeway, movers[at].at = steps[at], self.count + at
            movers[at].is_demand = are_demands != (signbit(floats[at]) != 0)
            movers[at].rank = floats[at] == floor(floats[at])
        self.count += count

    def add_fixed(self, count: int, are_demands: bool) -> int:
        """Add numbers that may not move."""
        for at in range(self.count, self.count + count):
            self.movers[at].at, self.movers[at].is_demand = at, are_demands
            self.steps[at], self.movers[at].leeway, self.movers[at].rank = 0, 0, 0
        self.count += count
        return 0

    def as_array(self) -> Buffer:
        steps = result = np.empty(self.count)
        for at in range(self.count):
            steps[at] = self.steps[at]
        return result

    def even_out(self, sizes: ExactArray, scale: ExactArray, shift: int) -> bool:
        """Move the sizes in place until the totals are equal. Returns whether that succeeded.

        The sizes are the numbers' absolute values times ``scale << shift``. The larger total gives
        way first. Within each, whole numbers move last, and the others in order of their leeway.
        Call this only once for the same numbers.
        """
        self.work.reset(3, (sizes.width - 1) * WORD_BITS)  # The two totals, and then one move.
        for at in range(self.count):
            self.work.add(self.movers[at].is_demand, sizes, at)
        heavy = self.work.is_less(0, self.work, 1)
        self.work.subtract(heavy, self.work, not heavy)
        if self.work.is_zero(heavy):
            return True
        self.product.reset(2, (max(sizes.width, scale.width) + PRODUCT_WORDS) * WORD_BITS)
        for at in range(self.count):
            self.movers[at].rank += 2 * (self.movers[at].is_demand != heavy)
        qsort(self.movers, self.count, cython.sizeof(Mover), compare_movers)
        for at in range(self.count):
            mover, step = self.movers[at], binary_of(self.movers[at].leeway)
            step.exponent += shift
            self.product.copy(0, self.product, 1)
            add_product(self.product.start(0), scale.start(0), scale.width, step)
            for word in range(self.work.width):
                self.work.start(2)[word] = self.product.start(0)[FRACTION_WORDS + word]
            if self.work.is_less(heavy, self.work, 2):
                self.work.copy(2, self.work, heavy)
            if mover.is_demand == heavy:
                sizes.subtract(mover.at, self.work, 2)
            else:
                sizes.add(mover.at, self.work, 2)
            self.work.subtract(heavy, self.work, 2)
            if self.work.is_zero(heavy):
                return True
        return False
