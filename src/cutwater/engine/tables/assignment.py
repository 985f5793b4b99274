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

# The Hungarian method's budget is the estimated cost of an auction: AUCTION_STEPS steps and
# AUCTION_READS reads for each row, plus LEAST_BUDGET for starting it. Halving or doubling these
# makes no measurable difference.
AUCTION_STEPS, AUCTION_READS, LEAST_BUDGET = 300, 3, 30_000
# Bids for each row, with no tolerance, before the Hungarian method starts. They cost less than the
# searches that they save.
EXACT_BIDS = 4
LOOKS = 8  # How many times the Hungarian method's progress is judged within its budget.
# The auction's first tolerance is a typical gap between costs, divided by FIRST. Each phase divides
# it by FALL. The auction ends once the tolerance is below the typical gap between a row's two best
# columns, divided by LAST.
FIRST, FALL, LAST = 4, 6, 3
# A phase may leave this share of rows unmatched, as the last few would take most of its bids.
LEFT_OVER = 0.004
# The limit on bids for each row in a phase. Only a table with no assignment comes near it.
MOST_BIDS = 100


class Crowded(Exception):
    """No assignment exists, as these ``rows`` have one column too few."""

    def __init__(self, rows: list[int]) -> None:
        self.rows = rows


def cheapest_columns(matrix: CostMatrix) -> Array:
    """Return each row's column in a cheapest assignment.

    A row that stays out gets a column of ``matrix.cols`` or more. Unless rows can stay out, there
    must be no more rows than columns. Raises ``Crowded`` or ``BadEntry``.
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
        # Rows can exchange columns only within a strong component of two or more nodes. If there is
        # no such component, the assignment is exactly optimal.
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
    """Run the Hungarian method for as long as it is on course to finish within the budget.

    Returns whether it ended, either with an assignment or with crowded rows.
    """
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
