"""A residual graph of exact numbers that can undo its last flow, and be split along a cut."""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s
from cutwater.kernels.support.exact_array import table_of, width_for
from cutwater.kernels.support.grouping import cursors_for

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.exact_array import ExactArray


class EdgeGraph:
    """A graph in which each edge has a slot at each end. The two slots are each other's ``twin``.

    Node v has the slots from ``starts[v]`` up to ``ends[v]``. Each edge has a ``forward`` and a
    ``backward`` capacity. ``separate`` may add up to ``spare`` nodes in all.

    ``kept`` holds the residuals that ``undo`` restores. ``touched`` lists one slot of each edge
    whose residuals may differ from ``kept``.
    """

    def __init__(
        self,
        nodes: int,
        tails: Buffer,
        heads: Buffer,
        forward: Buffer,
        backward: Buffer,
        spare: int = 0,
    ) -> None:
        self.nodes, self.most_nodes, self.slots = nodes, nodes + spare, 2 * len(tails)
        # The two arrays are interleaved, so that reading both costs one cache miss.
        self.starts, self.ends = np.zeros((self.most_nodes, 2), np.int32).T
        self.link, self.changed = zero_int32s(self.most_nodes), 0
        self.lay_out(tails, heads)
        width = width_for(forward if backward is forward else np.append(forward, backward))
        there = table_of(forward, width)
        back = there if backward is forward else table_of(backward, width)
        self.start_from(np.concatenate((there, back[::-1])).take(self.edges_of_slots(), axis=0))

    def lay_out(self, tails: Buffer, heads: Buffer) -> int:
        self.heads, self.twin = zero_int32s(self.slots), zero_int32s(self.slots)
        self.edges = zero_int32s(self.slots)
        cursors = cursors_for(self.nodes, (tails, heads))
        for node in range(self.nodes):
            self.starts[node] = self.ends[node] = cursors[node + 1]
        for edge in range(len(tails)):
            slot = self.ends[tails[edge]]
            self.ends[tails[edge]] += 1
            back = self.ends[heads[edge]]
            self.ends[heads[edge]] += 1
            self.heads[slot], self.heads[back] = heads[edge], tails[edge]
            self.twin[slot], self.twin[back] = back, slot
            self.edges[slot], self.edges[back] = edge, ~edge
        return 0

    def start_from(self, capacities: Buffer) -> None:
        self.kept, self.residuals = ExactArray(capacities), ExactArray(capacities.copy())
        self.is_open = zero_bytes(len(capacities))
        self.touched, self.is_touched = zero_int32s(len(capacities)), zero_bytes(len(capacities))
        for slot in range(self.slots):
            self.is_open[slot] = not self.kept.is_zero(slot)

    def edges_of_slots(self) -> Buffer:
        """For each slot its edge, or ``~edge`` if it runs backward. Invalid after ``separate``."""
        return np.asarray(self.edges)

    def degrees(self) -> ExactArray:
        """The capacity out of each node."""
        totals = self.kept.zeros(self.nodes)
        for node in range(self.nodes):
            for slot in range(self.starts[node], self.ends[node]):
                totals.add(node, self.kept, slot)
        return totals

    def push(self, slot: int, amounts: ExactArray, at: int) -> int:
        back = self.twin[slot]
        self.residuals.subtract(slot, amounts, at)
        self.residuals.add(back, amounts, at)
        self.is_open[slot], self.is_open[back] = not self.residuals.is_zero(slot), True
        if not self.is_touched[slot]:
            self.is_touched[slot] = self.is_touched[back] = True
            self.touched[self.changed] = slot
            self.changed += 1
        return 0

    def undo(self) -> int:
        """Remove all flow sent since the last ``keep``."""
        for index in range(self.changed):
            self.restore(self.touched[index])
            self.restore(self.twin[self.touched[index]])
        self.changed = 0
        return 0

    def keep(self) -> int:
        for index in range(self.changed):
            slot = self.touched[index]
            back = self.twin[slot]
            self.kept.copy(slot, self.residuals, slot)
            self.kept.copy(back, self.residuals, back)
            self.is_touched[slot] = self.is_touched[back] = False
        self.changed = 0
        return 0

    def restore(self, slot: int) -> int:
        self.residuals.copy(slot, self.kept, slot)
        self.is_open[slot], self.is_touched[slot] = not self.kept.is_zero(slot), False
        return 0

    def separate(self, side: Buffer, count: int, is_inside: Buffer) -> int:
        """Split the graph in two, between the first ``count`` nodes of ``side`` and the rest.

        Each part gets one new node, which stands for the other part contracted. Returns the new
        node that stands for ``side``. The node after it stands for the rest. The graph must be
        undirected, and carry no flow.
        """
        crossing = 0
        for index in range(count):
            for slot in range(self.starts[side[index]], self.ends[side[index]]):
                crossing += not is_inside[self.heads[slot]]
        if self.slots + 2 * crossing > len(self.heads):
            with cython.gil:
                self.make_room(2 * crossing)
        for_side = self.nodes
        for node in range(for_side, for_side + 2):
            self.starts[node] = self.ends[node] = self.slots
            self.slots += crossing
        self.nodes += 2
        for index in range(count):
            node = side[index]
            # Go backward, because a removed slot is replaced by the node's last slot.
            for slot in range(self.ends[node] - 1, self.starts[node] - 1, -1):
                if not is_inside[self.heads[slot]]:
                    self.redirect(self.heads[slot], self.twin[slot], for_side)
                    self.redirect(node, slot, for_side + 1)
        return for_side

    def redirect(self, node: int, slot: int, stand_in: int) -> int:
        """Point a slot of ``node`` at the new node ``stand_in``, merging parallel edges.

        Afterwards ``link[node]`` is the slot of ``stand_in`` that leads back to ``node``.
        """
        link = self.link[node]
        if self.starts[stand_in] <= link < self.ends[stand_in] and self.heads[link] == node:
            self.kept.add(link, self.kept, slot)
            self.kept.copy(self.twin[link], self.kept, link)
            self.restore(self.twin[link])
            self.remove(node, slot)
        else:
            link = self.link[node] = self.ends[stand_in]
            self.ends[stand_in] += 1
            self.heads[slot], self.heads[link] = stand_in, node
            self.twin[slot], self.twin[link] = link, slot
            self.kept.copy(link, self.kept, slot)
        return self.restore(link)

    def remove(self, node: int, slot: int) -> int:
        last = self.ends[node] = self.ends[node] - 1
        if slot != last:
            self.heads[slot], self.twin[slot] = self.heads[last], self.twin[last]
            self.twin[self.twin[slot]] = slot
            self.kept.copy(slot, self.kept, last)
            self.restore(slot)
        return 0

    def make_room(self, more: int) -> None:
        """Copy the slots into new arrays with no gaps, and with room for ``more`` slots."""
        starts, ends = np.asarray(self.starts)[: self.nodes], np.asarray(self.ends)[: self.nodes]
        counts = ends - starts
        shifts = ends - np.cumsum(counts)
        self.slots = counts.sum()
        used = np.zeros(more + self.nodes + self.slots + self.slots // 2, np.intp)
        used[: self.slots] = np.repeat(shifts, counts) + np.arange(self.slots)
        places = np.zeros(len(self.heads), np.int32)
        places[used[: self.slots]] = np.arange(self.slots)
        starts[:], ends[:] = starts - shifts, ends - shifts
        self.heads, self.twin = np.asarray(self.heads)[used], places[np.asarray(self.twin)[used]]
        self.start_from(self.kept.table[used])
