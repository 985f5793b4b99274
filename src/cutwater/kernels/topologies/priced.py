"""The residual network of arcs with costs, with a price and an excess for each node.

``slots`` holds all that a search reads, and ``pipes`` holds the residuals. ``push`` sends a
positive amount along an arc. ``strand`` sets aside an excess that can reach no deficit.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s, zero_int64s
from cutwater.kernels.support.grouping import cursors_for

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import AHEAD, Buffer, prefetch
    from cutwater.kernels.support.steps import StepCounter

    OPEN: int
    OPEN_BACK: int

SLOT = np.dtype([("cost", np.int64), ("head", np.int32), ("state", np.int32)])
PIPE = np.dtype([("residual", np.int64), ("twin", np.int32)], align=True)


class Priced:
    """A residual network that updates the given prices and excess in place."""

    if not cython.compiled:
        push: Callable[[int, int, int], None]
        strand: Callable[[int], None]

    def __init__(self, prices: Buffer, excess: Buffer) -> None:
        self.prices, self.excess, self.stranded = prices, excess, zero_int64s(len(excess))

    def count_excess(self) -> int:
        """Return the total excess, and count the ``senders`` of it and the ``takers``."""
        total = senders = takers = 0
        for node in range(len(self.excess)):  # Vectorised.
            total += max(self.excess[node], 0)
            senders, takers = senders + (self.excess[node] > 0), takers + (self.excess[node] < 0)
        self.senders, self.takers = senders, takers
        return total

    def insert(self, tails: Buffer, heads: Buffer, costs: Buffer, capacities: Buffer) -> int:
        """Build the network from these arcs, with no flow between nodes.

        Prices cannot change the reduced cost of a self-loop. So a loop is filled now if its cost is
        negative, and every loop is closed to searches.
        """
        count, steps = 2 * len(tails) + 1, StepCounter()
        self.slots: Buffer = np.frombuffer(zero_bytes(count * SLOT.itemsize), SLOT)
        self.pipes: Buffer = np.frombuffer(zero_bytes(count * PIPE.itemsize), PIPE)
        self.starts = cursors_for(len(self.excess), (tails, heads))
        self.places = zero_int32s(len(tails))
        with cython.nogil:
            for arc in range(len(tails)):
                if arc + AHEAD < len(tails):
                    prefetch(cython.address(self.slots[self.starts[heads[arc + AHEAD] + 1]]))
                    prefetch(cython.address(self.pipes[self.starts[heads[arc + AHEAD] + 1]]))
                tail, head = tails[arc], heads[arc]
                is_open = (capacities[arc] != 0) & (tail != head)
                slot = self.starts[tail + 1]
                self.starts[tail + 1] = slot + 1
                back = self.places[arc] = self.starts[head + 1]
                self.starts[head + 1] = back + 1
                self.slots[slot].head, self.slots[back].head = head, tail
                self.slots[slot].cost, self.slots[back].cost = costs[arc], -costs[arc]
                self.slots[slot].state, self.slots[back].state = is_open * OPEN, is_open * OPEN_BACK
                self.pipes[slot].residual = capacities[arc]
                if tail == head and costs[arc] < 0:
                    self.pipes[back].residual = capacities[arc]
                self.pipes[slot].twin, self.pipes[back].twin = back, slot
                steps.add(2)
        return 0

    def fill_negative_arcs(self) -> int:
        """Saturate every residual arc that has a negative reduced cost."""
        steps = StepCounter()
        with cython.nogil:
            for node in range(len(self.excess)):
                for slot in range(self.starts[node], self.starts[node + 1]):
                    reduced = self.slots[slot].cost + self.prices[node]
                    if (reduced < self.prices[self.slots[slot].head]) & self.slots[slot].state:
                        self.push(node, slot, self.pipes[slot].residual)
                steps.add(1 + self.starts[node + 1] - self.starts[node])
        return 0

    def shift_left(self, bits: int) -> int:
        """Multiply all costs and prices by ``2**bits``."""
        factor = cython.cast(cython.longlong, 1) << bits
        with cython.nogil:
            for slot in range(len(self.slots) if bits else 0):
                self.slots[slot].cost *= factor
            for node in range(len(self.prices)):
                self.prices[node] *= factor
        return 0

    def read(self, flows: Buffer, bits: int) -> bool:
        """Write the flows, shift the prices right by ``bits``, and put stranded excess back.

        Returns whether any excess was stranded.
        """
        is_stranded = False
        with cython.nogil:
            for arc in range(len(flows)):
                flows[arc] = self.pipes[self.places[arc]].residual
            for node in range(len(self.prices)):
                self.prices[node] >>= bits
                self.excess[node] += self.stranded[node]
                is_stranded |= self.stranded[node] != 0
        return is_stranded
