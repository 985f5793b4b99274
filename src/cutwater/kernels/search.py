"""Breadth-first search."""

from __future__ import annotations

import cython

from cutwater.kernels.buffers import zero_int32s

if not cython.compiled:
    from cutwater.kernels.buffers import Buffer
    from cutwater.kernels.layouts import Adjacency
    from cutwater.kernels.pulse import Pulse


def search(graph: Adjacency, reached: Buffer) -> tuple[Buffer, Buffer]:
    """Mark all that marked nodes reach. Returns each one's parent, and all in order of finding."""
    parent = zero_int32s(len(reached))
    queue = zero_int32s(len(reached))
    pulse = Pulse()
    front = back = 0
    with cython.nogil:
        for node in range(len(reached)):
            if reached[node]:
                queue[back] = node
                back += 1
        while front < back:
            node = queue[front]
            front += 1
            for arc in range(graph.first(node), graph.end(node)):
                head = graph.head(node, arc)
                if not reached[head]:
                    reached[head], parent[head], queue[back] = True, node, head
                    back += 1
            pulse.spend(1 + graph.end(node) - graph.first(node))
    return memoryview(parent), memoryview(queue)[:back]
