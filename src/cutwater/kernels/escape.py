"""Maximum flow on a grid whose only limits are on its cells, by FIFO push-relabel
(Goldberg and Tarjan). O(nodes^3), and near linear in practice.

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
    from cutwater.kernels.buffers import Buffer
    from cutwater.kernels.layouts import DEAD
    from cutwater.kernels.pulse import Pulse

    TAIL: int
    HEAD: int
    AMOUNT: int
    NEXT_IN: int
    NEXT_OUT: int
    FIELDS: int
    UNLIMITED: int
    BIT_POSITION: list[int]

DE_BRUIJN = 0x03F79D71B4CB0A89
for position in range(64):
    BIT_POSITION[(0x03F79D71B4CB0A89 << position) % 2**64 >> 58] = position


def lowest_bit(bits: int) -> int:
    return BIT_POSITION[(bits & -bits) * DE_BRUIJN >> 58]


class PillarFlow:
    """``offsets`` lists the jumps, and the runs list them again for the bit-parallel search:
    bit k of ``run_masks[i]`` stands for the offset ``run_starts[i] + k``.
    """

    def __init__(
        self, heights: Buffer, offsets: Buffer, run_starts: Buffer, run_masks: Buffer
    ) -> None:
        size = self.size = len(heights)
        self.height = heights
        self.offsets, self.run_starts, self.run_masks = offsets, run_starts, run_masks
        self.through = zero_int32s(size)
        self.demand = zero_int32s(size)
        self.excess = zero_int32s(2 * size)
        self.label = zero_int32s(2 * size)
        self.queue = zero_int32s(2 * size + 1)
        self.active = zero_int32s(2 * size + 1)  # A ring: exactly the live nodes with excess.
        self.pillars = zero_uint32s(size // 32 + 2)
        self.unseen = zero_uint32s(size // 32 + 2)  # Out nodes that the search has not met.
        # A jump is an index into `jumps`, and 0 ends a list.
        self.inflow = zero_int32s(size)
        self.outflow = zero_int32s(size)
        self.jumps = zero_int32s(FIELDS * (size // 4 + 2))
        self.jumps_end = FIELDS
        self.front = self.back = self.spare_jump = self.delivered = self.lizards = 0
        self.pulse = Pulse()

    def load(self, lizards: Buffer, exits: Buffer) -> int:
        """Stranded excess is costly, so the flow starts from whichever end has less."""
        supply = room = 0
        with cython.nogil:
            for cell in range(self.size):
                self.lizards += lizards[cell]
                supply += lizards[cell] if self.height[cell] else 0
                room += self.height[cell] if exits[cell] else 0
            self.backward = room < supply
            for cell in range(self.size):
                self.pulse.spend(1)
                if self.height[cell] == 0:
                    continue
                self.pillars[cell >> 5] |= 1 << (cell & 31)
                if self.backward:
                    self.demand[cell] = lizards[cell]
                    self.excess[cell] = self.height[cell] if exits[cell] else 0
                else:
                    self.demand[cell] = UNLIMITED if exits[cell] else 0
                    self.excess[cell] = lizards[cell]
                if self.excess[cell]:
                    self.active[self.back] = cell
                    self.back += 1
        return 0

    def solve(self) -> int:
        with cython.nogil:
            while self.front != self.back:
                self.relabel_all()
                budget = self.reached // 4 + self.size // 16 + 1
                while self.front != self.back and budget:
                    node = self.active[self.front]
                    self.front = self.front + 1 if self.front + 1 < len(self.active) else 0
                    if node < self.size:
                        self.discharge_in(node)
                    else:
                        self.discharge_out(node - self.size)
                    budget -= 1
        return self.delivered

    def relabel_all(self) -> int:
        """Make the labels exact, by breadth-first search back from unmet demand."""
        size = self.size
        self.label[:] = DEAD
        self.unseen[:] = self.pillars
        self.link_outflows()
        front = back = 0
        for cell in range(size):
            if self.demand[cell]:
                back = self.reach(size + cell, 0, back)
                self.unseen[cell >> 5] &= ~(1 << (cell & 31))
        while front < back:
            node = self.queue[front]
            front += 1
            label = self.label[node] + 1
            if node < size:
                if self.through[node]:
                    back = self.reach(size + node, label, back)
                    self.unseen[node >> 5] &= ~(1 << (node & 31))
                back = self.reach_jumpers(node, label, back)
            else:
                cell = node - size
                if self.through[cell] < self.height[cell]:
                    back = self.reach(cell, label, back)
                jump = self.outflow[cell]
                while jump:
                    back = self.reach(self.jumps[jump + HEAD], label, back)
                    jump = self.jumps[jump + NEXT_OUT]
            self.pulse.spend(len(self.run_starts) + 1)
        self.reached = back
        return 0

    def link_outflows(self) -> None:
        """Only the search needs jumps listed at their tails, so it lists them afresh."""
        self.outflow[:] = 0
        for entry in range(1, self.jumps_end // FIELDS):
            jump = entry * FIELDS
            if self.jumps[jump + AMOUNT]:
                self.jumps[jump + NEXT_OUT] = self.outflow[self.jumps[jump + TAIL]]
                self.outflow[self.jumps[jump + TAIL]] = jump

    def reach_jumpers(self, cell: int, label: int, back: int) -> int:
        for run in range(len(self.run_starts)):
            start = cell + self.run_starts[run]
            window = self.unseen[(start >> 5) + 1]
            window = window << 32 | self.unseen[start >> 5]
            bits = window >> (start & 31) & self.run_masks[run]
            while bits:
                jumper = start + lowest_bit(bits)
                bits &= bits - 1
                self.unseen[jumper >> 5] &= ~(1 << (jumper & 31))
                self.label[self.size + jumper] = label
                self.queue[back] = self.size + jumper
                back += 1
        return back

    def reach(self, node: int, label: int, back: int) -> int:
        if self.label[node] != DEAD:
            return back
        self.label[node] = label
        self.queue[back] = node
        return back + 1

    def discharge_in(self, cell: int) -> int:
        """Excess goes over the pillar, or back along a jump that brought some."""
        while self.excess[cell] and self.label[cell] != DEAD:
            room = self.height[cell] - self.through[cell]
            lowest = self.label[self.size + cell] if room else DEAD
            best = best_before = before = 0
            jump = self.inflow[cell]
            while jump:
                label = self.label[self.size + self.jumps[jump + TAIL]]
                if label < lowest:
                    lowest, best, best_before = label, jump, before
                before, jump = jump, self.jumps[jump + NEXT_IN]
                self.pulse.spend(1)
            self.label[cell] = min(lowest + 1, DEAD)
            if best:
                amount = min(self.excess[cell], self.jumps[best + AMOUNT])
                self.move(cell, self.size + self.jumps[best + TAIL], amount)
                self.take_back(best, best_before, amount)
            elif lowest != DEAD:
                amount = min(self.excess[cell], room)
                self.move(cell, self.size + cell, amount)
                self.through[cell] += amount
        return 0

    def discharge_out(self, cell: int) -> int:
        """Excess meets demand, jumps on, or goes back over the pillar."""
        node = self.size + cell
        met = min(self.excess[node], self.demand[cell])
        self.demand[cell] -= met
        self.excess[node] -= met
        self.delivered += met
        amount = self.excess[node]
        if amount == 0 or self.label[node] == DEAD:
            return 0
        best, lowest = cell, self.label[cell]
        for index in range(len(self.offsets)):
            if lowest < self.label[node]:
                break
            head = cell + self.offsets[index]
            if self.label[head] < lowest:
                best, lowest = head, self.label[head]
        self.pulse.spend(len(self.offsets) + 1)
        self.label[node] = min(lowest + 1, DEAD)
        if lowest == DEAD:
            return 0
        self.move(node, best, amount)
        if best == cell:
            self.through[cell] -= amount
            return 0
        return self.add_jump(cell, best, amount)

    def move(self, tail: int, head: int, amount: int) -> None:
        if self.excess[head] == 0:
            self.active[self.back] = head
            self.back = self.back + 1 if self.back + 1 < len(self.active) else 0
        self.excess[tail] -= amount
        self.excess[head] += amount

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
        if 2 * len(self.jumps) > UNLIMITED:
            raise MemoryError("too many jumps carry flow")
        longer = zero_int32s(2 * len(self.jumps))
        longer[: len(self.jumps)] = self.jumps
        self.jumps = longer
        return 0

    def jump_table(self) -> tuple[Buffer, Buffer, Buffer]:
        """The tails, heads and amounts of the jumps. Unused entries have amount 0."""
        table = memoryview(self.jumps)[: self.jumps_end]
        return table[TAIL::FIELDS], table[HEAD::FIELDS], table[AMOUNT::FIELDS]
