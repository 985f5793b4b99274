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

from cutwater.kernels.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from typing import Any, TypeAlias

    from cutwater.kernels.buffers import Buffer
    from cutwater.kernels.layouts import DEAD, LEFT, NONE, RIGHT, Stencil, prefetch
    from cutwater.kernels.pulse import STEPS_PER_BEAT, Pulse
    from cutwater.kernels.residual import Residual

    LOCAL_PATH: int  # Flow is local while pushes are on average no longer than this.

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
    ABSENT. Other graphs take no ``side``. Labels start at 0, or at what is written in ``label``.
    """

    def __init__(self, nodes: int, side: Buffer = b"") -> None:
        self.records = np.frombuffer(zero_bytes(nodes * NODE.itemsize), NODE)
        self.nodes: Buffer = self.records
        self.side = side
        self.label = zero_int32s(nodes)
        # Indexed by label, so they are seldom touched past their first page.
        self.labelled = np.zeros(nodes + 3, np.int32)
        self.bucket = np.zeros(nodes + 3, np.int32)
        self.stranded = 0
        self.highest = 0  # No bucket above this holds a root.
        self.lowest_bucket = 0
        self.planted = self.in_waves = False
        self.credit = nodes  # For pushes longer than local ones.
        self.pulse = Pulse()

    def solve(self, graph: Graph, most_steps: int) -> bool:
        """Returns whether all excess is delivered or ``stranded`` within that many steps.

        Small amounts that each travel a long path alone can take quadratic time. Stopping
        leaves a valid pseudoflow, from which the caller can go on or try another way.
        """
        self.steps_left = most_steps
        if not self.planted:
            with cython.nogil:
                choose_order(self, graph)
                plant(self, graph)
            self.planted = True
        rising = False  # Whether a wave of roots is leaving label 0.
        with cython.nogil:
            while self.highest >= 0 and self.steps_left > 0:
                label = 0 if rising else self.highest
                root = self.bucket[label] - 1
                if root == NONE:
                    self.highest -= not rising
                    rising = False
                    continue
                self.bucket[label] = self.nodes[root].after + 1
                rising = self.in_waves and label == 0
                if label > 1 and self.labelled[label - 1] == 0:
                    self.stranded += self.nodes[root].amount
                    retire(self, root)
                else:
                    process(self, graph, root)
            if Graph is Residual:
                for node in range(len(self.nodes)):
                    if self.nodes[node].parent != NONE:
                        store(self, graph, node)
                    self.pulse.spend(1)
        return self.highest < 0

    def reach(self, graph: Stencil, forward: bool, above: int) -> Buffer:
        """One byte a node, set where excess can reach or, if not ``forward``, where a deficit
        can be reached from. Only amounts ``above`` the given one count.
        """
        result = zero_bytes(len(self.nodes))
        reached = result
        queue = zero_int32s(len(self.nodes) + 1)
        with_arcs = LEFT if forward else RIGHT
        with cython.nogil:
            front = back = 0
            for node in range(len(self.nodes)):
                amount = self.nodes[node].amount
                if self.nodes[node].parent == NONE and (amount if forward else -amount) > above:
                    back = mark(reached, queue, back, node)
                self.pulse.spend(1)
            while front < back:
                node = queue[front]
                front += 1
                for arc in range(graph.degree if self.side[node] == with_arcs else 0):
                    if self.side[graph.head(node, arc)]:
                        back = mark(reached, queue, back, graph.head(node, arc))
                if self.nodes[node].parent != NONE and tree_residual(self, node, forward) > above:
                    back = mark(reached, queue, back, self.nodes[node].parent)
                child = self.nodes[node].child
                while child != NONE:
                    if tree_residual(self, child, not forward) > above:
                        back = mark(reached, queue, back, child)
                    child = self.nodes[child].after
                self.pulse.spend(graph.degree + 1)
        return result


def choose_order(forest: Pseudoflow, graph: Graph) -> int:
    """Decide when roots of label 0 that gain an excess get their turn.

    Where most nodes have a terminal arc, flow is local: they go one by one, which keeps the
    work in cache. Elsewhere they rise in waves, so that excess gathers before it travels.
    """
    terminals = present = 0
    for node in range(len(forest.nodes)):
        if Graph is Stencil:
            forest.label[node] = 0 if forest.side[node] else DEAD
        present += forest.label[node] != DEAD
        terminals += forest.nodes[node].amount != 0
        forest.pulse.spend(1)
    forest.in_waves = 2 * terminals <= present
    if Graph is Residual:
        # Finite arcs shed many small trees, which are best finished at once.
        forest.lowest_bucket = not forest.in_waves
    return 0


def plant(forest: Pseudoflow, graph: Graph) -> int:
    for node in range(len(forest.nodes)):
        forest.nodes[node].parent = forest.nodes[node].child = NONE
        forest.nodes[node].current = graph.first(node)
        if forest.label[node] == DEAD:
            forest.stranded += max(forest.nodes[node].amount, 0)
        elif forest.nodes[node].amount > 0:
            forest.label[node] = max(forest.label[node], 1)
            forest.labelled[forest.label[node]] += 1
            enqueue(forest, node)
        elif forest.label[node]:
            forest.labelled[forest.label[node]] += 1
        forest.pulse.spend(1)
    return 0


def arcs_end(forest: Pseudoflow, graph: Graph, node: int) -> int:
    end: int = graph.end(node)
    if Graph is Stencil:
        end = end if forest.side[node] == LEFT else 0
    return end


def enqueue(forest: Pseudoflow, root: int) -> None:
    """Buckets are stacks. They hold node + 1, so that zeroed means empty."""
    label = max(forest.label[root], forest.lowest_bucket)
    forest.nodes[root].after = forest.bucket[label] - 1
    forest.bucket[label] = root + 1
    forest.highest = max(forest.highest, label)


def process(forest: Pseudoflow, graph: Graph, root: int) -> int:
    """Walk the nodes that share the root's label, depth first, for a merger arc.

    Nodes that have none rise by one label, children first.
    """
    label = forest.label[root]
    node = root
    risen = steps = 0
    while node != NONE:
        steps += 4 + graph.end(node) - forest.nodes[node].current
        if steps > STEPS_PER_BEAT:
            forest.steps_left -= steps
            forest.pulse.spend(steps)
            steps = 0
        arc = find_merger(forest, graph, node, label - 1) if label else NONE
        if arc != NONE:
            excess = forest.nodes[root].amount
            merge(forest, graph, node, arc)
            steps += push_to_root(forest, graph, root, excess)
            break
        child = forest.nodes[node].child
        while node != NONE:
            while child != NONE and forest.label[child] != label:
                child = forest.nodes[child].after
                steps += 1
            if child != NONE:
                node = child
                break
            forest.label[node] = label + 1
            forest.nodes[node].current = graph.first(node)
            risen += 1
            child, node = forest.nodes[node].after, forest.nodes[node].parent
    forest.labelled[label] -= risen
    forest.labelled[label + 1] += risen
    if node == NONE:
        enqueue(forest, root)
    forest.steps_left -= steps
    return forest.pulse.spend(steps)


def find_merger(forest: Pseudoflow, graph: Graph, node: int, wanted: int) -> int:
    end = arcs_end(forest, graph, node)
    for arc in range(forest.nodes[node].current, end):
        admissible = forest.label[graph.head(node, arc)] == wanted
        if Graph is Residual:
            admissible &= graph.residual(arc) != 0
        if admissible:
            forest.nodes[node].current = arc
            return arc
    forest.nodes[node].current = end
    return NONE


def merge(forest: Pseudoflow, graph: Graph, node: int, arc: int) -> None:
    """Hang the tree from ``arc``, turning round the path from ``node`` to its root."""
    parent = graph.head(node, arc)
    residual = both_ways = INFINITE
    if Graph is Residual:
        residual = graph.residual(arc)
        # The push will soon want these.
        prefetch(cython.address(graph.arcs[graph.reverse(arc)]))
        prefetch(cython.address(forest.nodes[parent]))
    while True:
        old_parent, old_residual = forest.nodes[node].parent, forest.nodes[node].amount
        if old_parent != NONE:
            detach(forest, node)
        attach(forest, node, parent)
        forest.nodes[node].amount = residual
        if Graph is Residual:
            forest.nodes[node].link, arc = arc, forest.nodes[node].link
        if old_parent == NONE:
            return
        if Graph is Residual:
            arc, both_ways = graph.reverse(arc), graph.both_ways(arc)
        node, parent, residual = old_parent, node, both_ways - old_residual


def push_to_root(forest: Pseudoflow, graph: Graph, node: int, excess: int) -> int:
    """Split the tree at each arc that cannot take it all. Returns the length walked."""
    length = 0
    while excess and forest.nodes[node].parent != NONE:
        parent, residual = forest.nodes[node].parent, forest.nodes[node].amount
        if residual >= excess:
            forest.nodes[node].amount = residual - excess
        else:
            forest.nodes[node].amount = 0
            store(forest, graph, node)
            detach(forest, node)
            forest.nodes[node].amount = excess - residual
            enqueue(forest, node)
            excess = residual
        node = parent
        length += 1
    before = forest.nodes[node].amount
    forest.nodes[node].amount = before + excess
    if before <= 0 < before + excess:
        enqueue(forest, node)
    # Flow that turns out to travel far should gather first after all.
    forest.credit += LOCAL_PATH - length
    if forest.credit < 0:
        forest.in_waves, forest.lowest_bucket = True, 0
    return length


def attach(forest: Pseudoflow, node: int, parent: int) -> None:
    first = forest.nodes[parent].child
    forest.nodes[node].parent = parent
    forest.nodes[node].before, forest.nodes[node].after = NONE, first
    forest.nodes[parent].child = node
    if first != NONE:
        forest.nodes[first].before = node


def detach(forest: Pseudoflow, node: int) -> None:
    before, after = forest.nodes[node].before, forest.nodes[node].after
    if before == NONE:
        forest.nodes[forest.nodes[node].parent].child = after
    else:
        forest.nodes[before].after = after
    if after != NONE:
        forest.nodes[after].before = before
    forest.nodes[node].parent = NONE


def store(forest: Pseudoflow, graph: Graph, node: int) -> None:
    """The graph's residuals are stale while an arc is in a tree. Bring them up to date."""
    if Graph is Residual:
        arc = forest.nodes[node].link
        graph.push(arc, graph.residual(arc) - forest.nodes[node].amount)


def retire(forest: Pseudoflow, root: int) -> int:
    """Take a stranded tree out of play, children first."""
    node = root
    while True:
        while forest.nodes[node].child != NONE:
            node = forest.nodes[node].child
        while True:
            forest.labelled[forest.label[node]] -= 1
            forest.label[node] = DEAD
            forest.pulse.spend(2)
            if node == root:
                return 0
            if forest.nodes[node].after != NONE:
                break
            node = forest.nodes[node].parent
        node = forest.nodes[node].after


def tree_flows(records: Buffer) -> Buffer:
    """For infinite arcs: what each node sends to its parent, negative if it receives."""
    residual = np.where(records["parent"] == NONE, 0, records["amount"])
    return np.where(residual > INFINITE // 2, INFINITE - residual, -residual)


def tree_residual(forest: Pseudoflow, node: int, upward: bool) -> int:
    amount: int = forest.nodes[node].amount
    return amount if upward else INFINITE - amount


def mark(reached: Buffer, queue: Buffer, back: int, node: int) -> int:
    queue[back] = node
    back += not reached[node]
    reached[node] = True
    return back
