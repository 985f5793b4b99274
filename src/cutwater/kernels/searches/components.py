"""Strongly connected components (Tarjan). Linear."""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import NONE, Adjacency


def strong_components(graph: Adjacency, nodes: int) -> Buffer:
    """The number of each node's component. No arc leads to a component with a higher number."""
    component = result = np.empty(nodes, np.int32)
    component[:], size = NONE, len(component)
    found = zero_int32s(5 * size)  # One allocation, which matters on small graphs.
    low, current, steps = found[size:], found[2 * size :], StepCounter()
    path, waiting = found[3 * size :], found[4 * size :]
    top = count = clock = 0
    with cython.nogil:
        for root in range(nodes):
            path[0], depth = root, 0 if found[root] else 1
            while depth:
                node = path[depth - 1]
                if not found[node]:
                    found[node] = low[node] = clock = clock + 1
                    waiting[top], top, current[node] = node, top + 1, graph.first(node)
                if current[node] < graph.end(node):
                    head = graph.head(node, current[node])
                    if not found[head]:  # This arc is looked at again on the way back.
                        path[depth], depth = head, depth + 1
                        continue
                    low[node] = min(low[node], low[head]) if component[head] == NONE else low[node]
                    current[node] += 1
                    steps.add(2)
                    continue
                depth -= 1
                if low[node] == found[node]:
                    while component[node] == NONE:
                        top -= 1
                        component[waiting[top]] = count
                    count += 1
    return result
