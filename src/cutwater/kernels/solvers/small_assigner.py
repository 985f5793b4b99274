"""The Hungarian method for a small dense table, on costs that are rounded to 32-bit integers.

It reads whole rows, in loops with no branch that the compiler vectorises. Small integers need no
rounding, so for them its answer is always exact. Otherwise it gives an answer only if every other
assignment is dearer by more than rounding can explain. That answer is then the one exact optimum,
which any other exact solver finds too.

A key is a rounded cost plus its column's price, and a row that holds a column has no lower key.
Rounded costs lie within ``LIMIT`` of 0. A search always has a free column, whose price is 0, so no
price and no final distance exceeds ``2 * LIMIT``, and no other distance exceeds ``6 * LIMIT``.
``CLOSED`` is ``8 * LIMIT``, and adding it to any of these stays within 32 bits.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.floats import lesser
    from cutwater.kernels.topologies.neighbours import NONE

    MOST_ROWS: int
    MOST_COLS: int
    MOST_ARCS: int
    MOST_EXACT: int
    LIMIT_BITS: int
    LIMIT: int
    CLOSED: int
    SPARE_BITS: int
    INFINITY: float
    ldexp: Callable[[float, int], float]
    is_integer: Callable[[Any], bool]
    top_bits: Callable[[Buffer, int], int]
    size_bits: Callable[[Any], int]
    rounded: Callable[[Any, float], int]
    distances: list[int]
    tolls: list[int]
    via: list[int]
    closed: list[int]
    reached: list[int]
    starts: list[int]
    heads: list[int]
    waiting: list[int]
    ready: list[int]


class SmallAssigner:
    """Holds a table of ``height`` rows and ``width`` columns, with ``stride`` items for each row.

    The items that fill a row up to the stride are in columns that are always closed. The costs
    are the table's times ``scale``, and ``is_exact`` says that none was rounded.

    Rounding moves each cost by less than 1, and so an exchange among all the rows by less than
    ``window``. Only keys within that window of their row's best can be part of a tie. If a row had
    no such rival when it was first read, ``lone_keys`` has its best key then. Prices only rise, so
    the row has no rival for as long as it holds a column at that key.
    """

    if not cython.compiled:
        costs: Buffer
        prices: list[int]
        owners: list[int]
        columns: list[int]
        lone_keys: list[int]
        height: int
        width: int
        stride: int
        scale: float
        is_exact: bool

    def solve(self) -> bool:
        """Give each row an item of ``columns``. Returns whether that is surely a best answer."""
        self.window = 2 * self.height + 1
        if self.height == self.width:
            self.reduce_columns()
        for column in range(self.stride):
            self.prices[column], self.owners[column] = 0 if column < self.width else CLOSED, NONE
        for row in range(self.height):
            self.augment(row)
        return self.is_exact or self.is_clearly_best()

    def reduce_columns(self) -> None:
        """Lower each column until its least cost is ``-LIMIT``, so that fewer rows compete.

        In a square table, that changes the cost of every assignment by the same amount.
        """
        stride = self.stride & -4
        for column in range(stride):
            tolls[column] = self.costs[column]
        for row in range(1, self.height):
            costs = self.costs + row * stride
            for column in range(stride):  # Vectorised.
                tolls[column] = min(tolls[column], costs[column])
        for row in range(self.height):
            costs = self.costs + row * stride
            for column in range(stride):  # Vectorised.
                costs[column] -= tolls[column] + LIMIT

    def augment(self, start: int) -> None:
        """Give a row a column, along a shortest path to a free column."""
        stride, costs, radius = self.stride & -4, self.costs + start * self.stride, CLOSED
        for column in range(stride):  # Vectorised.
            distances[column] = costs[column] + self.prices[column]
            radius = min(radius, distances[column])
        nearest, count, limit = 0, 0, radius + self.window
        for column in range(stride):  # Vectorised.
            near = -(distances[column] < limit)
            count, nearest = count - near, nearest + (column & near)
        self.lone_keys[start] = radius if count == 1 else CLOSED
        if count > 1:
            nearest = place_of(radius, distances, self.owners, stride)
        if self.owners[nearest] == NONE:
            self.owners[nearest], self.columns[start] = start, nearest
            return
        for column in range(stride):  # Vectorised.
            distances[column] -= radius
            tolls[column], via[column] = self.prices[column], start
        radius, count, row = 0, 0, start
        while self.owners[nearest] != NONE:
            closed[count], reached[count], count = nearest, radius, count + 1
            row = self.owners[nearest]
            costs = self.costs + row * stride
            base, radius = radius - costs[nearest] - self.prices[nearest], CLOSED
            distances[nearest], tolls[nearest] = CLOSED, tolls[nearest] + CLOSED
            for column in range(stride):  # Vectorised.
                distance, before = base + costs[column] + tolls[column], distances[column]
                via[column] += (row - via[column]) & -(distance < before)
                distances[column] = min(distance, before)
                radius = min(radius, distances[column])
            nearest = place_of(radius, distances, self.owners, stride)
        for at in range(count):
            self.prices[closed[at]] += radius - reached[at]
        while row != start:
            row = via[nearest]
            self.owners[nearest] = row
            self.columns[row], nearest = nearest, self.columns[row]

    def is_clearly_best(self) -> bool:
        """Whether no cycle of exchanges nearly ties, and no row nearly prefers a free column."""
        stride, arcs = self.stride & -4, 0
        for row in range(self.height):
            waiting[row] = 0
        for row in range(self.height):
            costs, own, starts[row] = self.costs + row * stride, self.columns[row], arcs
            if costs[own] + self.prices[own] == self.lone_keys[row]:
                continue
            limit, count, total = costs[own] + self.prices[own] + self.window, 0, 0
            for column in range(stride):  # Vectorised.
                near = -(costs[column] + self.prices[column] < limit)
                count, total = count - near, total + (column & near)
            if arcs + count > MOST_ARCS:
                return False
            if count <= 2:
                heads[arcs], arcs = self.owners[total - own], arcs + count - 1
                continue
            for column in range(stride):
                heads[arcs] = self.owners[column]
                arcs += (costs[column] + self.prices[column] < limit) & (column != own)
        starts[self.height] = arcs
        for at in range(arcs):
            if heads[at] == NONE:
                return False
            waiting[heads[at]] += 1
        count = done = 0
        for row in range(self.height):
            ready[count], count = row, count + (waiting[row] == 0)
        while done < count:  # A topological sort reaches every row unless there is a cycle.
            for at in range(starts[ready[done]], starts[ready[done] + 1]):
                waiting[heads[at]] -= 1
                ready[count], count = heads[at], count + (waiting[heads[at]] == 0)
            done += 1
        return count == self.height


def place_of(number: int, numbers: Buffer, owners: Buffer, count: int) -> int:
    """The first free column that holds a number, or the first column if none of those is free.

    A loop that stopped there could not be vectorised. Of all owners, only NONE has the bit
    ``MOST_COLS``.
    """
    rank = 0
    for at in range(count):  # Vectorised.
        rank = max(rank, (MOST_COLS - 1 - at + (owners[at] & MOST_COLS)) & -(numbers[at] == number))
    return ~rank & MOST_COLS - 1


def round_table(
    solver: SmallAssigner, numbers: Buffer, height: int, cols: int, sign: float, outside: Buffer
) -> bool:
    """Load a table. Returns False if it is too large, or has a cost that cannot be rounded.

    If ``outside`` is not null, each row gets one more column, which is dearest for all other rows.
    A forbidden entry only gets the dearest cost, so the caller must refuse an answer that uses one.
    """
    width = cols + height if outside else cols
    if height > MOST_ROWS or width > MOST_COLS:
        return False
    solver.height, solver.width, solver.stride = height, width, (width + 3) & -4
    top = top_bits(numbers, height * cols)
    forbidden = cython.cast(cython.float, sign * INFINITY)
    has_forbidden = top == size_bits(forbidden)
    if has_forbidden:
        top = 0
        for at in range(height * cols):  # Vectorised for 3 of 4 types.
            top = max(top, size_bits(numbers[at]) & -(numbers[at] != forbidden))
    for row in range(height if outside else 0):
        top = max(top, size_bits(cython.cast(cython.double, outside[row])))
    exponent = (top >> 23) - 126  # Every cost is below two to this power.
    exponent += SPARE_BITS * has_forbidden
    if not -100 < exponent < 128:  # A float32 must hold the scale. NaN and infinity are at 129.
        return False
    solver.scale = scale = ldexp(1, LIMIT_BITS - exponent)
    is_whole = is_integer(numbers[0]) and scale >= 1
    solver.is_exact = is_whole and not outside and height * cols <= MOST_EXACT
    for row in range(height):
        costs, given = solver.costs + row * solver.stride, numbers + row * cols
        if solver.is_exact:
            whole = cython.cast(cython.int, sign * scale)
            for at in range(cols):  # Vectorised.
                costs[at] = cython.cast(cython.int, given[at]) * whole
        elif has_forbidden:
            for at in range(cols):  # Vectorised for 3 of 4 types.
                costs[at] = cython.cast(cython.int, lesser(given[at] * (sign * scale), LIMIT))
        else:
            for at in range(cols):  # Vectorised for 3 of 4 types.
                costs[at] = rounded(given[at], sign * scale)
        for at in range(cols, solver.stride):
            costs[at] = LIMIT
        if outside:
            costs[cols + row] = rounded(cython.cast(cython.double, outside[row]), scale)
    return True
