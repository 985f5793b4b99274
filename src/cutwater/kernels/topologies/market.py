"""The state of an assignment: a price for each column, and the column that each row holds.

A key is an entry's cost plus its column's price. Each row keeps a short list of the columns with
its lowest keys, and a lower bound on all its other keys. Prices only rise, so a bound stays valid.
A row is read from the table again only when every key on its list is above the bound.

``choose(row)`` finds a row's best column. ``value(row)`` is the key of the column that it holds.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_doubles, zero_int32s

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.floats import greater, lesser
    from cutwater.kernels.topologies.cost_table import CostTable
    from cutwater.kernels.topologies.neighbours import NONE

    RANK: int
    LONGEST_LIST: int
    SHORTEST_LIST: int
    INFINITY: float
    fabs: Callable[[float], float]

# Keys closer than this count as equal, as an underflowing cost can give slightly different keys.
UNDERFLOW = 2.0**-1000
BIDDER = np.dtype([("bound", float), ("paid", float), ("column", np.int32), ("count", np.int32)])


class Market:
    """The prices, owners and short lists for one cost table.

    The table must have no more rows than columns, counting the outside columns.
    """

    if not cython.compiled:
        choose: Callable[[int], int]
        expect: Callable[[int], None]
        value: Callable[[int], float]
        release: Callable[[int], None]
        hold: Callable[[int, int, float], None]
        best: int
        best_key: float
        second_key: float

    def __init__(self, table: CostTable) -> None:
        self.table, self.rows, self.unmatched = table, 0, 0
        width, self.capacity = self.table.width, min(self.table.longest, LONGEST_LIST)
        if width > self.table.height:  # Dummy rows have every column.
            self.capacity = min(width, LONGEST_LIST)
        self.prices = self.price_array = np.zeros(width)
        self.owners = self.owner_array = np.empty(width, np.int32)
        self.owners[:] = NONE
        self.bidders: Buffer = np.frombuffer(zero_bytes(width * BIDDER.itemsize), BIDDER)
        self.costs = zero_doubles(width * self.capacity + 1)
        self.columns = zero_int32s(width * self.capacity + 1)
        self.add_rows(self.table.height)

    def add_rows(self, rows: int) -> int:
        """Add unmatched rows until there are ``rows``. Any past the table's height are dummies."""
        with cython.nogil:
            for row in range(self.rows, rows):
                self.bidders[row].column = NONE
                self.relist(row)
        self.unmatched += rows - self.rows
        self.rows = rows
        return 0

    def relist(self, row: int) -> int:
        """Rebuild the row's short list and bound. The row stays loaded and priced in the table."""
        self.table.price(row, cython.address(self.prices[0]))
        found, length = cython.address(self.table.found[0]), self.table.length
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

    def floor(self) -> float:
        """The lowest price, which is also the price of any column that no real row holds."""
        least = INFINITY
        for column in range(self.table.width):
            least = min(least, self.prices[column])
        return least

    def measure(self, values: Buffer, columns: Buffer) -> tuple[float, float]:
        """Write each row's value and column, and free the columns that dummy rows hold.

        Every row must hold a column. Returns ``(size, gap)``. ``size`` is the largest absolute
        value or price. ``gap`` is the worst rounding error: the most by which a row's value exceeds
        its best key, or a free column's price exceeds the floor.
        """
        gap, size, floor = 0.0, 0.0, self.floor()
        with cython.nogil:
            for row in range(self.table.height):
                self.choose(row)
                values[row], columns[row] = self.value(row), self.bidders[row].column
                gap, size = max(gap, values[row] - self.best_key), max(size, fabs(values[row]))
            for column in range(self.table.width):
                size = max(size, self.prices[column])
                if not 0 <= self.owners[column] < self.table.height:
                    self.owners[column], gap = NONE, max(gap, self.prices[column] - floor)
        return size, gap
