"""Denoises by total variation in whole units, one piece at a time.

Each node has a mass and a weight, and flow moves mass. The level of a connected piece is its total
mass over its total weight. A node's share is its weight times that level, and the rest of its mass
is its excess. A minimum cut separates the nodes that stay above the level from the others, and the
two sides are levelled in turn. A piece is flat once it has no excess.

Only the piece in hand is touched, so the work stays in the cache.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import sparse_bytes

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Network
    from cutwater.kernels.topologies.residual import Residual

    UNSEEN: int
    OUTSIDE: int
    MOVED: int
    TAKEN: int
    LARGEST_GATHERED: int


class Leveller:
    """The masses and the levels of the nodes from ``first`` up to ``last``.

    ``order`` lists the region in hand. ``stack`` holds the start and the end in ``order`` of each
    part that has yet to be levelled.
    """

    def __init__(self, mass: Buffer, weight: Buffer, level: Buffer, first: int, last: int) -> None:
        self.mass, self.weight, self.level, self.first, self.last = mass, weight, level, first, last
        self.label: Buffer = np.full(len(mass), OUTSIDE, np.int32)
        self.mark: Buffer = np.full(len(mass), MOVED, np.uint8)
        self.order = sparse_bytes(4 * len(mass)).cast("i")
        self.queue = sparse_bytes(4 * len(mass)).cast("i")
        self.stack = sparse_bytes(8 * len(mass)).cast("i")
        self.depth, self.steps = 0, StepCounter()


def level_round(state: Leveller, graph: Network, rise: float, gap: float, is_first: bool) -> int:
    """Level the regions that need it, and return how many nodes they have.

    In the first round all do. Later, a region needs it if it has a residual arc that drops by more
    than ``rise``. A region ends where every residual arc climbs by more than ``gap``.
    """
    taken = 0
    with cython.nogil:
        for node in range(state.first, state.last):
            if state.mark[node] == MOVED and (is_first or is_unsettled(state, graph, node, rise)):
                count = take_region(state, graph, node, gap)
                level_region(state, graph, count)
                taken += count
            state.steps.add(1)
        for node in range(state.first, state.last):
            state.mark[node] = MOVED if state.mark[node] == TAKEN else 0
    return taken


def is_unsettled(state: Leveller, graph: Network, node: int, rise: float) -> bool:
    for arc in range(graph.first(node), graph.end(node)):
        drop = state.level[node] - state.level[graph.head(node, arc)]
        if (drop > rise) & graph.is_open(node, arc) | (-drop > rise) & graph.is_open_back(
            node, arc
        ):
            return True
    return False


def take_region(state: Leveller, graph: Network, seed: int, gap: float) -> int:
    """List the region around a node in ``order``, and return its size."""
    state.order[0], state.mark[seed], count, at = seed, TAKEN, 1, 0
    while at < count:
        node = state.order[at]
        for arc in range(graph.first(node), graph.end(node)):
            head = graph.head(node, arc)
            drop = state.level[node] - state.level[head]
            if state.mark[head] != TAKEN and (
                (drop >= -gap) & graph.is_open(node, arc)
                | (drop <= gap) & graph.is_open_back(node, arc)
            ):
                state.order[count], state.mark[head] = head, TAKEN
                count += 1
        at += 1
    state.steps.add(4 * count)
    return count


def level_region(state: Leveller, graph: Network, count: int) -> int:
    """Split the first ``count`` nodes of ``order`` until all their pieces are flat."""
    for at in range(count):
        state.label[state.order[at]] = at
    level_piece(state, graph, 0, count)
    while state.depth:
        state.depth -= 2
        start, end = state.stack[state.depth], state.stack[state.depth + 1]
        for at in range(start, end):
            state.label[state.order[at]] = UNSEEN
        done = start
        for at in range(start, end):
            if state.label[state.order[at]] == UNSEEN:
                done = find_piece(state, graph, state.order[at], done)
        for at in range(start, end):
            state.order[at] = state.queue[at]
        # Each piece starts at its seed, which alone has the label 0.
        for at in range(start + 1, end + 1):
            if at == end or state.label[state.order[at]] == 0:
                level_piece(state, graph, start, at)
                start = at
    return 0


def find_piece(state: Leveller, graph: Network, seed: int, start: int) -> int:
    """List the unseen nodes around a seed in ``queue`` from ``start``, and return their end."""
    state.queue[start], state.label[seed], at, end = seed, 0, start, start + 1
    while at < end:
        node = state.queue[at]
        for arc in range(graph.first(node), graph.end(node)):
            head = graph.head(node, arc)
            if state.label[head] == UNSEEN and graph.both_ways(node, arc):
                state.queue[end], state.label[head] = head, end - start
                end += 1
        at += 1
    state.steps.add(4 * (end - start))
    return end


def level_piece(state: Leveller, graph: Network, start: int, end: int) -> int:
    """Move mass towards the piece's level. If it is not flat, put its two sides on the stack.

    Each node's label must be its place in a breadth-first order. The labels end as ``OUTSIDE``.
    """
    mass, weight = 0, 0.0
    for at in range(start, end):
        mass += state.mass[state.order[at]]
        weight += state.weight[state.order[at]]
    level = mass / weight
    for at in range(start, end):
        state.queue[at] = node = state.order[at]
        state.mass[node] -= share_of(state, node, level)
    if Network is Residual or end - start < LARGEST_GATHERED:  # type: ignore[comparison-overlap]
        gather(state, graph, start, end)
    is_split, low = cut(state, graph, start, end), start
    for at in range(start, end):
        node = state.order[at]
        if is_split and state.label[node] != UNSEEN:
            state.order[at], state.order[low] = state.order[low], node
            low += 1
        state.mass[node] += share_of(state, node, level)
        state.level[node], state.label[node] = level, OUTSIDE
    if start < low < end:
        state.stack[state.depth], state.stack[state.depth + 1] = start, low
        state.stack[state.depth + 2], state.stack[state.depth + 3] = low, end
        state.depth += 4
    return 0


def share_of(state: Leveller, node: int, level: float) -> int:
    """Shares are rounded up, so that a piece that is flat has no excess left."""
    share: int = cython.cast(cython.longlong, level * state.weight[node]) + 1
    return share


def gather(state: Leveller, graph: Network, start: int, end: int) -> int:
    """Pass each excess and each deficit on to lower labels, from the end of ``queue`` back."""
    for at in range(end - 1, start - 1, -1):
        node = state.queue[at]
        excess = state.mass[node]
        for arc in range(graph.first(node), graph.end(node)):
            if excess == 0:
                break
            head = graph.head(node, arc)
            if state.label[head] < state.label[node]:
                back = graph.residual(head, graph.reverse(arc))
                amount = max(min(excess, graph.residual(node, arc)), -back)
                graph.push(node, arc, amount)
                state.mass[head] += amount
                excess -= amount
        state.mass[node] = excess
    state.steps.add(4 * (end - start))
    return 0


def cut(state: Leveller, graph: Network, start: int, end: int) -> bool:
    """Make the flow in a piece maximal by push-relabel, and return whether any excess is left.

    If so, the nodes that are labelled ``UNSEEN`` are the upper side of a minimum cut.
    """
    while True:
        count, active = start, 0
        for at in range(start, end):
            state.queue[count] = node = state.order[at]
            state.label[node] = 0 if state.mass[node] < 0 else UNSEEN
            count += state.mass[node] < 0
            active += state.mass[node] > 0
        if not active:
            return False
        listed = search(state, graph, start, count)
        if listed == start:
            return True
        gather(state, graph, start, listed)
        discharge(state, graph, start, end, listed)
        state.steps.add(end - start)


def search(state: Leveller, graph: Network, start: int, count: int) -> int:
    """Label nodes by their distance to the deficits, which fill ``queue`` up to ``count``.

    The nodes join the queue. Returns the end of the last one with an excess, or else ``start``.
    """
    at = listed = start
    while at < count:
        node = state.queue[at]
        for arc in range(graph.first(node), graph.end(node)):
            head = graph.head(node, arc)
            if state.label[head] == UNSEEN and graph.is_open_back(node, arc):
                state.queue[count], state.label[head] = head, state.label[node] + 1
                count += 1
                listed = count if state.mass[head] else listed
        at += 1
    state.steps.add(4 * (count - start))
    return listed


def discharge(state: Leveller, graph: Network, start: int, end: int, listed: int) -> int:
    """Push and relabel in turn the nodes that ``gather`` left stuck, with ``queue`` as a ring.

    This stops when it has cost about as much as the next search will.
    """
    back, budget = start, 2 * (end - start) + 16
    for at in range(start, listed):
        state.queue[back] = node = state.queue[at]
        back += state.mass[node] > 0
    at, waiting = start, back - start
    while waiting and budget > 0:
        node, lowest = state.queue[at], UNSEEN
        excess, label = state.mass[node], state.label[node]
        at, waiting = start if at + 1 == end else at + 1, waiting - 1
        budget -= graph.end(node) - graph.first(node)
        for arc in range(graph.first(node), graph.end(node)):
            head, amount = graph.head(node, arc), min(excess, graph.residual(node, arc))
            if state.label[head] >= label:
                lowest = min(lowest, state.label[head] if amount else UNSEEN)
            elif amount:
                graph.push(node, arc, amount)
                if -amount < state.mass[head] <= 0:
                    state.queue[back] = head
                    back, waiting = start if back + 1 == end else back + 1, waiting + 1
                state.mass[head] += amount
                excess -= amount
                if excess == 0:
                    break
        state.mass[node] = excess
        if excess:
            state.label[node] = UNSEEN if lowest >= end - start else lowest + 1
            if lowest < end - start:
                state.queue[back] = node
                back, waiting = start if back + 1 == end else back + 1, waiting + 1
        state.steps.add(graph.end(node) - graph.first(node))
    return 0
