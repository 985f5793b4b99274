"""The cheapest way to give each row a column of its own.

The Hungarian method goes first, as it is quickest where rows seldom want the same column. If it
runs long, an auction brings the prices near to the best, and the Hungarian method then finishes.
"""

from __future__ import annotations

import numpy as np

from cutwater.engine.tables.gates import without_gate
from cutwater.engine.tables.matrix import BadEntry, CostMatrix
from cutwater.engine.tables.stages import Doubt, Stage
from cutwater.kernels.searches.components import strong_components
from cutwater.kernels.searches.near_ties import exchanges
from cutwater.kernels.solvers.auction import Auction
from cutwater.kernels.solvers.hungarian import Hungarian
from cutwater.kernels.topologies.cost_table import CostTable
from cutwater.kernels.topologies.market import Market
from cutwater.results import Array

# An auction takes about this many steps for each row, and reads each row about so many times.
# Half or twice these measure alike. Below the least budget, it saves less than it takes to start.
AUCTION_STEPS, AUCTION_READS, LEAST_BUDGET = 300, 3, 30_000
EXACT_BIDS = 4  # For each row, before any search. They cost less than the searches that they save.
LOOKS = 8  # How often, within that budget, the Hungarian method's progress is judged.
# The first tolerance is this far below a typical gap between costs. Each next one falls by FALL.
# The last is this far below the gap between a row's two best columns.
FIRST, FALL, LAST = 4, 6, 3
LEFT_OVER = 0.004  # The last few rows of a phase would take most of its bids.
MOST_BIDS = 100  # For each row in a phase. Only a table with no assignment comes near it.


class Crowded(Exception):
    """No assignment exists, as these ``rows`` have one column too few."""

    def __init__(self, rows: list[int]) -> None:
        self.rows = rows


def cheapest_columns(matrix: CostMatrix) -> Array:
    """The column of each row. A row that stays out has a column beyond the matrix.

    Unless rows can stay out, there must be no more of them than columns. Raises ``Crowded`` or
    ``BadEntry``.
    """
    stage = Stage(matrix, *matrix.approximate())
    may_be_gated = matrix.starts is None and matrix.outside is None and matrix.forbidden is None
    may_be_gated = may_be_gated and stage.table.count_dearest(matrix.height // 2) > matrix.cols // 2
    if not may_be_gated or (sparse := without_gate(matrix)) is None:
        return _in_stages(stage)
    chosen = _in_stages(Stage(sparse, *sparse.approximate()))
    is_out, is_taken = chosen >= matrix.cols, np.zeros(matrix.cols + matrix.height, bool)
    is_taken[chosen] = True
    chosen[is_out] = (~is_taken).nonzero()[0][: np.count_nonzero(is_out)]
    return chosen


def _in_stages(stage: Stage) -> Array:
    chosen = np.empty(stage.table.height, np.int32)
    while True:
        market, height = solve_market(stage.table), stage.table.height
        values, columns = np.empty(height), chosen if stage.cols is None else chosen[:height].copy()
        size, gap = market.measure(values, columns)
        if stage.cols is not None:
            chosen[stage.rows] = stage.cols[columns]
        doubt = Doubt.of(size, height, gap)
        if stage.is_decided(doubt):
            return chosen
        # Rows can exchange columns only within a strong component, and one row is no exchange.
        groups = strong_components(exchanges(market, doubt.window), height + 1)
        if groups[groups.argmax()] == height:
            return chosen
        rows = (np.bincount(groups)[groups[:-1]] > 1).nonzero()[0]
        both = groups, groups[market.owner_array]
        ties = stage.near_ties(doubt, rows, values, market.price_array, both)
        stage = stage.next(doubt, ties, has_free_columns=stage.table.width > height)


def solve_market(table: CostTable) -> Market:
    """Give each row a best column, as far as floats can tell."""
    market, width = Market(table), table.width
    if table.has_bad_entry:
        raise BadEntry
    hungarian, auction = Hungarian(market), Auction(market)
    spread = auction.typical_gap(False)
    auction.release(0)
    auction.bid(0, spread, 0, EXACT_BIDS * table.height)
    # An auction needs a dummy row for each free column, and each dummy reads every price.
    reads = AUCTION_READS * table.entries // table.height + 2 * (width - table.height)
    if not _by_paths(hungarian, market, LEAST_BUDGET + width * (AUCTION_STEPS + reads)):
        market.add_rows(width)
        _hold_auction(auction, market, spread)
        hungarian.solve(2**62)
    if hungarian.crowded:
        raise Crowded(hungarian.crowded)
    return market


def _by_paths(hungarian: Hungarian, market: Market, budget: int) -> bool:
    """Search while the last rate of progress promises to end in budget. Returns if it ended."""
    steps, before = budget // LOOKS, market.unmatched
    while not hungarian.solve(steps) and not hungarian.crowded:
        if steps * market.unmatched > budget * (before - market.unmatched):
            return False
        before = market.unmatched
    return True


def _hold_auction(auction: Auction, market: Market, most: float) -> None:
    tolerance, left = most / FIRST, int(LEFT_OVER * market.rows)
    while tolerance > most * 2**-30:
        auction.release(tolerance)
        if not auction.bid(tolerance, most, left, MOST_BIDS * market.rows):
            break
        if tolerance * LAST < auction.typical_gap(True):
            break
        tolerance /= FALL
    auction.release(0)
