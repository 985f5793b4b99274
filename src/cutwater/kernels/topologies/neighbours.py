"""Graphs without capacities, which all list a node's arcs through the same inline methods.

- ``range(first(node), end(node))`` gives the arcs of a node.
- ``head(node, arc)`` is the node to which an arc leads.
- ``tail(node, arc)`` lists the arcs into a node in the same way, in a bipartite graph.
- ``expect(later, soon)`` prefetches the arcs of two nodes that a loop is about to visit.

A kernel that takes a fused type is written once, and compiled for each member of the type.
"""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_int32s
from cutwater.kernels.support.grouping import cursors_for

if not cython.compiled:
    from collections.abc import Callable
    from typing import TypeAlias

    from cutwater.kernels.support.buffers import AHEAD, Buffer
    from cutwater.kernels.support.steps import StepCounter

    NONE: int
    ABSENT: int
    LEFT: int
    RIGHT: int
    INNER: int
    SOURCE: int
    SINK: int
    DEAD: int
    Neighbours: TypeAlias = "Stencil | Adjacency"
    unlimited: Callable[[], int]

    expect_append: Callable[[Buffer, Buffer, int, int], None]
    append: Callable[[Buffer, Buffer, int, int], None]


class Stencil:
    """Every cell of a padded grid has the same arcs: one for each flat offset.

    The arcs into a cell come from the same offsets plus ``back_shift``, in the opposite order.
    """

    if not cython.compiled:
        first: Callable[[int], int]
        end: Callable[[int], int]
        head: Callable[[int, int], int]
        tail: Callable[[int, int], int]
        expect: Callable[[int, int], None]
        is_grid: Callable[[], bool]

    def __init__(self, offsets: Buffer, back_shift: int = 0) -> None:
        self.offsets, self.degree, self.back_shift = offsets, len(offsets), back_shift


class Unlimited:
    """A base class that gives arcs with no limit the methods of a residual network.

    A ``Forest`` holds the flow on such arcs, so ``push`` does nothing here.
    """

    if not cython.compiled:
        first: Callable[[int], int]
        end: Callable[[int], int]
        head: Callable[[int, int], int]
        expect: Callable[[int, int], None]
        expect_push: Callable[[int, int], None]
        reverse: Callable[[int], int]
        residual: Callable[[int, int], int]
        both_ways: Callable[[int, int], int]
        is_open: Callable[[int, int], bool]
        is_open_back: Callable[[int, int], bool]
        push: Callable[[int, int, int], None]


class Adjacency(Unlimited):
    """Adjacency arrays: the arcs of a node lead to ``heads[starts[node]:starts[node + 1]]``.

    ``heads`` has a spare entry at its end.
    """

    if not cython.compiled:
        tail: Callable[[int, int], int]
        is_grid: Callable[[], bool]

    def __init__(self, starts: Buffer, heads: Buffer) -> None:
        self.starts = starts
        self.heads = heads


class OneWayStencil(Unlimited):
    """A stencil whose arcs run only from cells of ``tail_side``, to cells that are not ABSENT.

    An arc past either end of the array leads to the last cell, which must be ABSENT.
    """

    def __init__(self, offsets: Buffer, side: Buffer, tail_side: int) -> None:
        self.offsets, self.degree = offsets, len(offsets)
        self.side, self.tail_side, self.last = side, tail_side, max(len(side) - 1, 0)


def group(nodes: int, tails: Buffer, heads: Buffer) -> Adjacency:
    """Group ``heads`` by their tails, keeping their order: a counting sort."""
    starts = cursors_for(nodes, (tails,))
    grouped = zero_int32s(len(tails) + 1)
    steps = StepCounter()
    with cython.nogil:
        for arc in range(len(tails)):
            if arc + 2 * AHEAD < len(tails):
                expect_append(starts, grouped, tails[arc + 2 * AHEAD], tails[arc + AHEAD])
            append(starts, grouped, tails[arc], heads[arc])
            steps.add(1)
    return Adjacency(starts, grouped)
