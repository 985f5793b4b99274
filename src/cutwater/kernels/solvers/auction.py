"""Bertsekas's auction, on short lists. It needs as many rows as columns.

A row that holds no column takes its best, and raises the price until that column is worse than its
second best by the tolerance. The row that held the column must then bid in turn. As the tolerance
falls, the prices come near to the optimal ones, and leave the Hungarian method only short paths.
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
        """Each row gives up its column, unless that is within the tolerance of its best."""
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
        """Bid until only so many rows are ``left``. Returns False if it spent its budget of bids.

        No bid adds more than ``most`` to the tolerance. A row whose second best is forbidden or
        huge would otherwise set a price so high that floats lose the small costs beside it.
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
        """The geometric mean, over some rows, of the gap from the best key to one other key.

        The other is the second best if ``is_listed``, and otherwise any. It is 0 if all tie.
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
