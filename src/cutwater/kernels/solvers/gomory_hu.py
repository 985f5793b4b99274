"""Builds a cut tree by Gomory and Hu's method: find a minimum cut, split there, and repeat.

Each part of the graph has one node as its pivot. Every other node is cut from its part's pivot
once, and becomes the pivot of its own side. In each new part, the other side is contracted to one
node. Two orders of the nodes take turns, because each is fast where the other is slow.

The first order is by falling bound. A node's bound is the value of the least cut whose side lies
within a small ball round the node. The pivot's group is the set of nodes whose connectivity to the
pivot is known to be at least the current bound. No cut below the bound can split the group, so all
its nodes serve as sinks. If most cuts have one small side, flows then stay local.

The second order is spread evenly over the graph. Where flows are long, as round a ring, an
arbitrary node tends to halve its part, like a pivot in quicksort. The second order may spend as
many steps as the first order has spent on long flows.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from cutwater.kernels.solvers.local_flow import LocalFlow
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.topologies.edge_graph import EdgeGraph
    from cutwater.kernels.topologies.neighbours import NONE

    LOCAL_STEPS: int
    FAIR_SHARE: int
    PENALTY: int


class GomoryHu:
    """Builds the cut tree of an undirected ``graph``, and destroys the graph in doing so.

    The graph must have room for two spare nodes for each of its own.
    """

    def __init__(self, graph: EdgeGraph) -> None:
        nodes, most = graph.nodes, graph.most_nodes
        self.graph, self.flow, self.nodes = graph, LocalFlow(graph), nodes
        self.degrees, self.bounds = graph.degrees(), graph.kept.zeros(nodes)
        self.values = graph.kept.zeros(nodes)  # Of the cut that made each node a pivot.
        # The nodes that stand for the two sides of that cut. Their last pivots are its tree edge.
        self.for_side, self.for_rest = np.full((2, nodes), NONE, np.int32)
        self.pivot, self.part_size = zero_int32s(most), zero_int32s(nodes)
        self.side, self.is_inside = zero_int32s(most), zero_bytes(most)
        self.sink_side, self.reaches_sink = zero_int32s(most), zero_bytes(most)
        # For each turn, a linked list of the nodes that join their partners' groups at that turn.
        self.first_due, self.next_due = np.full((2, nodes + 1), NONE, np.int32)
        self.partner = zero_int32s(nodes)

    def tree(self, spread: Buffer) -> tuple[Buffer, Buffer, Buffer]:
        """Build the tree, and return the two ends and the capacity of each edge.

        ``spread`` lists the nodes in the evenly spread order.
        """
        self.spread = spread = spread.astype(np.int32)
        self.run(False)
        table = self.bounds.table[spread[::-1]]
        self.order = order = spread[::-1][np.lexsort(table.T)][::-1].copy()
        self.pivot[:], self.part_size[self.order[0]] = self.order[0], self.nodes
        self.run(True)
        nodes, pivot, for_rest = order[1:], np.asarray(self.pivot), np.asarray(self.for_rest)
        inner = np.where(for_rest[nodes] == NONE, nodes, pivot[for_rest[nodes]])
        outer = pivot[np.asarray(self.for_side)[nodes]]
        return inner, outer, self.values.numbers(self.nodes)[nodes]

    def run(self, has_bounds: bool) -> int:
        """Find the bounds or, if ``has_bounds``, the cuts.

        The GIL is released unless the numbers are Python objects, which need it at every step.
        """
        if not self.graph.kept.width:
            return self.cut_all() if has_bounds else self.find_bounds()
        with cython.nogil:
            return self.cut_all() if has_bounds else self.find_bounds()

    def find_bounds(self) -> int:
        for node in range(self.nodes):
            self.flow.aim_out_of_ball(node, NONE)
            self.flow.send(node, self.degrees, node)
            self.graph.undo()
            self.bounds.copy(node, self.degrees, node)
            self.bounds.subtract(node, self.flow.left, 0)
        return 0

    def cut_all(self) -> int:
        """Cut each node from its pivot. ``credit`` is the steps left to the spread order."""
        credit = drawn = 0
        for turn in range(1, self.nodes):
            node = self.first_due[turn]
            while node != NONE:
                self.flow.unite(node, self.partner[node])
                node = self.next_due[node]
            node, before = self.order[turn], self.steps_taken()
            if self.for_side[node] == NONE:
                allowed = LOCAL_STEPS * (1 + self.graph.ends[node] - self.graph.starts[node])
                self.cut_by_groups(node)
                self.split(node, turn)
                credit += max(self.steps_taken() - before - allowed, 0)
            while credit > 0 and drawn < self.nodes:
                node, before, drawn = self.spread[drawn], self.steps_taken(), drawn + 1
                if self.for_side[node] == NONE and node != self.order[0]:
                    size = self.part_size[self.pivot[node]]
                    self.cut_evenly(node)
                    self.split(node, turn)
                    is_fair = FAIR_SHARE * min(self.count, size - self.count) >= size
                    credit -= (self.steps_taken() - before) * (1 if is_fair else PENALTY)
        return 0

    def steps_taken(self) -> int:
        return self.flow.steps.taken()

    def start_alone(self, node: int) -> int:
        """Take the cut round ``node`` alone as the best so far.

        The best cut has the value ``values[node]``, and its side is ``side[:count]``.
        """
        self.side[0], self.count = node, 1
        return self.values.copy(node, self.degrees, node)

    def improve(self, node: int) -> int:
        """Look for a better cut by sending the best cut's value from ``node`` to the sinks.

        If not all of the flow arrives, the nodes that the last search reached are a better side.
        """
        self.graph.undo()
        if not self.flow.send(node, self.values, node):
            self.values.subtract(node, self.flow.left, 0)
            self.count = self.flow.seen
            for index in range(self.count):
                self.side[index] = self.flow.queue[index]
        return 0

    def cut_by_groups(self, node: int) -> int:
        """Find a minimum cut: try the node's ball, and then send flow to the pivot's group."""
        self.start_alone(node)
        if self.bounds.is_less(node, self.degrees, node):
            self.flow.aim_out_of_ball(node, self.pivot[node])
            self.improve(node)
        self.flow.aim_at_group(self.pivot[node])
        self.improve(node)
        # A cut above the bound may split the group, so check such a value against the pivot alone.
        if self.flow.used_other_sinks and self.bounds.is_less(node, self.values, node):
            self.flow.aim_at_node(self.pivot[node])
            self.improve(node)
        return 0

    def cut_evenly(self, node: int) -> int:
        """Find a minimum cut. Where several tie, grow the side until it has half of the part."""
        pivot = self.pivot[node]
        self.start_alone(node)
        self.flow.aim_at_node(pivot)
        self.improve(node)
        if 2 * self.count >= self.part_size[pivot]:
            return 0
        reaching = self.mark_sink_side(pivot)
        for index in range(self.count):
            self.is_inside[self.side[index]] = True
        front = 0
        while front < self.count and 2 * self.count < self.part_size[pivot]:
            node = self.side[front]
            front += 1
            for slot in range(self.graph.starts[node], self.graph.ends[node]):
                head = self.graph.heads[slot]
                is_free = not (self.is_inside[head] or self.reaches_sink[head])
                if is_free and 2 * self.count < self.part_size[pivot]:
                    self.take_in(head)
        for index in range(reaching):
            self.reaches_sink[self.sink_side[index]] = False
        return 0

    def mark_sink_side(self, sink: int) -> int:
        """Mark and list the nodes that can reach the sink, and return how many there are."""
        self.sink_side[0], self.reaches_sink[sink], front, count = sink, True, 0, 1
        while front < count:
            node = self.sink_side[front]
            front += 1
            for slot in range(self.graph.starts[node], self.graph.ends[node]):
                tail = self.graph.heads[slot]
                if self.graph.is_open[self.graph.twin[slot]] and not self.reaches_sink[tail]:
                    self.sink_side[count], self.reaches_sink[tail] = tail, True
                    count += 1
            self.flow.steps.add(1 + self.graph.ends[node] - self.graph.starts[node])
        return count

    def take_in(self, node: int) -> int:
        """Add a node and all that it can reach to the side, so that the cut stays a minimum cut."""
        front = self.count
        self.side[front], self.is_inside[node], self.count = node, True, front + 1
        while front < self.count:
            node = self.side[front]
            front += 1
            for slot in range(self.graph.starts[node], self.graph.ends[node]):
                head = self.graph.heads[slot]
                if self.graph.is_open[slot] and not self.is_inside[head]:
                    self.side[self.count], self.is_inside[head] = head, True
                    self.count += 1
            self.flow.steps.add(1 + self.graph.ends[node] - self.graph.starts[node])
        return 0

    def split(self, node: int, turn: int) -> int:
        """Make the best cut's side a new part, with ``node`` as its pivot.

        A side of one node needs no contraction, so the node stays in the graph as it is.
        """
        pivot, self.for_side[node] = self.pivot[node], node
        self.graph.undo()
        self.join_when_due(node, pivot, turn)
        if self.count > 1:
            for index in range(self.count):
                self.pivot[self.side[index]], self.is_inside[self.side[index]] = node, True
            for_side = self.graph.separate(self.side, self.count, self.is_inside)
            self.for_side[node], self.for_rest[node] = for_side, for_side + 1
            self.pivot[for_side], self.pivot[for_side + 1] = pivot, node
            self.flow.unite(for_side, node)
            self.flow.unite(for_side + 1, pivot)
            self.part_size[node] = self.count + 1
            self.part_size[pivot] -= self.count - 1
        for index in range(self.count):
            self.is_inside[self.side[index]] = False
        return self.flow.steps.add(4 * self.count)

    def join_when_due(self, node: int, pivot: int, turn: int) -> int:
        """Schedule ``node`` to join the pivot's group.

        It joins at the first later turn whose bound is at most the value of the cut between them.
        """
        low, high = turn + 1, self.nodes
        while low < high:
            middle = (low + high) >> 1
            if self.values.is_less(node, self.bounds, self.order[middle]):
                low = middle + 1
            else:
                high = middle
        self.partner[node], self.next_due[node] = pivot, self.first_due[low]
        self.first_due[low] = node
        return 0
