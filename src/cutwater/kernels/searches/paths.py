"""Splits a flow without cycles into paths. Each path empties an arc, so there are few.

The time is linear in the arcs and in the total length of the paths.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from typing import Any

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.topologies.ledger import Ledger
    from cutwater.kernels.topologies.neighbours import Adjacency


def split_into_paths(
    ledger: Ledger, leaving: Adjacency, first_arcs: Buffer
) -> tuple[Buffer, list[int], list[Any]]:
    """Use up the ledger's flows in paths that begin with each of ``first_arcs`` in turn.

    ``leaving`` lists the indices of each node's arcs. Returns the arcs of all paths end to
    end, the index at which each path ends, and each path's amount.
    """
    nodes = len(ledger.role)
    walk = arcs = np.empty(nodes + len(leaving.heads), np.int32)
    scanned = zero_int32s(nodes)  # How many of the node's arcs are empty.
    ends: list[int] = []
    amounts: list[Any] = []
    end = len(ends)
    for index in range(len(first_arcs)):
        while ledger.sign(first_arcs[index]):
            if end + nodes > len(walk):
                walk = arcs = np.concatenate((arcs, arcs))
            start = end
            arc = least = first_arcs[index]
            while True:
                walk[end] = arc
                end += 1
                least = arc if ledger.is_less(arc, least) else least
                node = ledger.heads[arc]
                if leaving.first(node) == leaving.end(node):
                    break
                while not ledger.sign(leaving.head(node, leaving.first(node) + scanned[node])):
                    scanned[node] += 1
                arc = leaving.head(node, leaving.first(node) + scanned[node])
            ledger.hold(least, 1)
            for step in range(start, end):
                ledger.add(walk[step], -1)
            ends.append(end)
            amounts.append(ledger.amount_held())
            ledger.steps.add(8 * (end - start))
    return arcs[:end], ends, amounts
