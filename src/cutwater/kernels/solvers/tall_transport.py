"""Transport on a table with few columns, by shortest paths among the columns alone.

Every row is always in its best columns at the current prices. Mass then moves from columns that
have too much to columns that have too little, along the paths of least loss (Tokuyama and Nakano).
The first prices are those that solve a sample of the rows, so few rows have to move.

The last row is the dummy, and the last column is the outside. Each has 1 more than the other
side's total, so their entry is never empty. A wide table is transposed, which swaps the two.
"""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.support.arena import Arena
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.exact_array import ExactArray, add_words, is_less_words
    from cutwater.kernels.support.floats import greater, lesser
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.support.words import add_shifted, length_of_total, zero_words
    from cutwater.kernels.topologies.best_moves import BestMoves
    from cutwater.kernels.topologies.cost_table import CostTable
    from cutwater.kernels.topologies.market import doubt_of
    from cutwater.kernels.topologies.neighbours import NONE

    GROUP: int
    SCATTER: int
    INFINITY: float
    Share: Any
    fabs: Callable[[float], float]
    rint: Callable[[float], float]
    sqrt: Callable[[float], float]


class TallTransport:
    """A transport plan, as a list of shares for each row, with the prices of the columns.

    The first ``count`` of ``rows`` are not yet settled. ``supplies`` has their masses, and
    ``demands`` what they must bring to each column. Costs and prices are whole numbers of ``unit``,
    and the cost of a cycle is wrong by less than ``window``. So that no amount is negative, a
    column's entry in ``rooms`` is what it lacks plus the constant ``full``.
    """

    def __init__(self, table: CostTable, masses: ExactArray) -> None:
        self.arena, self.steps = Arena.__new__(Arena), StepCounter.__new__(StepCounter)
        self.is_wide = table.height < table.cols
        self.height = self.count = max(table.height, table.cols) + 1
        cols = cython.declare(cython.Py_ssize_t, min(table.height, table.cols) + 1)
        self.cols = cols
        bits = length_of_total(masses, table.height + table.cols) + 1
        self.numbers = zero_words(self.height + 2 * cols + 3, bits)
        self.width = self.numbers.width
        self.supplies, self.demands = self.numbers.start(0), self.numbers.start(self.height)
        self.rooms = self.numbers.start(self.height + cols)
        self.full, self.amount, self.gap = self.room(cols), self.room(cols + 1), self.room(cols + 2)
        self.stride = cython.sizeof(Share) + 8 * self.width
        self.first_shares: Buffer = cython.cast("char*", self.arena.take(self.height * self.stride))
        self.costs: Buffer = cython.cast("double*", self.arena.take(8 * self.height * cols))
        self.column_prices: Buffer = cython.cast("double*", self.arena.take(16 * cols))
        self.distances = self.column_prices + cols
        self.parents: Buffer = cython.cast("int32_t*", self.arena.take(12 * cols + 4 * self.height))
        self.hops, self.waiting = self.parents + cols, self.parents + 2 * cols
        self.rows = self.waiting + self.cols
        for row in range(self.height):
            self.rows[row] = row
        self.moves = BestMoves(cols, self.steps)
        # A sample misjudges each column by about the square root of the rows that it holds.
        self.moves.reserve(self.costs, 6 + cython.cast(cython.int, sqrt(self.height) / cols))
        self.take_masses(masses, table.height)
        self.set_costs(table)

    def first_share(self, row: int) -> Buffer:
        return cython.cast("Share*", self.first_shares + row * self.stride)

    def room(self, column: int) -> Buffer:
        return self.rooms + column * self.width

    def take_masses(self, masses: ExactArray, height: int) -> None:
        """Copy the masses, of which the first ``height`` belong to the rows of the given table."""
        width = self.width
        dummy, outside = self.demands - width, self.rooms - width
        for at in range(self.height + self.cols - 2):
            line, is_supply = at if at < height else at - height, (at < height) != self.is_wide
            words = (self.supplies if is_supply else self.demands) + line * width
            copy_words(words, masses.start(at), min(width, masses.width))
            add_words(outside if is_supply else dummy, words, width, 1)
        add_shifted(dummy, 1, 0)
        add_words(self.full, dummy, width, 1)
        add_words(self.full, outside, width, 1)
        add_shifted(outside, 1, 0)

    def set_costs(self, table: CostTable) -> int:
        """Take the costs of the rows that are not settled."""
        outside = 0.0
        for line in range(table.height if table.has_outside else 0):
            outside = greater(outside, fabs(table.outside[line]))
        # A path costs at most `highest`, which is at most 2**47 units. A key or a distance is a sum
        # of a few paths, so floats hold it exactly.
        highest = 2 * (self.cols * table.largest() + outside)
        self.unit, self.window = doubt_of(highest, self.cols, 0)
        scale, lines = 1 / self.unit, self.cols if self.is_wide else self.count
        self.highest = rint(highest * scale) + 1
        with cython.nogil:
            for line in range(self.count if table.is_sparse else 0):
                for at in range(self.cols):
                    self.costs[self.rows[line] * self.cols + at] = INFINITY
            for line in range(lines):
                table.load(line)
                if self.is_wide:
                    for at in range(table.length):
                        costs = self.costs + self.rows[table.column(at)] * self.cols
                        costs[line] = self.rounded(table.cost(at) * scale)
                else:
                    costs = self.costs + self.rows[line] * self.cols
                    for at in range(table.length):
                        costs[table.column(at)] = self.rounded(table.cost(at) * scale)
        return 0

    def rounded(self, cost: float) -> float:
        """Round a cost. One that is out of bounds, as its array has changed, becomes forbidden."""
        return rint(cost) if fabs(cost) <= self.highest else INFINITY

    def solve(self) -> int:
        """Find the best plan, and prices at which tight entries connect all rows and columns."""
        with cython.nogil:
            for column in range(self.cols):
                self.column_prices[column] = 0
            self.solve_rows(self.rows, self.supplies, self.count)
            self.search(self.cols - 1)
            for column in range(self.cols - 1):
                link = self.moves.best[self.parents[column] * self.cols + column]
                if link:
                    self.share_of(link.row, column).is_basic = True
            for at in range(self.count):
                if not is_positive(self.supplies + at * self.width, self.width):
                    self.place(self.rows[at], self.supplies + at * self.width)
        return 0

    def solve_sample(self, rows: Buffer, masses: Buffer, count: int) -> int:
        """Set the prices by solving a sample, in which each group's heaviest row has all its mass.

        The dummy is a group of its own.
        """
        groups, width = (count + GROUP - 2) // GROUP + 1, self.width
        some: Buffer = cython.cast("int32_t*", self.arena.take(4 * groups))
        totals: Buffer = cython.cast("int64_t*", self.arena.take(8 * groups * width))
        for group in range(groups):
            first = min(group * GROUP, count - 1)
            size = max(min(GROUP, count - 1 - first), 1)
            chosen = first + ((group & 32767) * SCATTER & 65535) * size // 65536
            copy_words(totals + group * width, masses + first * width, width)
            for at in range(first, first + size):
                add_words(totals + group * width, masses + at * width, width, at > first)
                if is_less_words(masses + chosen * width, masses + at * width, width):
                    chosen = at
            some[group] = rows[chosen]
        self.solve_rows(some, totals, groups)
        prices, base = self.column_prices, self.column_prices[self.cols - 1]
        for at in range(self.cols):  # Vectorised.
            prices[at] = greater(lesser(prices[at] - base, self.highest), -self.highest)
        return 0

    def solve_rows(self, rows: Buffer, masses: Buffer, count: int) -> int:
        """Ship these masses from these rows. In a sample, some mass may find no path."""
        width = self.width
        if count > 2 * self.cols:
            self.solve_sample(rows, masses, count)
        self.moves.clear()
        for at in range(self.cols):
            copy_words(self.room(at), self.demands + at * width, width)
            add_words(self.room(at), self.full, width, 1)
        self.place(rows[count - 1], masses + (count - 1) * width)
        for at in range(count - 1):
            if is_positive(masses + at * width, width):
                self.place(rows[at], masses + at * width)
        is_moving = True
        while is_moving:
            is_moving = False
            for source in range(self.cols):
                if is_less_words(self.room(source), self.full, width):
                    sink = self.search(source)
                    if sink == NONE:
                        return 0
                    while self.augment(source, sink):
                        is_moving = True
        return 0

    def least_key(self, row: int) -> float:
        costs, least = self.costs + row * self.cols, INFINITY
        for column in range(self.cols):
            least = lesser(costs[column] + self.column_prices[column], least)
        return least

    def place(self, row: int, mass: Buffer) -> int:
        """Put a whole row in its best column. Of several, it takes the one that lacks most."""
        costs, prices, width = self.costs + row * self.cols, self.column_prices, self.width
        least, ties, tied = self.least_key(row), 0, self.waiting
        for column in range(self.cols):
            tied[ties] = column
            ties += costs[column] + prices[column] == least
        best = tied[ties - 1]
        for at in range(ties - 1):
            if is_less_words(self.room(best), self.room(tied[at]), width):
                best = tied[at]
        share = self.first_share(row)
        self.enter(share, row, best)
        share.next_in_row, share.is_basic = cython.NULL, not is_positive(mass, width)
        copy_words(amount_of(share), mass, width)
        if not share.is_basic:
            add_words(self.room(best), mass, width, -1)
            self.moves.add(share)
        return self.steps.add(self.cols)

    def enter(self, share: Buffer, row: int, column: int) -> None:
        share.row, share.column, share.is_held, share.is_basic = row, column, False, False
        share.next_in_column = self.moves.shares[column]
        self.moves.shares[column] = share

    def share_of(self, row: int, column: int) -> Buffer:
        """Find a row's share in a column, or make an empty one."""
        share = first = self.first_share(row)
        while share and share.column != column:
            share = share.next_in_row
        if not share:
            share = cython.cast("Share*", self.arena.take(self.stride))
            self.enter(share, row, column)
            share.next_in_row = first.next_in_row
            first.next_in_row = share
            for word in range(self.width):
                amount_of(share)[word] = 0
        return share

    def search(self, source: int) -> int:
        """Find the nearest column that lacks mass, or NONE, by Dijkstra's method.

        The prices then rise so that the paths in ``parents`` are tight. Among paths of equal loss,
        the search prefers those of fewer moves.
        """
        prices, distances, waiting = self.column_prices, self.distances, self.waiting
        for at in range(self.cols):
            distances[at], waiting[at], self.hops[at], self.parents[at] = INFINITY, at, 0, source
        left, nearest, reach, distances[source] = self.cols, source, 0.0, 0
        while nearest != NONE:
            left, column = left - 1, waiting[nearest]
            reach, waiting[nearest] = distances[column], waiting[left]
            if is_less_words(self.full, self.room(column), self.width):
                break
            losses, base = self.moves.least + column * self.cols, reach - prices[column]
            least, nearest = INFINITY, NONE
            for at in range(left):
                other = waiting[at]
                distance = base + losses[other] + prices[other]
                if distance < distances[other]:
                    distances[other], self.parents[other] = distance, column
                    self.hops[other] = self.hops[column] + 1
                if distances[other] <= least and (
                    distances[other] < least
                    or (nearest != NONE and self.hops[other] < self.hops[waiting[nearest]])
                ):
                    least, nearest = distances[other], at
            self.steps.add(left)
        for at in range(self.cols):  # Vectorised.
            prices[at] += greater(reach - distances[at], 0)
        return NONE if nearest == NONE else column

    def augment(self, source: int, sink: int) -> bool:
        """Move all that one row on each step of the path can, if the path is still tight."""
        amount, gap, width, best = self.amount, self.gap, self.width, self.moves.best
        copy_words(amount, self.full, width)
        add_words(amount, self.room(source), width, -1)
        copy_words(gap, self.room(sink), width)
        add_words(gap, self.full, width, -1)
        if is_less_words(gap, amount, width):
            copy_words(amount, gap, width)
        if not is_positive(amount, width):
            return False
        column = sink
        while column != source:
            parent = self.parents[column]
            pair = parent * self.cols + column
            if self.moves.least[pair] + self.column_prices[column] != self.column_prices[parent]:
                return False
            if is_less_words(amount_of(best[pair]), amount, width):
                copy_words(amount, amount_of(best[pair]), width)
            column = parent
        column = sink  # Going backwards, no move changes the best row of a later one.
        while column != source:
            share = best[self.parents[column] * self.cols + column]
            target = self.share_of(share.row, column)
            add_words(amount_of(target), amount, width, 1)
            add_words(amount_of(share), amount, width, -1)
            if not target.is_held:
                self.moves.add(target)
            if not is_positive(amount_of(share), width):
                self.moves.remove(share)
            column = share.column
        add_words(self.room(source), amount, width, 1)
        add_words(self.room(sink), amount, width, -1)
        return True

    def settle_rows(self) -> Buffer:
        """Settle each row that has only one entry within the window. Returns a mask of the others.

        Returns None if the entries within the window form a tree, so that no choice is left.
        """
        marks = is_open = np.zeros(self.count, np.uint8)
        entries, kept, width = 0, 0, self.width
        with cython.nogil:
            for at in range(self.count):
                row, near = self.rows[at], 0
                costs = self.costs + row * self.cols
                limit = self.least_key(row) + self.window / self.unit
                for column in range(self.cols):  # Vectorised.
                    near += costs[column] + self.column_prices[column] <= limit
                entries += near - 1
                if near > 1 or at == self.count - 1:
                    copy_words(self.supplies + kept * width, self.supplies + at * width, width)
                    self.rows[kept], marks[at] = row, 1
                    kept += 1
                else:
                    share = self.first_share(row)
                    while not (share.is_held or share.is_basic):
                        share = share.next_in_row
                    add_words(self.demands + share.column * width, amount_of(share), width, -1)
                self.steps.add(self.cols)
        self.count = kept
        return is_open.view(bool) if entries >= self.cols else None

    def prices(self) -> tuple[Buffer, Buffer]:
        """The best key of each row that is not settled, and the price of each column."""
        keys = both = np.empty(self.count + self.cols)
        for at in range(self.count):
            keys[at] = self.least_key(self.rows[at]) * self.unit
        for at in range(self.cols):
            keys[self.count + at] = self.column_prices[at] * self.unit
        return both[: self.count], both[self.count :]

    def read(self) -> tuple[Buffer, int, ExactArray, bool]:
        """Return tight entries that connect the given table, as the simplex method's ``read``."""
        count, height, cols = 0, self.height - 1, self.cols - 1
        if self.is_wide:
            height, cols = cols, height
        for line in range(self.height):
            share = self.first_share(line)
            while share:
                count, share = count + (share.is_held | share.is_basic), share.next_in_row
        ends = result = np.empty((3, count), np.int64)
        amounts, used, last, is_short = self.numbers.zeros(count), 0, count, False
        for line in range(self.height):
            share = self.first_share(line)
            while share:
                if share.is_held or share.is_basic:
                    row, column = line, share.column
                    if self.is_wide:
                        row, column = column, row
                    is_real = share.is_held and row < height
                    is_short |= is_real and column == cols
                    if is_real and column < cols:
                        at, used = used, used + 1
                    else:
                        at = last = last - 1
                    ends[0, at], ends[1, at], ends[2, at] = row, column, row * cols + column
                    copy_words(amounts.start(at), amount_of(share), self.width)
                share = share.next_in_row
        return result, used, amounts, is_short


def amount_of(share: Buffer) -> Buffer:
    return cython.cast("int64_t*", share + 1)


def copy_words(words: Buffer, other: Buffer, width: int) -> None:
    words[0] = other[0]  # Most numbers have one word, for which a call to memcpy would be slow.
    for word in range(1, width):
        words[word] = other[word]


def is_positive(words: Buffer, width: int) -> bool:
    bits = words[0]
    for word in range(1, width):
        bits |= words[word]
    return bool(bits)
