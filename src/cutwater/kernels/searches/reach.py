"""Breadth-first search of a residual network, in any of its forms. Linear."""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import AHEAD, Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.forest import Forest, Graph
    from cutwater.kernels.topologies.lattice import Lattice
    from cutwater.kernels.topologies.neighbours import NONE, unlimited


def reach(
    graph: Graph,
    forest: Forest | None,
    marks: Buffer,
    forward: bool,
    above: int,
    found_from: Buffer,
) -> Buffer:
    """Mark every node that the marked nodes can reach or, if not ``forward``, that can reach them.

    The search follows only residuals greater than ``above``. If ``found_from`` is not empty, it
    receives the parent of each newly marked node, and the result lists all marked nodes in the
    order of the search.

    Arcs with no limit are always followed as they are listed, so a backward search needs a graph
    that lists them backward. ``forest`` holds the flow on such arcs.
    """
    reached, steps = Reached(marks, found_from), StepCounter()
    front = 0
    if Graph is Lattice and not len(found_from):  # type: ignore[comparison-overlap]
        reached.is_due = zero_bytes(len(marks))
    with cython.nogil:
        if Graph is Lattice and not len(found_from):  # type: ignore[comparison-overlap]
            # Visit nodes in memory order, which is several times as fast. A node marked ahead of
            # the pass waits for the pass, and a node marked behind the pass is visited at once.
            graph.mark_border(marks, reached.is_due)  # type: ignore[union-attr]
            is_due = cython.address(reached.is_due[0])
            for node in range(len(marks)):
                if is_due[node] and marks[node]:
                    reached.passed = node
                    visit(reached, graph, node, forward, above)
                    while reached.back:
                        reached.back -= 1
                        visit(reached, graph, reached.queue[reached.back], forward, above)
                        steps.add(graph.end(node))
                    steps.add(graph.end(node))
        else:
            for node in range(len(marks)):
                reached.queue[reached.back] = node
                reached.back += marks[node]
        while front < reached.back:
            if front + 2 * AHEAD < reached.back:
                graph.expect(reached.queue[front + 2 * AHEAD], reached.queue[front + AHEAD])
            node = reached.queue[front]
            front += 1
            visit(reached, graph, node, forward, above)
            if forest is not None:
                reached.follow_tree(forest, node, forward, above)
            steps.add(1 + graph.end(node) - graph.first(node))
    return memoryview(reached.queue)[: reached.back]


def visit(reached: Reached, graph: Graph, node: int, forward: bool, above: int) -> None:
    for arc in range(graph.first(node), graph.end(node)):
        head = graph.head(node, arc)
        if reached.marks[head] or not (
            graph.is_open(node, arc) if forward else graph.is_open_back(node, arc)
        ):
            continue
        if not above or above < (
            graph.residual(node, arc) if forward else graph.residual(head, graph.reverse(arc))
        ):
            reached.mark(head, node)


class Reached:
    if not cython.compiled:
        back: int

    def __init__(self, marks: Buffer, found_from: Buffer) -> None:
        self.marks, self.found_from, self.passed = marks, found_from, len(marks)
        self.is_due = marks  # The pass in memory order visits nodes both due and marked.
        self.queue = zero_int32s(len(marks) + 1)

    def mark(self, node: int, found_from: int) -> None:
        if not self.marks[node]:
            self.marks[node], self.is_due[node], self.queue[self.back] = True, True, node
            self.back += node < self.passed
            if len(self.found_from):
                self.found_from[node] = found_from

    def follow_tree(self, forest: Forest, node: int, forward: bool, above: int) -> None:
        upward = forest.nodes[node].amount
        if not forest.is_root(node) and (upward if forward else unlimited() - upward) > above:
            self.mark(forest.nodes[node].parent, node)
        child = forest.nodes[node].child
        while child != NONE:
            upward = forest.nodes[child].amount
            if (unlimited() - upward if forward else upward) > above:
                self.mark(child, node)
            child = forest.nodes[child].after
