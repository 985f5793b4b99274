"""Evens out the excesses of a lattice, by loops that the compiler turns into vector code. Linear.

Each link in turn carries flow from the higher of its two excesses to the lower, a little more than
would make them equal (successive over-relaxation). A few passes cancel most of the excess and
deficit that lie close together, and fill the links between regions of opposite sign.

The passes work on a copy in 16-bit numbers of a coarse unit, eight or more to an instruction. That
copy only proposes a flow, which is then pushed exactly. So any solver can go on from it.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Lattice

    MOST: int
    BAND: int
    SHORTEST_BAND: int


class Balancer:
    """A lattice in units of ``2**shift``, with each number cut down to ``MOST``.

    Each node has a ``level``. For each link, its ``room`` is the residual forward, and ``width``
    is the sum of both ways. The even nodes come first and then the odd ones, so that the two ends
    of the links along a row do not overlap.
    """

    def __init__(self, graph: Lattice, excess: Buffer, shift: int) -> None:
        self.graph, self.excess, self.shift = graph, excess, shift
        self.links, self.half = self.graph.degree // 2, len(excess) // 2 + 1
        rows = np.frombuffer(zero_bytes(4 * self.half * (2 * self.links + 1)), np.int16)
        rows = rows.reshape(-1, 2 * self.half)
        self.level: Buffer = rows[0]
        self.room: Buffer = rows[1 : 1 + self.links]
        self.width: Buffer = rows[1 + self.links :]

    def run(self, table: Buffer, passes: int, steps: StepCounter) -> int:
        """``table`` is the lattice's. Each pass follows close behind the last, within the cache."""
        first, last = self.graph.margin, len(self.excess) - self.graph.margin
        band = max(BAND // self.links, SHORTEST_BAND)
        lag = first + band
        with cython.nogil:
            for node in range(len(self.excess)):
                self.level[self.place(node)] = max(
                    min(self.excess[node] >> self.shift, MOST), -MOST
                )
            for number in range((last + (passes + 1) * lag) // band + 1):
                for turn in range(passes + 2):
                    start = number * band - turn * lag
                    start, end = max(start, first), min(start + band, last)
                    for link in range(self.links):
                        for node in range(start, min(start + 2, end)):
                            count = (end - node + 1) // 2
                            if turn == 0:
                                copy_in(self, table, link, node, count)
                            elif turn <= passes:
                                even_out(self, link, node, count)
                            else:
                                push(self, table, link, node, count)
                steps.add(band * self.links)
        return 0

    def place(self, node: int) -> int:
        return (node >> 1) + (node & 1) * self.half

    def step(self, link: int) -> int:
        step: int = self.graph.offsets[self.links + link]
        return step


# These three take the links from ``count`` nodes: the first, and every second one after it.


def copy_in(coarse: Balancer, table: Buffer, link: int, node: int, count: int) -> None:
    forward = cython.address(table[node, coarse.links + link])
    backward = cython.address(table[node + coarse.step(link), coarse.links - 1 - link])
    room = cython.address(coarse.room[link, coarse.place(node)])
    width = cython.address(coarse.width[link, coarse.place(node)])
    stride, shift = 4 * coarse.links, coarse.shift
    for index in range(count):
        ahead, behind = forward[index * stride], backward[index * stride]
        room[index] = units = min(ahead >> shift, MOST)
        width[index] = units + min(behind >> shift, MOST)


def even_out(coarse: Balancer, link: int, node: int, count: int) -> None:
    ones = cython.address(coarse.level[coarse.place(node)])
    others = cython.address(coarse.level[coarse.place(node + coarse.step(link))])
    room = cython.address(coarse.room[link, coarse.place(node)])
    width = cython.address(coarse.width[link, coarse.place(node)])
    for index in range(count):
        one, other, most = ones[index], others[index], room[index]
        # Seven eighths of the difference. So the new levels lie between the old, and fit 16 bits.
        flow, least = one - other, most - width[index]
        flow -= flow >> 3
        flow = min(max(flow, least), most)
        ones[index], others[index], room[index] = one - flow, other + flow, most - flow


def push(coarse: Balancer, table: Buffer, link: int, node: int, count: int) -> None:
    """A link that is full in the copy is filled exactly, or it would not part its two ends."""
    step, stride, shift = coarse.step(link), 4 * coarse.links, coarse.shift
    forward = cython.address(table[node, coarse.links + link])
    backward = cython.address(table[node + step, coarse.links - 1 - link])
    room = cython.address(coarse.room[link, coarse.place(node)])
    width = cython.address(coarse.width[link, coarse.place(node)])
    excess, unit = cython.address(coarse.excess[node]), cython.cast(cython.longlong, 1) << shift
    for index in range(count):
        ahead, behind = forward[index * stride], backward[index * stride]
        flow = (min(ahead >> shift, MOST) - room[index]) * unit
        flow = ahead if (room[index] | (ahead >> shift >= MOST)) == 0 else flow
        flow = -behind if (width[index] - room[index] | (behind >> shift >= MOST)) == 0 else flow
        forward[index * stride], backward[index * stride] = ahead - flow, behind + flow
        excess[2 * index] -= flow
        excess[2 * index + step] += flow
