"""Highest-label push-relabel (Goldberg and Tarjan; Cherkassky and Goldberg). O(nodes^2 * arcs^0.5).

The node with excess that is farthest from any deficit pushes first, down arcs that lead one
label lower, so small amounts gather before they travel. A node that cannot push is relabelled.

Invariant: a residual arc goes down by at most one label, and deficits have label 0. So a label
is a lower bound on the distance to a deficit, and nothing above an unused label can reach one.

A search makes the labels exact now and then (global relabelling). It covers only the levels where
work goes on (Goldberg): from below the lowest push, up to the farthest excess.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import AHEAD, Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Network
    from cutwater.kernels.topologies.neighbours import DEAD, NONE

    STEPS_PER_NODE: int
    LEAST_STEPS: int


def solve(graph: Network, excess: Buffer, steps: StepCounter) -> bool:
    """Make the flow maximal, and return whether the budget was enough."""
    labels = Labels(excess, steps)
    with cython.nogil:
        search(labels, graph)
        while labels.highest >= 0 and not steps.over_budget():
            node = labels.bucket[labels.highest] - 1
            if node == NONE:
                labels.highest -= 1
                continue
            labels.bucket[labels.highest] = labels.after[node] + 1
            if labels.label[node] != DEAD:
                discharge(labels, graph, node)
            if labels.steps_to_search < 0:
                search(labels, graph)
    return labels.highest < 0


class Labels:
    def __init__(self, excess: Buffer, steps: StepCounter) -> None:
        count = len(excess)
        self.excess, self.steps = excess, steps
        self.label, self.queue = zero_int32s(count), zero_int32s(count + 1)
        self.current = zero_int32s(count)  # Earlier arcs take no push at the present label.
        self.after = zero_int32s(count)  # The next node in the same bucket.
        # For each label: its first node with excess, plus one; and how many nodes have it.
        self.bucket, self.labelled = np.zeros(count + 2, np.int32), np.zeros(count + 2, np.int32)
        self.highest = 0  # No bucket above this holds a node.
        self.labelled[0] = count
        # ``order[:live]`` is sorted by depth. A search found the exact depths of the first
        # ``measured`` nodes. The others have only a lower bound, which is stored as ~depth.
        self.order, self.depth = np.arange(count, dtype=np.int32), np.full(count, ~0, np.int32)
        self.measured, self.live = 0, count
        # The lowest label that has pushed since the last search, and the steps until the next.
        self.lowest_push = self.steps_to_search = 0

    def activate(self, node: int) -> None:
        label = self.label[node]
        self.after[node] = self.bucket[label] - 1
        self.bucket[label] = node + 1
        self.highest = max(self.highest, label)

    def set_label(self, node: int, label: int) -> None:
        self.labelled[self.label[node]] -= 1
        self.label[node] = label
        self.labelled[label] += 1

    def kill(self, node: int) -> None:
        if self.label[node] != DEAD:
            self.labelled[self.label[node]] -= 1
            self.label[node] = DEAD

    def empty_buckets(self, above: int) -> int:
        """Empty the buckets of labels over ``above``. Returns how many live nodes they held."""
        count = 0
        while self.highest > above:
            node, self.bucket[self.highest] = self.bucket[self.highest] - 1, 0
            while node != NONE:
                count += self.label[node] != DEAD
                node = self.after[node]
            self.highest -= 1
        return count

    def queue_level(self, level: int) -> int:
        """Queue the nodes at depth ``level`` to start a search, and return how many there are.

        The depths of deeper nodes become lower bounds. At level 0, the deficits are queued.
        """
        count = 0
        while self.measured and self.depth[self.order[self.measured - 1]] >= level:
            self.measured -= 1
            node = self.order[self.measured]
            if self.depth[node] > level or level == 0:
                self.depth[node] = ~self.depth[node]
            else:
                self.queue[count] = node
                count += 1
        place = 0
        while level == 0 and place < self.live and self.depth[self.order[place]] == ~0:
            node = self.order[place]
            place += 1
            if self.excess[node] < 0:
                self.queue[count], self.depth[node] = node, 0
                count += 1
        return count


def search(labels: Labels, graph: Network) -> int:
    """Relabel globally, by a breadth-first search back towards the excess.

    The search starts from the level below the lowest recent push, or from the deficits. The next
    search is due once relabels have cost as many steps as this search.
    """
    depth, queue, level = labels.depth, labels.queue, max(labels.lowest_push - 1, 0)
    if labels.measured:
        level = min(level, depth[labels.order[labels.measured - 1]])
    unfound = labels.empty_buckets(level if level else -1) if labels.measured else DEAD
    front, back, work = 0, labels.queue_level(level), 0
    while front < back and (unfound or depth[queue[front]] == level):
        if front + 2 * AHEAD < back:
            graph.expect(queue[front + 2 * AHEAD], queue[front + AHEAD])
        node = queue[front]
        front += 1
        level, first, end = depth[node], graph.first(node), graph.end(node)
        labels.current[node] = first
        for arc in range(first, end):
            head = graph.head(node, arc)
            if depth[head] < 0 and graph.is_open_back(node, arc):
                depth[head], queue[back] = level + 1, head
                back += 1
                restart(labels, graph, head, level + 1)
                if labels.excess[head] > 0:
                    labels.activate(head)
                    unfound -= 1
        work += STEPS_PER_NODE + end - first
        labels.steps.add(1 + end - first)
    work += pass_over(labels, graph, back, level + 1 if front < back else DEAD)
    labels.lowest_push, labels.steps_to_search = DEAD, work + LEAST_STEPS
    return 0


def pass_over(labels: Labels, graph: Network, found: int, least: int) -> int:
    """Update ``order`` after a search, and return how many of its entries were read.

    The first ``found`` nodes of the queue now have exact depths. Every node not reached is at depth
    ``least`` or more, or can reach no deficit if ``least`` is DEAD.
    """
    start = end = labels.measured
    labels.measured += found
    while end < labels.live and ~labels.depth[labels.order[end]] <= least:
        node = labels.order[end]
        end += 1
        if labels.depth[node] < 0 and least == DEAD:
            labels.kill(node)
        elif labels.depth[node] < 0:
            if labels.label[node] < least:
                restart(labels, graph, node, least)
            labels.queue[found], labels.depth[node] = node, ~least
            found += 1
    for index in range(found):
        labels.order[start + index] = labels.queue[index]
    labels.live -= end - start - found
    labels.steps.add(end - start)
    return end - start


def restart(labels: Labels, graph: Network, node: int, label: int) -> None:
    labels.set_label(node, label)
    labels.current[node] = graph.first(node)


def discharge(labels: Labels, graph: Network, node: int) -> int:
    """Push and relabel until the node's excess is gone, or stranded."""
    left, label = labels.excess[node], labels.label[node]
    first, end = graph.first(node), graph.end(node)
    start, labels.lowest_push = labels.current[node], min(labels.lowest_push, label)
    while True:
        for arc in range(start, end):
            head = graph.head(node, arc)
            if (labels.label[head] == label - 1) & graph.is_open(node, arc):
                amount = min(left, graph.residual(node, arc))
                graph.push(node, arc, amount)
                before = labels.excess[head]
                labels.excess[head] = before + amount
                if before <= 0 < before + amount:
                    labels.activate(head)
                left -= amount
                if left == 0:
                    labels.excess[node], labels.current[node] = 0, arc
                    return labels.steps.add(STEPS_PER_NODE + arc - start)
        labels.excess[node] = left
        labels.steps.add(2 * (end - first))
        labels.steps_to_search -= STEPS_PER_NODE + end - first
        start = NONE if labels.labelled[label] == 1 else relabel(labels, graph, node)
        if start == NONE:
            return retire(labels, graph, node)
        if labels.steps.over_budget() or labels.steps_to_search < 0:  # A hub can take long.
            labels.current[node] = start
            labels.activate(node)
            return 0
        label = labels.label[node]


def relabel(labels: Labels, graph: Network, node: int) -> int:
    """Raise the node's label to one above its lowest residual neighbour's.

    Returns the arc to that neighbour, or NONE if the node can reach no deficit.
    """
    lowest, best = DEAD, NONE
    for arc in range(graph.first(node), graph.end(node)):
        other = labels.label[graph.head(node, arc)] if graph.is_open(node, arc) else DEAD
        best = arc if other < lowest else best
        lowest = min(lowest, other)
    if lowest >= len(labels.label):
        return NONE
    labels.set_label(node, lowest + 1)
    return best


def retire(labels: Labels, graph: Network, node: int) -> int:
    """Label as DEAD a node that can reach no deficit, and every node that it can reach."""
    labels.kill(node)
    labels.queue[0] = node
    front, back = 0, 1
    while front < back:
        node = labels.queue[front]
        front += 1
        for arc in range(graph.first(node), graph.end(node)):
            head = graph.head(node, arc)
            if labels.label[head] != DEAD and graph.is_open(node, arc):
                labels.kill(head)
                labels.queue[back] = head
                back += 1
        labels.steps.add(1 + graph.end(node) - graph.first(node))
    return 0
