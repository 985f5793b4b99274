"""Maximum flow on a grid whose only limits are on its cells, by push-relabel (Goldberg and
Tarjan) with a queue of active nodes. O(nodes^2 * arcs), and near linear in practice.

Each cell is two nodes: ``cell`` before its pillar (in) and ``size + cell`` after it (out).
The pillar is the only finite arc. Jumps, from an out node to the in nodes in range, are
infinite and implicit; the few that carry flow are kept in a list at their head.

Supply enters at in nodes and demand leaves at out nodes. Jumps are symmetric, so the flow
can run forward, from lizards to exits, or backward.

A label is a lower bound on a node's distance to unmet demand in the residual network.
"""

from __future__ import annotations

import cython

from cutwater.kernels.buffers import zero_int32s, zero_uint32s

if not cython.compiled:
    from cutwater.kernels.bits import lowest_bit
    from cutwater.kernels.buffers import Buffer
    from cutwater.kernels.layouts import DEAD, NONE
    from cutwater.kernels.pulse import Pulse
    from cutwater.kernels.scans import count, fill, find_all

    TAIL: int
    HEAD: int
    AMOUNT: int
    NEXT_IN: int
    NEXT_OUT: int
    FIELDS: int
    INT32_MAX: int
    DENSE: int  # Demand is never far if one cell in this many has some.
    RELABEL_SHARE: int  # A search earns one relabel for this many nodes that it reached.
    SPELL_SHARE: int  # After those, a spell has one relabel for this many cells.
    RELABELS_PER_LIZARD: int  # A spell pays if it delivers a lizard in this many.


class PillarFlow:
    """``offsets`` lists the jumps. ``runs`` lists them again for the bit-parallel search, as a
    first offset and a mask whose bit k stands for that offset plus k.
    """

    def __init__(self, heights: Buffer, offsets: Buffer, runs: Buffer) -> None:
        size = self.size = len(heights)
        self.height, self.offsets, self.runs = heights, offsets, runs
        block = zero_int32s(8 * size + 1)  # One block, so that it can have huge pages.
        self.excess, self.label = block[: 2 * size], block[2 * size : 4 * size]
        self.through = block[4 * size : 5 * size]
        # The first jump into and out of each cell. A jump is an index into `jumps`; 0 is none.
        self.inflow, self.outflow = block[5 * size : 6 * size], block[6 * size : 7 * size]
        self.queue = block[7 * size :]
        self.jumps = zero_int32s(FIELDS * (size // 16 + 2))
        self.jumps_end = FIELDS
        self.pillars = zero_uint32s(size // 32 + 2)
        self.unseen = zero_uint32s(size // 32 + 2)  # Out nodes that the search has not met.
        self.front = self.back = self.spare_jump = self.delivered = 0
        self.pulse = Pulse()

    def load(self, lizards: Buffer, exits: Buffer) -> int:
        """Stranded excess is costly, so the flow starts from whichever end has less.

        Gaps between pillars waste some of the exits' room, so it counts for two thirds.
        One of the two arrays becomes ``demand``, and loses each lizard that is served.
        """
        height = self.height
        room = supply = 0
        with cython.nogil:
            self.lizards = count(lizards, True)
            for cell in range(len(height)):
                standing = height[cell] != 0
                lizards[cell] &= standing
                exits[cell] &= standing
            for cell in range(len(height)):
                supply += lizards[cell]
                room += height[cell] * exits[cell]
            self.mark_pillars()
        self.backward = 2 * room < 3 * supply
        self.demand = lizards if self.backward else exits
        self.targets = find_all(self.demand, True)
        self.target_count = len(self.targets)
        starts = find_all(exits if self.backward else lizards, True)
        # A ring of the live nodes with excess, of which each holds a unit at least.
        self.active = zero_int32s(min(2 * self.size, room if self.backward else supply) + 1)
        with cython.nogil:
            for index in range(len(starts)):
                self.excess[starts[index]] = height[starts[index]] if self.backward else 1
                self.enqueue(starts[index])
        return 0

    def mark_pillars(self) -> None:
        for word in range((self.size + 31) // 32):
            bits = 0
            for bit in range(min(32, self.size - 32 * word)):
                standing = self.height[32 * word + bit] != 0
                bits |= standing << bit
            self.pillars[word] = bits

    def solve(self, estimated: bool) -> int:
        """If ``estimated``, ``label`` holds a lower bound on each cell's jumps to demand."""
        size, label, height = self.size, self.label, self.height
        with cython.nogil:
            # Rough labels do until the first search. Where demand is never far, so do zeros.
            if estimated or DENSE * self.target_count > size:
                for cell in range(size):
                    label[size + cell] = 2 * label[cell]
                for cell in range(size):
                    label[cell] = 2 * label[cell] + 1 if height[cell] else DEAD
                self.discharge_while_it_pays()
            while self.front != self.back:
                self.discharge_some(self.relabel_all() // RELABEL_SHARE)
                self.discharge_while_it_pays()
        return self.delivered

    def discharge_while_it_pays(self) -> int:
        relabels = self.size // SPELL_SHARE + 1
        while True:
            before = self.delivered
            self.discharge_some(relabels)
            if (self.delivered - before) * RELABELS_PER_LIZARD < relabels:
                return 0

    def discharge_some(self, relabels: int) -> int:
        """Follow each excess for as long as its way leads down, and then queue it again."""
        self.relabels_left = relabels
        while self.front != self.back and self.relabels_left > 0:
            node = self.active[self.front]
            self.front = self.front + 1 if self.front + 1 < len(self.active) else 0
            while node != NONE:
                node = self.push_in(node) if node < self.size else self.push_out(node - self.size)
                self.pulse.spend(len(self.offsets) + 4)
        return 0

    def relabel_all(self) -> int:
        """Make labels exact by searching back from unmet demand. Returns the in nodes reached."""
        fill(self.label, DEAD, self.pulse)
        self.unseen[:] = self.pillars
        self.link_outflows()
        front = back = kept = 0
        for index in range(self.target_count):
            cell = self.targets[kept] = self.targets[index]
            if self.demand[cell]:
                kept += 1
                back = self.reach_out(cell, 0, back)
            self.pulse.spend(2)
        self.target_count = kept
        while front < back:
            cell = self.queue[front]
            front += 1
            label = self.label[cell] + 1
            if self.through[cell] and self.label[self.size + cell] == DEAD:
                back = self.reach_out(cell, label, back)
            back = self.reach_jumpers(cell, label, back)
            self.pulse.spend(len(self.runs) + 2)
        return back

    def reach_jumpers(self, cell: int, label: int, back: int) -> int:
        for run in range(len(self.runs) // 2):
            start = cell + self.runs[2 * run]
            window = self.unseen[(start >> 5) + 1]
            window = window << 32 | self.unseen[start >> 5]
            jumpers = window >> (start & 31) & self.runs[2 * run + 1]
            while jumpers:
                back = self.reach_out(start + lowest_bit(jumpers), label, back)
                jumpers &= jumpers - 1
        return back

    def link_outflows(self) -> int:
        """Only the search needs jumps listed at their tails, so it lists them afresh."""
        fill(self.outflow, 0, self.pulse)
        for entry in range(1, self.jumps_end // FIELDS):
            jump = entry * FIELDS
            if self.jumps[jump + AMOUNT]:
                self.jumps[jump + NEXT_OUT] = self.outflow[self.jumps[jump + TAIL]]
                self.outflow[self.jumps[jump + TAIL]] = jump
            self.pulse.spend(1)
        return 0

    def reach_out(self, cell: int, label: int, back: int) -> int:
        """Label an out node, and queue the in nodes that have a residual arc to it."""
        bit = 1
        self.unseen[cell >> 5] &= ~(bit << (cell & 31))
        self.label[self.size + cell] = label
        if self.through[cell] == 0:
            return self.reach_in(cell, label + 1, back)
        back = self.reach_in(
            cell, label + 1 if self.through[cell] < self.height[cell] else DEAD, back
        )
        jump = self.outflow[cell]
        while jump:
            back = self.reach_in(self.jumps[jump + HEAD], label + 1, back)
            jump = self.jumps[jump + NEXT_OUT]
        return back

    def reach_in(self, cell: int, label: int, back: int) -> int:
        before: int = self.label[cell]
        self.label[cell] = min(before, label)
        self.queue[back] = cell
        return back + (label < before)

    def push_in(self, cell: int) -> int:
        """Excess goes over the pillar, or back along a jump that brought some."""
        room = self.height[cell] - self.through[cell]
        lowest = self.label[self.size + cell] if room else DEAD
        best = best_before = before = 0
        jump = self.inflow[cell] if lowest > self.label[cell] else 0
        while jump:
            label = self.label[self.size + self.jumps[jump + TAIL]]
            if label < lowest:
                lowest, best, best_before = label, jump, before
            before, jump = jump, self.jumps[jump + NEXT_IN]
        if lowest == DEAD:
            self.label[cell] = DEAD
            return NONE
        if not best:
            amount = min(self.excess[cell], room)
            self.through[cell] += amount
            return self.move(cell, self.size + cell, amount)
        amount = min(self.excess[cell], self.jumps[best + AMOUNT])
        self.take_back(best, best_before, amount)
        return self.move(cell, self.size + self.jumps[best + TAIL], amount)

    def push_out(self, cell: int) -> int:
        """Excess meets demand, jumps on, or goes back over the pillar."""
        node = self.size + cell
        if self.demand[cell]:
            # A lizard takes one unit, and an exit takes all.
            met = 1 if self.backward else self.excess[node]
            self.demand[cell] = not self.backward
            self.excess[node] -= met
            self.delivered += met
        amount = self.excess[node]
        if amount == 0:
            return NONE
        best, lowest, own = cell, DEAD, self.label[node]
        for index in range(len(self.offsets)):
            head = cell + self.offsets[index]
            best = head if self.label[head] < lowest else best
            lowest = min(lowest, self.label[head])
            if lowest < own:
                break
        if self.label[cell] < lowest:
            self.through[cell] -= amount
            return self.move(node, cell, amount)
        if lowest == DEAD:
            self.label[node] = DEAD
            return NONE
        self.add_jump(cell, best, amount)
        return self.move(node, best, amount)

    def move(self, tail: int, head: int, amount: int) -> int:
        """Relabel the tail just above the head, and push. Returns the node to go on with."""
        relabelled = self.label[tail] <= self.label[head]
        self.label[tail] = self.label[head] + 1
        self.relabels_left -= relabelled
        self.excess[tail] -= amount
        self.excess[head] += amount
        if self.excess[tail]:
            self.enqueue(tail)
        if self.excess[head] != amount:
            return NONE
        if relabelled and tail < self.size:
            self.enqueue(head)
            return NONE
        return head

    def enqueue(self, node: int) -> None:
        self.active[self.back] = node
        self.back = self.back + 1 if self.back + 1 < len(self.active) else 0

    def add_jump(self, tail: int, head: int, amount: int) -> int:
        jump = self.inflow[head]
        while jump and self.jumps[jump + TAIL] != tail:
            jump = self.jumps[jump + NEXT_IN]
        if not jump:
            if self.spare_jump:
                jump = self.spare_jump
                self.spare_jump = self.jumps[jump + NEXT_IN]
            else:
                if self.jumps_end == len(self.jumps):
                    with cython.gil:
                        self.grow_jumps()
                jump = self.jumps_end
                self.jumps_end += FIELDS
            self.jumps[jump + TAIL], self.jumps[jump + HEAD] = tail, head
            self.jumps[jump + NEXT_IN] = self.inflow[head]
            self.inflow[head] = jump
        self.jumps[jump + AMOUNT] += amount
        return 0

    def take_back(self, jump: int, before: int, amount: int) -> None:
        self.jumps[jump + AMOUNT] -= amount
        if self.jumps[jump + AMOUNT]:
            return
        if before:
            self.jumps[before + NEXT_IN] = self.jumps[jump + NEXT_IN]
        else:
            self.inflow[self.jumps[jump + HEAD]] = self.jumps[jump + NEXT_IN]
        self.jumps[jump + NEXT_IN] = self.spare_jump
        self.spare_jump = jump

    def grow_jumps(self) -> int:
        """Memory counts only once it is touched, so one large step spares later copies."""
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
