"""Solves an assignment as far as floats can tell, and finds out whether the answer is exact.

The Hungarian method goes first, as it is quickest where rows seldom want the same column. If it
runs long, an auction brings the prices near to the best, and the Hungarian method then finishes.
"""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.solvers.auction import Auction
    from cutwater.kernels.solvers.hungarian import Hungarian
    from cutwater.kernels.solvers.small_assigner import (
        CLOSED,
        MOST_EXACT,
        SmallAssigner,
        round_table,
    )
    from cutwater.kernels.support.arena import address_of
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.topologies.cost_table import CostTable
    from cutwater.kernels.topologies.market import Market, doubt_of
    from cutwater.kernels.topologies.neighbours import NONE

    NAN: float
    fabs: Callable[[float], float]
    PyBytes_FromStringAndSize: Callable[[object, int], bytes]

# The Hungarian method's budget is the estimated cost of an auction: AUCTION_STEPS steps and
# AUCTION_READS reads for each row, plus LEAST_BUDGET for starting it. Halving or doubling these
# makes no measurable difference.
AUCTION_STEPS, AUCTION_READS, LEAST_BUDGET = 300, 3, 30_000
# Bids for each row, with no tolerance, before the Hungarian method starts. They cost less than the
# searches that they save.
EXACT_BIDS = 4
# The columns are reduced first if under this share of them are some row's first choice. With random
# costs the share is 0.63. Below LEAST_REDUCED rows, the count costs more than it saves.
FEW, LEAST_REDUCED = 0.45, 100
# An auction is slow where over the share TIED of rows tie with a rival, as they use up their
# lists. So the Hungarian method gets TIED_BUDGETS budgets, and again every TIED_PHASES phases.
TIED, TIED_BUDGETS, TIED_PHASES = 0.25, 6, 2
# How many times the Hungarian method's progress is judged within its budget, and at most in all.
LOOKS, MOST_LOOKS = 8, 32
# The auction's first tolerance is a typical gap between costs, divided by FIRST. Each phase divides
# it by FALL. The auction ends once the tolerance is below the typical gap between a row's two best
# columns, divided by LAST.
FIRST, FALL, LAST = 4, 6, 3
# The first ROUGH_PHASES phases may leave this share of rows unmatched, as the last few would take
# most of the bids. Later phases may not, or those rows can leave every price far from its best.
LEFT_OVER, ROUGH_PHASES = 0.004, 3
# If the first phase takes FIRST_BIDS bids for each row, prices have far to go in small steps. Its
# tolerance is then multiplied by FALL, at most RISES times.
FIRST_BIDS, RISES = 12, 4
# The limit on bids for each row in a phase. Only a table with no assignment comes near it.
MOST_BIDS = 100
new_array, INT64 = np.ndarray, np.dtype(np.int64)


class BadEntry(Exception):
    """A cost is NaN, or is an infinite gain."""


class Crowded(Exception):
    """No assignment exists, as these ``rows`` have one column too few."""

    def __init__(self, rows: list[int]) -> None:
        self.rows = rows


class Assigner:
    """Gives each row of a table a column. The table must have no more rows than columns.

    If ``is_exact`` after a solve, no other assignment comes within ``doubt``, the error of
    floats.
    """

    def __init__(self, table: CostTable) -> None:
        self.market = Market.__new__(Market)
        self.hungarian, self.auction = Hungarian.__new__(Hungarian), Auction.__new__(Auction)
        self.table = self.market.table = table
        self.hungarian.market = self.auction.market = self.market

    def solve_small(self) -> bool:
        """Solve a small dense table of small integers exactly. Returns False for any other table.

        The market then holds only what ``answer`` reads.
        """
        table, market = self.table, self.market
        height, cols, sign = table.height, table.cols, 1 if table.factor > 0 else -1
        if table.is_sparse or table.has_outside or table.kind not in (ord("i") + 4, ord("i") + 8):
            return False
        if not 0 < height * cols <= MOST_EXACT:
            return False
        small = SmallAssigner.__new__(SmallAssigner)
        small.costs = cython.cast("int32_t*", table.arena.take(4 * height * (cols + 3)))
        if table.kind == ord("i") + 8:
            wide = cython.cast("int64_t*", table.numbers)
            round_table(small, wide, height, cols, sign, cython.NULL)
        else:
            narrow = cython.cast("int32_t*", table.numbers)
            round_table(small, narrow, height, cols, sign, cython.NULL)
        if not small.is_exact:
            return False
        with cython.nogil:
            small.solve()
        market.allocate()
        unit = fabs(table.factor) / small.scale
        table.load(0)
        for column in range(cols):  # The first row shows how far each column has been reduced.
            key = small.costs[column] + small.prices[column]
            market.prices[column] = key * unit - table.cost(column)
            market.owners[column] = small.owners[column]
        for row in range(height):
            market.bidders[row].column = small.columns[row]
        self.doubt, self.is_exact = doubt_of(CLOSED * unit, height, 0), True
        return True

    def may_be_gated(self) -> bool:
        """Whether the table is dense, and most entries of a sample row have its highest cost."""
        if self.table.is_sparse or self.table.has_outside or not self.table.height:
            return False
        return self.table.count_dearest(self.table.height // 2) > self.table.cols // 2

    def solve(self) -> None:
        """Find the assignment, or raise ``BadEntry`` or ``Crowded``."""
        with cython.nogil:
            self.run()
        if self.table.has_bad_entry:
            raise BadEntry
        if self.hungarian.stuck != NONE:
            raise Crowded(self.hungarian.crowded())

    def run(self) -> int:
        height, width = self.table.height, self.table.width
        self.market.start()
        if self.table.has_bad_entry:
            return 0
        self.hungarian.start()
        self.auction.start()
        if height == width >= LEAST_REDUCED and self.auction.count_favourites() < FEW * width:
            self.market.reduce_columns()
        spread = self.auction.typical_gap(False)
        self.auction.release(0)
        self.auction.bid(0, spread, 0, EXACT_BIDS * height)
        # An auction needs a dummy row for each free column, and each dummy reads every price.
        reads = AUCTION_READS * self.table.entries // max(height, 1) + 2 * (width - height)
        budget = LEAST_BUDGET + width * (AUCTION_STEPS + reads)
        if not self.by_paths(budget):
            self.market.add_rows(width)
            if not (self.is_tied() and self.through_ties(spread, budget)):
                self.hold_auction(spread, budget)
        if self.hungarian.stuck == NONE:
            self.market.settle()
            self.doubt = doubt_of(self.market.size, height, self.market.gap)
            self.is_exact = self.market.is_clearly_best(self.doubt[1])
        return 0

    def by_paths(self, budget: int) -> bool:
        """Run the Hungarian method for as long as it is on course to finish within the budget.

        Returns whether it ended.
        """
        for _ in range(MOST_LOOKS):
            before = self.market.unmatched
            if self.hungarian.solve(budget // LOOKS):
                return True
            if self.market.unmatched > LOOKS * (before - self.market.unmatched):
                break
        return False

    def is_tied(self) -> bool:
        """Whether many rows tie with their rivals."""
        return self.auction.tied_share() > TIED

    def through_ties(self, most: float, budget: int) -> bool:
        """Try to finish a table with many ties by the Hungarian method. Returns whether it ended.

        Any tolerance splits the ties, which makes paths long. Reducing the columns mends them.
        """
        self.auction.release(0)
        self.market.reduce_columns()
        self.auction.bid(0, most, 0, EXACT_BIDS * self.market.rows)
        return self.by_paths(TIED_BUDGETS * budget)

    def hold_auction(self, most: float, budget: int) -> int:
        """Lower the tolerance in phases, until the Hungarian method can finish."""
        left = cython.cast(cython.int, LEFT_OVER * self.market.rows)
        for _ in range(RISES):
            self.auction.release(most / FIRST)
            if self.auction.bid(most / FIRST, most, left, FIRST_BIDS * self.market.rows):
                break
            most *= FALL
        tolerance, phase = most / FIRST, 0
        while tolerance > most / 2**30:
            self.auction.release(tolerance)
            left = left if phase < ROUGH_PHASES else 0
            if not self.auction.bid(tolerance, most, left, MOST_BIDS * self.market.rows):
                break
            if tolerance * LAST < self.auction.typical_gap(True):
                break
            phase += 1
            if phase % TIED_PHASES == 0 and self.is_tied() and self.through_ties(most, budget):
                return 0
            tolerance /= FALL
        # If no tolerance is small beside the gaps, then it made those gaps itself, out of ties.
        if (tolerance <= most / 2**30 or self.is_tied()) and self.through_ties(most, budget):
            return 0
        self.auction.release(0)
        return self.hungarian.solve(2**62)

    def answer(
        self, is_turned: bool, is_summed: bool
    ) -> tuple[Buffer, float, bytes, tuple[float, float]]:
        """The ``pairs``, their ``total``, the columns' prices as doubles, and the ``doubt``.

        The total is NaN unless ``is_summed``.
        """
        total = self.total() if is_summed else NAN
        return self.pairs(is_turned), total, self.market.price_bytes(), self.doubt

    def take_columns(self, columns: Buffer) -> None:
        """Replace the assignment by one that gives each row its item of ``columns``."""
        for column in range(self.table.width):
            self.market.owners[column] = NONE
        for row in range(self.table.height):
            self.market.hold(row, columns[row], NAN)

    def pairs(self, is_turned: bool) -> Buffer:
        """The sorted (row, column) pairs, or (column, row) if ``is_turned``. They are read-only."""
        count = 0
        for row in range(self.table.height):
            count += self.market.bidders[row].column < self.table.cols
        memory = PyBytes_FromStringAndSize(cython.NULL, 16 * count)
        items = cython.cast("int64_t*", address_of(memory))
        for line in range(self.table.cols if is_turned else self.table.height):
            other = self.market.owners[line] if is_turned else self.market.bidders[line].column
            if 0 <= other < self.table.cols:
                items[0], items[1] = line, other
                items += 2
        return new_array((count, 2), INT64, memory)

    def total(self) -> float:
        """The float nearest to the sum of the pairs' stored numbers, or NaN if that is unknown.

        It is unknown if rows may stay out, or if two floats cannot hold the sum exactly. For
        integers, it is also unknown unless the result is sure to be the sum itself.
        """
        if self.table.has_outside:
            return NAN
        high = low = size = 0.0
        for row in range(self.table.height):
            number = self.table.number(row, self.market.bidders[row].column)
            error = lost_in_sum(high, number)
            if lost_in_sum(low, error) != 0:
                return NAN
            high, low, size = high + number, low + error, size + fabs(number)
        is_float = self.table.kind in (ord("f") + 4, ord("f") + 8)
        return high + low if size < (1e308 if is_float else 2.0**53) else NAN


def lost_in_sum(one: float, other: float) -> float:
    """The exact rounding error of ``one + other`` (Knuth's two-sum)."""
    part = (one + other) - one
    return (one - ((one + other) - part)) + (other - part)
