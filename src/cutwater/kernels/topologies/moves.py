"""Writes an expansion move into a residual graph, and reads its flow for the next time. Linear.

In the move, each node keeps its label or takes ``alpha``. A pair pays ``both`` if both keep theirs,
``one`` if only the first does, ``other`` if only the second does, and nothing if neither does. That
equals a charge on the first node for taking ``alpha``, a rebate of ``both`` plus that charge on the
second, and a link each way. Every charge that leaves both links 0 or more is a valid start, so the
charges of the label's last move serve as its first flow (Komodakis and Tziritas).
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import BLOCK, StepCounter
    from cutwater.kernels.topologies.lattice import Network


def pose_move(
    graph: Network,
    excess: Buffer,
    pairs: Buffer,
    links: Buffer,
    distances: Buffer,
    labels: Buffer,
    alpha: int,
    charges: Buffer,
    is_warm: bool,
) -> int:
    """``pairs`` has rows of first nodes, second nodes, and the arcs between them.

    Each charge is left less the pair's residual backward, which ``read_charges`` adds again.
    """
    steps, to_alpha = StepCounter(), cython.address(distances[alpha, 0])
    with cython.nogil:
        for block in range(len(links) // BLOCK + 1):
            for pair in range(block * BLOCK, steps.end_of_block(block, len(links))):
                first, second, arc, link = (
                    pairs[0, pair],
                    pairs[1, pair],
                    pairs[2, pair],
                    links[pair],
                )
                both = cython.cast(cython.longlong, link * distances[labels[first], labels[second]])
                one = cython.cast(cython.longlong, link * to_alpha[labels[first]])
                other = cython.cast(cython.longlong, link * to_alpha[labels[second]])
                most = max(other - both, -one)  # Rounding may break the triangle inequality.
                charge = min(max(charges[pair], -one), most) if is_warm else (most - one) >> 1
                charges[pair], back = -one, graph.reverse(arc)
                graph.add(first, arc, most - charge - graph.residual(first, arc))
                graph.add(second, back, one + charge - graph.residual(second, back))
                excess[first] -= charge
                excess[second] += both + charge
    return 0


def read_charges(graph: Network, pairs: Buffer, charges: Buffer) -> int:
    with cython.nogil:
        for pair in range(len(charges)):
            charges[pair] += graph.residual(pairs[1, pair], graph.reverse(pairs[2, pair]))
    return 0
