"""Bertsekas's auction, on the short lists of a ``Market``. It needs as many rows as columns.

A row that holds no column takes its best column. It raises that column's price until the column is
worse than the row's second best by the tolerance. The row that held the column must then bid in
turn. As the tolerance falls, the prices approach the optimal prices, so the Hungarian method can
finish with short paths.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.queue import Queue
    from cutwater.kernels.topologies.market import Market
    from cutwater.kernels.topologies.neighbours import NONE

    SAMPLES: int
    INFINITY: float
    exp2: Callable[[float], float]
    log2: Callable[[float], float]


class Auction:
    def __init__(self, market: Market) -> None:
        self.market = market
        self.waiting = Queue(self.market.table.width)

    def release(self, tolerance: float) -> int:
        """Queue the rows that must bid at this tolerance.

        A row keeps its column if that column's key is within the tolerance of the row's best key.
        """
        market = self.market
        with cython.nogil:
            self.waiting.clear()
            for row in range(market.rows):
                if market.bidders[row].column != NONE:
                    market.choose(row)
                    if market.value(row) <= market.best_key + tolerance:
                        continue
                    market.release(row)
                self.waiting.put(row)
        return 0

    def bid(self, tolerance: float, most: float, left: int, budget: int) -> bool:
        """Let rows bid until at most ``left`` are waiting. Returns False after ``budget`` bids.

        No bid raises a price by more than ``tolerance + most``. Without this cap, a row whose
        second best is forbidden or huge would set a price so high that floats lose the small costs.
        """
        market, bids = self.market, 0
        with cython.nogil:
            while self.waiting.length > left and bids < budget:
                row, bids = self.waiting.take(), bids + 1
                if self.waiting.length > 2:
                    market.expect(self.waiting.peek(2))
                market.choose(row)
                if market.best_key == INFINITY:
                    continue
                column = market.columns[market.best]
                market.prices[column] += tolerance + min(market.second_key - market.best_key, most)
                if market.owners[column] != NONE:
                    self.waiting.put(market.owners[column])
                    market.release(market.owners[column])
                market.hold(row, column, market.costs[market.best])
                market.unmatched -= 1
        return bids < budget

    def typical_gap(self, is_listed: bool) -> float:
        """Estimate the usual gap between a row's best key and another key, as a geometric mean.

        Only a sample of rows is read. The other key is the second best if ``is_listed``, and
        otherwise an arbitrary key. Returns 0 if no gap is positive and finite.
        """
        market, table, total, count = self.market, self.market.table, 0.0, 0
        samples = min(SAMPLES, table.height)
        for sample in range(samples):
            row = sample * table.height // samples
            market.choose(row)
            gap = market.second_key
            if not is_listed and market.bidders[row].count:
                table.load(row)
                at = (sample * 7919 + 1) % table.length
                gap = table.cost(at) + market.prices[table.column(at)]
            gap -= market.best_key
            if 0 < gap < INFINITY:
                total, count = total + log2(gap), count + 1
        return exp2(total / count) if count else 0
