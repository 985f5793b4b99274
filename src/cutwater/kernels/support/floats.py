"""Rounds floats to whole units in one pass. The ``.pxd`` also has fast comparisons of floats."""

from __future__ import annotations

import cython

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer

    copysign: Callable[[float, float], float]
    fabs: Callable[[float], float]
    lesser: Callable[[float, float], float]
    greater: Callable[[float, float], float]
    ordered: Callable[[float], int]
    as_double: Callable[[int], float]


def round_floats(values: Buffer, shift: int, ceiling: float, units: Buffer) -> int:
    """Round ``values`` towards zero to multiples of ``2**shift``, and write those to ``units``.

    The results count units, and are clipped to plus or minus ``ceiling``. Returns how many values
    the rounding changed, leaving out the clipped values.
    """
    # Scale by two factors, because 2**-shift itself might be beyond the range of floats.
    one, other, inexact = 2.0 ** -(shift >> 1), 2.0 ** -(shift - (shift >> 1)), 0
    with cython.nogil:
        for index in range(len(values)):
            value = values[index]
            scaled = value * one * other
            scaled = scaled if fabs(scaled) < ceiling else copysign(ceiling, scaled)
            units[index] = whole = cython.cast(cython.longlong, scaled)
            inexact += whole != scaled
            if shift > 0:  # Only scaling down can turn a value into zero.
                inexact += (scaled == 0) & (value != 0)
    return inexact
