"""The method of Edmonds and Karp: augment along a shortest path until none is left.

Shortest paths never get shorter, and each augmentation fills an arc. O(nodes * arcs^2).
A path runs from a node with excess to a node with a deficit: these stand for its first arc,
out of the source, and its last, into the sink.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s, zero_int64s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import NONE
    from cutwater.kernels.topologies.residual import Residual


class EdmondsKarp:
    def __init__(self, graph: Residual, excess: Buffer, steps: StepCounter) -> None:
        self.graph = graph
        self.excess = excess
        self.searches = 0
        self.seen_in = zero_int64s(len(excess))  # The latest search that reached the node.
        self.arc_back = zero_int32s(len(excess))  # The reverse of the arc that reached it.
        self.queue = zero_int32s(len(excess))
        self.steps, self.reached = steps, 0  # How many nodes the latest search queued.
        self.found_levels: Buffer = None  # For ``next_path``: the distances in the latest search.

    def solve(self) -> bool:
        with cython.nogil:
            last = self.find_path()
            while last != NONE:
                self.augment(last)
                if self.steps.over_budget():
                    return False
                last = self.find_path()
        return True

    def next_path(self) -> list[int]:
        """The arcs of the next augmenting path, or ``[]``. The caller pushes the flow along it."""
        arcs, node = [], self.find_path()
        levels = self.found_levels = np.full(len(self.excess), NONE, np.int32)
        for index in range(self.reached):
            queued = self.queue[index]
            back = self.arc_back[queued]
            levels[queued] = 0 if back == NONE else levels[self.graph.head(queued, back)] + 1
        while node != NONE and self.arc_back[node] != NONE:
            arcs.append(self.graph.reverse(self.arc_back[node]))
            node = self.graph.head(node, self.arc_back[node])
        return arcs[::-1]

    def find_path(self) -> int:
        """Search breadth first from all excess, and return the first deficit found."""
        self.searches += 1
        front = back = 0
        for node in range(len(self.excess)):
            if self.excess[node] > 0:
                self.seen_in[node], self.arc_back[node] = self.searches, NONE
                self.queue[back] = node
                back += 1
            self.steps.add(1)
        while front < back:
            node = self.queue[front]
            front += 1
            self.steps.add(1 + self.graph.end(node) - self.graph.first(node))
            for arc in range(self.graph.first(node), self.graph.end(node)):
                head = self.graph.head(node, arc)
                if self.graph.is_open(node, arc) and self.seen_in[head] != self.searches:
                    self.seen_in[head], self.arc_back[head] = self.searches, self.graph.reverse(arc)
                    if self.excess[head] < 0:
                        self.reached = back
                        return head
                    self.queue[back] = head
                    back += 1
        self.reached = back
        return NONE

    def augment(self, last: int) -> None:
        amount = -self.excess[last]
        node = last
        while self.arc_back[node] != NONE:
            back = self.arc_back[node]
            node = self.graph.head(node, back)
            amount = min(amount, self.graph.residual(node, self.graph.reverse(back)))
        amount = min(amount, self.excess[node])
        self.excess[node] -= amount
        self.excess[last] += amount
        node = last
        while self.arc_back[node] != NONE:
            self.graph.push(node, self.arc_back[node], -amount)
            node = self.graph.head(node, self.arc_back[node])
