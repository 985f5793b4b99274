"""Writes an expansion move into a residual graph, and saves its flow for a warm start. Linear.

In the move, each node keeps its label or takes the label ``alpha``. A pair of neighbours costs
``both`` if both keep their labels, ``one`` if only the first does, ``other`` if only the second
does, and nothing if neither does.

The graph expresses these costs in three parts: a charge on the first node for taking ``alpha``, a
rebate of ``both`` plus the charge on the second node, and an arc each way. Any charge is valid if
it leaves both arcs a capacity of 0 or more. So a move can start from the charges with which the
last move for the same label ended (Komodakis and Tziritas).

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
    """Set each node's excess to what it saves by taking the new label: ``paid - offered``.

    The saving is multiplied by ``scale``, and clipped to plus or minus ``cap``. ``error`` is added
    unless the two costs are equal.
    """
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
    """Set the residuals of every pair, and add the pairs' charges and rebates to the excess.

    If ``is_warm``, a pair starts from its entry in ``charges``, and otherwise from the middle of
    the valid range. Each node whose label is not ``alpha`` also gains ``error``.

    On return, ``charges`` holds each charge minus the pair's backward residual. After the solve,
    ``read_charges`` adds the new backward residual, which gives the final charge.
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
