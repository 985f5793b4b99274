"""Folds the arcs of sources and sinks into one signed excess a node, and unfolds them.

Solvers see only the inner arcs, and move excess (positive) to deficits (negative). Arcs
into a source, arcs out of a sink and self-loops never need to carry flow.
"""

from __future__ import annotations

import cython

from cutwater.kernels.buffers import zero_int32s, zero_int64s

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.buffers import Buffer
    from cutwater.kernels.layouts import (
        AHEAD,
        INNER,
        SINK,
        SOURCE,
        Adjacency,
        append,
        expect_append,
    )
    from cutwater.kernels.pulse import Pulse

    is_inner: Callable[[Buffer, int, int, int], bool]

# While supply and demand stay below this, no sum that a solver forms leaves 64 bits.
TOO_MUCH = 1 << 61


class Survey:
    """``supply`` totals the capacity out of sources.

    ``direct`` is the part that joins a source straight to a sink. The degrees count
    inner arcs of positive capacity, of which ``least`` and ``most`` are the extremes.
    """

    def __init__(self, nodes: int) -> None:
        self.excess = zero_int64s(nodes)
        self.out_degree = zero_int32s(nodes)
        self.in_degree = zero_int32s(nodes)

    def measure(self, tails: Buffer, heads: Buffer, capacities: Buffer, role: Buffer) -> bool:
        """Returns False, with the work half done, if supply or demand is too much."""
        excess, out_degree, in_degree = self.excess, self.out_degree, self.in_degree
        self.supply = self.direct = demand = 0
        least, most = TOO_MUCH, 0
        pulse = Pulse()
        with cython.nogil:
            for arc in range(len(tails)):
                tail, head = tails[arc], heads[arc]
                capacity = min(capacities[arc], TOO_MUCH)
                pulse.spend(1)
                if is_inner(role, tail, head, capacity):
                    out_degree[tail] += 1
                    in_degree[head] += 1
                    least, most = min(least, capacity), max(most, capacity)
                elif role[tail] != SINK and role[head] != SOURCE and tail != head:
                    if role[tail] == SOURCE:
                        self.supply += capacity
                    if role[head] == SINK:
                        demand += capacity
                    if max(self.supply, demand) >= TOO_MUCH:
                        return False
                    if role[head] == INNER:
                        excess[head] += capacity
                    elif role[tail] == INNER:
                        excess[tail] -= capacity
                    else:
                        self.direct += capacity
        self.least, self.most = least, most
        return True

    def adjacency(
        self, tails: Buffer, heads: Buffer, capacities: Buffer, role: Buffer, both_ways: bool
    ) -> Adjacency:
        """The inner arcs without their capacities, at their tails or at both ends."""
        out_degree, in_degree = self.out_degree, self.in_degree
        starts = zero_int32s(len(role) + 2)
        with cython.nogil:
            for node in range(len(role)):
                starts[node + 2] = starts[node + 1] + out_degree[node] + both_ways * in_degree[node]
        listed = zero_int32s(starts[len(role) + 1] + 1)
        pulse = Pulse()
        with cython.nogil:
            for arc in range(len(tails)):
                tail, head = tails[arc], heads[arc]
                if both_ways and arc + 2 * AHEAD < len(tails):
                    expect_append(starts, listed, heads[arc + 2 * AHEAD], heads[arc + AHEAD])
                if is_inner(role, tail, head, capacities[arc]):
                    append(starts, listed, tail, head)
                    if both_ways:
                        append(starts, listed, head, tail)
                pulse.spend(1)
        return Adjacency(starts, listed)


def fill_terminal_arcs(
    tails: Buffer, heads: Buffer, capacities: Buffer, role: Buffer, flows: Buffer
) -> int:
    """Given the flows on inner arcs, fill every source arc and drain what can reach a sink."""
    balance = zero_int64s(len(role))
    pulse = Pulse()
    with cython.nogil:
        for arc in range(len(tails)):
            if role[tails[arc]] == SOURCE and role[heads[arc]] != SOURCE:
                flows[arc] = capacities[arc]
            balance[tails[arc]] -= flows[arc]
            balance[heads[arc]] += flows[arc]
            pulse.spend(1)
        for arc in range(len(tails)):
            if role[heads[arc]] == SINK and role[tails[arc]] == INNER:
                flows[arc] = min(capacities[arc], balance[tails[arc]])
                balance[tails[arc]] -= flows[arc]
            pulse.spend(1)
    return 0
