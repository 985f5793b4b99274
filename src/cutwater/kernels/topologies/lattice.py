"""A residual network in which every node has arcs at the same few offsets, as in a grid.

A ``Lattice`` stores only one residual for each node and offset, and has the same methods as a
``Residual``. There are ``margin`` unused nodes before the problem's nodes and as many after them,
so that no offset leads outside the array.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s, zero_int64s, zero_uint32s

if not cython.compiled:
    from collections.abc import Callable
    from typing import TypeAlias

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import BLOCK, StepCounter
    from cutwater.kernels.topologies.residual import Residual
    from cutwater.kernels.topologies.terminals import capacity_of, is_inner

    Network: TypeAlias = "Residual | Lattice"
    set_pair: Callable[[Network, int, int, int, int], None]
    first_ahead: Callable[[Network, int], int]


class Lattice:
    """A table of residuals, by node and offset. Capacities are capped at ``ceiling``.

    ``offsets`` must be in ascending order, and must include the negative of each offset.
    """

    if not cython.compiled:
        first: Callable[[int], int]
        end: Callable[[int], int]
        head: Callable[[int, int], int]
        expect: Callable[[int, int], None]
        reverse: Callable[[int], int]
        residual: Callable[[int, int], int]
        both_ways: Callable[[int, int], int]
        expect_push: Callable[[int, int], None]
        is_open: Callable[[int, int], bool]
        is_open_back: Callable[[int, int], bool]
        add: Callable[[int, int, int], None]
        push: Callable[[int, int, int], None]

    def __init__(self, nodes: int, offsets: Buffer, ceiling: int) -> None:
        self.offsets, self.degree = offsets, len(offsets)
        self.margin: int = offsets[len(offsets) - 1]
        self.ceiling, self.wide = ceiling, ceiling >= 1 << 31
        count = (nodes + 2 * self.margin) * self.degree
        self.narrow = zero_uint32s(0 if self.wide else count)
        self.broad = zero_int64s(count if self.wide else 0)
        self.direction = zero_int32s(2 * self.margin + 1)  # For each offset, its arc plus one.
        for place in range(self.degree):
            self.direction[self.margin + self.offsets[place]] = place + 1

    def table(self) -> Buffer:
        """A view of the residuals, by node and arc."""
        residuals = np.asarray(self.broad) if self.wide else np.asarray(self.narrow)
        return residuals.reshape(-1, self.degree)

    def copy(self) -> Lattice:
        return _copied(self.offsets, self.ceiling, self.table())

    def __reduce__(self) -> tuple[object, ...]:
        return _copied, (np.array(self.offsets), self.ceiling, self.table())

    def arcs_between(self, tails: Buffer, heads: Buffer) -> Buffer:
        """The arc from each tail to its head. All of them must exist."""
        return np.searchsorted(self.offsets, heads - tails).astype(np.int32)

    def insert(self, tails: Buffer, heads: Buffer, capacities: Buffer, role: Buffer) -> bool:
        """Add the inner arcs. Returns False if an arc is repeated, or matches no offset."""
        steps = StepCounter()
        with cython.nogil:
            for block in range(len(tails) // BLOCK + 1):
                for index in range(block * BLOCK, steps.end_of_block(block, len(tails))):
                    tail, head = tails[index], heads[index]
                    capacity = capacity_of(capacities, index)
                    if is_inner(role, tail, head, capacity):
                        arc = self.arc_between(tail, head)
                        if arc < 0 or self.is_open(self.margin + tail, arc):
                            return False
                        self.add(self.margin + tail, arc, min(capacity, self.ceiling))
        return True

    def push_flows(self, tails: Buffer, heads: Buffer, role: Buffer, flows: Buffer) -> int:
        steps = StepCounter()
        with cython.nogil:
            for index in range(len(tails)):
                tail, head = tails[index], heads[index]
                if is_inner(role, tail, head, flows[index]):
                    self.push(self.margin + tail, self.arc_between(tail, head), flows[index])
                steps.add(1)
        return 0

    def read_flows(
        self, tails: Buffer, heads: Buffer, capacities: Buffer, role: Buffer, flows: Buffer
    ) -> int:
        steps = StepCounter()
        with cython.nogil:
            for index in range(len(tails)):
                tail, head, capacity = tails[index], heads[index], capacity_of(capacities, index)
                if is_inner(role, tail, head, capacity):
                    left = self.residual(self.margin + tail, self.arc_between(tail, head))
                    flows[index] = max(min(capacity, self.ceiling) - left, 0)
                steps.add(1)
        return 0

    def mark_border(self, kinds: Buffer, border: Buffer) -> None:
        """Set ``border`` nonzero at each node that has a neighbour of another kind.

        Searches skip the other nodes, which are most of an image.
        """
        own, marks = cython.address(kinds[0]), cython.address(border[0])
        for arc in range(self.degree):
            step = self.offsets[arc]
            for node in range(self.margin, len(kinds) - self.margin):  # Vectorised.
                marks[node] |= own[node] ^ own[node + step]

    def arc_between(self, tail: int, head: int) -> int:
        """The arc from ``tail`` to ``head``, or -1 if no offset joins them."""
        if not -self.margin <= head - tail <= self.margin:
            return -1
        arc: int = self.direction[self.margin + head - tail]
        return arc - 1


def _copied(offsets: Buffer, ceiling: int, table: Buffer) -> Lattice:
    lattice = Lattice(len(table) - 2 * offsets[len(offsets) - 1], offsets, ceiling)
    lattice.table()[:] = table
    return lattice
