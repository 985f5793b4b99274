"""Excesses incremental breadth-first search (Goldberg, Hed, Kaplan, Kohli, Tarjan and Werneck).

Two forests of shortest paths grow a level at a time, one from the excesses and one towards the
deficits. Where they touch, excess crosses over and drains towards a deficit. A node whose tree
arc fills is an orphan, and finds a new parent as near the root as it can. The flow is maximal
once either forest can grow no more. The method is fastest where flow goes only a short way.

In the paper, a crossing may also borrow excess and leave a deficit behind. Here it takes only
what its tree can deliver, so the total excess never grows and sums stay within 64 bits.

A label's absolute value is the node's depth, and its sign says which forest. Invariants:

- Within a forest, a residual arc away from the roots leads at most one level deeper.
- Only active nodes, of the deepest levels, have such arcs out of their forest.
- Between crossings, the roots are just the nodes with an excess or a deficit.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes

if not cython.compiled:
    from cutwater.kernels.support.buffers import AHEAD, Buffer, prefetch
    from cutwater.kernels.support.queue import Queue
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.journal import FLIP, MOVE, Journal, record
    from cutwater.kernels.topologies.lattice import Lattice, Network
    from cutwater.kernels.topologies.neighbours import DEAD, NONE

    FROM_EXCESS: int
    TO_DEFICIT: int
    FREE: int

NODE = np.dtype([("label", np.int32), ("parent", np.int32)])


def solve(graph: Network, excess: Buffer, side: Buffer, steps: StepCounter) -> bool:
    """Make the flow maximal, and return whether the budget was enough.

    On success, ``side`` receives the source's side of a minimum cut.
    """
    search = Search(excess, steps, False)
    with cython.nogil:
        plant(search, graph, side)
        # Roots that are not active count as scanned, so the deficits' first level has begun.
        search.deficit_depth = 2
        while search.from_excess.length and search.to_deficit.length:
            grow_level(search, graph, search.from_excess, FROM_EXCESS)
            search.deficit_depth = search.excess_depth - 1
            grow_level(search, graph, search.to_deficit, TO_DEFICIT)
            if steps.over_budget():
                return False
        # The forest that can grow no more is one side of the cut.
        least = FREE if search.from_excess.length else FROM_EXCESS
        for node in range(len(side)):
            side[node] = search.nodes[node].label >= least
    return True


def plant(search: Search, graph: Network, signs: Buffer) -> int:
    """Make a root of each node with an excess or a deficit. ``signs`` is scratch space.

    On a lattice, a root is active only if a neighbour's excess has a different sign.
    """
    excess, nodes = cython.address(search.excess[0]), cython.address(search.nodes[0])
    for node in range(len(signs)):
        nodes[node].label, nodes[node].parent = (excess[node] > 0) - (excess[node] < 0), NONE
        signs[node] = nodes[node].label & 3
    is_active = signs
    if Network is Lattice:  # type: ignore[comparison-overlap]
        is_active = search.orphans.holds  # Borrowed, and cleared again by the loop below.
        graph.mark_border(signs, is_active)  # type: ignore[union-attr]
    for node in range(len(signs)):
        if is_active[node]:
            is_active[node] = False
            if nodes[node].label:
                search.activate(node, nodes[node].label)
    return search.steps.add(len(signs))


def reoptimise(
    graph: Network, search: Search, journal: Journal, roots: Buffer, steps: StepCounter
) -> bool:
    """Make the flow maximal again after a local edit, and record every change in ``journal``.

    The ``roots`` are either all the excesses outside the source's side of the cut, or all the
    deficits inside it. One forest grows from the roots. No residual arc leaves the source's side,
    so the forest stays on the side where it starts. The nodes that are in the forest at the end
    change sides.

    Only the nodes that the forest meets are labelled, and their labels are cleared at the end, so
    ``search`` can be reused for the next edit. Returns whether the budget and the journal's limit
    were enough.
    """
    sign = FROM_EXCESS if search.excess[roots[0]] > 0 else TO_DEFICIT
    active = search.from_excess if sign == FROM_EXCESS else search.to_deficit
    search.journal, search.steps = journal, steps
    with cython.nogil:
        for index in range(len(roots)):
            search.meet(roots[index], sign)
            active.put(roots[index])
        while active.length and not steps.over_budget():
            grow_level(search, graph, active, sign)
        while search.met.length:
            node = search.met.take()
            if 0 < sign * search.nodes[node].label < DEAD:
                record(journal, graph, FLIP, node, 0, 0)
            search.nodes[node].label = FREE
        search.clear()
    return not steps.over_budget()


class Search:
    """The two forests. A search that ``is_local`` serves ``reoptimise``, and touches few nodes."""

    if not cython.compiled:
        journal: Journal

    def __init__(self, excess: Buffer, steps: StepCounter, is_local: bool) -> None:
        count = len(excess)
        self.excess, self.steps, self.is_local = excess, steps, is_local
        self.nodes: Buffer = np.frombuffer(zero_bytes(count * NODE.itemsize, is_local), NODE)
        # The active nodes of each forest.
        self.from_excess, self.to_deficit = Queue(count, is_local), Queue(count, is_local)
        self.orphans = Queue(count, is_local)
        self.undrained = Queue(count, is_local)  # Nodes with a parent that still hold excess.
        self.met = Queue(count if is_local else 0, is_local)
        self.excess_depth = self.deficit_depth = 1

    def meet(self, node: int, sign: int) -> None:
        """Label a node when a local search first meets it.

        A node across the cut is out of bounds. Any other node becomes a root if it has an excess or
        a deficit, and otherwise stays free.
        """
        label = (self.excess[node] > 0) - (self.excess[node] < 0)
        self.nodes[node].label = sign * DEAD if self.journal.side[node] == (sign > 0) else label
        self.nodes[node].parent = NONE
        self.met.put(node)

    def clear(self) -> None:
        self.from_excess.clear()
        self.to_deficit.clear()
        self.orphans.clear()
        self.undrained.clear()
        self.excess_depth = self.deficit_depth = 1

    def depth(self, sign: int) -> int:
        """The depth of the newest level of the forest with this sign."""
        return self.excess_depth if sign == FROM_EXCESS else self.deficit_depth

    def activate(self, node: int, sign: int) -> None:
        if sign == FROM_EXCESS:
            self.from_excess.put(node)
        else:
            self.to_deficit.put(node)

    def orphan(self, node: int) -> None:
        self.nodes[node].parent = NONE
        self.orphans.put(node)


def grow_level(search: Search, graph: Network, active: Queue, sign: int) -> int:
    label = sign * search.depth(sign)
    if sign == FROM_EXCESS:
        search.excess_depth += 1
    else:
        search.deficit_depth += 1
    for _ in range(active.length):
        if search.steps.over_budget():
            break
        if label != sign and active.length > 2 * AHEAD:  # The roots are in the order of memory.
            graph.expect(active.peek(2 * AHEAD), active.peek(AHEAD))
            soon = active.peek(AHEAD // 2)
            for arc in range(graph.first(soon), graph.end(soon)):
                prefetch(cython.address(search.nodes[graph.head(soon, arc)]))
                graph.expect_push(soon, arc)
        node = active.take()
        if search.nodes[node].label == label:
            scan(search, graph, node, sign)
        elif search.nodes[node].label == label + sign:
            active.put(node)
    return 0


def scan(search: Search, graph: Network, node: int, sign: int) -> int:
    """Add the node's free neighbours to its forest, and augment on arcs to the other forest."""
    label = search.nodes[node].label
    arc, end = graph.first(node), graph.end(node)
    search.steps.add(1 + end - arc)
    while arc < end:
        head = graph.head(node, arc)
        if sign * search.nodes[head].label > 0 or not leads_on(graph, node, arc, sign):
            arc += 1
        elif search.is_local and not search.met.holds[head]:
            search.meet(head, sign)
        elif search.nodes[head].label == FREE:
            search.nodes[head].label, search.nodes[head].parent = label + sign, graph.reverse(arc)
            search.activate(head, sign)
            arc += 1
        else:
            if sign == FROM_EXCESS:
                augment(search, graph, node, arc)
            else:
                augment(search, graph, head, graph.reverse(arc))
            if search.nodes[node].label != label or search.steps.over_budget():
                break
    return 0


def augment(search: Search, graph: Network, tail: int, arc: int) -> int:
    """Send excess over an arc between the forests, and repair the forests."""
    head = graph.head(tail, arc)
    amount = min(graph.residual(tail, arc), bottleneck(search, graph, tail))
    move(search, graph, tail, arc, amount)
    drain(search, graph, tail, FROM_EXCESS)
    drain(search, graph, head, TO_DEFICIT)
    while (search.orphans.length or search.undrained.length) and not search.steps.over_budget():
        if search.orphans.length:
            adopt(search, graph, search.orphans.take())
            continue
        node = search.undrained.take()
        if search.nodes[node].parent != NONE and search.excess[node]:
            drain(search, graph, node, TO_DEFICIT)
    return 0


def move(search: Search, graph: Network, node: int, arc: int, amount: int) -> int:
    """Send excess along an arc, or back along it if the amount is negative."""
    if search.is_local:
        record(search.journal, graph, MOVE, node, arc, amount)
        if search.journal.is_full():
            search.steps.spend_all()
    else:
        search.excess[node] -= amount
        search.excess[graph.head(node, arc)] += amount
        graph.push(node, arc, amount)
    return 0


def bottleneck(search: Search, graph: Network, node: int) -> int:
    """How much excess the node's root can bring to it."""
    least = 1 << 62
    while search.nodes[node].parent != NONE:
        least = min(least, tree_residual(graph, node, search.nodes[node].parent, FROM_EXCESS))
        node = graph.head(node, search.nodes[node].parent)
    return min(least, search.excess[node])


def drain(search: Search, graph: Network, node: int, sign: int) -> int:
    """Pass the node's imbalance to its root. What does not fit an arc stays with an orphan."""
    length = 0
    while search.nodes[node].parent != NONE:
        arc = search.nodes[node].parent
        parent, residual = graph.head(node, arc), tree_residual(graph, node, arc, sign)
        amount = min(residual, -sign * search.excess[node])
        move(search, graph, node, arc, -sign * amount)
        if amount == residual:
            search.orphan(node)
        node = parent
        length += 1
    if sign * search.excess[node] <= 0:
        search.orphan(node)
    return search.steps.add(2 * length + 1)


def adopt(search: Search, graph: Network, node: int) -> int:
    """Give an orphan the shallowest possible parent. If there is none, it leaves its forest."""
    label = search.nodes[node].label
    sign = FROM_EXCESS if label > 0 else TO_DEFICIT
    lowest, best = search.depth(sign), NONE
    for arc in range(graph.first(node), graph.end(node)):
        depth = sign * search.nodes[graph.head(node, arc)].label
        # Which arc is better cannot be predicted, so it is chosen without a branch.
        is_better = (depth > 0) & (depth < lowest) & leads_on(graph, node, arc, -sign)
        lowest, best = depth if is_better else lowest, arc if is_better else best
        if lowest < sign * label:
            break
    search.steps.add(2 + graph.end(node) - graph.first(node))
    search.nodes[node].parent = best
    if lowest >= sign * label:
        orphan_children(search, graph, node, label + sign)
        search.nodes[node].label = FREE if best == NONE else sign * (lowest + 1)
        if lowest + 1 == search.depth(sign):
            search.activate(node, sign)
    if search.excess[node] and best != NONE:
        search.undrained.put(node)
    elif search.excess[node]:
        search.nodes[node].label = search.excess_depth
        search.activate(node, FROM_EXCESS)
    return 0


def orphan_children(search: Search, graph: Network, node: int, label: int) -> int:
    for arc in range(graph.first(node), graph.end(node)):
        head = graph.head(node, arc)
        if (search.nodes[head].label == label) & (search.nodes[head].parent == graph.reverse(arc)):
            search.orphan(head)
    return search.steps.add(graph.end(node) - graph.first(node))


def leads_on(graph: Network, node: int, arc: int, sign: int) -> bool:
    """Whether the forest could grow along this arc."""
    return graph.is_open(node, arc) if sign == FROM_EXCESS else graph.is_open_back(node, arc)


def tree_residual(graph: Network, node: int, arc: int, sign: int) -> int:
    """The room for flow between a node and its parent, in the forest's direction."""
    if sign == FROM_EXCESS:
        return graph.residual(graph.head(node, arc), graph.reverse(arc))
    return graph.residual(node, arc)
