"""The residual network of a grid in which only the cells have capacities.

Each cell is two nodes, the in node ``cell`` and the out node ``size + cell``. The arc between them
is the cell's pillar, and its capacity is the pillar's height. Jumps lead from an out node to the in
nodes within range, and have no limit. Only the few jumps that carry flow are stored, in a list at
each head.

Supply enters at in nodes and demand leaves at out nodes. Jumps are symmetric, so the flow can run
forward, from lizards to exits, or backward.
"""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.scans import count, find_all

    TAIL: int
    HEAD: int
    AMOUNT: int
    NEXT_IN: int
    NEXT_OUT: int
    FIELDS: int
    TALL: int
    INT32_MAX: int


class Pillars:
    """The heights, flows and excesses of a room of pillars.

    ``offsets`` lists the jumps. ``runs`` lists the same jumps for a bit-parallel search, as pairs
    of a first offset and a mask. Bit k of the mask stands for the first offset plus k.

    Both ``lizards`` and ``exits`` are changed in place. One of them becomes ``demand``. In a
    backward flow that is ``lizards``, and each lizard is cleared once it is served.
    """

    def __init__(
        self, heights: Buffer, offsets: Buffer, runs: Buffer, lizards: Buffer, exits: Buffer
    ) -> None:
        size = self.size = len(heights)
        self.height, self.offsets, self.runs = heights, offsets, runs
        block = zero_int32s(8 * size + 1)  # One block, so that it can have huge pages.
        self.excess, self.through = block[: 2 * size], block[2 * size : 3 * size]
        # The first jump into each cell: an index into `jumps`, or 0 for none.
        self.inflow = block[3 * size : 4 * size]
        self.scratch = block[4 * size :]  # Used by one solver at a time. Starts as zeros.
        self.jumps = zero_int32s(FIELDS * (size // 16 + 2))
        self.jumps_end = FIELDS
        self.spare_jump = self.delivered = 0
        self.load(lizards, exits)

    def load(self, lizards: Buffer, exits: Buffer) -> int:
        """Choose the direction of the flow, and place the starting excess.

        Stranded excess is slow to deal with, so the flow starts from the end with less supply: the
        number of lizards, or the total height of the exits. The exits' height is weighted by two
        thirds, because gaps between pillars waste some of it. Among tall pillars the weight is
        three, because push-relabel gathers many small amounts quickly but is slow to share out one
        large amount.
        """
        height = self.height
        room = served = total = 0
        with cython.nogil:
            self.lizards = count(lizards, True)
            for cell in range(len(height)):  # Vectorised.
                standing = height[cell] != 0
                lizards[cell] &= standing
                exits[cell] &= standing
            for cell in range(len(height)):  # Vectorised.
                served += lizards[cell]
                room += height[cell] * exits[cell]
                total += height[cell]
        self.are_tall = total > TALL * len(height)
        self.backward = 3 * room < served if self.are_tall else 2 * room < 3 * served
        self.supply = room if self.backward else served
        self.demand = lizards if self.backward else exits
        self.starts = find_all(exits if self.backward else lizards, True)
        with cython.nogil:
            for index in range(len(self.starts)):
                self.excess[self.starts[index]] = height[self.starts[index]] if self.backward else 1
        return 0

    def grow_jumps(self) -> int:
        """Enlarge the array of jumps.

        Untouched memory costs nothing, so the array grows in one large step to avoid later copies.
        """
        entries = min(max(2 * len(self.jumps) // FIELDS, 2 * self.size), INT32_MAX // FIELDS)
        if entries * FIELDS == len(self.jumps):
            raise MemoryError("too many jumps carry flow")
        longer = zero_int32s(entries * FIELDS)
        longer[: len(self.jumps)] = self.jumps
        self.jumps = longer
        return 0

    def jump_table(self) -> tuple[Buffer, Buffer, Buffer]:
        """The tails, heads and amounts of the jumps. Unused entries have amount 0."""
        table = memoryview(self.jumps)[: self.jumps_end]
        return table[TAIL::FIELDS], table[HEAD::FIELDS], table[AMOUNT::FIELDS]
