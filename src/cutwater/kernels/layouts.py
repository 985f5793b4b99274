"""The two ways to list a node's arcs, behind one interface that costs nothing.

The arcs of ``node`` are ``range(first(node), end(node))``, and ``head(node, arc)`` is where
one leads. ``expect(later, soon)`` starts to fetch the arcs of two nodes that are next in line.
A kernel written once against ``Layout`` is compiled for each.
"""

from __future__ import annotations

import cython

from cutwater.kernels.buffers import zero_int32s

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    from cutwater.kernels.buffers import Buffer
    from cutwater.kernels.pulse import Pulse

    NONE: int
    ABSENT: int
    LEFT: int
    RIGHT: int
    SETTLED: int
    INNER: int
    SOURCE: int
    SINK: int
    DEAD: int
    AHEAD: int
    # A Stencil or an Adjacency: `Layout is ...` is decided at compile time.
    Layout: TypeAlias = Any
    prefetch: Callable[[object], None]
    expect_append: Callable[[Buffer, Buffer, int, int], None]
    append: Callable[[Buffer, Buffer, int, int], None]


class Stencil:
    """Every cell of a padded grid has the same arcs: one for each flat offset."""

    if not cython.compiled:
        first: Callable[[int], int]
        end: Callable[[int], int]
        head: Callable[[int, int], int]
        expect: Callable[[int, int], None]

    def __init__(self, offsets: Buffer) -> None:
        self.offsets = offsets
        self.degree = len(offsets)


class Adjacency:
    """The arcs of a node lead to ``heads[starts[node]:starts[node + 1]]``. One head is spare."""

    if not cython.compiled:
        first: Callable[[int], int]
        end: Callable[[int], int]
        head: Callable[[int, int], int]
        expect: Callable[[int, int], None]

    def __init__(self, starts: Buffer, heads: Buffer) -> None:
        self.starts = starts
        self.heads = heads


def group(nodes: int, tails: Buffer, heads: Buffer) -> Adjacency:
    """Group ``heads`` by their tails, keeping their order: a counting sort."""
    starts = zero_int32s(nodes + 2)
    grouped = zero_int32s(len(tails) + 1)
    pulse = Pulse()
    with cython.nogil:
        for arc in range(len(tails)):
            starts[tails[arc] + 2] += 1
            pulse.spend(1)
        for node in range(nodes):
            starts[node + 2] += starts[node + 1]
        for arc in range(len(tails)):
            if arc + 2 * AHEAD < len(tails):
                expect_append(starts, grouped, tails[arc + 2 * AHEAD], tails[arc + AHEAD])
            append(starts, grouped, tails[arc], heads[arc])
            pulse.spend(1)
    return Adjacency(starts, grouped)
