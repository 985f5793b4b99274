"""Writes an expansion move into a residual graph, and reads its flow for the next time. Linear.

In the move, each node keeps its label or takes ``alpha``. A pair pays ``both`` if both keep theirs,
``one`` if only the first does, ``other`` if only the second does, and nothing if neither does. That
equals a charge on the first node for taking ``alpha``, a rebate of ``both`` plus that charge on the
second, and a link each way. Every charge that leaves both links 0 or more is a valid start, so the
charges of the label's last move serve as its first flow (Komodakis and Tziritas).

The pairs are the arcs to later nodes, numbered in the order in which the graph lists them.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Network, first_ahead, set_pair


def pose_gains(
    excess: Buffer, paid: Buffer, offered: Buffer, scale: float, cap: float, error: int
) -> int:
    """Set each excess to what its node saves by the new label, plus ``error`` unless it ties."""
    with cython.nogil:
        for node in range(len(excess)):
            gain = max(min((paid[node] - offered[node]) * scale, cap), -cap)
            excess[node] = cython.cast(cython.longlong, gain)
            excess[node] += error if paid[node] != offered[node] else 0
    return 0


def pose_pairs(
    graph: Network,
    excess: Buffer,
    margin: int,
    links: Buffer,
    distances: Buffer,
    labels: Buffer,
    alpha: int,
    charges: Buffer,
    is_warm: bool,
    error: int,
) -> int:
    """Set the residuals, and add the charges to the excess. A node that may move gains ``error``.

    Each charge is left less the pair's residual backward, which ``read_charges`` adds again.
    """
    steps, to_alpha, pair = StepCounter(), cython.address(distances[alpha, 0]), 0
    with cython.nogil:
        for node in range(margin, len(excess) - margin):
            label = labels[node]
            to_own, away = cython.address(distances[label, 0]), to_alpha[label]
            sent = -error if label != alpha else 0
            for arc in range(first_ahead(graph, node), graph.end(node)):
                head, link = graph.head(node, arc), links[pair]
                both = cython.cast(cython.longlong, link * to_own[labels[head]])
                one = cython.cast(cython.longlong, link * away)
                other = cython.cast(cython.longlong, link * to_alpha[labels[head]])
                most = max(other - both, -one)  # Rounding may break the triangle inequality.
                charge = min(max(charges[pair], -one), most) if is_warm else (most - one) >> 1
                charges[pair] = -one
                set_pair(graph, node, arc, most - charge, one + charge)
                excess[head] += both + charge
                sent += charge
                pair += 1
            excess[node] -= sent
            if node & 1023 == 0:
                steps.add(1024 * (1 + graph.end(node) - graph.first(node)))
    return 0


def read_charges(graph: Network, start: int, end: int, charges: Buffer) -> int:
    pair = 0
    with cython.nogil:
        for node in range(start, end):
            for arc in range(first_ahead(graph, node), graph.end(node)):
                charges[pair] += graph.residual(graph.head(node, arc), graph.reverse(arc))
                pair += 1
    return 0
