"""Passes over whole arrays, each simple enough for the compiler to vectorise."""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import BLOCK, StepCounter

    memchr: Callable[[object, int, int], int]


def count(state: Buffer, wanted: int) -> int:
    total = 0
    for node in range(len(state)):  # Vectorised.
        total += state[node] == wanted
    return total


def find_all(state: Buffer, wanted: int) -> Buffer:
    """The indices at which ``state`` equals ``wanted``, in ascending order."""
    with cython.nogil:
        total = count(state, wanted)
    found = zero_int32s(total)
    node, index = -1, 0
    with cython.nogil:
        if 16 * total > len(state):  # Too many to search for one by one.
            while index < total:
                node += 1
                found[index] = node
                index += state[node] == wanted
        while index < total:
            after = cython.address(state[node + 1])
            hit = memchr(after, wanted, len(state) - node - 1)
            with cython.overflowcheck(False):  # Cython cannot check a pointer difference.
                node += 1 + (hit - after)
            found[index] = node
            index += 1
    return found


def marks_of(state: Buffer, bits: int, start: int, step: int) -> Buffer:
    """Test the items of ``state[start::step]``, giving 1 for each that has any of ``bits`` set.

    ``step`` must be 1 or 2. The result has a byte for each item, and may have a spare at its end.
    """
    result = zero_bytes(len(state) // step + 1)
    marks, count = result, (len(state) - start + step - 1) // step
    with cython.nogil:
        if step == 2:  # The compiler vectorises only a step that it knows.
            for index in range(count):  # Vectorised.
                marks[index] = state[start + 2 * index] & bits != 0
        else:
            for index in range(count):  # Vectorised.
                marks[index] = state[start + index] & bits != 0
    return result


def fill(array: Buffer, value: int, steps: StepCounter) -> int:
    """Set every item to ``value``.

    The first write to a large array is slow, so the loop works in blocks and lets Ctrl-C in.
    """
    for block in range(len(array) // BLOCK + 1):
        start, end = block * BLOCK, min((block + 1) * BLOCK, len(array))
        for node in range(start, end):  # Vectorised.
            array[node] = value
        steps.add((end - start) // 8)
    return 0


def sum_of_positives(integers: Buffer) -> int:
    total = 0
    with cython.nogil:
        for index in range(len(integers)):  # Vectorised.
            total += max(integers[index], 0)
    return total
