"""Changes a residual network and writes each change down, so that it can be undone and redone.

Every change is an entry of one of four kinds:

- ``MOVE`` sends an amount along an arc, and moves that much excess from its tail to its head.
- ``WIDEN`` adds an amount to the residual of one arc.
- ``FEED`` adds an amount to the excess of one node.
- ``FLIP`` puts a node on the other side of the cut.

No signal is handled between recording a change and applying it, or during a replay. So the journal
always describes the network, even after Ctrl-C.
"""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.topologies.lattice import Network

    MOVE: int
    WIDEN: int
    FEED: int
    FLIP: int

ENTRY = np.dtype([("amount", "i8"), ("node", "i4"), ("arc", "i4"), ("kind", "i4")], align=True)


class Journal:
    """A list of changes to one network, to its ``excess`` and to the ``side`` of its cut.

    The journal ``is_full`` once it has more than ``limit`` entries. With a limit of 0, changes are
    applied but not recorded. ``stranded_change`` is the growth in the total positive excess.
    """

    if not cython.compiled:
        is_full: Callable[[], bool]
        length: int
        stranded_change: int

    def __init__(self, excess: Buffer, side: Buffer, limit: int) -> None:
        self.excess, self.side, self.limit, self.is_applied = excess, side, limit, True
        self.entries: Buffer = np.empty(8, ENTRY)

    def grow(self) -> int:
        entries = np.empty(2 * len(self.entries), ENTRY)
        self.copy_to(entries)
        self.entries = entries
        return 0

    def copy_to(self, entries: Buffer) -> None:
        entries[: self.length] = self.entries[: self.length]

    def feed(self, node: int, amount: int) -> None:
        before = self.excess[node]
        self.excess[node] = before + amount
        self.stranded_change += max(before + amount, 0) - max(before, 0)


def record(journal: Journal, graph: Network, kind: int, node: int, arc: int, amount: int) -> int:
    """Apply one change, and add it to the journal."""
    if journal.limit:
        if journal.length == len(journal.entries):
            with cython.gil:
                journal.grow()
        entry = cython.address(journal.entries[journal.length])
        entry.kind, entry.node, entry.arc, entry.amount = kind, node, arc, amount
        journal.length += 1
    make(journal, graph, kind, node, arc, amount)
    return 0


def make(journal: Journal, graph: Network, kind: int, node: int, arc: int, amount: int) -> None:
    if kind == MOVE:
        graph.push(node, arc, amount)
        journal.feed(node, -amount)
        journal.feed(graph.head(node, arc), amount)
    elif kind == WIDEN:
        graph.add(node, arc, amount)
    elif kind == FEED:
        journal.feed(node, amount)
    else:
        journal.side[node] = not journal.side[node]


def replay(journal: Journal, graph: Network, is_applied: bool) -> None:
    """Redo all the changes if ``is_applied``, and otherwise undo them.

    Does nothing if the journal is already in the state asked for.
    """
    if is_applied == journal.is_applied:
        return
    with cython.nogil:
        for index in range(journal.length):
            entry = journal.entries[index if is_applied else journal.length - 1 - index]
            amount = entry.amount if is_applied else -entry.amount
            make(journal, graph, entry.kind, entry.node, entry.arc, amount)
        journal.is_applied = is_applied


def change_excess(journal: Journal, graph: Network, nodes: Buffer, amounts: Buffer) -> int:
    """Add each amount to the excess of its node."""
    with cython.nogil:
        for index in range(len(nodes)):
            record(journal, graph, FEED, nodes[index], 0, amounts[index])
    return 0


def change_capacities(
    journal: Journal, graph: Network, tails: Buffer, arcs: Buffer, amounts: Buffer
) -> int:
    """Add each amount to the capacity of its arc.

    Flow that no longer fits goes back to the tail as excess. An arc that crosses the cut from the
    source's side is kept saturated.
    """
    with cython.nogil:
        for index in range(len(arcs)):
            tail, arc, amount = tails[index], arcs[index], amounts[index]
            room = graph.residual(tail, arc) + amount
            if room < 0:
                record(journal, graph, MOVE, tail, arc, room)
            record(journal, graph, WIDEN, tail, arc, amount)
            if room > 0 and journal.side[tail] > journal.side[graph.head(tail, arc)]:
                record(journal, graph, MOVE, tail, arc, room)
    return 0
