"""The residual network of the inner arcs, as adjacency arrays built by counting sort.

Each arc has a slot at its tail and a reverse slot at its head. Opposite arcs share one such
pair. A residual keeps its low 32 bits in the slot, and its high bits apart if any arc
needs them.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.buffers import Buffer
    from cutwater.kernels.layouts import AHEAD, NONE
    from cutwater.kernels.pulse import Pulse
    from cutwater.kernels.survey import Survey, is_inner

    RECENT: int  # How many of a node's latest slots are searched for an opposite arc.

ARC = np.dtype([("head", np.int32), ("reverse", np.int32), ("low", np.uint32)])
SPAN = np.dtype([("first", np.int32), ("end", np.int32)])


class Residual:
    if not cython.compiled:
        first: Callable[[int], int]
        end: Callable[[int], int]
        head: Callable[[int, int], int]
        expect: Callable[[int, int], None]
        reverse: Callable[[int], int]
        residual: Callable[[int], int]
        both_ways: Callable[[int], int]
        set_residual: Callable[[int, int], None]
        push: Callable[[int, int], None]

    def __init__(self, survey: Survey) -> None:
        self.make_room(survey)

    def make_room(self, survey: Survey) -> int:
        """Make room for the surveyed arcs; ``insert`` then fills it."""
        out_degree, in_degree = survey.out_degree, survey.in_degree
        self.spans: Buffer = np.frombuffer(zero_bytes(len(out_degree) * SPAN.itemsize), SPAN)
        slots = balanced = 0
        with cython.nogil:
            for node in range(len(out_degree)):
                self.spans[node].first = self.spans[node].end = slots
                slots += out_degree[node] + in_degree[node]
                balanced += out_degree[node] == in_degree[node]
        self.arcs: Buffer = np.frombuffer(zero_bytes((slots + 1) * ARC.itemsize), ARC)
        # No arc can carry more than the whole supply, so a higher capacity changes nothing.
        self.ceiling = survey.supply + 1
        self.wide = min(survey.most, self.ceiling) >= 1 << 31
        self.high = zero_int32s(len(self.arcs) if self.wide else 0)
        # Looking for opposite arcs pays only where most arcs have one.
        self.share_pairs = 2 * balanced > len(out_degree)
        return 0

    def copy(self) -> Residual:
        """A network with the same arcs, whose residuals change apart from these."""
        twin = Residual.__new__(Residual)
        twin.spans, twin.wide, twin.ceiling = self.spans, self.wide, self.ceiling
        twin.arcs, twin.high = self.arcs.copy(), np.array(self.high)
        return twin

    def insert(
        self, tails: Buffer, heads: Buffer, capacities: Buffer, role: Buffer, slots: Buffer
    ) -> int:
        """Add the inner arcs. Unless ``slots`` is empty, it receives each one's slot or NONE."""
        pulse = Pulse()
        with cython.nogil:
            for arc in range(len(tails)):
                tail, head = tails[arc], heads[arc]
                if arc + 2 * AHEAD < len(tails):
                    self.expect(tails[arc + 2 * AHEAD], tails[arc + AHEAD])
                    self.expect(heads[arc + 2 * AHEAD], heads[arc + AHEAD])
                slot = NONE
                if is_inner(role, tail, head, capacities[arc]):
                    slot = self.slot_for(tail, head)
                    self.set_residual(slot, min(capacities[arc], self.ceiling))
                if len(slots):
                    slots[arc] = slot
                pulse.spend(2)
        return 0

    def slot_for(self, tail: int, head: int) -> int:
        slot = self.end(tail)
        if self.share_pairs:
            for shared in range(max(self.first(tail), slot - RECENT), slot):
                if self.arcs[shared].head == head and self.residual(shared) == 0:
                    return shared
        reverse = self.end(head)
        self.spans[tail].end = slot + 1
        self.spans[head].end = reverse + 1
        self.arcs[slot].head, self.arcs[slot].reverse = head, reverse
        self.arcs[reverse].head, self.arcs[reverse].reverse = tail, slot
        self.set_residual(reverse, 0)
        return slot

    def read_flows(self, slots: Buffer, capacities: Buffer, flows: Buffer) -> int:
        pulse = Pulse()
        with cython.nogil:
            for arc in range(len(slots)):
                if slots[arc] != NONE:
                    used = min(capacities[arc], self.ceiling) - self.residual(slots[arc])
                    flows[arc] = max(used, 0)
                pulse.spend(1)
        return 0

    def push_flows(self, slots: Buffer, flows: Buffer) -> int:
        pulse = Pulse()
        with cython.nogil:
            for arc in range(len(slots)):
                if flows[arc] and slots[arc] != NONE:
                    self.push(slots[arc], flows[arc])
                pulse.spend(1)
        return 0

    def reach(self, reached: Buffer, forward: bool, above: int, distance: Buffer) -> int:
        """Mark every node that marked nodes can reach or, if not ``forward``, be reached from.

        Only residuals ``above`` the given amount count. Unless ``distance`` is empty, each newly
        marked node gets one more there than the node that found it.
        """
        queue = zero_int32s(len(reached) + 1)
        pulse = Pulse()
        with cython.nogil:
            front = back = 0
            for node in range(len(reached)):
                queue[back] = node
                back += reached[node]
            while front < back:
                node = queue[front]
                front += 1
                for arc in range(self.first(node), self.end(node)):
                    head = self.head(node, arc)
                    if reached[head]:
                        continue
                    if self.residual(arc if forward else self.reverse(arc)) > above:
                        reached[head] = True
                        if len(distance):
                            distance[head] = distance[node] + 1
                        queue[back] = head
                        back += 1
                pulse.spend(1 + self.end(node) - self.first(node))
        return 0
