"""Copies and measures a caller's integers in one pass, so the copy is what was measured."""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer


def copy_as_int32(given: Buffer, copy: Buffer) -> tuple[int, int] | None:
    """Returns the least and the most of zero and the integers, or None if one does not fit."""
    least = most = lost = 0
    with cython.nogil:
        for index in range(len(copy)):
            value = given[index]
            narrow = value
            copy[index] = narrow
            least, most, lost = min(least, narrow), max(most, narrow), lost | value ^ narrow
    return None if lost else (least, most)
