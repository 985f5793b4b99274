"""One pass over the nodes, in which each hands on all the excess or deficit that fits. Linear.

A node hands its amount only to neighbours that come later in the pass. That solves a chain or a
tree, and elsewhere it cancels much of the excess and deficit that lie close together.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Lattice, Network
    from cutwater.kernels.topologies.residual import Residual


def sweep(graph: Network, excess: Buffer, steps: StepCounter) -> int:
    """Pass over the nodes in the order of their numbers."""
    with cython.nogil:
        for node in range(len(excess)):
            left, first, end = excess[node], graph.first(node), graph.end(node)
            if Network is Lattice:  # type: ignore[comparison-overlap]
                # The second half of the offsets lead to later nodes.
                first = end // 2 if left else end
            for arc in range(first, end):
                if left and graph.head(node, arc) > node:
                    left -= hand_on(graph, cython.address(excess[0]), node, arc, left)
            excess[node] = left
            steps.add(1 + end - first)
    return 0


def sweep_inward(
    graph: Residual, excess: Buffer, order: Buffer, number: Buffer, steps: StepCounter
) -> int:
    """Pass over the nodes in reverse ``order``. ``number`` is each node's place in ``order``."""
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
    """Move an excess, or a deficit if ``amount`` is negative, over an arc. Returns what fitted."""
    head = graph.head(node, arc)
    amount = max(min(amount, graph.residual(node, arc)), -graph.residual(head, graph.reverse(arc)))
    graph.push(node, arc, amount)
    excess[head] += amount
    return amount
