"""Searches the residual network of a flow over pillars, without listing all possible jumps."""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import Adjacency

    HAS_ROOM: int
    IS_USED: int
    BEFORE: int
    AFTER: int


def reach_pillars(offsets: Buffer, arrivals: Adjacency, state: Buffer) -> int:
    """Mark every node that can be reached from the cells already marked BEFORE in ``state``.

    Each cell has two nodes, BEFORE and AFTER its pillar. ``arrivals`` lists, for each cell, the
    cells from which flow jumps to it.
    """
    queue, steps, front, back = zero_int32s(2 * len(state)), StepCounter(), 0, 0
    with cython.nogil:
        for cell in range(len(state)):
            queue[back] = cell
            back += state[cell] & BEFORE != 0
        while front < back:
            item, front = queue[front], front + 1
            cell = max(item, ~item)
            if item >= 0:
                if state[cell] & HAS_ROOM:
                    back = mark(state, queue, back, cell, AFTER)
                for arc in range(arrivals.first(cell), arrivals.end(cell)):
                    back = mark(state, queue, back, arrivals.head(cell, arc), AFTER)
                continue
            if state[cell] & IS_USED:
                back = mark(state, queue, back, cell, BEFORE)
            for arc in range(len(offsets)):
                back = mark(state, queue, back, cell + offsets[arc], BEFORE)
            steps.add(2 + len(offsets))
    return 0


def mark(state: Buffer, queue: Buffer, back: int, cell: int, half: int) -> int:
    if state[cell] & half:
        return back
    state[cell] |= half
    queue[back] = cell if half == BEFORE else ~cell
    return back + 1
