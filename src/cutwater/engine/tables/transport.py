"""The cheapest way to ship exact amounts across a dense table.

A dummy row supplies what the columns do not get, and the outside takes what the rows do not ship.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cutwater.engine.tables.coarse import GROUP, similar_order
from cutwater.engine.tables.matrix import CostMatrix
from cutwater.engine.tables.stages import Doubt, Stage
from cutwater.kernels.solvers.transport_simplex import Transport
from cutwater.kernels.support.exact_array import ExactArray, table_of
from cutwater.kernels.topologies.cost_table import CostTable
from cutwater.results import Array

# With more rows and columns than this, solving a coarser table first saves most of the pivots.
LEAST_TO_COARSEN = 150
_WORD_BITS = 62


class BasisEntries(NamedTuple):
    """The entries of a basis, with the dummy's and the outside's, and the amount on each."""

    rows: Array
    cols: Array
    amounts: Array


def cheapest_tree(matrix: CostMatrix, supplies: Array, demands: Array) -> BasisEntries:
    """Return an exactly optimal basis for shipping whole-number supplies to the demands.

    Every row must have a finite outside cost, which it pays for each unit that it does not ship.
    The prices that make the tree's entries tight are exactly feasible.
    """
    stage = Stage(matrix, *matrix.approximate(shares_outside=True))
    simplex, doubt, bits = _solve_roughly(stage.table, supplies, demands)
    cols, nodes = matrix.cols + 1, matrix.height + matrix.cols + 1
    every, groups = np.arange(matrix.height + 1), np.zeros(nodes, np.int32)
    while not stage.is_decided(doubt):
        prices = simplex.prices()
        ties = stage.near_ties(doubt, every, prices[cols:], prices[:cols], (groups, groups))
        if len(ties.costs) == nodes:  # Only the tree's own entries tie, so it is optimal.
            break
        stage = stage.next(doubt, ties)
        doubt = _doubt_of(stage.table)
        simplex.set_costs(stage.table, doubt.unit)
        simplex.solve()
    return _read(simplex, bits)


def rough_tree(table: CostTable, supplies: Array, demands: Array) -> tuple[BasisEntries, Array]:
    """Return the best basis for the rounded costs, and its prices, with the columns' first."""
    simplex, _, bits = _solve_roughly(table, supplies, demands)
    return _read(simplex, bits), simplex.prices()


def _doubt_of(table: CostTable, outside: float = 0) -> Doubt:
    """Bound the errors of floats, given that no price exceeds the cost of a path in the tree."""
    rows = min(table.height, table.cols) + 1
    return Doubt.of(2 * (rows * table.largest() + outside), rows)


def _solve_roughly(
    table: CostTable, supplies: Array, demands: Array
) -> tuple[Transport, Doubt, int]:
    flows, bits = _first_flows(supplies, demands)
    doubt = _doubt_of(table, abs(np.asarray(table.outside)).max(initial=0))
    simplex = Transport(table, doubt.unit, flows)
    if min(table.height, table.cols) > LEAST_TO_COARSEN:
        _offer_from_coarser(simplex, table, supplies, demands)
    simplex.solve()
    return simplex, doubt, bits


def _offer_from_coarser(
    simplex: Transport, table: CostTable, supplies: Array, demands: Array
) -> None:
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
    totals = (
        np.add.reduceat(amounts[order], np.arange(0, len(order), GROUP), dtype=object)
        for amounts, order in ((supplies, rows), (demands, cols))
    )
    tree, members = rough_tree(coarse, *totals)[0], np.arange(GROUP)
    ones = (GROUP * tree.rows[:, None] + members).repeat(GROUP, axis=1)
    others = np.tile(GROUP * tree.cols[:, None] + members, GROUP)
    is_real = (ones < len(rows)) & (others < len(cols))
    simplex.offer(
        *np.divmod(np.sort(rows[ones[is_real]] * len(cols) + cols[others[is_real]]), len(cols))
    )


def _read(simplex: Transport, bits: int) -> BasisEntries:
    rows, cols, places = np.empty((3, len(simplex.flows.table) - 1), np.int64)
    simplex.read(rows, cols, places)
    return BasisEntries(
        rows, cols, (simplex.flows.numbers(len(places))[places] + (1 << bits - 1)) >> bits
    )


def _first_flows(supplies: Array, demands: Array) -> tuple[ExactArray, int]:
    """Return the perturbed flows of the first basis, and the number of low bits added to them.

    The perturbation prevents degenerate pivots. In the added bits, each row supplies 1 more, and
    each column demands more than all the rows' additions together. No set of nodes without the
    dummy then balances, so every arc of every basis carries flow.
    """
    rows, cols = len(supplies) + 1, len(demands) + 1
    bits = (rows * cols).bit_length() + 1
    total = int(supplies.sum(dtype=object)) + int(demands.sum(dtype=object)) + 1
    width = (total.bit_length() + bits) // _WORD_BITS + 1
    amounts = np.zeros(rows + cols, object if width > 1 else np.int64)
    amounts[: cols - 1], amounts[cols:-1] = demands, supplies
    amounts <<= bits
    amounts[: cols - 1] += rows
    amounts[cols - 1 :] += 1
    return ExactArray(table_of(amounts, width)), bits
