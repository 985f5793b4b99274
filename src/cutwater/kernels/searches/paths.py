"""Splits a flow without cycles into paths. Each path empties an arc, so there are few.

The time is linear in the arcs and in the total length of the paths.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import Adjacency


def split_into_paths(
    leaving: Adjacency, heads: Buffer, flows: Buffer, first_arcs: Buffer, nodes: int
) -> tuple[Buffer, list[int], list[int]]:
    """Use up ``flows`` in paths that begin with each of ``first_arcs`` in turn.

    ``leaving`` lists the indices of each node's arcs. Returns the arcs of all paths end to
    end, the index at which each path ends, and each path's amount.
    """
    walk = arcs = np.empty(nodes + len(heads), np.int32)
    scanned = zero_int32s(nodes)  # How many of the node's arcs are empty.
    ends: list[int] = []
    amounts: list[int] = []
    steps = StepCounter()
    end = len(ends)
    for index in range(len(first_arcs)):
        while flows[first_arcs[index]] > 0:
            if end + nodes > len(walk):
                walk = arcs = np.concatenate((arcs, arcs))
            start = end
            arc = first_arcs[index]
            amount = flows[arc]
            while True:
                walk[end] = arc
                end += 1
                amount = min(amount, flows[arc])
                node = heads[arc]
                if leaving.first(node) == leaving.end(node):
                    break
                while flows[leaving.head(node, leaving.first(node) + scanned[node])] == 0:
                    scanned[node] += 1
                arc = leaving.head(node, leaving.first(node) + scanned[node])
            for step in range(start, end):
                flows[walk[step]] = flows[walk[step]] - amount
            ends.append(end)
            amounts.append(amount)
            steps.add(8 * (end - start))
    return arcs[:end], ends, amounts
