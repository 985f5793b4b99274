"""Renumbers the nodes of a residual network, so that neighbours are near in memory."""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from cutwater.kernels.support.buffers import AHEAD, Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import NONE
    from cutwater.kernels.topologies.residual import Residual


def renumber(graph: Residual, order: Buffer, number: Buffer) -> tuple[Residual, Buffer]:
    """Copy the graph with its nodes in ``order``. ``number`` is each node's place in the order.

    Returns the copy and, for each old node, how far its slots have moved.
    """
    nodes, steps = len(graph.spans), StepCounter()
    shifts = np.empty(nodes, np.int32)
    shift = shifts
    copy, slots = Residual(nodes, len(graph.slots), graph.ceiling), 0
    with cython.nogil:
        for new in range(len(order)):
            old = order[new]
            copy.spans[new].first, shift[old] = slots, slots - graph.first(old)
            slots += graph.end(old) - graph.first(old)
            copy.spans[new].end = slots
        for new in range(len(order)):
            if new + 2 * AHEAD < len(order):
                graph.expect(order[new + 2 * AHEAD], order[new + AHEAD])
            old = order[new]
            for arc in range(graph.first(old), graph.end(old)):
                head, slot = graph.head(old, arc), arc + shift[old]
                copy.slots[slot].head = number[head]
                copy.slots[slot].twin = graph.slots[arc].twin + 2 * shift[head]
                copy.slots[slot].low = graph.slots[arc].low
                if graph.wide:
                    copy.high[slot] = graph.high[arc]
            steps.add(1 + graph.end(old) - graph.first(old))
    return copy, shifts


def breadth_first(graph: Residual, most_waiting: int, hub: int) -> tuple[Buffer, Buffer] | None:
    """List all nodes in breadth-first order, and return the order and each node's place in it.

    Returns None if the queue ever holds more than ``most_waiting`` nodes. The search does not
    follow the arcs of a node that has more than ``hub`` arcs.
    """
    found = np.empty(len(graph.spans), np.int32), np.full(len(graph.spans), NONE, np.int32)
    (order, number), steps = found, StepCounter()
    front = back = 0
    with cython.nogil:
        for start in range(len(number)):
            if number[start] == NONE:
                number[start], order[back] = back, start
                back += 1
            while 0 < back - front <= most_waiting:
                if front + 2 * AHEAD < back:
                    graph.expect(order[front + 2 * AHEAD], order[front + AHEAD])
                node = order[front]
                front += 1
                first, end = graph.first(node), graph.end(node)
                for arc in range(first, end if end - first <= hub else first):
                    head = graph.head(node, arc)
                    if number[head] == NONE:
                        number[head], order[back] = back, head
                        back += 1
                steps.add(1 + end - first)
            if front < back:
                break
    return found if front == len(order) else None
