"""Turns the near ties of one stage into the table of the next, in place."""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.floats import as_double, greater, lesser, ordered
    from cutwater.kernels.support.steps import StepCounter

    INFINITY: float
    fabs: Callable[[float], float]
    rint: Callable[[float], float]
    ldexp: Callable[[float, int], float]


def renumber(columns: Buffer, costs: Buffer, prices: Buffer, unit: float, most: float) -> Buffer:
    """Number the columns that are in use from 0, and return their old numbers.

    Each cost is also put in ``unit``, less a reward of at most ``most``: the amount by which its
    column's price exceeds the lowest.
    """
    numbers, floor, scale, count = zero_int32s(len(prices)), INFINITY, 1 / unit, 0
    used = result = np.empty(len(prices), np.intp)
    with cython.nogil:
        for at in range(len(columns)):
            numbers[columns[at]] = 1
        for at in range(len(prices)):
            floor = lesser(prices[at], floor)
            if numbers[at]:
                numbers[at], used[count], count = count, at, count + 1
        for at in range(len(columns)):
            costs[at] = (costs[at] - lesser(prices[columns[at]] - floor, most)) * scale
            columns[at] = numbers[columns[at]]
    return result[:count]


def add_remainders(
    values: Buffer,
    width: int,
    rows: Buffer,
    cols: Buffer,
    starts: Buffer,
    columns: Buffer,
    costs: Buffer,
    sign: int,
    shift: int,
) -> float:
    """Do ``CostMatrix.add_remainders`` for a dense matrix of floats.

    Returns the value of the lowest bit that is set in any of these entries, or 1 if that is less.
    """
    steps, finest = StepCounter(), 1.0
    one, other = (
        ldexp(sign, -shift // 2),
        ldexp(1, -shift - -shift // 2),
    )  # The product may overflow.
    with cython.nogil:
        for place in range(len(rows)):
            row = rows[place]
            for at in range(starts[place], starts[place + 1]):
                column, number = cols[columns[at]], 0
                if column < width and row * width < len(values):
                    number = values[row * width + column]
                rest = lesser(greater(number * one * other, -(2.0**53)), 2.0**53)
                rest -= rint(rest)
                costs[at] = rint(costs[at] - rest) + rest
                size = fabs(number)
                bits = ordered(size)
                if bits != bits >> 52 << 52:  # Otherwise it is 0 or a power of two.
                    size -= as_double(bits & bits - 1)
                finest = size if 0 < size < finest else finest
            steps.add(starts[place + 1] - starts[place])
    return finest
