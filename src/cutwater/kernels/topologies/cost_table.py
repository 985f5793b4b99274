"""A dense or sparse matrix of costs, read in place and one row at a time.

A cost is a stored number times ``factor``, as a float. An infinite cost forbids its entry. A row
may also have an ``outside`` cost, which it pays if it takes no column. The outside cost is the
row's last entry, in an extra column that is either the row's own or shared by all rows. Rows from
``height`` on are dummies, for which every column costs 0.

An entry's key is its cost plus the price of its column. ``price`` splits a row's keys into small
groups called lanes, and keeps the least key of each lane, in loops that the compiler vectorises. A
search for low keys then reads only the few lanes whose least key is low.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.arena import Arena, address_of
    from cutwater.kernels.support.buffers import Buffer, prefetch
    from cutwater.kernels.support.floats import greater, lesser
    from cutwater.kernels.support.steps import StepCounter

    GROUPS: int
    DEPTH: int
    BLOCK_SIZE: int
    LOOK_AHEAD: int
    INFINITY: float
    fabs: Callable[[float], float]
    memcmp: Callable[[object, object, int], int]
    rint: Callable[[float], float]
    groups: list[float]
    minima: list[float]
    most: list[float]


class CostTable:
    """A matrix of costs over the flat array ``values``.

    In a sparse table, a row has the entries from ``starts[row]`` up to ``starts[row + 1]``, and may
    list a column more than once. The table's solvers take their working memory from its ``arena``.
    """

    if not cython.compiled:
        column: Callable[[int], int]
        cost: Callable[[int], float]
        key: Callable[[int], float]

    def __init__(
        self,
        values: Buffer,
        height: int,
        cols: int,
        factor: float,
        starts: Buffer = None,
        columns: Buffer = None,
        outside: Buffer = None,
        shares_outside: bool = False,
    ) -> None:
        self.steps, self.arena = StepCounter.__new__(StepCounter), Arena.__new__(Arena)
        self.array, self.factor, dtype = values, factor, values.dtype
        self.kind = ord(dtype.kind) + cython.cast(cython.int, dtype.itemsize)
        self.is_sparse, self.has_outside = starts is not None, outside is not None
        if self.is_sparse:
            self.starts, self.columns = starts, columns
        if self.has_outside:
            self.outside, self.shares_outside = outside, shares_outside
        self.point_at(address_of(values), height, cols)

    def point_at(self, numbers: Buffer, height: int, cols: int) -> int:
        """Start on a table of these numbers. This takes back all the memory of the arena."""
        self.numbers, self.height, self.cols, self.width = numbers, height, cols, cols
        self.longest, self.entries = cols, height * cols
        if self.is_sparse:
            self.longest, self.entries = 0, self.starts[height]
            for row in range(height):
                self.longest = max(self.longest, self.starts[row + 1] - self.starts[row])
        if self.has_outside:
            self.longest, self.entries = self.longest + 1, self.entries + height
            self.width += 1 if self.shares_outside else height
        room = max(self.width, self.longest) + GROUPS
        self.arena.rewind()
        self.widened = cython.cast("double*", self.arena.take(16 * room))
        self.found = cython.cast("int32_t*", self.arena.take(8 * room))
        self.least, self.low_lanes = self.widened + room, self.found + room
        self.has_bad_entry = False
        self.groups = GROUPS  # A loop to a constant would be unrolled, and then not vectorised.
        return 0

    def load(self, row: int) -> int:
        self.places, self.values = cython.NULL, self.widened
        if row >= self.height:
            self.length = self.stored = self.width
            for at in range(self.width):
                self.widened[at] = 0
            return self.steps.add(self.length)
        first, self.stored = row * self.cols, self.cols
        if self.is_sparse:
            first, self.stored = self.starts[row], self.starts[row + 1] - self.starts[row]
        self.length = self.stored + self.has_outside
        if self.has_outside:
            self.outside_cost = self.outside[row]
            self.outside_column = self.cols + (0 if self.shares_outside else row)
        if not self.stored:
            return 0
        if self.is_sparse:
            self.places = cython.address(self.columns[first])
        self.values = self.read(first, self.stored)
        return self.steps.add(self.length)

    def read(self, first: int, count: int) -> Buffer:
        """Point to some stored numbers as doubles. Other types are converted into ``widened``."""
        if self.kind == ord("f") + 8:
            return cython.cast("double*", self.numbers) + first
        if self.kind == ord("f") + 4:
            widen(cython.cast("float*", self.numbers) + first, self.widened, count)
        elif self.kind == ord("i") + 8:
            widen(cython.cast("int64_t*", self.numbers) + first, self.widened, count)
        else:
            widen(cython.cast("int32_t*", self.numbers) + first, self.widened, count)
        return self.widened

    def number(self, row: int, column: int) -> float:
        """The stored number of an entry, which must exist."""
        at = self.starts[row] if self.is_sparse else row * self.cols + column
        while self.is_sparse and self.columns[at] != column:
            at += 1
        number: float = self.read(at, 1)[0]
        return number

    def are_equal(self, row: int, other: int) -> bool:
        """Whether two rows store the same bytes, in a dense table with no outside."""
        if self.is_sparse or self.has_outside or max(row, other) >= self.height:
            return False
        size = self.cols * (8 if self.kind in (ord("f") + 8, ord("i") + 8) else 4)
        return not memcmp(self.numbers + row * size, self.numbers + other * size, size)

    def cost_in(self, row: int, column: int) -> float:
        """Load a row, and find its cost in this column, which is infinite if it has none."""
        self.load(row)
        if not self.places and column < self.stored:
            return self.cost(column)
        for at in range(self.length):
            if self.column(at) == column:
                return self.cost(at)
        return INFINITY

    def costs_of(self, columns: Buffer, costs: Buffer) -> None:
        """Write the cost of each row's item of ``columns``."""
        for row in range(self.height):
            is_out = columns[row] >= self.cols
            costs[row] = (
                self.outside[row] if is_out else self.number(row, columns[row]) * self.factor
            )

    def price(self, row: int, prices: Buffer) -> int:
        """Load a row, and find the least key of each lane at these prices.

        A key of NaN or minus infinity sets ``has_bad_entry``.
        """
        self.load(row)
        least, factor, bad, count = self.least, self.factor, 0, self.stored
        self.prices, self.blocks = prices, 0
        if not self.places and count >= BLOCK_SIZE:  # The last block overlaps the one before.
            self.blocks, count = (count + BLOCK_SIZE - 1) // BLOCK_SIZE, 0
        for block in range(self.blocks):
            first = min(block * BLOCK_SIZE, self.stored - BLOCK_SIZE)
            values, some = self.values + first, prices + first
            for line in range(BLOCK_SIZE // 8):
                prefetch(values + LOOK_AHEAD + 8 * line)
            for lane in range(GROUPS):  # Vectorised.
                low = total = values[lane] * factor + some[lane]
                for step in range(1, DEPTH):
                    key = values[lane + step * GROUPS] * factor + some[lane + step * GROUPS]
                    low, total = lesser(key, low), total + key
                groups[lane] = low
                bad |= 0 if total > -INFINITY else -1
            for lane in range(GROUPS):
                least[lane] = groups[lane]
            least += GROUPS
        # In a short or sparse row, each key has a lane to itself.
        values = self.values
        if self.places:
            for lane in range(count):
                least[lane] = values[lane] * factor + prices[self.places[lane]]
        else:
            for lane in range(count):  # Vectorised.
                least[lane] = values[lane] * factor + prices[lane]
        for lane in range(count):  # Vectorised.
            bad |= 0 if least[lane] > -INFINITY else -1
        for lane in range(GROUPS):
            least[count + lane] = INFINITY
        if self.length > self.stored:
            least[count], count = self.key(self.stored), count + 1
        self.lanes = self.blocks * GROUPS + count
        self.has_bad_entry |= bad != 0
        return 0

    def gather(self, limit: float) -> int:
        """List in ``found`` the positions of the priced row's keys that are below ``limit``.

        Returns how many there are.
        """
        least, lanes = self.least, self.low_lanes
        values, prices, factor = self.values, self.prices, self.factor
        found, deep, low, count = self.found, self.blocks * GROUPS, 0, 0
        for lane in range(deep):
            lanes[low] = lane
            low += least[lane] < limit
        for index in range(low):
            first = (lanes[index] & -GROUPS) * DEPTH
            at = min(first, self.stored - BLOCK_SIZE) + (lanes[index] & GROUPS - 1)
            for _ in range(DEPTH):
                found[count] = at
                count += (values[at] * factor + prices[at] < limit) & (at >= first)
                at += GROUPS
        for lane in range(deep, self.lanes):
            found[count] = lane + self.length - self.lanes
            count += least[lane] < limit
        return count

    def gather_nearer(self, base: float, distances: Buffer, limit: float) -> int:
        """List in ``found`` the positions of the loaded row's keys that shorten a path.

        Such a key plus ``base`` is below both ``limit`` and its column's item of ``distances``.
        Returns how many there are.
        """
        values, prices, factor, found = self.values, self.prices, self.factor, self.found
        places, count, first = self.places, 0, 0
        while not places and first + 2 * GROUPS <= self.stored:
            is_any = 0
            for at in range(first, first + 2 * self.groups):  # Vectorised.
                distance = base + (values[at] * factor + prices[at])
                is_any |= -1 if distance < lesser(distances[at], limit) else 0
            if is_any:
                for at in range(first, first + 2 * GROUPS):
                    distance, found[count] = base + (values[at] * factor + prices[at]), at
                    count += distance < lesser(distances[at], limit)
            first += 2 * GROUPS
        if places:
            first = self.stored
            for at in range(first):
                distance, found[count] = base + (values[at] * factor + prices[places[at]]), at
                count += distance < lesser(distances[places[at]], limit)
        for at in range(first, self.length):
            found[count] = at
            count += base + self.key(at) < lesser(distances[self.column(at)], limit)
        return count

    def lower_slacks(self, value: float, slacks: Buffer) -> None:
        """Lower each column's slack to the loaded row's key there, less ``value``."""
        values, prices, factor = self.values, self.prices, self.factor
        dense = 0 if self.places else self.stored
        for at in range(dense):  # Vectorised.
            slacks[at] = lesser(values[at] * factor + prices[at] - value, slacks[at])
        for at in range(dense, self.length):
            slacks[self.column(at)] = lesser(self.key(at) - value, slacks[self.column(at)])

    def low_key(self, rank: int) -> float:
        """Estimate the key of this ``rank`` in the priced row, counting from the lowest.

        About ``rank`` or more keys are at or below the result, and seldom more than twice as many
        are below it.
        """
        least, rows = self.least, (self.lanes + GROUPS - 1) // GROUPS
        for group in range(GROUPS):
            minima[group] = least[group]
        for block in range(1, rows):
            for group in range(self.groups):  # Vectorised.
                minima[group] = lesser(least[block * GROUPS + group], minima[group])
        # Bisect: count the minima below one candidate, and narrow the range of candidates.
        low, high = -INFINITY, INFINITY
        for group in range(GROUPS):
            key = minima[group]
            if low < key <= high:
                below = 0
                for other in range(self.groups):  # Vectorised.
                    below -= -1 if minima[other] < key else 0
                if below > rank:
                    high = key
                    continue
                low = key
                if below >= rank - 2:
                    break
        return low

    def largest(self) -> float:
        """As ``find_largest``, for a caller that holds the GIL."""
        with cython.nogil:
            size = self.find_largest()
        return size

    def find_largest(self) -> float:
        """The largest absolute value of a finite cost, leaving out the outside costs."""
        for group in range(GROUPS):
            most[group] = 0
        for row in range(self.height):
            self.load(row)
            first = 0
            while first < self.stored:
                for group in range(min(GROUPS, self.stored - first)):  # Vectorised.
                    size = fabs(self.values[first + group])
                    size = size if size < INFINITY else 0
                    most[group] = size if size > most[group] else most[group]
                first += GROUPS
        size = 0
        for group in range(GROUPS):
            size = max(size, most[group])
        return size * fabs(self.factor)

    def count_dearest(self, row: int) -> int:
        """How many of a row's entries have its greatest cost."""
        self.load(row)
        dearest, count = -INFINITY, 0
        for at in range(self.stored):
            dearest = greater(self.cost(at), dearest)
        for at in range(self.stored):  # Vectorised.
            count += self.cost(at) == dearest
        return count

    def is_whole(self, scale: float) -> bool:
        """As ``scales_to_whole``, for a caller that holds the GIL."""
        with cython.nogil:
            is_whole = self.scales_to_whole(scale)
        return is_whole

    def scales_to_whole(self, scale: float) -> bool:
        """Whether every stored number times ``scale`` is a whole number."""
        broken = 0
        for row in range(self.height):
            self.load(row)
            for at in range(self.stored):  # Vectorised.
                scaled = self.values[at] * scale
                broken |= 0 if rint(scaled) == scaled else -1
            if broken:
                break
        return not broken


def widen(values: Buffer, widened: Buffer, count: int) -> None:
    for at in range(count):  # Vectorised for 2 of 3 types.
        widened[at] = values[at]
