"""Turns the near ties of one stage into the table of the next, in place."""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.floats import lesser

    INFINITY: float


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
