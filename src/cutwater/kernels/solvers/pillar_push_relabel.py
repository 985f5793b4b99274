"""Push-relabel (Goldberg and Tarjan) on pillars. O(nodes^2 * arcs), and near linear in practice.

A label is a lower bound on a node's distance to unmet demand in the residual network. A
bit-parallel search makes the labels exact now and then, and finds the excess that is stranded.

Nodes with excess are discharged in one of two orders:

- By queue, each excess is followed for as long as it moves to lower labels. This uses the cache
  well, but many lizards may walk the same long path one at a time.
- In waves, nodes go from the highest label to the lowest, so excesses merge as they travel.
"""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_int32s, zero_uint32s

if not cython.compiled:
    from cutwater.kernels.support.bits import lowest_bit
    from cutwater.kernels.support.buffers import AHEAD, prefetch
    from cutwater.kernels.support.scans import fill, find_all
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import DEAD, NONE
    from cutwater.kernels.topologies.pillars import (
        AMOUNT,
        FIELDS,
        HEAD,
        NEXT_IN,
        NEXT_OUT,
        TAIL,
        Pillars,
    )

    CELLS_PER_NEAR_DEMAND: int
    REACHED_PER_RELABEL: int
    CELLS_PER_RELABEL: int
    RELABELS_PER_LIZARD: int
    LABELS_PER_RELABEL: int
    LONG_WALK: int
    LONG_WALK_PENALTY: int


class PillarPushRelabel:
    def __init__(self, room: Pillars, steps: StepCounter) -> None:
        self.room, self.steps = room, steps
        size = self.size = self.room.size
        # Aliases of the room's arrays, which save one indirection.
        self.height, self.offsets, self.runs = self.room.height, self.room.offsets, self.room.runs
        self.excess, self.through, self.inflow = (
            self.room.excess,
            self.room.through,
            self.room.inflow,
        )
        self.demand = self.room.demand
        self.label, self.queue = self.room.scratch[: 2 * size], self.room.scratch[3 * size :]
        self.outflow = self.room.scratch[2 * size : 3 * size]  # The first jump out of each cell.
        self.pillars = zero_uint32s(size // 32 + 2)
        self.unseen = zero_uint32s(size // 32 + 2)  # Out nodes that the search has not met.
        self.targets = find_all(self.room.demand, True)
        self.target_count = len(self.targets)
        self.front = self.back = self.active_count = self.highest = self.wave = 0
        self.in_waves = False
        with cython.nogil:
            self.mark_pillars()

    def mark_pillars(self) -> None:
        for word in range((self.size + 31) // 32):
            bits = 0
            for bit in range(min(32, self.size - 32 * word)):
                standing = self.height[32 * word + bit] != 0
                bits |= standing << bit
            self.pillars[word] = bits

    def solve_by_queue(self, estimated: bool) -> bool:
        """Solve a room that has no flow yet, in queue order. Returns False if over budget.

        If ``estimated``, ``label`` must hold a lower bound on each cell's jumps to demand.
        """
        size, label, height = self.size, self.label, self.height
        # A ring of the live nodes with excess. Each has a unit or more, so the supply bounds them.
        self.active = zero_int32s(min(2 * size, self.room.supply) + 1)
        with cython.nogil:
            for index in range(len(self.room.starts)):
                self.activate(self.room.starts[index])
        self.room.starts = zero_int32s(0)
        with cython.nogil:
            # Put off the first search if there are estimates, or if demand is near every cell.
            if estimated or CELLS_PER_NEAR_DEMAND * self.target_count > size:
                for cell in range(size):
                    label[size + cell] = 2 * label[cell]
                for cell in range(size):
                    label[cell] = 2 * label[cell] + 1 if height[cell] else DEAD
                self.discharge_while_delivering()
            while self.active_count and not self.steps.over_budget():
                self.discharge_some(self.relabel_all() // REACHED_PER_RELABEL)
                self.discharge_while_delivering()
        return self.active_count == 0

    def solve_in_waves(self) -> bool:
        self.in_waves = True
        self.active = zero_int32s(2 * self.size)  # Each node's follower in its bucket, plus one.
        self.bucket = zero_int32s(2 * self.size + 1)  # Each label's first node, plus one.
        with cython.nogil:
            while not self.steps.over_budget():
                reached = self.relabel_all()
                self.fill_buckets()
                self.discharge_some(reached // REACHED_PER_RELABEL)
                self.discharge_while_delivering()
                if self.active_count == 0:
                    return True
        return False

    def fill_buckets(self) -> int:
        for label in range(self.highest + 1):
            self.bucket[label] = 0
        self.active_count = self.highest = self.wave = 0
        for node in range(2 * self.size):
            if self.excess[node] and self.label[node] != DEAD:
                self.activate(node)
            self.steps.add(1)
        return 0

    def discharge_while_delivering(self) -> int:
        relabels = self.size // CELLS_PER_RELABEL + 1
        while True:
            before = self.room.delivered
            self.discharge_some(relabels)
            if (self.room.delivered - before) * RELABELS_PER_LIZARD < relabels:
                return 0

    def discharge_some(self, relabels: int) -> int:
        self.relabels_left, push_steps = relabels, len(self.offsets) + 4
        while self.active_count and self.relabels_left > 0 and not self.steps.over_budget():
            node = self.next_in_wave() if self.in_waves else self.next_in_queue()
            self.active_count -= 1
            length = 0
            while node != NONE:
                node = self.push_in(node) if node < self.size else self.push_out(node - self.size)
                length += 1
            self.steps.add(length * push_steps)
            if length > LONG_WALK:
                self.steps.cut_budget(LONG_WALK_PENALTY * push_steps * (length - LONG_WALK))
        return 0

    def next_in_queue(self) -> int:
        node: int = self.active[self.front]
        self.front = self.front + 1 if self.front + 1 < len(self.active) else 0
        return node

    def next_in_wave(self) -> int:
        """Take the next active node, going from the highest label to the lowest.

        A node whose label rises above the wave waits for the next wave, so it delays no other node.
        """
        while not self.bucket[self.wave]:
            if self.wave == 0:
                self.wave = self.highest
                self.relabels_left -= self.highest // LABELS_PER_RELABEL
                self.steps.add(self.highest)
            else:
                self.highest -= self.wave == self.highest
                self.wave -= 1
        node: int = self.bucket[self.wave] - 1
        self.bucket[self.wave] = self.active[node]
        return node

    def relabel_all(self) -> int:
        """Make the labels exact by searching back from unmet demand.

        Returns how many in nodes the search reached.
        """
        fill(self.label, DEAD, self.steps)
        self.unseen[:] = self.pillars
        self.link_outflows()
        front = back = kept = 0
        for index in range(self.target_count):
            cell = self.targets[kept] = self.targets[index]
            if self.demand[cell]:
                kept += 1
                back = self.reach_out(cell, 0, back)
            self.steps.add(2)
        self.target_count = kept
        while front < back:
            if front + AHEAD < back:
                cell = self.queue[front + AHEAD]
                prefetch(cython.address(self.label[cell]))
                prefetch(cython.address(self.label[self.size + cell]))
                prefetch(cython.address(self.through[cell]))
            cell = self.queue[front]
            front += 1
            label = self.label[cell] + 1
            if self.through[cell] and self.label[self.size + cell] == DEAD:
                back = self.reach_out(cell, label, back)
            back = self.reach_jumpers(cell, label, back)
            self.steps.add(len(self.runs) + 2)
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
        """Rebuild each cell's list of outgoing jumps. Only ``relabel_all`` reads these lists."""
        fill(self.outflow, 0, self.steps)
        for entry in range(1, self.room.jumps_end // FIELDS):
            jump = entry * FIELDS
            if self.room.jumps[jump + AMOUNT]:
                self.room.jumps[jump + NEXT_OUT] = self.outflow[self.room.jumps[jump + TAIL]]
                self.outflow[self.room.jumps[jump + TAIL]] = jump
            self.steps.add(1)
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
            back = self.reach_in(self.room.jumps[jump + HEAD], label + 1, back)
            jump = self.room.jumps[jump + NEXT_OUT]
        return back

    def reach_in(self, cell: int, label: int, back: int) -> int:
        before: int = self.label[cell]
        self.label[cell] = min(before, label)
        self.queue[back] = cell
        return back + (label < before)

    def push_in(self, cell: int) -> int:
        """Push from the cell's in node: over the pillar, or back along a jump that carries flow.

        Returns the next node to push from, or NONE.
        """
        room = self.height[cell] - self.through[cell]
        lowest = self.label[self.size + cell] if room else DEAD
        best = best_before = before = 0
        jump = self.inflow[cell] if lowest > self.label[cell] else 0
        while jump:
            label = self.label[self.size + self.room.jumps[jump + TAIL]]
            if label < lowest:
                lowest, best, best_before = label, jump, before
            before, jump = jump, self.room.jumps[jump + NEXT_IN]
        if lowest == DEAD:
            self.label[cell] = DEAD
            return NONE
        if not best:
            amount = min(self.excess[cell], room)
            self.through[cell] += amount
            return self.move(cell, self.size + cell, amount)
        amount = min(self.excess[cell], self.room.jumps[best + AMOUNT])
        self.take_back(best, best_before, amount)
        return self.move(cell, self.size + self.room.jumps[best + TAIL], amount)

    def push_out(self, cell: int) -> int:
        """Push from the cell's out node: to its demand, along a jump, or back over the pillar.

        Returns the next node to push from, or NONE.
        """
        node = self.size + cell
        if self.demand[cell]:
            # A lizard takes one unit, and an exit takes all.
            met = 1 if self.room.backward else self.excess[node]
            self.demand[cell] = not self.room.backward
            self.excess[node] -= met
            self.room.delivered += met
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
            self.activate(tail)
        if self.excess[head] != amount:
            return NONE
        if self.in_waves or (relabelled and tail < self.size):
            self.activate(head)
            return NONE
        return head

    def activate(self, node: int) -> None:
        self.active_count += 1
        if self.in_waves:
            label = min(self.label[node], 2 * self.size)
            self.active[node], self.bucket[label] = self.bucket[label], node + 1
            self.highest = max(self.highest, label)
        else:
            self.active[self.back] = node
            self.back = self.back + 1 if self.back + 1 < len(self.active) else 0

    def add_jump(self, tail: int, head: int, amount: int) -> int:
        jump = self.inflow[head]
        while jump and self.room.jumps[jump + TAIL] != tail:
            jump = self.room.jumps[jump + NEXT_IN]
        if not jump:
            if self.room.spare_jump:
                jump = self.room.spare_jump
                self.room.spare_jump = self.room.jumps[jump + NEXT_IN]
            else:
                if self.room.jumps_end == len(self.room.jumps):
                    with cython.gil:
                        self.room.grow_jumps()
                jump = self.room.jumps_end
                self.room.jumps_end += FIELDS
            self.room.jumps[jump + TAIL], self.room.jumps[jump + HEAD] = tail, head
            self.room.jumps[jump + NEXT_IN] = self.inflow[head]
            self.inflow[head] = jump
        self.room.jumps[jump + AMOUNT] += amount
        return 0

    def take_back(self, jump: int, before: int, amount: int) -> None:
        self.room.jumps[jump + AMOUNT] -= amount
        if self.room.jumps[jump + AMOUNT]:
            return
        if before:
            self.room.jumps[before + NEXT_IN] = self.room.jumps[jump + NEXT_IN]
        else:
            self.inflow[self.room.jumps[jump + HEAD]] = self.room.jumps[jump + NEXT_IN]
        self.room.jumps[jump + NEXT_IN] = self.room.spare_jump
        self.room.spare_jump = jump
