"""One pass over the nodes, in which each hands its later neighbours all the excess or deficit that
fits. Linear. It solves a tree, from the leaves in, and elsewhere cancels much of what lies close.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Lattice, Network
    from cutwater.kernels.topologies.residual import Residual


def sweep(graph: Lattice, excess: Buffer, steps: StepCounter) -> int:
    with cython.nogil:
        for node in range(graph.margin, len(excess) - graph.margin):
            left = excess[node]
            for arc in range(graph.degree // 2, graph.degree):
                left -= hand_on(graph, cython.address(excess[0]), node, arc, left)
            excess[node] = left
            steps.add(graph.degree // 2)
    return 0


def sweep_inward(
    graph: Residual, excess: Buffer, order: Buffer, number: Buffer, steps: StepCounter
) -> int:
    """Against the ``order`` of a search, in which each node has its ``number``."""
    with cython.nogil:
        for place in range(len(order) - 1, -1, -1):
            node = order[place]
            left = excess[node]
            for arc in range(graph.first(node), graph.end(node)):
                if left and number[graph.head(node, arc)] < place:
                    left -= hand_on(graph, cython.address(excess[0]), node, arc, left)
            excess[node] = left
            steps.add(1 + graph.end(node) - graph.first(node))
    return 0


def hand_on(graph: Network, excess: Buffer, node: int, arc: int, amount: int) -> int:
    """Returns how much of it fits."""
    head = graph.head(node, arc)
    amount = max(min(amount, graph.residual(node, arc)), -graph.residual(head, graph.reverse(arc)))
    graph.push(node, arc, amount)
    excess[head] += amount
    return amount
