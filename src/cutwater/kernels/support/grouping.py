"""Puts arcs in groups by counting sort, and nodes by union-find."""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter

    root_of: Callable[[Buffer, int], int]
    unite: Callable[[Buffer, int, int], None]


def cursors_for(nodes: int, lists: tuple[Buffer, ...]) -> Buffer:
    """Give each node a slot for each time that it is listed. Its first is ``starts[node + 1]``.

    The caller advances that cursor as it fills the slots, so it ends as the start of the next node.
    """
    starts = zero_int32s(nodes + 2)
    for ends in lists:
        count_ends(ends, starts)
    for node in range(nodes):
        starts[node + 2] += starts[node + 1]
    return starts


def count_ends(ends: Buffer, starts: Buffer) -> int:
    steps = StepCounter()
    with cython.nogil:
        for arc in range(len(ends)):
            starts[ends[arc] + 2] += 1
            steps.add(1)
    return 0
