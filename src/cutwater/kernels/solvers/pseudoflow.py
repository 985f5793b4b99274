"""Highest-label pseudoflow (Hochbaum; Chandran and Hochbaum). O(nodes * arcs * log nodes).

Nodes form a forest in which only roots hold an excess or a deficit. A root with excess is
strong. The tree of the highest-labelled strong root looks for a merger: a residual arc to a node
labelled one lower. If it finds one it hangs itself there, and pushes its excess to the new root,
splitting at every arc that fills. If not, its labels rise.

Invariants:

- A residual arc goes down by at most one label, and roots with a deficit have label 0. So
  when no node has the label below a root's, its excess is stranded for good.
- Labels never fall from parent to child. So a node labelled below a root is in another tree.
- Every tree arc has residual capacity from parent to child.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer, prefetch
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.forest import Forest, Graph
    from cutwater.kernels.topologies.neighbours import DEAD, NONE

    STEPS_PER_NODE: int
    LONG_WALK: int
    LONG_WALK_PENALTY: int


def solve(graph: Graph, forest: Forest, side: Buffer, in_waves: bool, steps: StepCounter) -> bool:
    """Make the flow maximal, and return whether the budget was enough.

    The forest must start with no arcs. Unless ``side`` is empty, it receives the source's side of a
    minimum cut at the end.

    A root that turns strong at label 0 waits until no other strong root is left. If ``in_waves``,
    all the waiting roots then rise together, as in the paper. Otherwise they rise one at a time,
    which keeps local flow in the cache.
    """
    labels = Labels(forest, steps)
    rising = False
    with cython.nogil:
        start(labels, graph)
        while labels.highest >= 0 and not steps.over_budget():
            label = 0 if rising else labels.highest
            root = labels.take_strong_root(label)
            if root == NONE:
                labels.highest -= not rising
            elif label > 1 and labels.labelled[label - 1] == 0:
                labels.retire(root)
            else:
                process_root(labels, graph, root)
            rising = in_waves and label == 0 and root != NONE
        for node in range(len(labels.nodes)):
            if not forest.is_root(node):
                store(labels, graph, node)
        for node in range(len(side)):
            side[node] = labels.label[node] == DEAD
    return labels.highest < 0


class Labels:
    def __init__(self, forest: Forest, steps: StepCounter) -> None:
        self.forest, self.steps = forest, steps
        self.nodes: Buffer = self.forest.nodes
        self.label = zero_int32s(len(self.nodes))
        # For each label: how many nodes have it; and its first strong root, plus one.
        self.labelled = np.zeros(len(self.nodes) + 3, np.int32)
        self.bucket = np.zeros(len(self.nodes) + 3, np.int32)
        self.highest = 0  # No bucket above this holds a root.

    def add_strong_root(self, root: int) -> None:
        label = self.label[root]
        self.nodes[root].after = self.bucket[label] - 1
        self.bucket[label] = root + 1
        self.highest = max(self.highest, label)

    def take_strong_root(self, label: int) -> int:
        root: int = self.bucket[label] - 1
        if root != NONE:
            self.bucket[label] = self.nodes[root].after + 1
        return root

    def first_labelled(self, child: int, label: int) -> int:
        """The first node with this label among ``child`` and its later siblings, or NONE."""
        length = 0
        while child != NONE and self.label[child] != label:
            child = self.nodes[child].after
            length += 1
        self.count_walk(length)
        return child

    def count_walk(self, length: int) -> None:
        """Count the steps of a walk through the forest, with a penalty if the walk is long.

        Long walks make this method quadratic. The penalty lets another solver take over sooner.
        """
        self.steps.add_quickly(length)
        if length > LONG_WALK:
            self.steps.cut_budget(LONG_WALK_PENALTY * (length - LONG_WALK))

    def retire(self, root: int) -> int:
        """Label every node of a stranded tree DEAD, children first."""
        node = root
        while True:
            while self.nodes[node].child != NONE:
                node = self.nodes[node].child
            while True:
                self.labelled[self.label[node]] -= 1
                self.label[node] = DEAD
                self.steps.add(2)
                if node == root:
                    return 0
                if self.nodes[node].after != NONE:
                    break
                node = self.nodes[node].parent
            node = self.nodes[node].after


def start(labels: Labels, graph: Graph) -> int:
    """Give each strong root the label 1, and put it in its bucket. Other nodes keep label 0."""
    for node in range(len(labels.nodes)):
        labels.nodes[node].current = graph.first(node)
        if labels.nodes[node].amount > 0:
            labels.label[node] = 1
            labels.labelled[1] += 1
            labels.add_strong_root(node)
        labels.steps.add(1)
    return 0


def process_root(labels: Labels, graph: Graph, root: int) -> int:
    """Search depth first for a merger among the tree's nodes that have the root's label.

    Merge and push if there is one. A node whose subtree has no merger is relabelled.
    """
    label, node = labels.label[root], root
    relabelled = work = 0  # Added up here, where they stay in registers.
    while node != NONE:
        scanned = labels.nodes[node].current
        arc = find_merger(labels, graph, node, label - 1) if label else NONE
        work += STEPS_PER_NODE + labels.nodes[node].current - scanned
        if arc != NONE:
            excess = labels.nodes[root].amount
            merge(labels, graph, node, arc)
            push_to_root(labels, graph, root, excess)
            break
        # Go down to a child of this label. A node with none left is relabelled, and we go up.
        child = labels.first_labelled(labels.nodes[node].child, label)
        while child == NONE and node != NONE:
            labels.label[node], labels.nodes[node].current = label + 1, graph.first(node)
            relabelled += 1
            if node != root:
                child = labels.first_labelled(labels.nodes[node].after, label)
            node = labels.nodes[node].parent
        node = child
    else:
        labels.add_strong_root(root)
    labels.labelled[label] -= relabelled
    labels.labelled[label + 1] += relabelled
    return labels.steps.add(work)


def find_merger(labels: Labels, graph: Graph, node: int, wanted: int) -> int:
    end = graph.end(node)
    for arc in range(labels.nodes[node].current, end):
        if labels.label[graph.head(node, arc)] == wanted and graph.is_open(node, arc):
            labels.nodes[node].current = arc
            return arc
    labels.nodes[node].current = end
    return NONE


def merge(labels: Labels, graph: Graph, node: int, arc: int) -> None:
    """Hang the tree of ``node`` from the head of ``arc``, reversing the path to the old root."""
    parent, residual = graph.head(node, arc), graph.residual(node, arc)
    graph.expect_push(node, arc)
    prefetch(cython.address(labels.nodes[parent]))
    while True:
        old_parent, old_residual = labels.nodes[node].parent, labels.nodes[node].amount
        if old_parent != NONE:
            labels.forest.detach(node)
        labels.forest.attach(node, parent)
        labels.nodes[node].amount = residual
        labels.nodes[node].arc, arc = arc, labels.nodes[node].arc
        if old_parent == NONE:
            return
        residual = graph.both_ways(node, arc) - old_residual
        node, parent, arc = old_parent, node, graph.reverse(arc)


def push_to_root(labels: Labels, graph: Graph, node: int, excess: int) -> None:
    """Push ``excess`` from ``node`` up to its root, splitting at each arc that is too narrow."""
    length = 0
    while excess and labels.nodes[node].parent != NONE:
        parent, residual = labels.nodes[node].parent, labels.nodes[node].amount
        if residual >= excess:
            labels.nodes[node].amount = residual - excess
        else:
            split(labels, graph, node, excess - residual)
            excess = residual
        node = parent
        length += 1
    before = labels.nodes[node].amount
    labels.nodes[node].amount = before + excess
    if before <= 0 < before + excess:
        labels.add_strong_root(node)
    labels.count_walk(length)


def split(labels: Labels, graph: Graph, node: int, excess: int) -> None:
    """Saturate the arc to the node's parent, and make the node a root with the ``excess`` left."""
    labels.nodes[node].amount = 0
    store(labels, graph, node)
    labels.forest.detach(node)
    labels.nodes[node].amount = excess
    labels.add_strong_root(node)


def store(labels: Labels, graph: Graph, node: int) -> None:
    """Write the flow on the arc to the node's parent back to the graph.

    While an arc is in a tree, only the forest has its current residual.
    """
    arc = labels.nodes[node].arc
    graph.push(node, arc, graph.residual(node, arc) - labels.nodes[node].amount)
