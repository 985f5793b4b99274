"""Passes exact prices down a forest, and exact flows up it. The numbers are Python's own.

``nodes`` and ``via`` are as ``span`` gives them: parents first, with the arc to each one's parent.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer


def tighten(
    nodes: Buffer, via: Buffer, tails: Buffer, heads: Buffer, costs: Buffer, prices: Buffer
) -> int:
    """Make the price rise along each arc by its cost. ``costs`` are in the order of ``via``."""
    for index in range(len(nodes)):
        tail, head = tails[via[index]], heads[via[index]]
        if nodes[index] == head:
            prices[head] = prices[tail] + costs[index]
        else:
            prices[tail] = prices[head] - costs[index]
    return 0


def pass_up(
    nodes: Buffer,
    via: Buffer,
    tails: Buffer,
    heads: Buffer,
    limits: Buffer,
    flows: Buffer,
    excess: Buffer,
) -> int:
    """Hand each node's excess to its parent, as far as the arc allows. A limit may be None."""
    for index in range(len(nodes) - 1, -1, -1):
        node, arc = nodes[index], via[index]
        if excess[node]:
            flow = flows[arc] + excess[node] if tails[arc] == node else flows[arc] - excess[node]
            flow = max(flow if limits[arc] is None else min(flow, limits[arc]), 0)
            change, flows[arc] = flow - flows[arc], flow
            excess[tails[arc]] = excess[tails[arc]] - change
            excess[heads[arc]] = excess[heads[arc]] + change
    return 0
