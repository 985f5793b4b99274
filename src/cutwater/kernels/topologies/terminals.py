"""Converts the arcs at sources and sinks into one signed excess for each node, and back.

Solvers see only the inner arcs, and move excess (positive) to deficits (negative). Arcs into a
source, arcs out of a sink and self-loops never need to carry flow.

An empty ``capacities`` array means that no arc has a limit. ``degrees[2 * node]`` counts the inner
arcs out of a node, and ``degrees[2 * node + 1]`` the inner arcs into it.
"""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import AHEAD, Buffer
    from cutwater.kernels.support.steps import BLOCK, StepCounter
    from cutwater.kernels.topologies.neighbours import (
        INNER,
        SINK,
        SOURCE,
        Adjacency,
        append,
        expect_append,
        unlimited,
    )

    capacity_of: Callable[[Buffer, int], int]
    is_inner: Callable[[Buffer, int, int, int], bool]


class Totals:
    """The sums and counts that ``fold_terminals`` finds.

    ``supply`` is the capacity out of sources, and ``demand`` is the capacity into sinks.
    ``inner_arcs`` counts the arcs between other nodes, whose capacities range from ``least`` to
    ``most``. Inner arcs of capacity 0 are counted separately, as ``closed_arcs``.
    """

    if not cython.compiled:
        supply: int
        demand: int
        inner_arcs: int
        closed_arcs: int
        least: int
        most: int


def fold_terminals(
    tails: Buffer, heads: Buffer, capacities: Buffer, role: Buffer, excess: Buffer, degrees: Buffer
) -> Totals | None:
    """Add the capacity of each arc at a terminal to the ``excess`` or deficit of its other end.

    Also counts the inner arcs in ``degrees``, unless that array is empty. Returns the totals, or
    None if supply or demand is so large that a solver's sums could overflow 64 bits.
    """
    totals, steps, too_much = Totals(), StepCounter(), unlimited() // 2
    supply = demand = most = inner_arcs = closed_arcs = 0
    least = unlimited()
    with cython.nogil:
        for block in range(len(tails) // BLOCK + 1):
            for arc in range(block * BLOCK, steps.end_of_block(block, len(tails))):
                tail, head = tails[arc], heads[arc]
                capacity = capacity_of(capacities, arc)
                if is_inner(role, tail, head, capacity):
                    if len(degrees):
                        degrees[2 * tail] += 1
                        degrees[2 * head + 1] += 1
                    inner_arcs += 1
                    least, most = min(least, capacity), max(most, capacity)
                elif role[tail] != SINK and role[head] != SOURCE and tail != head:
                    capacity = min(capacity, too_much)
                    supply += capacity if role[tail] == SOURCE else 0
                    demand += capacity if role[head] == SINK else 0
                    if max(supply, demand) >= too_much:
                        with cython.gil:
                            return None
                    if role[head] == INNER:
                        excess[head] += capacity
                        closed_arcs += role[tail] == INNER
                    elif role[tail] == INNER:
                        excess[tail] -= capacity
    totals.supply, totals.demand, totals.inner_arcs = supply, demand, inner_arcs
    totals.closed_arcs, totals.least, totals.most = closed_arcs, least, most
    return totals


def list_inner_arcs(
    tails: Buffer,
    heads: Buffer,
    capacities: Buffer,
    role: Buffer,
    degrees: Buffer,
    at_tails: bool,
    at_heads: bool,
) -> Adjacency:
    """Build adjacency lists of the inner arcs, with each arc at its tail, its head, or both."""
    starts = zero_int32s(len(role) + 2)
    with cython.nogil:
        for node in range(len(role)):
            starts[node + 2] = starts[node + 1] + (degrees[2 * node] if at_tails else 0)
            starts[node + 2] += degrees[2 * node + 1] if at_heads else 0
    listed = zero_int32s(starts[len(role) + 1] + 1)
    steps = StepCounter()
    with cython.nogil:
        for arc in range(len(tails)):
            tail, head = tails[arc], heads[arc]
            if at_heads and arc + 2 * AHEAD < len(tails):
                expect_append(starts, listed, heads[arc + 2 * AHEAD], heads[arc + AHEAD])
            if is_inner(role, tail, head, capacity_of(capacities, arc)):
                if at_tails:
                    append(starts, listed, tail, head)
                if at_heads:
                    append(starts, listed, head, tail)
            steps.add(1)
    return Adjacency(starts, listed)


def fill_terminal_arcs(
    tails: Buffer, heads: Buffer, capacities: Buffer, role: Buffer, flows: Buffer
) -> int:
    """Set the flow to the capacity on every arc that ``fold_terminals`` turned into excess."""
    steps = StepCounter()
    with cython.nogil:
        for arc in range(len(tails)):
            tail, head = role[tails[arc]], role[heads[arc]]
            if tail | head != INNER and tail != SINK and head != SOURCE:
                flows[arc] = capacities[arc]
            steps.add(1)
    return 0
