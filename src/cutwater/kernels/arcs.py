"""Single passes over a list of arcs, for which NumPy would gather whole arrays first."""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from cutwater.kernels.buffers import Buffer
    from cutwater.kernels.pulse import Pulse


def select_arcs(tails: Buffer, heads: Buffer, kind: Buffer, wanted: Buffer) -> Buffer:
    """The indices of the arcs for which ``wanted[kind[tail], kind[head]]`` is set."""
    result = np.empty(len(tails) + 1, np.intp)
    selected = result
    count = 0
    pulse = Pulse()
    with cython.nogil:
        for arc in range(len(tails)):
            selected[count] = arc
            count += wanted[kind[tails[arc]], kind[heads[arc]]]
            pulse.spend(1)
    return result[:count]


def assign_flows(
    tails: Buffer, heads: Buffer, capacities: Buffer, partner: Buffer, sent: Buffer
) -> Buffer:
    """Flows that put what each node has ``sent`` to its partner on one arc between the two.

    A negative amount was received. ``sent`` is used up.
    """
    result = np.zeros(len(tails), np.int64)
    flows = result
    pulse = Pulse()
    with cython.nogil:
        for arc in range(len(tails)):
            tail, head = tails[arc], heads[arc]
            if partner[tail] == head and sent[tail] > 0 and capacities[arc]:
                flows[arc], sent[tail] = sent[tail], 0
            elif partner[head] == tail and sent[head] < 0 and capacities[arc]:
                flows[arc], sent[head] = -sent[head], 0
            pulse.spend(1)
    return result
