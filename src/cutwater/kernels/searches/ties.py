"""Tests whether a few nodes are tied to the source or the sink, without a full search.

A node is tied to the source if a path of large residuals leads to it from a large excess. A node is
tied to the sink if such a path leads from it to a large deficit. Each search stops at the first
large excess or deficit, or at a node already known to be tied, so short paths are found quickly.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import sparse_bytes

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Lattice, Network
    from cutwater.kernels.topologies.neighbours import NONE, SINK, SOURCE

VISIT = np.dtype([("node", np.int32), ("found_from", np.int32)])


class Ties:
    """The state that the searches share. ``role`` records the nodes known to be tied.

    An amount is large if it is greater than ``above``. ``side`` marks the source's side of a
    minimum cut.
    """

    def __init__(self, excess: Buffer, side: Buffer, above: int, steps: StepCounter) -> None:
        self.excess, self.side, self.above, self.steps = excess, side, above, steps
        self.role, self.is_seen = sparse_bytes(len(excess)), sparse_bytes(len(excess))
        self.trail: Buffer = np.frombuffer(sparse_bytes(len(excess) * VISIT.itemsize), VISIT)


def tie(ties: Ties, graph: Network, start: int) -> int:
    """Return SOURCE or SINK if ``start`` is tied to that terminal, and otherwise INNER."""
    terminal, sign = SOURCE if ties.side[start] else SINK, 1 if ties.side[start] else -1
    ties.trail[0].node, ties.trail[0].found_from, ties.is_seen[start] = start, NONE, True
    front, back, found = 0, 1, NONE
    while front < back:
        node = ties.trail[front].node
        if ties.role[node] == terminal or sign * ties.excess[node] > ties.above:
            found = front
            break
        for arc in range(graph.first(node), graph.end(node)):
            head = graph.head(node, arc)
            if not (graph.is_open_back(node, arc) if sign > 0 else graph.is_open(node, arc)):
                continue
            if not ties.is_seen[head] and ties.above < (
                graph.residual(head, graph.reverse(arc)) if sign > 0 else graph.residual(node, arc)
            ):
                ties.trail[back].node, ties.trail[back].found_from = head, front
                ties.is_seen[head] = True
                back += 1
        ties.steps.add(1 + graph.end(node) - graph.first(node))
        front += 1
    for place in range(back):
        ties.is_seen[ties.trail[place].node] = False
    while found != NONE:
        ties.role[ties.trail[found].node] = terminal
        found = ties.trail[found].found_from
    role: int = ties.role[start]
    return role


def tie_round(ties: Ties, graph: Lattice, edited: Buffer, merged: Buffer, unsure: int) -> bool:
    """Update the sides in ``merged`` after an edit. A node that is not tied gets ``unsure``.

    A node can change sides only if it was ``edited`` or a neighbour changes, so only such nodes are
    tested. Returns whether the update finished within the budget.
    """
    is_listed, listed = sparse_bytes(len(merged)), sparse_bytes(4 * len(merged)).cast("i")
    front, back = 0, len(edited)
    with cython.nogil:
        for index in range(len(edited)):
            listed[index], is_listed[edited[index]] = edited[index], True
        while front < back and not ties.steps.over_budget():
            node = listed[front]
            front += 1
            role = tie(ties, graph, node) or unsure
            if role == merged[node]:
                continue
            merged[node] = role
            for arc in range(graph.degree):
                head = graph.head(node, arc)
                if not is_listed[head] and graph.margin <= head < len(merged) - graph.margin:
                    listed[back], is_listed[head] = head, True
                    back += 1
    return front == back
