"""Highest-label pseudoflow (Hochbaum; Chandran and Hochbaum). O(nodes * arcs * log nodes).

Nodes form a forest in which only roots hold an excess or a deficit. The tree of the
highest-labelled root with excess looks for a residual arc to a node labelled one lower. If
it finds one it hangs itself there, and pushes its excess to the new root, splitting at every
arc that fills. If not, its labels rise.

Invariants:

- A residual arc goes down by at most one label, and roots with a deficit have label 0. So
  when no node has the label below a root's, its excess is stranded for good.
- Labels never fall from parent to child. So a node labelled below a root is in another tree.
- Every tree arc has residual capacity from parent to child.

The arcs of a ``Stencil`` or an ``Adjacency`` are infinite. Only tree arcs then carry flow,
and nothing is stored for each arc.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.buffers import zero_bytes, zero_int32s, zero_int64s

if not cython.compiled:
    from typing import Any, TypeAlias

    from cutwater.kernels.buffers import Buffer
    from cutwater.kernels.layouts import DEAD, LEFT, NONE, Stencil
    from cutwater.kernels.pulse import Pulse
    from cutwater.kernels.residual import Residual

    # A Stencil, an Adjacency or a Residual: `Graph is ...` is decided at compile time.
    Graph: TypeAlias = Any

INFINITE = 1 << 62

NODE = np.dtype(
    [
        ("amount", np.int64),  # A root's excess; otherwise the residual capacity to the parent.
        ("parent", np.int32),
        ("child", np.int32),
        ("after", np.int32),  # The next sibling or, for a root, the next in its bucket.
        ("before", np.int32),
        ("current", np.int32),  # Earlier arcs hold no merger at the present label.
        ("link", np.int32),  # The arc to the parent, in a Residual.
    ]
)


class Pseudoflow:
    """Write each node's excess into ``records["amount"]``, then ``solve``.

    In a Stencil, only the LEFT nodes of ``side`` have arcs, and only to nodes that are not
    ABSENT. Other graphs take no ``side``.
    """

    def __init__(self, nodes: int, side: Buffer = b"") -> None:
        self.records = np.frombuffer(zero_bytes(nodes * NODE.itemsize), NODE)
        self.nodes: Buffer = self.records
        self.side = side
        self.label = zero_int32s(nodes)
        # Indexed by label, so they are seldom touched past their first page.
        self.labelled = np.zeros(nodes + 3, np.int32)
        self.bucket = np.zeros(nodes + 3, np.int32)
        self.bucket_end = np.zeros(nodes + 3, np.int32)
        self.pulse = Pulse()

    def solve(self, graph: Graph) -> int:
        """Returns the excess that can reach no deficit."""
        if Graph is Residual:
            # The residuals of a tree arc, up and down, add up to this.
            self.total = zero_int64s(len(self.nodes))
        stranded = 0
        with cython.nogil:
            self.start(graph)
            while self.highest >= 0:
                root = self.bucket[self.highest] - 1
                if root == NONE:
                    self.highest -= 1
                    continue
                self.bucket[self.highest] = self.nodes[root].after + 1
                if self.highest > 1 and self.labelled[self.highest - 1] == 0:
                    stranded += self.nodes[root].amount
                    self.retire(root)
                else:
                    self.process(graph, root)
            if Graph is Residual:
                for node in range(len(self.nodes)):
                    if self.nodes[node].parent != NONE:
                        self.store(graph, node)
                    self.pulse.spend(1)
        return stranded

    def start(self, graph: Graph) -> int:
        self.highest = 0
        for node in range(len(self.nodes)):
            self.nodes[node].parent = self.nodes[node].child = NONE
            self.nodes[node].current = graph.first(node)
            if Graph is Stencil:
                self.label[node] = 0 if self.side[node] else DEAD
            if self.nodes[node].amount > 0:
                self.label[node] = 1
                self.labelled[1] += 1
                self.enqueue(node)
            self.pulse.spend(1)
        return 0

    def end(self, graph: Graph, node: int) -> int:
        end: int = graph.end(node)
        if Graph is Stencil:
            end = end if self.side[node] == LEFT else 0
        return end

    def enqueue(self, root: int) -> None:
        """Buckets are first in, first out. They hold node + 1, so that zeroed means empty."""
        label = self.label[root]
        self.nodes[root].after = NONE
        if self.bucket[label]:
            self.nodes[self.bucket_end[label]].after = root
        else:
            self.bucket[label] = root + 1
        self.bucket_end[label] = root
        self.highest = max(self.highest, label)

    def process(self, graph: Graph, root: int) -> int:
        """Walk the nodes that share the root's label, depth first, for a merger arc."""
        label = self.label[root]
        node = root
        while True:
            arc = self.find_merger(graph, node, label - 1) if label else NONE
            if arc != NONE:
                excess = self.nodes[root].amount
                self.merge(graph, node, arc)
                return self.push_to_root(graph, root, excess)
            child = self.nodes[node].child
            while child == NONE or self.label[child] != label:
                self.pulse.spend(2)
                if child != NONE:
                    child = self.nodes[child].after
                    continue
                self.relabel(graph, node)
                if node == root:
                    self.enqueue(root)
                    return 0
                child = self.nodes[node].after
                node = self.nodes[node].parent
            node = child

    def find_merger(self, graph: Graph, node: int, wanted: int) -> int:
        end = self.end(graph, node)
        self.pulse.steps += end - self.nodes[node].current
        for arc in range(self.nodes[node].current, end):
            if self.label[graph.head(node, arc)] != wanted:
                continue
            if Graph is Residual:
                if graph.residual(arc) == 0:
                    continue
            self.nodes[node].current = arc
            return arc
        self.nodes[node].current = end
        return NONE

    def relabel(self, graph: Graph, node: int) -> None:
        label = self.label[node]
        self.labelled[label] -= 1
        self.labelled[label + 1] += 1
        self.label[node] = label + 1
        self.nodes[node].current = graph.first(node)

    def merge(self, graph: Graph, node: int, arc: int) -> int:
        """Hang the tree from ``arc``, turning round the path from ``node`` to its root."""
        parent = graph.head(node, arc)
        residual = total = INFINITE
        if Graph is Residual:
            residual = graph.residual(arc)
            total = residual + graph.residual(graph.reverse(arc))
        while True:
            old_parent, old_residual = self.nodes[node].parent, self.nodes[node].amount
            if old_parent != NONE:
                self.detach(node)
            self.attach(node, parent)
            self.nodes[node].amount = residual
            if Graph is Residual:
                self.nodes[node].link, arc = arc, self.nodes[node].link
                self.total[node], total = total, self.total[node]
            if old_parent == NONE:
                return 0
            if Graph is Residual:
                arc = graph.reverse(arc)
            node, parent, residual = old_parent, node, total - old_residual
            self.pulse.spend(2)

    def push_to_root(self, graph: Graph, node: int, excess: int) -> int:
        while self.nodes[node].parent != NONE:
            parent, residual = self.nodes[node].parent, self.nodes[node].amount
            if residual >= excess:
                self.nodes[node].amount = residual - excess
            else:
                self.nodes[node].amount = 0
                self.store(graph, node)
                self.detach(node)
                self.nodes[node].amount = excess - residual
                self.enqueue(node)
                excess = residual
                if excess == 0:
                    return 0
            node = parent
            self.pulse.spend(2)
        before = self.nodes[node].amount
        self.nodes[node].amount = before + excess
        if before <= 0 < before + excess:
            self.enqueue(node)
        return 0

    def attach(self, node: int, parent: int) -> None:
        first = self.nodes[parent].child
        self.nodes[node].parent = parent
        self.nodes[node].before, self.nodes[node].after = NONE, first
        self.nodes[parent].child = node
        if first != NONE:
            self.nodes[first].before = node

    def detach(self, node: int) -> None:
        before, after = self.nodes[node].before, self.nodes[node].after
        if before == NONE:
            self.nodes[self.nodes[node].parent].child = after
        else:
            self.nodes[before].after = after
        if after != NONE:
            self.nodes[after].before = before
        self.nodes[node].parent = NONE

    def store(self, graph: Graph, node: int) -> None:
        """The graph's residuals are stale while an arc is in a tree. Bring them up to date."""
        if Graph is Residual:
            arc = self.nodes[node].link
            graph.set_residual(arc, self.nodes[node].amount)
            graph.set_residual(graph.reverse(arc), self.total[node] - self.nodes[node].amount)

    def retire(self, root: int) -> int:
        """Take a stranded tree out of play, children first."""
        node = root
        while True:
            while self.nodes[node].child != NONE:
                node = self.nodes[node].child
            while True:
                self.labelled[self.label[node]] -= 1
                self.label[node] = DEAD
                self.pulse.spend(2)
                if node == root:
                    return 0
                if self.nodes[node].after != NONE:
                    break
                node = self.nodes[node].parent
            node = self.nodes[node].after

    def source_side(self, graph: Stencil) -> Buffer:
        """One byte a node, set where the stranded excess can reach."""
        result = zero_bytes(len(self.nodes))
        reached = result
        queue = zero_int32s(len(self.nodes) + 1)
        with cython.nogil:
            front = back = 0
            for node in range(len(self.nodes)):
                if self.nodes[node].parent == NONE and self.nodes[node].amount > 0:
                    back = mark(reached, queue, back, node)
                self.pulse.spend(1)
            while front < back:
                node = queue[front]
                front += 1
                for arc in range(self.end(graph, node)):
                    if self.side[graph.head(node, arc)]:
                        back = mark(reached, queue, back, graph.head(node, arc))
                if self.nodes[node].parent != NONE and self.nodes[node].amount:
                    back = mark(reached, queue, back, self.nodes[node].parent)
                child = self.nodes[node].child
                while child != NONE:
                    back = mark(reached, queue, back, child)
                    child = self.nodes[child].after
                self.pulse.spend(graph.degree + 1)
        return result


def tree_flows(records: Buffer) -> tuple[Buffer, Buffer]:
    """For infinite arcs: whether each node's tree arc points to its parent, and its flow."""
    residual = np.where(records["parent"] == NONE, 0, records["amount"])
    upward = residual > INFINITE // 2
    return upward, np.where(upward, INFINITE - residual, residual)


def mark(reached: Buffer, queue: Buffer, back: int, node: int) -> int:
    queue[back] = node
    back += not reached[node]
    reached[node] = True
    return back
