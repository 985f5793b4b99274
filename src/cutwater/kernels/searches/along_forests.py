"""Passes exact prices down a forest, and exact flows up it. All numbers are Python objects.

``nodes`` and ``via`` come from ``spanning.span``. ``nodes`` lists parents before their children,
and ``via`` has the arc between each of those nodes and its parent.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer


def tighten(
    nodes: Buffer, via: Buffer, tails: Buffer, heads: Buffer, costs: Buffer, prices: Buffer
) -> int:
    """Set each node's price from its parent's, so that every forest arc has a reduced cost of 0.

    ``costs`` are in the order of ``via``.
    """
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
    """Move each node's excess to its parent, as far as the arc allows. None means no limit."""
    for index in range(len(nodes) - 1, -1, -1):
        node, arc = nodes[index], via[index]
        if excess[node]:
            flow = flows[arc] + excess[node] if tails[arc] == node else flows[arc] - excess[node]
            flow = max(flow if limits[arc] is None else min(flow, limits[arc]), 0)
            change, flows[arc] = flow - flows[arc], flow
            excess[tails[arc]] = excess[tails[arc]] - change
            excess[heads[arc]] = excess[heads[arc]] + change
    return 0
