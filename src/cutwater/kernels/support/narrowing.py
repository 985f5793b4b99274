"""Copies a caller's integers and finds their range in one pass, so the range fits the copy."""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer


def copy_as_int32(given: Buffer, copy: Buffer) -> tuple[int, int] | None:
    """Copy ``given`` into the 32-bit array ``copy``, and return the minimum and the maximum.

    The range returned always includes zero. Returns None if an integer does not fit in 32 bits.
    """
    least = most = lost = 0
    with cython.nogil:
        for index in range(len(copy)):  # Vectorised.
            value = given[index]
            narrow = value
            copy[index] = narrow
            least, most, lost = min(least, narrow), max(most, narrow), lost | value ^ narrow
    return None if lost else (least, most)
