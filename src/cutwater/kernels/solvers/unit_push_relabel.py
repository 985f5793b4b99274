"""Maximum bipartite matching by unit push-relabel (Kaya, Langguth, Manne and Uçar).

The nodes of one side are the pushers. The nodes of the other side are the takers, and carry labels.
A taker's label is a lower bound on the number of matched pairs on an alternating path to a free
taker.

An unmatched pusher takes its lowest-labelled neighbour and evicts that neighbour's mate. The
neighbour's label rises to one more than the label of the pusher's second choice. Breadth-first
search makes the labels exact now and then, and finds the nodes that can never be matched. O(nodes *
arcs).
"""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import AHEAD, Buffer, prefetch
    from cutwater.kernels.support.scans import fill, find_all
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import DEAD, NONE, Neighbours, Stencil

    SINGLE: int
    MATCHED: int
    SEEN: int
    MOST_ARCS: int
    REACHED_PER_PUSH: int
    NODES_PER_PUSH: int
    TEAM: int
    MOST_ROUNDS: int


class UnitPushRelabel:
    """A matching and its labels. ``pushers`` and ``takers`` each have a byte for every node.

    A byte is 0 if the node is not on that side, SINGLE if the node is unmatched, and MATCHED or
    more if it is matched. On a stencil, the byte is MATCHED plus the arc to the mate, so a search
    reads nothing else. Other graphs must list every edge at both ends, and keep each node's mate in
    ``mate``.
    """

    def __init__(self, pushers: Buffer, takers: Buffer, mate: Buffer, steps: StepCounter) -> None:
        self.pushers, self.takers, self.mate, self.steps = pushers, takers, mate, steps
        self.nodes = len(pushers)
        self.label, self.queue = zero_int32s(self.nodes), zero_int32s(self.nodes + 1)
        self.size = self.reached = 0  # `size` counts the pairs that were added.

    def solve(self, graph: Neighbours) -> bool:
        """Make the matching maximum, and return whether the budget was enough."""
        with cython.nogil:
            match_greedily(self, graph)
        self.list_singles()
        with cython.nogil:
            while self.active_count and not self.steps.over_budget():
                relabel_all(self, graph, True)
                push_some(
                    self, graph, self.reached // REACHED_PER_PUSH + self.nodes // NODES_PER_PUSH + 1
                )
            forget_search(self.pushers)
        return self.active_count == 0

    def cover(self, graph: Neighbours) -> tuple[Buffer, Buffer]:
        """Mark the pushers and the takers of a minimum vertex cover (König's construction).

        Of all such covers, it is the one with the most takers.
        """
        self.list_singles()
        result = zero_bytes(self.nodes), zero_bytes(self.nodes)
        (reached, unreached), pushers, takers, label = result, self.pushers, self.takers, self.label
        with cython.nogil:
            relabel_all(self, graph, False)
            for node in range(len(pushers)):  # Vectorised.
                reached[node] = pushers[node] > SEEN
                unreached[node] = (takers[node] != 0) & (label[node] == DEAD)
            forget_search(pushers)
        return result

    def list_singles(self) -> int:
        self.active, self.free = find_all(self.pushers, SINGLE), find_all(self.takers, SINGLE)
        self.active_count, self.free_count = len(self.active), len(self.free)
        return 0


def join(matching: UnitPushRelabel, graph: Neighbours, pusher: int, arc: int) -> None:
    taker = graph.head(pusher, arc)
    if Neighbours is Stencil:  # type: ignore[comparison-overlap]
        matching.pushers[pusher] = MATCHED + arc
        matching.takers[taker] = MATCHED + graph.end(taker) - 1 - arc
    else:
        matching.pushers[pusher] = matching.takers[taker] = MATCHED
        matching.mate[pusher], matching.mate[taker] = taker, pusher


def owner_of(matching: UnitPushRelabel, graph: Neighbours, taker: int) -> int:
    """The mate of a taker, or NONE."""
    if Neighbours is Stencil:  # type: ignore[comparison-overlap]
        arc = matching.takers[taker] - MATCHED
        owner = NONE if arc < 0 else graph.tail(taker, arc)
    else:
        owner = matching.mate[taker]
    return owner


def mate_of(matching: UnitPushRelabel, graph: Neighbours, pusher: int) -> int:
    """The mate of a pusher that a search has seen, or NONE."""
    if Neighbours is Stencil:  # type: ignore[comparison-overlap]
        arc = matching.pushers[pusher] - SEEN - MATCHED
        mate = NONE if arc < 0 else graph.head(pusher, arc)
    else:
        mate = matching.mate[pusher]
    return mate


def match_greedily(matching: UnitPushRelabel, graph: Neighbours) -> int:
    pushers, takers = matching.pushers, matching.takers
    for node in range(len(pushers)):
        if pushers[node] != SINGLE:
            if node % 1024 == 0:
                matching.steps.add(1024)
            continue
        for arc in range(graph.first(node), graph.end(node)):
            if takers[graph.head(node, arc)] == SINGLE:
                join(matching, graph, node, arc)
                matching.size += 1
                break
        matching.steps.add(1 + graph.end(node) - graph.first(node))
    return 0


def forget_search(pushers: Buffer) -> None:
    for node in range(len(pushers)):  # Vectorised.
        pushers[node] &= SEEN - 1


def relabel_all(matching: UnitPushRelabel, graph: Neighbours, stop_early: bool) -> int:
    """Make the labels exact, by a breadth-first search back from the free takers.

    With ``stop_early``, the search ends once it has found every active pusher.
    """
    label, queue = matching.label, matching.queue
    forget_search(matching.pushers)
    fill(label, DEAD, matching.steps)
    kept = 0
    for index in range(matching.free_count):
        matching.free[kept] = matching.free[index]
        kept += matching.takers[matching.free[index]] == SINGLE
    matching.free_count = kept
    found = visit_layer(matching, graph, matching.free, kept, 0, 0)
    front = depth = matching.reached = 0
    unfound = matching.active_count
    while found:
        matching.reached += found
        depth += 1
        # The queue holds one layer and the next, and so stays in cache.
        layer = 0
        for index in range(front, front + found):
            queue[layer] = node = mate_of(matching, graph, queue[index])
            layer += node != NONE
        unfound -= found - layer
        front, found = layer, visit_layer(matching, graph, queue, layer, depth, layer)
        if stop_early and unfound == 0 and found:
            cap(matching.takers, label, depth + 1)
            break
    return 0


def visit_layer(
    matching: UnitPushRelabel, graph: Neighbours, layer: Buffer, length: int, depth: int, front: int
) -> int:
    """Give the takers of ``layer`` the label ``depth``, and queue their unseen neighbours.

    The neighbours are written to the queue from ``front`` on. Returns how many there are.
    """
    if not length:
        return 0
    # Use raw pointers. Otherwise the compiler reloads each array's address after every byte store.
    pushers, queue = cython.address(matching.pushers[0]), cython.address(matching.queue[0])
    label, back = cython.address(matching.label[0]), front
    for index in range(length):
        if index + 2 * AHEAD < length:
            soon = layer[index + AHEAD]
            graph.expect(layer[index + 2 * AHEAD], soon)
            prefetch(cython.address(label[soon]))
        node = layer[index]
        label[node] = depth
        first, last = graph.first(node), graph.end(node)
        for arc in range(first, last):  # With no branch to mispredict.
            tail = graph.tail(node, arc)
            before = pushers[tail]
            queue[back] = tail
            back += (before != 0) & (before < SEEN)
            pushers[tail] = before | SEEN
        matching.steps.add(1 + last - first)
    return back - front


def push_some(matching: UnitPushRelabel, graph: Neighbours, pushes: int) -> int:
    """Make about ``pushes`` pushes, shared among the active nodes.

    On a grid, an evicted node is near its evictor, so a small team of nodes pushes for several
    rounds while its cells are in the cache. On other graphs all active nodes take turns, which
    allows prefetching.
    """
    while matching.active_count and pushes > 0:
        team, rounds, kept = matching.active_count, 1, 0
        if graph.is_grid():
            team, rounds = TEAM, min(pushes // matching.active_count + 1, MOST_ROUNDS)
        start = 0
        while start < matching.active_count:
            end = last = min(start + team, matching.active_count)
            for _ in range(rounds):
                pushes -= end - start
                end = push_each(matching, graph, start, end)
                if end == start:
                    break
            for index in range(start, end):
                matching.active[kept] = matching.active[index]
                kept += 1
            start = last
        matching.active_count = kept
    return 0


def push_each(matching: UnitPushRelabel, graph: Neighbours, start: int, end: int) -> int:
    """Push once from each node of ``active[start:end]``.

    The evicted nodes are written to ``active`` from ``start`` on. Returns where they end.
    """
    kept = start
    for index in range(start, end):
        if index + 2 * AHEAD < end:
            graph.expect(matching.active[index + 2 * AHEAD], matching.active[index + AHEAD])
            soon = matching.active[index + AHEAD // 2]
            for arc in range(graph.first(soon), graph.end(soon)):
                prefetch(cython.address(matching.label[graph.head(soon, arc)]))
        node = matching.active[index]
        lowest = second = DEAD
        first, last = graph.first(node), graph.end(node)
        best = first
        for arc in range(first, last):
            label = matching.label[graph.head(node, arc)]
            second = min(second, max(lowest, label))
            best = arc if label < lowest else best
            lowest = min(lowest, label)
        matching.steps.add(1 + last - first)
        if lowest == DEAD:
            continue
        taker = graph.head(node, best)
        evicted = owner_of(matching, graph, taker)
        if evicted == NONE:
            matching.size += 1
        else:
            matching.active[kept] = evicted
            matching.pushers[evicted] = SINGLE
            if Neighbours is not Stencil:  # type: ignore[comparison-overlap]
                matching.mate[evicted] = NONE
            kept += 1
        join(matching, graph, node, best)
        matching.label[taker] = min(second + 1, DEAD)
    return kept


def cap(takers: Buffer, label: Buffer, top: int) -> None:
    """Cap the takers' labels at ``top``, after a search that stopped early.

    Such a search shows only that the takers it did not reach are at least ``top`` away.
    """
    for node in range(len(takers)):  # Vectorised.
        label[node] = min(label[node], top if takers[node] else DEAD)
