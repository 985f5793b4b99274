"""Reverses every residual arc, and negates every excess. The same flows are then maximal."""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Network


def turn_round(graph: Network, excess: Buffer, steps: StepCounter) -> int:
    with cython.nogil:
        for node in range(len(excess)):
            excess[node] = -excess[node]
            for arc in range(graph.first(node), graph.end(node)):
                head = graph.head(node, arc)
                if node < head < len(excess):
                    back = graph.residual(head, graph.reverse(arc))
                    graph.push(node, arc, graph.residual(node, arc) - back)
            steps.add(1 + graph.end(node) - graph.first(node))
    return 0
