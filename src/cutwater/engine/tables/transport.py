"""The cheapest way to ship exact amounts across a dense table.

A dummy row supplies what the columns do not get, and the outside takes what the rows do not ship.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cutwater.engine.tables.coarse import GROUP, similar_order
from cutwater.engine.tables.stages import Doubt, Stage, Ties
from cutwater.kernels.solvers.tall_transport import TallTransport
from cutwater.kernels.solvers.transport_simplex import Transport
from cutwater.kernels.support.exact_array import ExactArray
from cutwater.kernels.support.words import group_totals
from cutwater.kernels.topologies.cost_table import CostTable
from cutwater.results import Array

# With more rows and columns than this, solving a coarser table first saves most of the pivots.
LEAST_TO_COARSEN = 150
# Paths among k columns beat the simplex method once each column has about k rows, or TALL_RATIO
# rows if that is fewer. With less than TALL_MARGIN rows more, the two take the same time.
TALL_RATIO = 50
TALL_MARGIN = 100
# A stage is left unsolved only if the next one has costs so many times smaller, so the stages end.
_LEAST_SHRINKING = 256


class BasisEntries(NamedTuple):
    """The entries of a basis, with the dummy's and the outside's, and the amount on each."""

    rows: Array
    cols: Array
    amounts: Array


class Plan(NamedTuple):
    """Entries with their amounts in words. They include the dummy's and the outside's.

    ``ends`` has three rows: each entry's row, its column, and its index in the matrix's values. The
    first ``used`` entries are those that ship something to a column, and only they have an index.
    ``is_short`` says whether any supply goes to the outside.
    """

    ends: Array
    used: int
    amounts: ExactArray
    is_short: bool

    def entries(self) -> BasisEntries:
        return BasisEntries(self.ends[0], self.ends[1], self.amounts.numbers(self.ends.shape[1]))


def is_thin(height: int, cols: int) -> bool:
    """Whether paths beat the simplex method on a table of this shape."""
    short, long = sorted((height, cols))
    return long >= min(short, TALL_RATIO) * short + TALL_MARGIN


def is_large(height: int, cols: int) -> bool:
    """Whether the simplex method starts from a coarser table, for a table of this shape."""
    return min(height, cols) > LEAST_TO_COARSEN


def cheapest_tree(stage: Stage, masses: ExactArray) -> Plan:
    """Return an exactly optimal plan for the first stage of a matrix with a shared outside.

    ``masses`` has the supplies and then the demands. Every row must have a finite outside cost,
    which it pays for each unit that it does not ship. The plan's entries connect all rows and
    columns, and the prices that make them tight are exactly feasible.
    """
    matrix = stage.matrix
    if is_thin(matrix.height, matrix.cols):
        return _cheapest_by_paths(stage, masses)
    simplex = _solve_roughly(stage.table, masses)
    return _exact_plan(stage, simplex, Doubt(simplex.unit, simplex.window))


def replanned(stage: Stage, simplex: Transport) -> Plan:
    """Return an exactly optimal plan, starting from the tree that the simplex has."""
    return _exact_plan(stage, simplex, _switch_to(stage, simplex))


def _exact_plan(stage: Stage, simplex: Transport, doubt: Doubt) -> Plan:
    """Go on from a tree that is optimal within ``doubt``, until it is exactly optimal."""
    while not stage.is_decided(doubt) and simplex.has_near_tie():
        stage = stage.next(doubt, _near_ties(stage, simplex, doubt))
        doubt = _switch_to(stage, simplex)
    return Plan(*simplex.read())


def _switch_to(stage: Stage, simplex: Transport) -> Doubt:
    """Give the simplex this stage's costs, and solve unless rounding explains every gain.

    Pivots on such gains would spoil a tree that is nearly right for the exact costs.
    """
    table = stage.table
    simplex.set_costs(table)
    gap = -_near_ties(stage, simplex, Doubt(simplex.unit, 0)).costs.min(initial=0)
    if gap <= simplex.window:
        doubt = Doubt.of(0, min(table.height, table.cols) + 1, gap + simplex.unit)
        if _LEAST_SHRINKING * doubt.window < table.largest() and not stage.is_decided(doubt):
            return doubt
    simplex.solve()
    return Doubt(simplex.unit, simplex.window)


def _near_ties(stage: Stage, simplex: Transport, doubt: Doubt) -> Ties:
    prices, cols = simplex.prices(), stage.matrix.cols + 1
    every, groups = np.arange(stage.matrix.height + 1), np.zeros(len(prices), np.int32)
    return stage.near_ties(doubt, every, prices[cols:], prices[:cols], (groups, groups))


def _cheapest_by_paths(stage: Stage, masses: ExactArray) -> Plan:
    """Solve a tall or wide table. A later stage has only the long side's lines that nearly tie."""
    paths, is_wide = TallTransport(stage.table, masses), stage.matrix.height < stage.matrix.cols
    paths.solve()
    while (
        not stage.is_decided(doubt := Doubt(paths.unit, paths.window))
        and (is_open := paths.settle_rows()) is not None
    ):
        keys, prices = paths.prices()
        values, groups = (
            np.full(len(is_open), -np.inf),
            np.zeros(len(is_open) + len(prices), np.int32),
        )
        values[is_open], rows = keys, np.flatnonzero(is_open)
        if is_wide:  # The settled columns get an infinite price, so that they drop out.
            rows, values, prices = np.arange(len(prices)), -prices, -values
        stage = stage.next(doubt, stage.near_ties(doubt, rows, values, prices, (groups, groups)))
        paths.set_costs(stage.table)
        paths.solve()
    return Plan(*paths.read())


def _solve_roughly(table: CostTable, masses: ExactArray) -> Transport:
    simplex = Transport(table, masses)
    if is_large(table.height, table.cols):
        _offer_from_coarser(simplex, table, masses)
    simplex.solve()
    return simplex


def _offer_from_coarser(simplex: Transport, table: CostTable, masses: ExactArray) -> None:
    """Solve a coarser table, and offer the simplex method the entries that its answer suggests.

    The coarser table merges groups of similar rows and of similar columns. For each pair of groups
    in its basis, all the entries between the two groups are offered.
    """
    costs = table.array.reshape(table.height, table.cols)
    rows, cols = similar_order(costs, table.factor), similar_order(costs.T, table.factor)
    if rows is None or cols is None:
        return
    some, outside = costs[np.ix_(rows[::GROUP], cols[::GROUP])], np.asarray(table.outside)
    coarse = CostTable(
        some.ravel(),
        len(some),
        some.shape[1],
        table.factor,
        None,
        None,
        outside[rows[::GROUP]],
        True,
    )
    groups = np.append(rows.argsort() // GROUP, len(some) + cols.argsort() // GROUP)
    totals = group_totals(masses, groups, sum(some.shape))
    ends, members = _solve_roughly(coarse, totals).read()[0], np.arange(GROUP)
    ones = (GROUP * ends[0, :, None] + members).repeat(GROUP, axis=1)
    others = np.tile(GROUP * ends[1, :, None] + members, GROUP)
    is_real = (ones < len(rows)) & (others < len(cols))
    simplex.offer(
        *np.divmod(np.sort(rows[ones[is_real]] * len(cols) + cols[others[is_real]]), len(cols))
    )
