"""Maximum bipartite matching by unit push-relabel (Kaya, Langguth, Manne and Uçar).

The smaller side pushes and the other carries labels. A label is a lower bound on the number
of matched pairs between its node and a free node, along an alternating path. An unmatched
pushing node takes its lowest-labelled neighbour, evicting that neighbour's mate, and raises
the label to its second choice plus one. Breadth-first search makes the labels exact now and
then, and finds the nodes that can never be matched. O(nodes * arcs).
"""

from __future__ import annotations

import cython

from cutwater.kernels.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from cutwater.kernels.buffers import Buffer
    from cutwater.kernels.layouts import DEAD, LEFT, NONE, RIGHT, Layout
    from cutwater.kernels.pulse import Pulse

    SIDES: int  # The bits of a state that hold the side.
    SEEN: int  # The bit that the latest search sets.
    PUSH_SHARE: int  # Search again after one push for this many nodes searched.


class Matching:
    """``side`` marks each node ABSENT, LEFT or RIGHT, and becomes working memory.

    The graph lists every edge from both of its ends.
    """

    def __init__(self, side: Buffer) -> None:
        self.nodes = len(side)
        self.state = side
        self.mate = zero_int32s(self.nodes)
        self.label = zero_int32s(self.nodes)
        self.size = 0
        self.pulse = Pulse()

    def solve(self, graph: Layout) -> int:
        self.choose_sides()
        with cython.nogil:
            self.match_greedily(graph)
        self.active = zero_int32s(self.active_count + 1)
        self.free = zero_int32s(self.free_count + 1)
        with cython.nogil:
            self.list_unmatched()
            while self.active_count:
                self.relabel_all(graph, True)
                pushes_left = self.reached // PUSH_SHARE + self.nodes // 64 + 1
                while self.active_count and pushes_left > 0:
                    pushes_left -= self.active_count
                    self.push_each(graph)
        return self.size

    def cover(self, graph: Layout) -> Buffer:
        """One byte a node, set in a minimum vertex cover (König's construction)."""
        result = zero_bytes(self.nodes)
        covered = result
        with cython.nogil:
            self.relabel_all(graph, False)
            for node in range(self.nodes):
                if self.state[node] & SIDES == self.labelled:
                    covered[node] = self.label[node] == DEAD
                else:
                    covered[node] = self.state[node] == self.pushing | SEEN
                self.pulse.spend(1)
        return result

    def choose_sides(self) -> int:
        lefts, rights = count(self.state, LEFT), count(self.state, RIGHT)
        self.pushing = LEFT if lefts <= rights else RIGHT
        self.labelled = LEFT + RIGHT - self.pushing
        self.active_count, self.free_count = min(lefts, rights), max(lefts, rights)
        self.present = lefts + rights
        self.queue = zero_int32s(self.active_count + 1)
        return 0

    def match_greedily(self, graph: Layout) -> int:
        self.mate[:] = NONE
        for node in range(self.nodes):
            if self.state[node] != self.pushing:
                continue
            for arc in range(graph.first(node), graph.end(node)):
                head = graph.head(node, arc)
                if self.state[head] == self.labelled:
                    self.state[head] |= SEEN
                    self.mate[head], self.mate[node] = node, head
                    self.size += 1
                    break
            self.pulse.spend(1 + graph.end(node) - graph.first(node))
        self.active_count -= self.size
        self.free_count -= self.size
        return 0

    def list_unmatched(self) -> int:
        actives = frees = 0
        for node in range(self.nodes):
            unmatched = self.mate[node] == NONE
            self.active[actives] = self.free[frees] = node
            actives += unmatched & (self.state[node] == self.pushing)
            frees += unmatched & (self.state[node] == self.labelled)
            self.pulse.spend(1)
        return 0

    def relabel_all(self, graph: Layout, stop_early: bool) -> int:
        """Search from the free labelled nodes. The queue holds the pushing nodes reached."""
        forget(self.state, self.label)
        back = kept = 0
        for index in range(self.free_count):
            node = self.free[index]
            if self.mate[node] == NONE:
                self.free[kept] = node
                kept += 1
                self.label[node] = 0
                back = self.visit(graph, node, back)
                self.pulse.spend(1 + graph.end(node) - graph.first(node))
        self.free_count = kept
        front = depth = 0
        unfound = self.active_count
        while front < back:
            depth += 1
            layer_end = back
            for index in range(front, layer_end):
                node = self.mate[self.queue[index]]
                if node == NONE:
                    unfound -= 1
                    continue
                self.label[node] = depth
                back = self.visit(graph, node, back)
                self.pulse.spend(1 + graph.end(node) - graph.first(node))
            front = layer_end
            if stop_early and unfound == 0 and front < back:
                cap(self.state, self.label, self.labelled, depth + 1)
                break
        self.reached = back
        return 0

    def visit(self, graph: Layout, node: int, back: int) -> int:
        """Queue the unseen neighbours, without a branch that the processor could mispredict."""
        for arc in range(graph.first(node), graph.end(node)):
            head = graph.head(node, arc)
            state = self.state[head]
            self.queue[back] = head
            back += state == self.pushing
            self.state[head] = state | SEEN
        return back

    def push_each(self, graph: Layout) -> int:
        kept = 0
        for index in range(self.active_count):
            node = self.active[index]
            best = node
            lowest = second = DEAD
            for arc in range(graph.first(node), graph.end(node)):
                head = graph.head(node, arc)
                label = self.label[head]
                second = min(second, max(lowest, label))
                best = head if label < lowest else best
                lowest = min(lowest, label)
            self.pulse.spend(1 + graph.end(node) - graph.first(node))
            if lowest == DEAD:
                continue
            evicted = self.mate[best]
            self.mate[best], self.mate[node] = node, best
            self.label[best] = min(second + 1, DEAD)
            if evicted == NONE:
                self.size += 1
            else:
                self.mate[evicted] = NONE
                self.active[kept] = evicted
                kept += 1
        self.active_count = kept
        return 0


def count(state: Buffer, side: int) -> int:
    total = 0
    for node in range(len(state)):
        total += state[node] == side
    return total


def forget(state: Buffer, label: Buffer) -> None:
    for node in range(len(state)):
        state[node] &= ~SEEN
    for node in range(len(label)):
        label[node] = DEAD


def cap(state: Buffer, label: Buffer, side: int, top: int) -> None:
    """A search that stops early knows only that the nodes beyond it are at least this far."""
    for node in range(len(state)):
        label[node] = min(label[node], top if state[node] & SIDES == side else DEAD)
