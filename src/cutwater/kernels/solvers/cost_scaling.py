"""Cost scaling (Goldberg and Tarjan), with Goldberg's partial augmentations.

Excess moves along arcs of negative reduced cost, a few arcs at a time. A node with no such arc
lowers its price, which is a relabel. One phase leaves a flow that is optimal to within the
tolerance ``epsilon``.

Invariant: no residual arc has a reduced cost below ``-epsilon``, and the arcs of negative reduced
cost form no cycle.

After as many relabels as there are nodes, a search from the deficits lowers all prices as far as
the invariant allows.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer, prefetch
    from cutwater.kernels.support.queue import Queue
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import DEAD, NONE, unlimited
    from cutwater.kernels.topologies.priced import OPEN, OPEN_BACK, Priced

    BUCKETS: int
    CHUNK: int
    LONGEST_PATH: int

LINK = np.dtype([("after", np.int32), ("before", np.int32)])


class Scaling:
    def __init__(self, graph: Priced) -> None:
        self.graph = graph
        nodes = len(self.graph.excess)
        self.starts, self.prices, self.excess = (
            self.graph.starts,
            self.graph.prices,
            self.graph.excess,
        )
        self.current, self.rank = zero_int32s(nodes), zero_int32s(nodes)
        self.links: Buffer = np.frombuffer(zero_bytes((nodes + BUCKETS) * LINK.itemsize), LINK)
        self.active, self.path = Queue(nodes), zero_int32s(LONGEST_PATH)

    def refine(self, bits: int, steps: StepCounter) -> bool:
        """Route all the excess, with a tolerance of ``epsilon = 2**bits``.

        At the start, no residual arc may have a reduced cost below ``-epsilon``. Returns False if
        the budget runs out. The caller can then call again with the same or a higher tolerance.
        """
        self.steps = steps
        self.bits, self.epsilon = bits, cython.cast(cython.longlong, 1) << bits
        with cython.nogil:
            self.update_prices()
            for node in range(len(self.excess)):
                if self.excess[node] > 0:
                    self.active.put(node)
            while self.active.length and not steps.over_budget():
                if self.active.length > 4:
                    prefetch(cython.address(self.starts[self.active.peek(4)]))
                    prefetch(cython.address(self.graph.slots[self.starts[self.active.peek(2)]]))
                start = self.active.take()
                while self.excess[start] > 0:
                    self.augment(start)
                    if self.relabels > len(self.excess):
                        self.update_prices()
        return not self.active.length

    def augment(self, start: int) -> int:
        """Push along a short path of negative arcs, stepping back from each dead end."""
        slots, prices = cython.address(self.graph.slots[0]), cython.address(self.prices[0])
        node, length = start, 0
        while length < LONGEST_PATH and self.excess[node] >= 0:
            first, end = self.starts[node], self.starts[node + 1]
            price, least, best = prices[node], unlimited(), NONE
            at = stop = self.current[node] if end - first > CHUNK else first
            while True:
                for slot in range(at, min(at + CHUNK, end)):
                    reduced = slots[slot].cost + price - prices[slots[slot].head]
                    reduced = reduced if slots[slot].state & OPEN else unlimited()
                    best = slot if reduced < least else best
                    least = min(least, reduced)
                if least < 0:
                    break
                at = at + CHUNK if at + CHUNK < end else first
                if at == stop:
                    break
            if end - first > CHUNK:
                self.current[node] = at
            if least < 0:
                self.path[length] = best
                node, length = slots[best].head, length + 1
                continue
            self.relabels += 1
            self.steps.add(4 + end - first)
            if length:  # Lower the price no more than closes the arc that led here.
                length -= 1
                earlier = slots[self.path[length - 1]].head if length else start
                least = min(least, price - prices[earlier] - slots[self.path[length]].cost)
                prices[node], node = price - least - self.epsilon, earlier
            elif least == unlimited():
                self.graph.strand(node)
                return 0
            else:
                prices[node] = price - least - self.epsilon
                if self.relabels > len(self.excess):
                    return 0
                self.path[0], node, length = best, slots[best].head, 1
        node = start
        for step in range(length):
            slot = self.path[step]
            head = slots[slot].head
            self.graph.push(node, slot, min(self.graph.pipes[slot].residual, self.excess[node]))
            if step and self.excess[node] > 0:
                self.active.put(node)
            node = head
            if self.excess[node] <= 0:
                break
        if self.excess[node] > 0:
            self.active.put(node)
        return self.steps.add(2 * length)

    def update_prices(self) -> int:
        """Lower prices by distance to a deficit. Dial's search stops once it has met all excess."""
        slots, prices = cython.address(self.graph.slots[0]), cython.address(self.prices[0])
        rank, nodes = cython.address(self.rank[0]), len(self.excess)
        waiting = listed = level = 0
        for node in range(nodes, nodes + BUCKETS):
            self.links[node].after = self.links[node].before = node
        for node in range(nodes):
            rank[node], waiting = DEAD, waiting + (self.excess[node] > 0)
            if self.excess[node] < 0:
                self.enlist(node, 0)
                listed += 1
        while waiting and listed:
            node = self.links[nodes + (level & BUCKETS - 1)].after
            if node >= nodes:
                level += 1
                continue
            self.unlist(node)
            prefetch(cython.address(slots[self.starts[min(self.links[node].after, nodes)]]))
            listed, waiting = listed - 1, waiting - (self.excess[node] > 0)
            for slot in range(self.starts[node], self.starts[node + 1]):
                tail = slots[slot].head
                if rank[tail] > level:
                    reduced = prices[tail] - prices[node] - slots[slot].cost
                    further = level + min(max((reduced >> self.bits) + 1, -1), BUCKETS - 1)
                    if level <= further < rank[tail] and slots[slot].state & OPEN_BACK:
                        if rank[tail] == DEAD:
                            listed += 1
                        else:
                            self.unlist(tail)
                        self.enlist(tail, further)
            self.steps.add(4 + self.starts[node + 1] - self.starts[node])
        for node in range(nodes):
            prices[node] -= cython.cast(cython.longlong, min(rank[node], level)) << self.bits
            self.current[node] = self.starts[node]
            if waiting and rank[node] == DEAD and self.excess[node] > 0:
                self.graph.strand(node)
        self.relabels = 0
        return 0

    def enlist(self, node: int, rank: int) -> None:
        bucket = len(self.excess) + (rank & BUCKETS - 1)
        last = self.links[bucket].before
        self.links[node].before, self.links[node].after, self.rank[node] = last, bucket, rank
        self.links[last].after = self.links[bucket].before = node

    def unlist(self, node: int) -> None:
        after, before = self.links[node].after, self.links[node].before
        self.links[before].after, self.links[after].before = after, before
