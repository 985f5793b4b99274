"""Dinic's method: saturate all shortest paths at once, then measure distances again.

Each blocking flow makes the shortest path longer. O(nodes^2 * arcs). A path runs from a node
with excess to a node with a deficit: these stand for its first arc, out of the source, and
its last, into the sink.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import NONE
    from cutwater.kernels.topologies.residual import Residual


class Dinic:
    def __init__(self, graph: Residual, excess: Buffer, steps: StepCounter) -> None:
        self.graph = graph
        self.excess = excess
        self.level = zero_int32s(len(excess))
        self.current = zero_int32s(len(excess))  # Earlier arcs are useless in this phase.
        self.queue = zero_int32s(len(excess))
        self.path = zero_int32s(len(excess))  # Nodes, each left by its current arc.
        self.starts = 0  # This many nodes, first in the queue, have excess.
        self.steps = steps
        # For ``next_path``: how many searches have run, and the levels that the latest one found.
        self.searches = 0
        self.found_levels: Buffer = None

    def solve(self) -> bool:
        with cython.nogil:
            while self.build_levels():
                for index in range(self.starts):
                    self.drain(self.queue[index])
                if self.steps.over_budget():
                    return False
        return True

    def build_levels(self) -> bool:
        """Search breadth first from all excess. Returns whether a deficit can be reached."""
        front = back = 0
        for node in range(len(self.excess)):
            self.current[node] = self.graph.first(node)
            self.level[node] = NONE
            if self.excess[node] > 0:
                self.level[node] = 0
                self.queue[back] = node
                back += 1
            self.steps.add(1)
        self.starts = back
        while front < back:
            node = self.queue[front]
            front += 1
            if self.excess[node] < 0:
                return True
            for arc in range(self.graph.first(node), self.graph.end(node)):
                head = self.graph.head(node, arc)
                if self.graph.is_open(node, arc) and self.level[head] == NONE:
                    self.level[head] = self.level[node] + 1
                    self.queue[back] = head
                    back += 1
            self.steps.add(1 + self.graph.end(node) - self.graph.first(node))
        self.starts = 0
        return False

    def next_path(self) -> list[int]:
        """The arcs of the next augmenting path, or ``[]`` if there is none.

        The caller pushes the flow along the path. Only one node may have excess.
        """
        length = self.extend(0) if self.starts else NONE
        if length == NONE:
            has_path = self.build_levels()
            self.searches, self.found_levels = self.searches + 1, np.array(self.level)
            if has_path:
                self.path[0] = self.queue[0]
                length = self.extend(0)
        return [self.current[self.path[step]] for step in range(length)]

    def drain(self, start: int) -> int:
        """Send the excess of ``start`` up the levels until it is blocked."""
        self.path[0] = start
        length = 0
        while self.excess[start] > 0 and not self.steps.over_budget():
            length = self.extend(length)
            if length == NONE:
                break
            length = self.augment(length)
        return 0

    def extend(self, length: int) -> int:
        """Lead the path on to a deficit, depth first. Returns its length then, or NONE."""
        while length >= 0 and self.excess[self.path[length]] >= 0:
            node = self.path[length]
            self.steps.add(4)
            if self.advance(node):
                length += 1
                self.path[length] = self.graph.head(node, self.current[node])
            else:
                self.level[node] = NONE
                length -= 1
        self.steps.add(4 + length)
        return length

    def advance(self, node: int) -> bool:
        """Move the node's current arc on to one that leads up a level, if any does."""
        for arc in range(self.current[node], self.graph.end(node)):
            head = self.graph.head(node, arc)
            if self.graph.is_open(node, arc) and self.level[head] == self.level[node] + 1:
                self.current[node] = arc
                return True
        return False

    def augment(self, length: int) -> int:
        """Fill the path, and return how many of its first arcs still have room."""
        first, last = self.path[0], self.path[length]
        amount = min(self.excess[first], -self.excess[last])
        for step in range(length):
            node = self.path[step]
            amount = min(amount, self.graph.residual(node, self.current[node]))
        self.excess[first] -= amount
        self.excess[last] += amount
        still_open = length
        for step in range(length):
            node = self.path[step]
            self.graph.push(node, self.current[node], amount)
            if not self.graph.is_open(node, self.current[node]):
                still_open = min(still_open, step)
        return still_open
