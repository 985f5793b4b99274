"""Evens out the excesses of a lattice, by loops that the compiler turns into vector code. Linear.

Each link in turn carries flow from the end with more excess to the end with less. It carries more
than would make the two equal (successive over-relaxation). A few passes cancel most of the excess
and deficit that lie close together, and saturate the links between regions of opposite sign.

The passes work on a coarse copy in 16-bit numbers, so that one instruction handles eight or more.
The copy only proposes a flow, which is then pushed exactly on the lattice. So any solver can
continue from the result.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Lattice

    MOST: int
    BAND: int
    SHORTEST_BAND: int
    place: Callable[[int, int], int]
    step_of: Callable[[Lattice, int], int]
    units_of: Callable[[int, int], int]


class Balancer:
    """A coarse copy of a lattice, in units of ``2**shift``, with each number capped at ``MOST``.

    A node's ``level`` is its excess. A link's ``room`` is its forward residual, and its ``width``
    is the sum of both residuals. The even nodes are stored before the odd nodes, so that the tails
    and the heads of a row's links lie in separate ranges.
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
        """Copy the residuals in, make ``passes`` passes, and push the resulting flow.

        ``table`` is ``graph.table()``. Each pass follows a short way behind the previous pass, so
        the data is still in the cache.
        """
        first, last = self.graph.margin, len(self.excess) - self.graph.margin
        band = max(BAND // self.links, SHORTEST_BAND)
        lag = first + band
        with cython.nogil:
            for node in range(len(self.excess)):
                self.level[place(self.half, node)] = max(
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


# The next three functions handle one link at each of ``count`` nodes: node, node + 2, and so on.


def copy_in(coarse: Balancer, table: Buffer, link: int, node: int, count: int) -> None:
    forward = cython.address(table[node, coarse.links + link])
    backward = cython.address(table[node + step_of(coarse.graph, link), coarse.links - 1 - link])
    room = cython.address(coarse.room[link, place(coarse.half, node)])
    width = cython.address(coarse.width[link, place(coarse.half, node)])
    stride, shift = 4 * coarse.links, coarse.shift
    for index in range(count):  # Vectorised.
        ahead, behind = forward[index * stride], backward[index * stride]
        room[index] = units = units_of(ahead, shift)
        width[index] = units + units_of(behind, shift)


def even_out(coarse: Balancer, link: int, node: int, count: int) -> None:
    ones = cython.address(coarse.level[place(coarse.half, node)])
    others = cython.address(coarse.level[place(coarse.half, node + step_of(coarse.graph, link))])
    room = cython.address(coarse.room[link, place(coarse.half, node)])
    width = cython.address(coarse.width[link, place(coarse.half, node)])
    for index in range(count):  # Vectorised.
        one, other, most = ones[index], others[index], room[index]
        # Send 7/8 of the difference. The new levels lie between the old ones, so fit 16 bits.
        flow, least = one - other, most - width[index]
        flow -= flow >> 3
        flow = min(max(flow, least), most)
        ones[index], others[index], room[index] = one - flow, other + flow, most - flow


def push(coarse: Balancer, table: Buffer, link: int, node: int, count: int) -> None:
    """Push the flow of the coarse copy on the real lattice.

    A link that is saturated in the copy is saturated exactly. Otherwise a small residual would
    remain, and the link would not separate its two ends.
    """
    step, stride, shift = step_of(coarse.graph, link), 4 * coarse.links, coarse.shift
    forward = cython.address(table[node, coarse.links + link])
    backward = cython.address(table[node + step, coarse.links - 1 - link])
    room = cython.address(coarse.room[link, place(coarse.half, node)])
    width = cython.address(coarse.width[link, place(coarse.half, node)])
    excess, unit = cython.address(coarse.excess[node]), cython.cast(cython.longlong, 1) << shift
    for index in range(count):  # Vectorised for 1 of 2 types.
        ahead, behind = forward[index * stride], backward[index * stride]
        flow = (min(ahead >> shift, MOST) - room[index]) * unit
        flow = ahead if (room[index] | (ahead >> shift >= MOST)) == 0 else flow
        flow = -behind if (width[index] - room[index] | (behind >> shift >= MOST)) == 0 else flow
        forward[index * stride], backward[index * stride] = ahead - flow, behind + flow
        excess[2 * index] -= flow
        excess[2 * index + step] += flow
