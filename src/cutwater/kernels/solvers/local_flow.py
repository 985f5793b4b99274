"""Runs many flows on one network, each from one node to a group of sinks.

This is Dinic's method, but a search ends soon after it meets a sink, and only what it touched is
cleared. A flow therefore takes time in proportion to the part of the graph that it sees. If there
are many sinks, that part is a small neighbourhood of the source.

On a long strip, each phase may get past just one more narrow arc. So a flow whose searches keep
covering everything within reach switches to capacity scaling, which uses wide arcs first.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from typing import Any

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.exact_array import ExactArray
    from cutwater.kernels.support.grouping import root_of, unite
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.edge_graph import EdgeGraph
    from cutwater.kernels.topologies.neighbours import NONE

    UNSEEN: int
    MET: int
    SPENT: int
    BALL: int
    LONG_SCAN: int
    FULL_SEARCHES: int


class LocalFlow:
    """Sends flow from one node at a time. Choose the sinks with an ``aim`` method, then ``send``.

    Each node starts in a group of its own, and ``unite`` merges two groups.
    """

    def __init__(self, graph: EdgeGraph) -> None:
        nodes, self.graph, self.steps = graph.most_nodes, graph, StepCounter()
        self.level, self.queue, self.path = (
            zero_int32s(nodes),
            zero_int32s(nodes),
            zero_int32s(nodes),
        )
        # The two arrays are interleaved, so that reading both costs one cache miss.
        self.current, self.stop = np.zeros((nodes, 2), np.int32).T
        self.ball, self.is_in_ball = zero_int32s(BALL), zero_bytes(nodes)
        self.group = np.arange(nodes, dtype=np.int32)
        # For each node on the path, by depth: what it was offered, and has yet to pass on.
        self.offered, self.left = graph.kept.zeros(nodes), graph.kept.zeros(nodes)
        self.least_residual = graph.kept.zeros(1)
        self.seen, self.ball_size, self.sinks = 0, 0, NONE

    def flow_between(self, source: int, sink: int, most: Any) -> Any:
        """The maximum flow or ``most``, whichever is less. The graph is left as it was."""
        self.offered.put(0, most)
        self.aim_at_node(sink)
        self.send(source, self.offered, 0)
        self.graph.undo()
        return most - self.left.numbers(1).item()

    def reached(self) -> Buffer:
        """A view of the source's side of a minimum cut, if the last ``send`` could not send all."""
        return memoryview(self.queue)[: self.seen]

    def group_of(self, node: int) -> int:
        return root_of(cython.address(self.group[0]), node)

    def unite(self, node: int, other: int) -> None:
        unite(cython.address(self.group[0]), node, self.group_of(other))  # Keeps the tree flat.
        if self.sinks != NONE:  # The group of sinks may have a new root.
            self.sinks = self.group_of(self.sinks)

    def aim_at_node(self, sink: int) -> None:
        for index in range(self.ball_size):
            self.is_in_ball[self.ball[index]] = False
        self.sink, self.sinks, self.ball_size, self.used_other_sinks = sink, NONE, 0, False

    def aim_at_group(self, sink: int) -> None:
        self.aim_at_node(sink)
        self.sinks = self.group_of(sink)

    def aim_out_of_ball(self, centre: int, sink: int) -> None:
        """Make every node a sink, except for a small ball round ``centre``.

        The ball has up to ``BALL`` of the nearest nodes of low degree, and never includes ``sink``.
        """
        self.aim_at_node(sink)
        self.ball[0], self.is_in_ball[centre], self.ball_size, front = centre, True, 1, 0
        while front < self.ball_size < BALL:
            node = self.ball[front]
            front += 1
            for slot in range(self.graph.starts[node], self.graph.ends[node]):
                head = self.graph.heads[slot]
                is_small = self.graph.ends[head] - self.graph.starts[head] < BALL
                if (
                    self.ball_size < BALL
                    and is_small
                    and not self.is_in_ball[head]
                    and head != sink
                ):
                    self.ball[self.ball_size], self.is_in_ball[head] = head, True
                    self.ball_size += 1

    def is_sink(self, node: int) -> bool:
        if self.ball_size:
            return not self.is_in_ball[node]
        return node == self.sink if self.sinks == NONE else self.group_of(node) == self.sinks

    def is_wide_enough(self, slot: int) -> bool:
        return not (self.is_scaling and self.graph.residuals.is_less(slot, self.least_residual, 0))

    def send(self, source: int, amounts: ExactArray, at: int) -> bool:
        """Send ``amounts[at]`` from ``source`` to the sinks, and return whether all of it arrived.

        ``left[0]`` is the amount not sent. If some is left although the budget was enough,
        ``queue[:seen]`` is the source's side of a minimum cut.
        """
        self.left.copy(0, amounts, at)
        self.is_scaling, self.full_searches, least = False, 0, 0
        while not self.left.is_zero(0):
            if self.steps.over_budget():
                return False
            if not self.search(source, least):
                if not (self.is_scaling and self.admit_narrower_arcs()):
                    return False
                continue
            self.block(source)
            least = self.seen + (self.seen >> 2)
            if self.full_searches == FULL_SEARCHES and not self.is_scaling:
                self.is_scaling = True
                self.least_residual.copy(0, self.left, 0)
                self.least_residual.halve(0)
        return True

    def admit_narrower_arcs(self) -> bool:
        """After a failed search, lower the scaling threshold to half the widest residual skipped.

        Returns False if the search skipped no open arc.
        """
        widest = NONE
        for index in range(self.seen):
            node = self.queue[index]
            for slot in range(self.graph.starts[node], self.graph.ends[node]):
                leads_on = self.graph.is_open[slot] and self.level[self.graph.heads[slot]] == UNSEEN
                if leads_on and (
                    widest == NONE
                    or self.graph.residuals.is_less(widest, self.graph.residuals, slot)
                ):
                    widest = slot
            self.steps.add(1 + self.graph.ends[node] - self.graph.starts[node])
        if widest != NONE:
            self.least_residual.copy(0, self.graph.residuals, widest)
            self.least_residual.halve(0)
        return widest != NONE

    def search(self, source: int, least: int) -> bool:
        """Assign levels breadth first, and return whether a sink was met.

        The search stops once it has met a sink and seen more than ``least`` nodes. Afterwards, only
        a node's slots from ``current`` to ``stop`` are tried as ways to a sink.
        """
        for index in range(self.seen):
            self.level[self.queue[index]] = UNSEEN
        self.queue[0], self.level[source] = source, 1
        front, seen, has_met = 0, 1, False
        while front < seen and not (has_met and seen > least):
            node = self.queue[front]
            front += 1
            if self.level[node] == MET:
                continue
            stop, onward = self.graph.ends[node], self.level[node] + 1
            for slot in range(self.graph.starts[node], stop):
                head = self.graph.heads[slot]
                # With & there is one branch to predict, where "and" would make two.
                is_new = self.graph.is_open[slot] & (self.level[head] == UNSEEN)
                if is_new and self.is_wide_enough(slot):
                    is_met = self.is_sink(head)
                    self.level[head], has_met = MET if is_met else onward, has_met | is_met
                    self.queue[seen] = head
                    seen += 1
                    if has_met and seen > least + LONG_SCAN and node != source:
                        stop = slot + 1
                        break
            self.current[node], self.stop[node], self.seen = self.graph.starts[node], stop, seen
            self.steps.add(1 + stop - self.graph.starts[node])
        self.full_searches += front == seen
        for index in range(front, seen):
            node = self.queue[index]  # It was not scanned, but may lie beside a sink that was met.
            slot = self.current[node] = self.graph.starts[node]
            self.stop[node] = min(self.graph.ends[node], slot + seen + LONG_SCAN)
        return has_met

    def next_slot(self, node: int) -> int:
        """The node's next slot to a sink or to the next level. If none, mark the node SPENT."""
        onward = self.level[node] + 1
        for slot in range(self.current[node], self.stop[node]):
            level = self.level[self.graph.heads[slot]]
            leads_on = self.graph.is_open[slot] & ((level == MET) | (level == onward))
            if leads_on and self.is_wide_enough(slot):
                self.current[node] = slot
                return slot
        self.level[node] = SPENT
        return NONE

    def block(self, source: int) -> int:
        """Send a blocking flow along the levels, of at most ``left[0]``.

        A node passes on all that it can before the arc into it is updated. So if many paths share a
        long start, as along the rim of a wheel, the shared arcs are updated only once.
        """
        node, depth, has_more = source, 0, True
        while True:
            slot = self.next_slot(node) if has_more else NONE
            if slot != NONE:
                if self.graph.residuals.is_less(slot, self.left, depth):
                    self.offered.copy(depth + 1, self.graph.residuals, slot)
                else:
                    self.offered.copy(depth + 1, self.left, depth)
                head = self.graph.heads[slot]
                if self.level[head] == MET:
                    self.used_other_sinks |= head != self.sink
                    has_more = self.pass_on(slot, depth)
                else:
                    self.path[depth], node, depth = slot, head, depth + 1
                    self.left.copy(depth, self.offered, depth)
                continue
            if not depth:
                return 0
            has_more, depth = True, depth - 1
            if self.left.is_less(depth + 1, self.offered, depth + 1):
                self.offered.subtract(depth + 1, self.left, depth + 1)
                has_more = self.pass_on(self.path[depth], depth)
            node = self.graph.heads[self.path[depth - 1]] if depth else source

    def pass_on(self, slot: int, depth: int) -> bool:
        """Push on ``slot`` what its head has accepted. Returns whether its tail has any left."""
        self.graph.push(slot, self.offered, depth + 1)
        self.left.subtract(depth, self.offered, depth + 1)
        self.steps.add(2)
        return not self.left.is_zero(depth)
