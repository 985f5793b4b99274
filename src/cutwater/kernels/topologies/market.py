"""The state of an assignment: a price for each column, and the column that each row holds.

A key is an entry's cost plus its column's price. Each row keeps a short list of the columns with
its lowest keys, and a lower bound on all its other keys. Prices only rise, so a bound stays valid.
A row is read from the table again only when every key on its list is above the bound.

``choose(row)`` finds a row's best column. ``value(row)`` is the key of the column that it holds.
"""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.floats import as_double, greater, lesser, ordered
    from cutwater.kernels.topologies.cost_table import CostTable
    from cutwater.kernels.topologies.neighbours import NONE

    Bidder: type
    RANK: int
    LONGEST_LIST: int
    SHORTEST_LIST: int
    LONG_ROW: int
    INFINITY: float
    fabs: Callable[[float], float]
    PyBytes_FromStringAndSize: Callable[[object, int], bytes]

# Keys closer than this count as equal, as an underflowing cost can give slightly different keys.
UNDERFLOW = 2.0**-1000

# The unit of doubt is this far below the largest price. A reduced cost in floats is then wrong by
# less than a third of a unit.
PRECISION = 2.0**-47
FINEST = 2.0**-900  # The least unit. It is far above the error of a float that underflows.


def doubt_of(size: float, rows: int, gap: float) -> tuple[float, float]:
    """Bound the error of floats in one entry, and in any cycle through at most ``rows`` rows.

    ``size`` is the largest price. ``gap`` is the most by which any row is above its best entry.
    """
    exponent = ordered(max(size * PRECISION, gap, FINEST)) >> 52
    unit = as_double((exponent + 1) << 52)  # The next power of two.
    return unit, 2 * (rows + 3) * unit


class Market:
    """The prices, owners and short lists for one cost table.

    The table must have no more rows than columns, counting the outside columns.

    ``originals[row]`` is an earlier row that is known to equal this one, or else the row itself.
    """

    if not cython.compiled:
        choose: Callable[[int], int]
        expect: Callable[[int], None]
        value: Callable[[int], float]
        release: Callable[[int], None]
        hold: Callable[[int, int, float], None]
        raise_price: Callable[[int, float], None]
        best: int
        best_key: float
        second_key: float
        table: CostTable

    def start(self) -> int:
        """Set all prices to 0, and list the columns of each row of the table."""
        self.allocate()
        return self.add_rows(self.table.height)

    def allocate(self) -> int:
        """Make room for the rows, and make every column free, at a price of 0."""
        self.rows = self.unmatched = 0
        width, self.capacity = self.table.width, min(self.table.longest, LONGEST_LIST)
        if width > self.table.height:  # Dummy rows have every column.
            self.capacity = min(width, LONGEST_LIST)
        self.prices = cython.cast("double*", self.table.arena.take(16 * width))
        self.slacks = self.prices + width
        self.owners = cython.cast("int32_t*", self.table.arena.take(8 * width))
        self.originals = self.owners + width
        self.bidders = cython.cast("Bidder*", self.table.arena.take(cython.sizeof(Bidder) * width))
        self.costs = cython.cast("double*", self.table.arena.take(8 * width * self.capacity))
        self.columns = cython.cast("int32_t*", self.table.arena.take(4 * width * self.capacity))
        for column in range(width):
            self.prices[column], self.owners[column] = 0, NONE
        return 0

    def add_rows(self, rows: int) -> int:
        """Add unmatched rows until there are ``rows``. Any past the table's height are dummies."""
        for row in range(self.rows, rows):
            self.bidders[row].column, self.originals[row] = NONE, min(row, self.table.height)
            if row and self.table.cols >= LONG_ROW and self.are_alike(row, row - 1):
                self.bidders[row].count, self.bidders[row].bound = 0, -INFINITY  # Listed on use.
            else:
                self.relist(row)
        self.unmatched += rows - self.rows
        self.rows = rows
        return 0

    def are_alike(self, row: int, other: int) -> bool:
        """Whether two rows are equal. If so, they get the same item of ``originals``."""
        if self.originals[row] != self.originals[other] and not self.table.are_equal(row, other):
            return False
        first = min(self.originals[row], self.originals[other])
        self.originals[row] = self.originals[other] = first
        return True

    def relist(self, row: int) -> int:
        """Rebuild the row's short list and bound. The row stays loaded and priced in the table."""
        self.table.price(self.originals[row], self.prices)
        found, length = self.table.found, self.table.length
        bound = INFINITY if length <= self.capacity else self.table.low_key(RANK)
        count = self.table.gather(bound)
        while count > self.capacity:  # Lower the bound to the median of three listed keys.
            one, other, third = (
                self.table.key(found[0]),
                self.table.key(found[count // 2]),
                self.table.key(found[count - 1]),
            )
            bound, kept = greater(lesser(one, other), lesser(greater(one, other), third)), 0
            for index in range(count):
                found[kept] = found[index]
                kept += self.table.key(found[index]) < bound
            count = kept
        if count < SHORTEST_LIST and bound < INFINITY:
            # Add tied columns. Each row starts elsewhere, so equal rows list different columns.
            at = cython.cast(cython.longlong, row) * SHORTEST_LIST % length
            for _ in range(length):
                found[count] = at
                count += fabs(self.table.key(at) - bound) < UNDERFLOW
                at = at + 1 if at + 1 < length else 0
                if count == self.capacity:
                    break
        for at in range(count):
            self.costs[row * self.capacity + at] = self.table.cost(found[at])
            self.columns[row * self.capacity + at] = self.table.column(found[at])
        self.bidders[row].bound, self.bidders[row].count = bound, count
        return 0

    def prefer_free(self, row: int) -> bool:
        """After ``choose``, switch to a free listed column that ties. Returns whether one does."""
        for at in range(row * self.capacity, row * self.capacity + self.bidders[row].count):
            column = self.columns[at]
            if (self.owners[column] == NONE) & (
                self.costs[at] + self.prices[column] <= self.best_key
            ):
                self.best = at
                return True
        return False

    def reduce_columns(self) -> int:
        """Make every column one of some row's best, by raising the prices of those in demand.

        There must be as many rows as columns. Each row's best columns stay among its best.
        """
        slacks, most = self.slacks, 0.0
        for column in range(self.table.width):
            slacks[column] = INFINITY
        for row in range(self.rows):
            if self.originals[row] != row:
                continue
            self.choose(row)
            if self.best_key < INFINITY:
                self.table.load(row)
                self.table.lower_slacks(self.best_key, slacks)
        for column in range(self.table.width):
            most = greater(slacks[column] if slacks[column] < INFINITY else 0, most)
        for column in range(self.table.width):
            self.raise_price(column, greater(most - slacks[column], 0))
        return 0

    def floor(self) -> float:
        """The lowest price, which is also the price of any column that no real row holds."""
        least = INFINITY
        for column in range(self.table.width):
            least = lesser(self.prices[column], least)
        return least

    def settle(self) -> int:
        """Free the columns that dummy rows hold, and set ``size`` and ``gap``.

        Every row must hold a column. ``size`` is the largest absolute value or price. ``gap`` is
        the worst rounding error: the most by which a row's value exceeds its best key, or a free
        column's price exceeds the floor.
        """
        gap, size, floor = 0.0, 0.0, self.floor()
        for row in range(self.table.height):
            self.choose(row)
            gap, size = max(gap, self.value(row) - self.best_key), max(size, fabs(self.value(row)))
        for column in range(self.table.width):
            size = max(size, self.prices[column])
            if not 0 <= self.owners[column] < self.table.height:
                self.owners[column], gap = NONE, max(gap, self.prices[column] - floor)
        self.size, self.gap = size, gap
        return 0

    def is_clearly_best(self, window: float) -> bool:
        """Whether the short lists show that no cycle of exchanges nearly ties with the assignment.

        This is a depth-first search of the graph that ``near_ties.exchanges`` builds. It gives up
        at the first cycle, or at a row with more near ties than its list holds.
        """
        hub, floor = self.table.height, self.floor()
        path = cython.cast("int32_t*", self.table.arena.take(8 * (hub + 1)))
        seen = path + hub + 1  # 0 for a new node, -1 for a finished one, or 1 + the arcs tried.
        for node in range(hub + 1):
            seen[node] = 0
        for root in range(hub):
            path[0], depth = root, 0 if seen[root] else 1
            while depth:
                node, head = path[depth - 1], NONE
                at = max(seen[node] - 1, 0)
                if node == hub:
                    while at < hub and head == NONE:
                        if self.prices[self.bidders[at].column] < floor + window:
                            head = at
                        at += 1
                else:
                    limit, first = self.value(node) + window, node * self.capacity
                    if self.bidders[node].bound < limit:
                        self.relist(node)
                        if self.bidders[node].bound < limit:
                            return False
                    while at < self.bidders[node].count and head == NONE:
                        column, at = self.columns[first + at], at + 1
                        is_near = self.costs[first + at - 1] + self.prices[column] < limit
                        if is_near & (self.owners[column] != node):
                            head = hub if self.owners[column] == NONE else self.owners[column]
                seen[node] = -1 if head == NONE else at + 1
                if head == NONE:
                    depth -= 1
                elif seen[head] > 0:
                    return False
                elif not seen[head]:
                    path[depth], depth = head, depth + 1
        return True

    def measure(self, values: Buffer, columns: Buffer) -> None:
        """Write each row's value and column."""
        for row in range(self.table.height):
            values[row], columns[row] = self.value(row), self.bidders[row].column

    def price_bytes(self) -> bytes:
        return PyBytes_FromStringAndSize(cython.cast("char*", self.prices), 8 * self.table.width)

    @property
    def price_array(self) -> Buffer:
        return np.frombuffer(self.price_bytes())
