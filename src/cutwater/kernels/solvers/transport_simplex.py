"""The network simplex method for a table of costs, with exact amounts of any size.

The nodes are the columns and then the rows. The last row is a dummy, and is the root of the tree.
Every arc leads from a row to a column and has no limit, so only the arcs of the tree carry flow.
Each pass over the table adds the best entries to a list, and pivots then use only that list.

The amounts are perturbed in some added low bits. There, each row supplies 1 more, and each column
demands more than all the rows' additions together. No set of nodes without the dummy then balances,
so no arc of a tree ever carries 0, and every pivot lowers the cost.
"""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.support.arena import address_of
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.exact_array import WORD_BITS, ExactArray, add_words, is_less_words
    from cutwater.kernels.support.words import (
        add_shifted,
        bit_length,
        length_of_total,
        no_words,
        word_from,
    )
    from cutwater.kernels.topologies.basis import Basis
    from cutwater.kernels.topologies.cost_table import GROUPS, CostTable
    from cutwater.kernels.topologies.market import doubt_of
    from cutwater.kernels.topologies.neighbours import NONE
    from cutwater.kernels.topologies.shortlist import best_of_next_block

    LISTED_PER_NODE: int
    THRIFT: int
    INFINITY: float
    Arc: Any
    arc: Any
    fabs: Callable[[float], float]
    rint: Callable[[float], float]


class Transport:
    """A transport plan as a spanning tree, with its prices and its list of candidate arcs.

    At first the root supplies every column, and every other row ships to the outside column.
    ``masses`` has the supplies and then the demands. ``flows`` has the amounts on the tree's arcs,
    and one spare entry for ``write_plan``. The costs are rounded to whole multiples of ``unit``,
    and the cost of a cycle is then wrong by less than ``window``.
    """

    def __init__(self, table: CostTable, masses: ExactArray) -> None:
        self.table, self.tree, self.flows = table, Basis(0), no_words()
        self.start(masses)

    def start(self, masses: ExactArray) -> int:
        """As ``restart``, for a caller that holds the GIL."""
        with cython.nogil:
            self.restart(masses)
        return 0

    def restart(self, masses: ExactArray) -> int:
        """Start again from the first tree, for the costs that the table has now."""
        self.measure_table()
        self.rows, self.cols = self.table.height + 1, self.table.width
        root = self.cols + self.rows - 1
        self.tree.restart(root)
        for node in range(self.cols):
            self.tree.hang(node, root, node, 0, 0)
        for row in range(self.rows - 1):
            self.tree.hang(self.cols + row, self.cols - 1, self.cols + row, 0, 0)
            cost = rint(self.table.outside[row] * self.scale)
            self.tree.prices[self.cols + row] = -cython.cast(cython.longlong, cost)
        self.tree.nodes[root].size, self.tree.nodes[self.cols - 1].size = root + 1, self.rows
        self.per_row = LISTED_PER_NODE * (self.rows + self.cols) // self.rows
        self.room = (2 * LISTED_PER_NODE + 1) * (self.rows + self.cols)
        size = self.room * cython.sizeof(Arc) + 8 * (self.cols + root + 1)
        self.arcs: Buffer = cython.cast("Arc*", self.tree.arena.take(size))
        self.column_prices: Buffer = cython.cast(cython.p_double, self.arcs + self.room)
        self.falling: Buffer = cython.cast("int32_t*", self.column_prices + self.cols)
        self.rising: Buffer = self.falling + root + 1
        self.low_bits = bit_length(self.rows * self.cols) + 1
        self.flows.reset(root + 1, length_of_total(masses, root - 1) + self.low_bits)
        self.set_first_flows(masses)
        return 0

    def measure_table(self) -> int:
        """Bound the errors of floats, given that no price exceeds the cost of a tree path."""
        outside, rows = 0.0, min(self.table.height, self.table.cols) + 1
        for row in range(self.table.height if self.table.has_outside else 0):
            outside = max(outside, fabs(self.table.outside[row]))
        self.unit, self.window = doubt_of(2 * (rows * self.table.find_largest() + outside), rows, 0)
        self.scale, self.listed = 1 / self.unit, 0
        return 0

    def set_first_flows(self, masses: ExactArray) -> None:
        for node in range(self.tree.root):
            words = self.flows.start(node)
            add_shifted(words, self.rows if node < self.cols - 1 else 1, 0)
            if node != self.cols - 1:
                at = node - self.cols if node >= self.cols else self.rows - 1 + node
                for word in range(masses.width):
                    add_shifted(words, masses.start(at)[word], self.low_bits + word * WORD_BITS)

    def rounded(self, at: int) -> int:
        cost: int = cython.cast(cython.longlong, rint(self.table.cost(at) * self.scale))
        return cost

    def set_costs(self, table: CostTable) -> int:
        """Switch to a new table of costs, keep the tree, and compute the prices again.

        The table must have a row for the root, and an entry for every arc of the tree.
        """
        self.table = table
        tree, nodes = self.tree, self.tree.nodes
        with cython.nogil:
            self.measure_table()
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
            for index in range(min(len(rows), self.room - self.listed)):
                if not index or rows[index] != rows[index - 1]:
                    self.table.load(rows[index])
                if self.table.cost(columns[index]) < INFINITY:
                    arc = cython.address(self.arcs[self.listed])
                    arc.tail, arc.head = self.cols + rows[index], columns[index]
                    arc.cost = self.rounded(columns[index])
                    self.listed += 1
        return 0

    def improve(self, rows: Buffer, columns: Buffer, costs: Buffer, most: int) -> int:
        """List entries that the table lacks, while there is room, and make up to ``most`` pivots.

        No cost may be further from 0 than the table's largest.
        """
        with cython.nogil:
            self.drop_dear_arcs()
            for index in range(min(len(rows), self.room - self.listed)):
                arc = cython.address(self.arcs[self.listed])
                arc.tail, arc.head = self.cols + rows[index], columns[index]
                arc.cost = cython.cast(cython.longlong, rint(costs[index] * self.scale))
                self.listed += 1
            self.pivot_listed(most, THRIFT)
        return 0

    def plant(self, rows: Buffer, columns: Buffer, costs: Buffer) -> int:
        """Replace the first tree. Each entry in turn ships all that its row and column have left.

        That uses up one of the two, which becomes a child of the other.
        """
        tree, nodes, flows = self.tree, self.tree.nodes, self.flows
        count = 0
        for index in range(len(rows)):
            row, column = self.cols + rows[index], columns[index]
            if nodes[row].size and nodes[column].size:
                node = row if flows.is_less(row, flows, column) else column
                nodes[node].parent, nodes[node].size = row + column - node, 0
                flows.subtract(nodes[node].parent, flows, node)
                flows.add(self.cols - 1, flows, node)
                cost = cython.cast(cython.longlong, rint(costs[index] * self.scale))
                tree.prices[node] = -cost if node == row else cost
                tree.link(tree.before[node], tree.after[node])
                self.falling[count], count = node, count + 1
        for index in range(count - 1, -1, -1):
            node = self.falling[index]
            tree.hang(node, nodes[node].parent, node, 0, 0)
            tree.prices[node] += tree.prices[nodes[node].parent]
        nodes[self.cols - 1].size = nodes[tree.root].size = 1
        node = tree.before[tree.root]
        while node != tree.root:
            nodes[nodes[node].parent].size += nodes[node].size
            node = tree.before[node]
        return 0

    def arcs_from_leaves(self) -> Buffer:
        """The rows and the columns of the tree's arcs. Each comes after all those below it."""
        ends = result = np.empty((2, self.tree.root), np.int64)
        node = self.tree.root
        for at in range(self.tree.root):
            node = self.tree.before[node]
            parent = self.tree.nodes[node].parent
            ends[0, at], ends[1, at] = max(node, parent) - self.cols, min(node, parent)
        return result

    def solve(self) -> int:
        """As ``run``, for a caller that holds the GIL."""
        with cython.nogil:
            self.run()
        return 0

    def run(self) -> int:
        """Pivot until no entry of the table has a negative reduced cost.

        The list is refreshed after one pivot for each node. By then the prices have moved so far
        that a new pass over the table is worth its cost.
        """
        self.pivot_listed(2**62, 1)
        while self.list_arcs():
            self.pivot_listed(self.tree.root, 1)
        return 0

    def pivot_listed(self, most: int, thrift: int) -> int:
        arcs, prices = self.arcs, self.tree.prices
        block, cursor = 4, 0
        while block * block * thrift * thrift < self.listed:
            block += 1
        for _ in range(most):
            arc = best_of_next_block(
                arcs, self.listed, prices, block, cython.address(cursor), self.table.steps
            )
            if arc == NONE:
                break
            self.pivot(arcs[arc])
        return 0

    def has_near_tie(self) -> bool:
        """As ``finds_near_tie``, for a caller that holds the GIL."""
        with cython.nogil:
            is_tied = self.finds_near_tie()
        return is_tied

    def finds_near_tie(self) -> bool:
        """Whether any entry outside the tree has a reduced cost within the window."""
        nodes = self.tree.nodes
        self.price_columns()
        for row in range(self.rows):
            node = self.cols + row
            above = NONE if node == self.tree.root else nodes[node].parent
            self.table.price(row, self.column_prices)
            limit = self.window - self.tree.prices[node] * self.unit
            for index in range(self.table.gather(limit)):
                column = self.table.column(self.table.found[index])
                if nodes[column].parent != node and column != above:
                    return True
        return False

    def read(self) -> tuple[Buffer, int, ExactArray, bool]:
        """Return the tree's arcs, as ``write_plan`` lists them.

        The result has their ends; how many ship anything; their amounts; and ``is_short``.
        """
        ends, amounts = np.empty((3, self.tree.root), np.int64), no_words()
        used = self.write_plan(cython.cast("int64_t*", address_of(ends)), amounts)
        return ends, used, amounts, self.is_short

    def write_plan(self, ends: Buffer, amounts: ExactArray) -> int:
        """List the tree's arcs, without the perturbation. Returns how many ship anything.

        Those come first. ``ends`` gets the rows of all the arcs, then their columns, and then their
        flat indices. ``is_short`` is set to whether any supply goes to the outside.
        """
        count, width, spare = self.tree.root, self.flows.width, self.flows.start(self.tree.root)
        amounts.reset(count + 1, (width - 1) * WORD_BITS)
        used, last, self.is_short = 0, count, False
        for node in range(count):
            parent = self.tree.nodes[node].parent
            row, column = max(node, parent) - self.cols, min(node, parent)
            self.flows.copy(count, self.flows, self.tree.arc[node])
            add_shifted(spare, 1, self.low_bits - 1)
            for word in range(width):
                bit = self.low_bits + word * WORD_BITS
                amounts.start(count)[word] = word_from(spare, width, bit)
            is_real = row < self.rows - 1 and not amounts.is_zero(count)
            self.is_short |= is_real and column == self.cols - 1
            if is_real and column < self.cols - 1:
                at, used = used, used + 1
            else:
                at = last = last - 1
            ends[at], ends[count + at] = row, column
            ends[2 * count + at] = row * (self.cols - 1) + column
            amounts.copy(at, amounts, count)
        return used

    def price_columns(self) -> None:
        for column in range(self.cols):
            self.column_prices[column] = -self.tree.prices[column] * self.unit

    def prices(self) -> Buffer:
        """The price of each column, and then each row's best key."""
        prices = result = np.empty(self.tree.root + 1)
        for node in range(self.tree.root + 1):
            prices[node] = self.tree.prices[node] * -self.unit
        return result

    def drop_dear_arcs(self) -> None:
        prices = self.tree.prices
        while self.listed > LISTED_PER_NODE * (self.rows + self.cols):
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
        prices, found = self.tree.prices, cython.address(self.table.found[0])
        before = self.listed
        self.price_columns()
        for row in range(self.cols, self.cols + self.rows):
            self.table.price(row - self.cols, self.column_prices)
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
        nodes, slots = self.tree.nodes, self.tree.arc
        falling, rising = self.falling, self.rising
        flows, width = self.flows.start(0), self.flows.width
        one, other, falls, rises = arc.tail, arc.head, 0, 0
        while one != other:  # No branch here, as neither choice can be predicted.
            at_tail = nodes[one].size < nodes[other].size
            node = one if at_tail else other
            parent, is_falling = nodes[node].parent, (node >= self.cols) == at_tail
            one, other = parent if at_tail else one, other if at_tail else parent
            falling[falls] = rising[rises] = node
            falls, rises = falls + is_falling, rises + (not is_falling)
        top = falling[0]
        for at in range(1, falls):
            node = falling[at]
            is_less = is_less_words(flows + slots[node] * width, flows + slots[top] * width, width)
            top = node if is_less else top
        at_head, slot, size = top < self.cols, slots[top], nodes[top].size
        # The entering arc takes over the slot of the leaving arc, whose amount it will carry.
        amount = flows + slot * width
        for at in range(rises):
            add_words(flows + slots[rising[at]] * width, amount, width, 1)
        for at in range(falls):
            add_words(flows + slots[falling[at]] * width, amount, width, -(falling[at] != top))
        inner, outer = arc.head if at_head else arc.tail, arc.tail if at_head else arc.head
        reduced = arc.cost + self.tree.prices[arc.tail] - self.tree.prices[arc.head]
        self.tree.move_subtree(top, inner, outer, one, reduced if at_head else -reduced)
        self.tree.turn_path(top, inner, outer, slot, 0, 0)
        return self.table.steps.add(4 * (falls + rises) + 2 * size)
