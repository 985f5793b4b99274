"""Two quick measures of how far flow has to go. Neither changes the network."""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import AHEAD, Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Network


def are_near(graph: Network, excess: Buffer, hops: int, wanted: int, steps: StepCounter) -> bool:
    """Whether the excesses and the deficits are near, by a search of ``hops`` arcs from both.

    They are if the search finds ``wanted`` nodes, or if the two sides touch in many places.
    """
    sides, found = zero_bytes(len(excess)), zero_int32s(len(excess) + 1)
    front = back = surpluses = contacts = 0
    with cython.nogil:
        for node in range(len(excess)):
            sides[node], found[back] = (excess[node] > 0) + 2 * (excess[node] < 0), node
            back += excess[node] != 0
            surpluses += excess[node] > 0
        enough = min(surpluses, back - surpluses)
        for _ in range(hops):
            level_end = back
            while front < level_end and back < wanted and contacts <= enough:
                if front + 2 * AHEAD < back:
                    graph.expect(found[front + 2 * AHEAD], found[front + AHEAD])
                node = found[front]
                front += 1
                side = sides[node]
                for arc in range(graph.first(node), graph.end(node)):
                    head = graph.head(node, arc)
                    if sides[head] != side and (
                        graph.is_open(node, arc) or graph.is_open_back(node, arc)
                    ):
                        if sides[head]:
                            contacts += 1
                        else:
                            sides[head], found[back] = side, head
                            back += 1
                steps.add(1 + graph.end(node) - graph.first(node))
    return back >= wanted or contacts > enough


def are_weak(graph: Network, excess: Buffer, nodes: Buffer, ratio: float) -> bool:
    """Whether most excesses among ``nodes``, or most deficits, are small beside their arcs.

    An amount is small if the residuals out of its node add up to over ``ratio`` times as much.
    """
    surpluses = deficits = 0
    for index in range(len(nodes)):
        node, residuals = nodes[index], 0.0
        if excess[node]:
            for arc in range(graph.first(node), graph.end(node)):
                residuals += graph.residual(node, arc)
            vote = 1 if residuals > ratio * max(excess[node], -excess[node]) else -1
            surpluses += vote if excess[node] > 0 else 0
            deficits += vote if excess[node] < 0 else 0
    return surpluses > 0 or deficits > 0
