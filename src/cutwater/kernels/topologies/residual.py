"""The residual network of any inner arcs, as adjacency arrays built by counting sort.

Each arc has a slot at its tail and a reverse slot at its head. Two opposite arcs can share one pair
of slots. A slot holds the low 32 bits of its residual. If any arc needs more bits, the array
``high`` holds the rest.

Arcs are listed as in ``neighbours.py``. In addition, ``reverse(arc)`` is the arc back from the
head, ``is_open`` and ``is_open_back`` say whether an arc or its reverse has any ``residual``, and
``push`` sends flow.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import AHEAD, Buffer
    from cutwater.kernels.support.steps import BLOCK, StepCounter
    from cutwater.kernels.topologies.neighbours import NONE
    from cutwater.kernels.topologies.terminals import capacity_of, is_inner

    RECENT_SLOTS: int
    RECENT_SLOTS_OF_PAIRS: int

SLOT = np.dtype([("head", np.int32), ("twin", np.int32), ("low", np.uint32)])
SPAN = np.dtype([("first", np.int32), ("end", np.int32)])
NO_BITS = zero_int32s(0)


class Residual:
    """A graph with room for the given number of ``slots``. Capacities are capped at ``ceiling``."""

    if not cython.compiled:
        first: Callable[[int], int]
        end: Callable[[int], int]
        head: Callable[[int, int], int]
        expect: Callable[[int, int], None]
        reverse: Callable[[int], int]
        residual: Callable[[int, int], int]
        both_ways: Callable[[int, int], int]
        expect_push: Callable[[int, int], None]
        is_open: Callable[[int, int], bool]
        is_open_back: Callable[[int, int], bool]
        set_residual: Callable[[int, int], None]
        add: Callable[[int, int, int], None]
        push: Callable[[int, int, int], None]

    def __init__(self, nodes: int, slots: int, ceiling: int) -> None:
        self.spans: Buffer = np.frombuffer(zero_bytes(nodes * SPAN.itemsize), SPAN)
        self.slots: Buffer = np.frombuffer(zero_bytes((slots + 1) * SLOT.itemsize), SLOT)
        self.ceiling, self.wide = ceiling, ceiling >= 1 << 31
        self.high = zero_int32s(slots + 1) if self.wide else NO_BITS

    def copy(self) -> Residual:
        return _copied(self.ceiling, self.spans, self.slots, self.high)

    def __reduce__(self) -> tuple[object, ...]:
        return _copied, (self.ceiling, *map(np.asarray, (self.spans, self.slots, self.high)))

    def insert(
        self,
        tails: Buffer,
        heads: Buffer,
        capacities: Buffer,
        role: Buffer,
        scattered: bool,
        places: Buffer,
    ) -> bool:
        """Add the inner arcs that have a capacity. ``make_room`` must have counted them.

        Unless ``places`` is empty, it receives each arc's slot, or NONE. If the ends of the arcs
        are ``scattered`` in memory, they are fetched ahead.

        Returns False if the graph was given room for pairs only, and an arc finds no opposite.
        """
        steps, slot = StepCounter(), NONE
        with cython.nogil:
            for block in range(len(tails) // BLOCK + 1):
                for arc in range(block * BLOCK, steps.end_of_block(block, len(tails))):
                    tail, head, capacity = tails[arc], heads[arc], capacity_of(capacities, arc)
                    if scattered and arc + 2 * AHEAD < len(tails):
                        self.expect(tails[arc + 2 * AHEAD], tails[arc + AHEAD])
                        self.expect(heads[arc + 2 * AHEAD], heads[arc + AHEAD])
                    if not is_inner(role, tail, head, capacity):
                        slot = NONE
                    elif is_opposite(tails, heads, arc - 1) and self.has_empty_reverse(slot):
                        slot = self.reverse(slot)
                        self.set_residual(slot, min(capacity, self.ceiling))
                    else:
                        is_sought = self.paired and not is_opposite(tails, heads, arc)
                        slot = self.empty_slot(tail, head) if is_sought else NONE
                        if slot == NONE:
                            if self.pairs_only and (self.is_full(tail) or self.is_full(head)):
                                return False
                            slot = self.new_slot(tail, head)
                        self.set_residual(slot, min(capacity, self.ceiling))
                    if len(places):
                        places[arc] = slot
        return True

    def make_room(self, degrees: Buffer, pairs_only: bool) -> None:
        """Reserve a range of slots for each node.

        ``degrees[2 * node]`` counts the arcs out of a node, and ``degrees[2 * node + 1]`` the arcs
        into it. With ``pairs_only``, each arc into a node must share the slot of an arc out of it.
        """
        slots = balanced = 0
        for node in range(len(self.spans)):
            self.spans[node].first = self.spans[node].end = slots
            slots += degrees[2 * node] + (0 if pairs_only else degrees[2 * node + 1])
            balanced += degrees[2 * node] == degrees[2 * node + 1]
        # Looking for opposite arcs pays only where most arcs have one.
        self.paired, self.pairs_only = 2 * balanced > len(self.spans), pairs_only

    def is_full(self, node: int) -> bool:
        if node + 1 == len(self.spans):
            return self.end(node) == len(self.slots) - 1
        return self.end(node) == self.first(node + 1)

    def has_empty_reverse(self, slot: int) -> bool:
        return slot != NONE and not self.is_open_back(NONE, slot)

    def empty_slot(self, tail: int, head: int) -> int:
        """Find an empty slot from ``tail`` to ``head`` that a recent opposite arc made, or NONE."""
        end, recent = self.end(tail), RECENT_SLOTS_OF_PAIRS if self.pairs_only else RECENT_SLOTS
        for slot in range(end - 1, max(self.first(tail), end - recent) - 1, -1):
            if self.slots[slot].head == head and not self.is_open(tail, slot):
                return slot
        return NONE

    def new_slot(self, tail: int, head: int) -> int:
        slot, reverse = self.end(tail), self.end(head)
        self.spans[tail].end, self.spans[head].end = slot + 1, reverse + 1
        self.slots[slot].head, self.slots[slot].twin = head, 2 * reverse
        self.slots[reverse].head = tail
        return slot

    def read_flows(self, places: Buffer, capacities: Buffer, flows: Buffer) -> int:
        steps = StepCounter()
        with cython.nogil:
            for arc in range(len(places)):
                if places[arc] != NONE:
                    capacity = min(capacity_of(capacities, arc), self.ceiling)
                    flows[arc] = max(capacity - self.residual(NONE, places[arc]), 0)
                steps.add(1)
        return 0

    def push_flows(self, places: Buffer, flows: Buffer) -> int:
        steps = StepCounter()
        with cython.nogil:
            for arc in range(len(places)):
                if flows[arc] and places[arc] != NONE:
                    self.push(NONE, places[arc], flows[arc])
                steps.add(1)
        return 0

    def set_open(self, arc: int, is_open: bool) -> None:
        self.set_residual(arc, is_open)


def is_opposite(tails: Buffer, heads: Buffer, arc: int) -> bool:
    """Whether the next arc is this one's opposite, as in an undirected network."""
    return (
        0 <= arc < len(tails) - 1 and tails[arc + 1] == heads[arc] and heads[arc + 1] == tails[arc]
    )


def _copied(ceiling: int, spans: Buffer, slots: Buffer, high: Buffer) -> Residual:
    """Make a graph from copies of these arrays. Unpickled arrays may be shared or read-only."""
    graph = Residual(0, 0, ceiling)
    graph.spans, graph.slots, graph.high = np.array(spans), np.array(slots), np.array(high)
    return graph
