"""One pass over a lattice, in which each node hands its later neighbours all the excess or
deficit that fits. Linear. It solves nothing alone, but cancels much of what lies close together.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Lattice


def sweep(graph: Lattice, excess: Buffer, steps: StepCounter) -> int:
    with cython.nogil:
        for node in range(graph.margin, len(excess) - graph.margin):
            left = excess[node]
            for arc in range(graph.degree // 2, graph.degree):
                head = graph.head(node, arc)
                amount = max(
                    min(left, graph.residual(node, arc)), -graph.residual(head, graph.reverse(arc))
                )
                graph.push(node, arc, amount)
                excess[head] += amount
                left -= amount
            excess[node] = left
            steps.add(graph.degree // 2)
    return 0
