"""Numbers names in order of first appearance, and splits rows of names into columns."""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from collections.abc import Callable, Hashable
    from typing import Any

    from cutwater.kernels.support.buffers import AHEAD, Buffer, prefetch
    from cutwater.kernels.support.steps import StepCounter

    PyList_GET_ITEM: Callable[[list[Hashable], int], object]

GOLDEN = 0x9E3779B97F4A7C15  # Knuth's multiplier for hashing: 2**64 over the golden ratio.


def number_integers(names: Buffer, numbers: Buffer) -> Buffer:
    """Number the distinct integers in order of first appearance, and return them.

    ``numbers`` receives each name's number. The hash table uses linear probing.
    """
    bits = int(3 * len(names) // 2 + 1).bit_length()
    slots = zero_int32s(1 << bits)  # A number plus one, or 0 for none.
    last = len(slots) - 1
    distinct = result = np.empty(len(names), np.int64)
    count = 0
    steps = StepCounter()
    with cython.nogil:
        for index in range(len(names)):
            if index + AHEAD < len(names):
                prefetch(cython.address(slots[first_slot(names[index + AHEAD], bits)]))
            slot = first_slot(names[index], bits)
            while slots[slot] and distinct[slots[slot] - 1] != names[index]:
                slot = (slot + 1) & last
            if not slots[slot]:
                distinct[count] = names[index]
                count += 1
                slots[slot] = count
            numbers[index] = slots[slot] - 1
            steps.add(4)
    return result[:count].copy()


def first_slot(name: int, bits: int) -> int:
    with cython.overflowcheck(False):  # The products are meant to wrap.
        mixed = name * GOLDEN
        return (mixed ^ mixed >> 32) * GOLDEN >> 64 - bits


def number_objects(names: list[Hashable], numbers: Buffer) -> list[Hashable]:
    """Number the distinct hashable names in order of first appearance, and return them.

    ``numbers`` receives each name's number. Numbering the hashes is twice as fast as using a dict,
    which has three cache misses for each name. A dict is used only if two different names share a
    hash.
    """
    hashes = np.empty(len(names), np.int64)
    steps = StepCounter()
    for index in range(len(names)):
        hashes[index] = hash(names[index])
        steps.add(8)
    number_integers(hashes, numbers)
    distinct: list[Hashable] = []
    for index in range(len(names)):
        if numbers[index] == len(distinct):
            distinct.append(names[index])
        if index + AHEAD < len(names) and numbers[index + AHEAD] < len(distinct):
            prefetch(PyList_GET_ITEM(distinct, numbers[index + AHEAD]))
        name, first = names[index], distinct[numbers[index]]
        if name is not first and name != first:
            break
        steps.add(8)
    else:
        return distinct
    known: dict[Hashable, int] = {}
    for index in range(len(names)):
        numbers[index] = known.setdefault(names[index], len(known))
        steps.add(16)
    return list(known)


def copy_integers(items: list[Any], copy: Buffer) -> bool:
    """Copy the items into a 64-bit array, and return whether all were plain ``int``s that fit.

    After False, ``copy`` is only partly filled.
    """
    try:
        for index in range(len(items)):
            if type(items[index]) is not int:
                return False
            copy[index] = items[index]
    except OverflowError:
        return False
    return True


def columns_of(rows: list[Any], width: int) -> list[list[Any]]:
    """Split rows into columns. Stop at the first row that is not a tuple or list of this width."""
    columns: list[list[Any]] = [[] for _ in range(width)]
    steps = StepCounter()
    for row in rows:
        if not isinstance(row, (tuple, list)) or len(row) != width:
            break
        for place in range(width):
            column = columns[place]
            column.append(row[place])
        steps.add(4 * width)
    return columns
