"""Copies and measures a caller's integers in one pass, so the copy is what was measured."""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer


def copy_as_int32(given: Buffer, copy: Buffer) -> tuple[int, int]:
    """Returns the least and the most of zero and the integers. The copy holds if they fit."""
    least = most = 0
    with cython.nogil:
        for index in range(len(copy)):
            value = given[index]
            copy[index] = value
            least, most = min(least, value), max(most, value)
    return least, most
