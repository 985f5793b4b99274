"""The Hungarian method as shortest augmenting paths (Tomizawa; Edmonds and Karp), on short lists.

Dijkstra's search leads from a row that holds no column to a column that no row holds. All the
entries outside a row's short list share one node in the heap, at the distance that the row's bound
gives. Few searches get far enough to read those entries.

Invariant: a row that holds a column has no lower key in any other column.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_doubles, zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.floats import as_double, ordered
    from cutwater.kernels.support.heap import Heap
    from cutwater.kernels.topologies.market import Market
    from cutwater.kernels.topologies.neighbours import NONE

    INFINITY: float
    nearer: list[int]

LABEL = np.dtype([("distance", float), ("cost", float), ("row", np.int32)], align=True)


class Hungarian:
    """Completes the assignment in a ``Market``.

    If no assignment exists, ``crowded`` lists some rows that together can use one column fewer than
    there are rows.
    """

    def __init__(self, market: Market) -> None:
        self.market, self.crowded = market, list[int]()
        self.width = width = self.market.table.width
        self.labels: Buffer = np.frombuffer(zero_bytes(width * LABEL.itemsize), LABEL)
        self.bases, self.found = zero_doubles(width), zero_int32s(width)
        self.heap, self.count = Heap(2 * width), 0
        for column in range(self.width):
            self.labels[column].distance = INFINITY

    def solve(self, budget: int) -> bool:
        """Give each unmatched row a column, within about ``budget`` steps.

        Returns whether every row now has a column.
        """
        market, is_stuck, steps = self.market, False, self.market.table.steps
        limit = steps.taken() + budget
        with cython.nogil:
            for row in range(market.rows):
                if market.bidders[row].column == NONE:
                    is_stuck = not self.search(row)
                    if is_stuck or steps.taken() > limit:
                        break
        if is_stuck:
            self.crowded = [row] + [market.owners[self.found[at]] for at in range(self.count)]
        return not market.unmatched

    def search(self, start: int) -> bool:
        """Give the row a column, if any can be reached."""
        self.market.choose(start)
        if self.market.best_key == INFINITY:
            return False
        node = self.market.columns[self.market.best]
        if self.market.owners[node] == NONE:
            self.market.hold(start, node, self.market.costs[self.market.best])
            self.market.unmatched -= 1
            return True
        self.radius, self.shortest, self.bases[start] = 0.0, INFINITY, -self.market.best_key
        has_dummy = start >= self.market.table.height
        self.scan(start)
        while self.heap.length:
            self.radius = as_double(self.heap.entries[1].key)
            if self.radius >= self.shortest:
                break
            node = self.heap.take()
            if node >= self.width:
                self.scan_rest(node - self.width)
                continue
            row = self.market.owners[node]
            if row < self.market.table.height or not has_dummy:  # All dummies are alike.
                has_dummy |= row >= self.market.table.height
                self.bases[row] = self.radius - self.market.value(row)
                self.scan(row)
        if self.shortest == INFINITY:
            return False
        self.augment()
        return True

    def scan(self, row: int) -> int:
        base, first, count = self.bases[row], row * self.market.capacity, 0
        costs = cython.address(self.market.costs[first])
        columns = cython.address(self.market.columns[first])
        for at in range(self.market.bidders[row].count):  # With no branch, as few are nearer.
            distance = base + (costs[at] + self.market.prices[columns[at]])
            nearer[count] = at
            count += (distance < self.labels[columns[at]].distance) & (distance < self.shortest)
        for index in range(count):
            cost, column = costs[nearer[index]], columns[nearer[index]]
            self.reach(column, base + (cost + self.market.prices[column]), row, cost)
        rest = max(base + self.market.bidders[row].bound, self.radius)
        if rest < self.shortest:
            self.heap.lower(self.width + row, ordered(rest))
        return self.market.table.steps.add(40 + 4 * self.market.bidders[row].count)

    def scan_rest(self, row: int) -> int:
        """Scan the entries outside the row's short list.

        Rebuilding the list is enough if that raises the bound. Otherwise the whole row is scanned.
        """
        bound, base = self.market.bidders[row].bound, self.bases[row]
        self.market.relist(row)
        if self.market.bidders[row].bound > bound:
            return self.scan(row)
        for index in range(self.market.table.gather(self.shortest - base)):
            at = self.market.table.found[index]
            distance = base + self.market.table.key(at)
            self.reach(self.market.table.column(at), distance, row, self.market.table.cost(at))
        return 0

    def reach(self, column: int, distance: float, row: int, cost: float) -> None:
        # Clamp the distance, so that rounding error cannot reopen a column already scanned.
        distance = distance if distance > self.radius else self.radius
        label = cython.address(self.labels[column])
        if distance < min(label.distance, self.shortest):
            if label.distance == INFINITY:
                self.found[self.count] = column
                self.count += 1
            label.distance, label.row, label.cost = distance, row, cost
            if self.market.owners[column] == NONE:
                self.shortest, self.end = distance, column
            else:
                self.market.expect(self.market.owners[column])
                self.heap.lower(column, ordered(distance))

    def augment(self) -> None:
        column = self.end
        while column != NONE:
            label = self.labels[column]
            before = self.market.bidders[label.row].column
            self.market.hold(label.row, column, label.cost)
            column = before
        self.market.unmatched -= 1
        for at in range(self.count):
            column = self.found[at]
            self.market.prices[column] += max(self.shortest - self.labels[column].distance, 0)
            self.labels[column].distance = INFINITY
        for at in range(self.heap.length):
            self.heap.place[self.heap.entries[at + 1].node] = 0
        self.count = self.heap.length = 0
