"""Splits a graph into two sides by breadth-first search, or finds an odd cycle. Linear."""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import ABSENT, LEFT, RIGHT, Stencil

    UNCOLOURED: int


def two_colour(graph: Stencil, side: Buffer) -> list[int]:
    """Set ``side`` to LEFT or RIGHT at each node where it is nonzero, so that neighbours differ.

    Returns ``[]`` on success, or the nodes of an odd cycle if the graph is not bipartite.
    """
    parent = zero_int32s(len(side))
    queue = zero_int32s(len(side))
    steps = StepCounter()
    with cython.nogil:
        for start in range(len(side)):
            side[start] = UNCOLOURED if side[start] else ABSENT
        for start in range(len(side)):
            if side[start] != UNCOLOURED:
                continue
            side[start] = LEFT
            queue[0] = start
            front, back = 0, 1
            while front < back:
                node = queue[front]
                front += 1
                for arc in range(graph.first(node), graph.end(node)):
                    head = graph.head(node, arc)
                    if side[head] == UNCOLOURED:
                        side[head] = LEFT + RIGHT - side[node]
                        parent[head] = node
                        queue[back] = head
                        back += 1
                    elif side[head] == side[node]:
                        with cython.gil:
                            return odd_cycle(parent, node, head)
                steps.add(1 + graph.degree)
    return []


def odd_cycle(parent: Buffer, one: int, other: int) -> list[int]:
    """The cycle formed by two neighbours of the same colour and their paths up the search tree.

    The two nodes are equally deep, so both paths reach the common ancestor at the same step.
    """
    up, down = [], []
    while one != other:
        up.append(one)
        down.append(other)
        one, other = parent[one], parent[other]
    down.reverse()
    return [*up, one, *down]
