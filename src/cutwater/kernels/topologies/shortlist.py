"""The arcs that the network simplex method prices: those in use, and promising candidates.

A saturated arc is stored reversed. So every listed arc outside the tree is empty, and is worth
using exactly when its reduced cost is negative. ``origin[arc]`` is the arc's index in the network,
or ``~index`` while the arc is reversed.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import NONE

ARC = np.dtype([("tail", np.int32), ("head", np.int32), ("cost", np.int64)])
OFFER = np.dtype([("reduced", np.int64), ("arc", np.int32)], align=True)


class Shortlist:
    if not cython.compiled:
        capacity: Callable[[int], int]
        turn: Callable[[int], None]

    def __init__(
        self, tails: Buffer, heads: Buffer, costs: Buffer, capacities: Buffer, nodes: int
    ) -> None:
        self.tails, self.heads, self.costs, self.capacities = tails, heads, costs, capacities
        self.arcs: Buffer = np.frombuffer(zero_bytes((len(tails) + 1) * ARC.itemsize), ARC)
        self.origin, self.is_listed = zero_int32s(len(tails)), zero_bytes(len(tails))
        self.offers: Buffer = np.frombuffer(zero_bytes(nodes * OFFER.itemsize), OFFER)
        self.length = 0

    def add(self, arc: int) -> None:
        if self.capacities[arc] and not self.is_listed[arc]:
            at = self.length
            self.arcs[at].tail, self.arcs[at].head = self.tails[arc], self.heads[arc]
            self.arcs[at].cost, self.origin[at] = self.costs[arc], arc
            self.is_listed[arc], self.length = True, at + 1

    def add_best(self, prices: Buffer, stretch: int, steps: StepCounter) -> int:
        """Scan the whole network, and list more arcs that have a negative reduced cost.

        Adds the best of every ``stretch`` consecutive arcs, and the best arc into each node.
        Returns how many arcs were added.
        """
        tails, heads = cython.address(self.tails[0]), cython.address(self.heads[0])
        costs, offers = cython.address(self.costs[0]), cython.address(self.offers[0])
        before = self.length
        for block in range((len(self.tails) + stretch - 1) // stretch):
            least, best = 0, NONE
            for arc in range(block * stretch, min((block + 1) * stretch, len(self.tails))):
                reduced = costs[arc] + prices[tails[arc]] - prices[heads[arc]]
                if reduced < max(least, offers[heads[arc]].reduced):
                    if self.is_listed[arc] or not self.capacities[arc]:
                        continue
                    if reduced < least:
                        least, best = reduced, arc
                    if reduced < offers[heads[arc]].reduced:
                        offers[heads[arc]].reduced, offers[heads[arc]].arc = reduced, arc
            if best != NONE:
                self.add(best)
            steps.add(stretch)
        for node in range(len(self.offers)):
            if offers[node].reduced:
                offers[node].reduced = 0
                self.add(offers[node].arc)
        return self.length - before


def best_of_next_block(
    arcs: Buffer, count: int, prices: Buffer, block: int, cursor: Buffer, steps: StepCounter
) -> int:
    """Choose an entering arc by block search, or return NONE if no reduced cost is negative.

    Scans ``block`` arcs at a time from ``cursor[0]``, and advances the cursor. Returns the best arc
    of the first block that has a negative reduced cost.
    """
    least, best, left = 0, NONE, count
    while left > 0 and best == NONE:
        end = min(cursor[0] + block, count)
        for arc in range(cursor[0], end):
            reduced = arcs[arc].cost + prices[arcs[arc].tail] - prices[arcs[arc].head]
            best = arc if reduced < least else best
            least = min(least, reduced)
        left -= end - cursor[0]
        cursor[0] = 0 if end == count else end
    steps.add_quickly(count - left)
    return best
