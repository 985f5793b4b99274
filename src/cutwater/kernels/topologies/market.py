"""The state of an assignment: a price for each column, and the column that each row holds.

Each row keeps a short list of the columns with its lowest keys, and a bound on all the other keys.
Prices only rise, so a bound stays true. A row is read again only when its list has no key within
the bound.

``choose`` finds a row's best column. ``value`` is the key of the column that a row holds.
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

# Keys closer than this tie. Where a cost underflows, two ways to add its price may differ.
UNDERFLOW = 2.0**-1000
BIDDER = np.dtype([("bound", float), ("paid", float), ("column", np.int32), ("count", np.int32)])


class Market:
    """The table must have no more rows than columns, counting the outside ones."""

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
        """Bring the rows up to this number. Any beyond the table's height are dummies."""
        with cython.nogil:
            for row in range(self.rows, rows):
                self.bidders[row].column = NONE
                self.relist(row)
        self.unmatched += rows - self.rows
        self.rows = rows
        return 0

    def relist(self, row: int) -> int:
        """Make the row's list anew. The table is left on that row."""
        self.table.price(row, cython.address(self.prices[0]))
        found, length = cython.address(self.table.found[0]), self.table.length
        bound = INFINITY if length <= self.capacity else self.table.low_key(RANK)
        count = self.table.gather(bound)
        while count > self.capacity:  # Move the median of three keys down to be the bound.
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
            # Equal rows start at different places, so that they list different columns.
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
        """The least price. A column that no real row holds has this one."""
        least = INFINITY
        for column in range(self.table.width):
            least = min(least, self.prices[column])
        return least

    def measure(self, values: Buffer, columns: Buffer) -> tuple[float, float]:
        """Dismiss the dummies, and give each row's value and column. All rows must hold one.

        Returns the size of the largest value or price. It also returns the widest gap by which the
        errors of floats have left a row above its best key, or a free column above the floor.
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
