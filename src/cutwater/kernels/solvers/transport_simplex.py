"""The network simplex method for a table of costs, with exact amounts of any size.

The nodes are the columns and then the rows. The last row is a dummy, and is the root of the tree.
Every arc leads from a row to a column and has no limit, so only the arcs of the tree carry flow.
Each pass over the table adds the best entries to a list, and pivots then use only that list.

The amounts must be such that no arc of a tree ever carries 0. Then every pivot lowers the cost.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_doubles
from cutwater.kernels.topologies.shortlist import ARC

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.exact_array import ExactArray
    from cutwater.kernels.topologies.basis import Basis
    from cutwater.kernels.topologies.cost_table import GROUPS, CostTable
    from cutwater.kernels.topologies.neighbours import NONE
    from cutwater.kernels.topologies.shortlist import best_of_next_block

    LISTED_PER_NODE: int
    INFINITY: float
    arc: Any
    rint: Callable[[float], float]


class Transport:
    """A transport plan as a spanning tree, with its prices and its list of candidate arcs.

    At first the root supplies every column, and every other row ships to the outside column.
    ``flows`` has the amount on the arc above each node, and a spare entry at the root's index. The
    costs are rounded to whole multiples of ``unit``.
    """

    def __init__(self, table: CostTable, unit: float, flows: ExactArray) -> None:
        self.table, self.unit, self.scale, self.flows = table, unit, 1 / unit, flows
        self.rows, self.cols = self.table.height + 1, self.table.width
        self.tree = tree = Basis(self.cols + self.rows - 1)
        for node in range(self.cols):
            tree.hang(node, tree.root, node, 0, 0)
        for row in range(self.rows - 1):
            tree.hang(self.cols + row, self.cols - 1, self.cols + row, 0, 0)
            cost = rint(self.table.outside[row] * self.scale)
            tree.prices[self.cols + row] = -cython.cast(cython.longlong, cost)
        tree.nodes[tree.root].size, tree.nodes[self.cols - 1].size = tree.root + 1, self.rows
        self.per_row = LISTED_PER_NODE * (self.rows + self.cols) // self.rows
        self.column_prices, self.listed = zero_doubles(self.cols), 0
        size = (2 * LISTED_PER_NODE + 1) * (self.rows + self.cols)
        self.arcs: Buffer = np.frombuffer(zero_bytes(size * ARC.itemsize), ARC)

    def rounded(self, at: int) -> int:
        cost: int = cython.cast(cython.longlong, rint(self.table.cost(at) * self.scale))
        return cost

    def set_costs(self, table: CostTable, unit: float) -> int:
        """Switch to a new table of costs, keep the tree, and compute the prices again.

        The table must have a row for the root, and an entry for every arc of the tree.
        """
        self.table, self.unit, self.scale, self.listed = table, unit, 1 / unit, 0
        tree, nodes = self.tree, cython.address(self.tree.nodes[0])
        with cython.nogil:
            for row in range(self.cols, self.cols + self.rows):
                table.load(row - self.cols)
                for at in range(table.length):
                    node = table.column(at)
                    if nodes[node].parent == row:
                        tree.prices[node] = self.rounded(at)
                    elif nodes[row].parent == node and row != tree.root:
                        tree.prices[row] = -self.rounded(at)
            node = tree.after[tree.root]
            while node != tree.root:
                tree.prices[node] += tree.prices[nodes[node].parent]
                node = tree.after[node]
        return 0

    def offer(self, rows: Buffer, columns: Buffer) -> int:
        """Add these entries of a dense table to the list, while there is room. Rows must ascend."""
        with cython.nogil:
            for index in range(min(len(rows), len(self.arcs) - self.listed)):
                if not index or rows[index] != rows[index - 1]:
                    self.table.load(rows[index])
                if self.table.cost(columns[index]) < INFINITY:
                    arc = cython.address(self.arcs[self.listed])
                    arc.tail, arc.head = self.cols + rows[index], columns[index]
                    arc.cost = self.rounded(columns[index])
                    self.listed += 1
        return 0

    def solve(self) -> int:
        """Pivot until no entry of the table has a negative reduced cost.

        The list is refreshed after one pivot for each node. By then the prices have moved so far
        that a new pass over the table is worth its cost.
        """
        with cython.nogil:
            self.pivot_listed(2**62)
            while self.list_arcs():
                self.pivot_listed(self.tree.root)
        return 0

    def pivot_listed(self, most: int) -> int:
        arcs, prices = cython.address(self.arcs[0]), cython.address(self.tree.prices[0])
        block, cursor = 4, 0
        while block * block < self.listed:
            block += 1
        for _ in range(most):
            arc = best_of_next_block(
                arcs, self.listed, prices, block, cython.address(cursor), self.table.steps
            )
            if arc == NONE:
                break
            self.pivot(arcs[arc])
        return 0

    def read(self, rows: Buffer, columns: Buffer, places: Buffer) -> int:
        """Write the row and column of each tree arc, and the index of its amount in ``flows``."""
        for node in range(self.tree.root):
            parent, places[node] = self.tree.nodes[node].parent, self.tree.arc[node]
            rows[node], columns[node] = max(node, parent) - self.cols, min(node, parent)
        return 0

    def prices(self) -> Buffer:
        """The price of each column, and then each row's best key."""
        return np.asarray(self.tree.prices) * -self.unit

    def drop_dear_arcs(self) -> None:
        prices = cython.address(self.tree.prices[0])
        while self.listed > LISTED_PER_NODE * len(self.tree.nodes):
            mean, kept = 0.0, 0
            for at in range(self.listed):
                arc = self.arcs[at]
                mean += arc.cost + prices[arc.tail] - prices[arc.head]
            mean /= self.listed
            for at in range(self.listed):
                self.arcs[kept] = arc = self.arcs[at]
                kept += arc.cost + prices[arc.tail] - prices[arc.head] + 1 < mean
            self.listed = kept

    def list_arcs(self) -> int:
        """List each row's best few entries of negative reduced cost. Returns how many are new."""
        self.drop_dear_arcs()
        prices, found = cython.address(self.tree.prices[0]), cython.address(self.table.found[0])
        before = self.listed
        for column in range(self.cols):
            self.column_prices[column] = -prices[column] * self.unit
        for row in range(self.cols, self.cols + self.rows):
            self.table.price(row - self.cols, cython.address(self.column_prices[0]))
            limit = -(prices[row] + 0.25) * self.unit
            if self.per_row < GROUPS:
                limit = min(limit, self.table.low_key(self.per_row) + self.unit)
            count, first = self.table.gather(limit), 0
            stretch = (count + self.per_row - 1) // self.per_row
            while first < count:
                least, best = INFINITY, 0
                for index in range(first, min(first + stretch, count)):
                    key = self.table.key(found[index])
                    best, least = found[index] if key < least else best, min(key, least)
                arc.tail, arc.head, arc.cost = row, self.table.column(best), self.rounded(best)
                self.arcs[self.listed], first = arc, first + stretch
                self.listed += arc.cost + prices[row] < prices[arc.head]
        return self.listed - before

    def pivot(self, arc: Any) -> int:
        """Bring ``arc`` into the tree, in place of the first arc of its cycle to become empty.

        On the path up from the tail, flow falls on the arcs above rows. On the path up from the
        head, flow falls on the arcs above columns.
        """
        nodes, slots = cython.address(self.tree.nodes[0]), cython.address(self.tree.arc[0])
        one, other, top, length = arc.tail, arc.head, NONE, 0
        while one != other:
            if nodes[one].size < nodes[other].size:
                node, one = one, nodes[one].parent
                if node < self.cols:
                    continue
            else:
                node, other = other, nodes[other].parent
                if node >= self.cols:
                    continue
            if top == NONE or self.flows.is_less(slots[node], self.flows, slots[top]):
                top = node
            length += 2
        at_head, slot, size = top < self.cols, slots[top], nodes[top].size
        self.flows.copy(self.tree.root, self.flows, slot)
        self.send(arc.tail, one, False)
        self.send(arc.head, one, True)
        self.flows.copy(slot, self.flows, self.tree.root)
        inner, outer = arc.head if at_head else arc.tail, arc.tail if at_head else arc.head
        reduced = arc.cost + self.tree.prices[arc.tail] - self.tree.prices[arc.head]
        self.tree.move_subtree(top, inner, outer, one, reduced if at_head else -reduced)
        self.tree.turn_path(top, inner, outer, slot, 0, 0)
        return self.table.steps.add(4 * length + 2 * size)

    def send(self, node: int, apex: int, is_up: bool) -> int:
        """Send the amount in the spare entry of ``flows`` between ``node`` and ``apex``."""
        while node != apex:
            if (node >= self.cols) == is_up:
                self.flows.add(self.tree.arc[node], self.flows, self.tree.root)
            else:
                self.flows.subtract(self.tree.arc[node], self.flows, self.tree.root)
            node = self.tree.nodes[node].parent
        return 0
