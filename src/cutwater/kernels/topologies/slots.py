"""Lays out the tables of a batch, for the loops that solve them without the GIL."""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.support.arena import address_of
    from cutwater.kernels.support.buffers import Buffer

    frexp: Callable[[float, Buffer], float]

# One table of a batch, as the struct ``Slot``. The fields named ``first`` are its places in the
# batch's arrays, and ``address`` is that of the user's table.
SLOT = np.dtype(
    [(name, np.int64) for name in ("address", "kind", "height", "cols", "is_turned")]
    + [(name, np.int64) for name in ("first_byte", "first_row", "first_entry", "is_solved")]
    + [("total", float)]
)


def lay_out(arrays: list[Any], count: int, may_turn: bool) -> tuple[Buffer, int, int]:
    """Make a slot for each of ``count`` tables, and a last one that marks the end.

    Each array is contiguous, and is a table or a stack of tables. None stands for a table to skip.
    Also returns the most rows or columns, and the most entries, that any table has.
    """
    slots = np.zeros(count + 1, SLOT)
    slot, longest, largest = cython.cast("Slot*", address_of(slots)), 0, 0
    for array in arrays:
        repeats, height, cols, size, kind, address = 1, 0, 0, 0, 0, 0
        if array is not None:
            shape, size = array.shape, array.itemsize
            repeats, height, cols = shape if len(shape) == 3 else (1, *shape)
            kind = ord(array.dtype.kind) + size
            address = cython.cast(cython.size_t, address_of(array))
        longest, largest = max(longest, height, cols), max(largest, height * cols)
        for repeat in range(repeats):
            slot.address, slot.kind = address + repeat * height * cols * size, kind
            slot.height, slot.cols, slot.is_turned = height, cols, may_turn and height > cols
            slot[1].first_byte = slot.first_byte + (height * cols * size + 7) // 8 * 8
            slot[1].first_row = slot.first_row + height
            slot[1].first_entry = slot.first_entry + height * cols
            slot += 1
    return slots, longest, largest


def is_float(slot: Buffer) -> bool:
    return slot.kind in (ord("f") + 4, ord("f") + 8)


def decided_bits(window: float, exponent: int) -> int:
    """The most bits after the point that a step wider than the window can have, up to 900.

    The window is in units of ``2**exponent``. The cap keeps ``2**bits`` within a float.
    """
    return min(-exponent_of(window) - exponent, 900)


def exponent_of(number: float) -> int:
    """The exponent of the least power of two that is above a positive number."""
    exponent = 0
    frexp(number, cython.address(exponent))
    return exponent
