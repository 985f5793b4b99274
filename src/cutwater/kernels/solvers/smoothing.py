"""Denoises a lattice approximately, by loops that the compiler turns into vector code.

Each link in turn carries mass from its higher end to its lower end, as far as its price allows. It
carries more than would make the two level (successive over-relaxation). The levels converge to the
answer, and a flat piece takes about twice as many passes as it is long.

The passes work on a copy in 32-bit floats. The copy only proposes a flow, which is then pushed
exactly on the lattice.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.solvers.balancing import place, step_of
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Lattice

    CHUNK: int
    SAMPLED: int
    fabsf: Callable[[float], float]


class Smoother:
    """Each link's ``flow`` lies between its ``least`` and its ``most``.

    A node's ``ease`` is one over its weight, and a link's ``gain`` is the flow that closes a drop
    of 1. If ``is_even``, all weights are 1 and neither is stored. The even nodes are stored before
    the odd nodes, so that the tails and the heads of a row's links lie in separate ranges.
    """

    def __init__(self, graph: Lattice, nodes: int, is_even: bool) -> None:
        self.graph, self.is_even, self.steps = graph, is_even, StepCounter()
        self.links, self.half = self.graph.degree // 2, nodes // 2 + 1
        self.first, self.last = self.graph.margin, nodes - self.graph.margin
        rows = np.frombuffer(zero_bytes(8 * self.half * (4 * self.links + 2)), np.float32)
        rows = rows.reshape(-1, 2 * self.half)
        self.level: Buffer = rows[0]
        self.ease: Buffer = rows[len(rows) - 1]
        tables: Buffer = rows[1 : len(rows) - 1].reshape(4, self.links, -1)
        self.flow, self.most, self.least, self.gain = tables

    def copy_in(self, levels: Buffer, weights: Buffer) -> int:
        """Read the links and the levels. Even unused nodes must have positive weights."""
        with cython.nogil:
            for node in range(self.first, self.last):
                here = place(self.half, node)
                self.level[here] = levels[node]
                if not self.is_even:
                    self.ease[here] = 1 / weights[node]
                for link in range(self.links):
                    there = node + step_of(self.graph, link)
                    self.most[link, here] = self.graph.residual(node, self.links + link)
                    self.least[link, here] = -self.graph.residual(there, self.links - 1 - link)
                    if not self.is_even:
                        self.gain[link, here] = 1 / (1 / weights[node] + 1 / weights[there])
                self.steps.add(self.links)
        return 0

    def set_flows(self, link: int, flows: Buffer) -> int:
        """Start one link from a flow, which the levels must already include."""
        with cython.nogil:
            for node in range(len(flows)):
                self.flow[link, place(self.half, self.first + node)] = flows[node]
        return 0

    def run(self, passes: int, factor: float, band: int) -> int:
        """Make passes that send ``factor`` times the flow that would level each link.

        The nodes are taken ``band`` at a time. Each link of each pass follows just far enough
        behind the one before, so the data is still in the cache.
        """
        with cython.nogil:
            front = start = self.first
            while start < self.last:
                start = front = front + band
                for stage in range(passes * self.links):
                    link = stage % self.links
                    start -= ((step_of(self.graph, link) - 1) // band + 1) * band
                    if start < self.first:
                        break
                    end = min(start + band, self.last)
                    for node in range(start, min(start + 2, end)):
                        self.even_out(link, node, (end - node + 1) // 2, factor)
                self.steps.add(band * self.links)
        return 0

    def even_out(self, link: int, node: int, count: int, factor: float) -> None:
        """Handle one link at each of ``count`` nodes: node, node + 2, and so on."""
        if not cython.compiled:
            sent: Buffer
        here, there = place(self.half, node), place(self.half, node + step_of(self.graph, link))
        ones, others = cython.address(self.level[here]), cython.address(self.level[there])
        flows, gains = cython.address(self.flow[link, here]), cython.address(self.gain[link, here])
        most, least = cython.address(self.most[link, here]), cython.address(self.least[link, here])
        own_ease, other_ease = cython.address(self.ease[here]), cython.address(self.ease[there])
        if self.is_even:
            factor /= 2
            for index in range(count):
                one, other, old = ones[index], others[index], flows[index]
                flow = min(max(old + factor * (one - other), least[index]), most[index])
                ones[index], others[index] = one - (flow - old), other + (flow - old)
                flows[index] = flow
        else:
            # One loop would have too many arrays for vector code. Two need links that share no end.
            start, most_at_once = 0, min(max(there - here, here - there), CHUNK)
            while start < count:
                end = min(start + most_at_once, count)
                for index in range(start, end):
                    old = flows[index]
                    flow = old + factor * gains[index] * (ones[index] - others[index])
                    flows[index] = flow = min(max(flow, least[index]), most[index])
                    sent[index - start] = flow - old
                for index in range(start, end):
                    ones[index] -= sent[index - start] * own_ease[index]
                    others[index] += sent[index - start] * other_ease[index]
                start = end

    def unsettled_share(self, tolerance: float) -> float:
        """The share of a sample of the links that are not full, yet drop by over ``tolerance``."""
        unsettled = 0
        with cython.nogil:
            for link in range(self.links):
                for index in range((self.last - self.first) // SAMPLED):
                    node = self.first + index * SAMPLED
                    here = place(self.half, node)
                    drop = (
                        self.level[here]
                        - self.level[place(self.half, node + step_of(self.graph, link))]
                    )
                    flow = self.flow[link, here]
                    is_free = self.least[link, here] < flow < self.most[link, here]
                    unsettled += is_free & (fabsf(drop) > tolerance)
        return 1.0 * SAMPLED * unsettled / (self.links * (self.last - self.first))

    def push(self, masses: Buffer, levels: Buffer) -> int:
        """Push the flow on the lattice, and write the levels. A full link is filled exactly."""
        with cython.nogil:
            for node in range(self.first, self.last):
                here = place(self.half, node)
                levels[node] = self.level[here]
                for link in range(self.links):
                    flow, there = self.flow[link, here], node + step_of(self.graph, link)
                    ahead = self.graph.residual(node, self.links + link)
                    behind = self.graph.residual(there, self.links - 1 - link)
                    # A float strictly between two rounded integers lies between the integers.
                    amount = cython.cast(cython.longlong, flow)
                    amount = ahead if flow >= self.most[link, here] else amount
                    amount = -behind if flow <= self.least[link, here] else amount
                    self.graph.push(node, self.links + link, amount)
                    masses[node] -= amount
                    masses[there] += amount
                self.steps.add(self.links)
        return 0
