"""Solves transport on a dense or sparse matrix of costs, and finds the prices that prove it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cutwater.arithmetic.numbers import Given
from cutwater.engine.costs.min_cost import solve_min_cost
from cutwater.engine.flow.arc_list import ArcList, forest_of
from cutwater.engine.tables.matrix import CostMatrix, record
from cutwater.engine.tables.numbers import exact_objects, largest_finite
from cutwater.engine.tables.stages import Stage
from cutwater.engine.tables.transport import BasisEntries, Plan, cheapest_tree
from cutwater.exact.amounts import Amounts, infinities, narrowest
from cutwater.exact.combining import in_common
from cutwater.exact.rounding import log2_above
from cutwater.exact.wholes import in_words
from cutwater.kernels.searches.along_forests import tighten
from cutwater.kernels.solvers.batch_shipper import penalty_bits
from cutwater.kernels.support.exact_array import ExactArray
from cutwater.kernels.topologies.cost_table import CostTable
from cutwater.results import Array, Result, lazy


@dataclass(eq=False)
class Shipping(Result):
    """A cheapest shipment across a matrix of costs. All amounts are whole numbers.

    In ``matrix``, every row has a finite outside cost, which it pays for each unit that it does not
    ship. A row that had none was given the penalty ``2**penalty_bits``. That exceeds the cost of
    any path, so a row pays it only if there is no other way.
    """

    matrix: CostMatrix
    penalty_bits: int
    plan: Plan
    _prices: Given | None = None

    @lazy
    def _tree(self) -> BasisEntries:
        return self.plan.entries()

    @lazy
    def entries(self) -> BasisEntries:
        """The entries with a nonzero amount, sorted by row and then by column."""
        rows, cols, amounts = self._tree
        used = self.plan.ends[2, : self.plan.used].argsort()
        return BasisEntries(rows[used], cols[used], amounts[used])

    def paid(self) -> tuple[ExactArray, Array, int]:
        """The amounts that are shipped, their costs, and a factor that has scaled those costs."""
        ends, used, amounts, _ = self.plan
        return amounts, self.matrix.values[ends[2, :used]], 1

    def pairs(self) -> Array:
        """The ``(row, column)`` of each of the ``entries``."""
        return np.column_stack(self.entries[:2]).astype(np.int64)

    def left_over(self) -> tuple[Array, Array]:
        """What each row does not ship, and what each column does not get."""
        (rows, cols, amounts), height, width = self._tree, self.matrix.height, self.matrix.cols
        unused, unmet = np.zeros(height + 1, amounts.dtype), np.zeros(width + 1, amounts.dtype)
        unused[rows[cols == width]], unmet[cols[rows == height]] = (
            amounts[cols == width],
            amounts[rows == height],
        )
        return unused[:-1], unmet[:-1]

    @lazy
    def prices(self) -> tuple[Given, Given]:
        """The dual prices of the rows and of the columns.

        A row's price plus a column's price is at most the cost of their entry. A row's price is at
        most its outside cost, and a column's price is at most 0.
        """
        height, prices = self.matrix.height, self._prices
        if prices is None:
            rows, cols, _ = self._tree
            costs, count = self.matrix.amounts(rows, cols), height + self.matrix.cols + 2
            costs = in_common([costs], as_floats=False)[0]
            tails, heads = rows.astype(np.int32), (height + 1 + cols).astype(np.int32)
            nodes, via = forest_of(count, tails, heads, np.arange(len(rows)))
            tight = np.zeros(count, object)
            tighten(nodes, via, tails, heads, costs.values[via].astype(object), tight)
            prices = Given(tight[:-1], costs.denominator)
        values, scale = prices.values.astype(object, copy=False), prices.denominator
        hub = values[height : height + 1]
        return Given(hub - values[:height], scale), Given(values[height + 1 :] - hub, scale)

    def crowded_rows(self) -> Array:
        """Mark the rows that compete for too few columns.

        Call this only if some row pays the penalty. The crowded rows then have prices near the
        penalty. Rows that share a column differ in price by at most twice the largest cost, so the
        first wider gap in the sorted prices separates the crowded rows from the others.
        """
        prices = self.prices[0]
        penalty = Fraction(2) ** self.penalty_bits
        gap = penalty * prices.denominator / (2 * _longest_path(self.matrix))
        ranked = np.append(np.sort(prices.values)[::-1], 0)
        marks: Array = prices.values >= ranked[np.argmax(ranked[:-1] - ranked[1:] > gap)]
        return marks


def ship(matrix: CostMatrix, supplies: Array, demands: Array) -> Shipping:
    """Find the cheapest shipment within the supplies and demands, which are whole numbers.

    A row keeps supply back where its outside cost is cheaper than shipping. A row with no outside
    cost, or an infinite one, ships all that it can. No cost may be NaN or an infinite gain.
    """
    return ship_masses(matrix, in_words(np.concatenate((supplies, demands))))


def ship_masses(matrix: CostMatrix, masses: ExactArray) -> Shipping:
    """As ``ship``, for the supplies and then the demands in one array of words."""
    inner = matrix if matrix.outside is None else matrix._replace(outside=None)
    table, exponent = inner.approximate()
    bits = _penalty_bits(matrix, table, exponent)
    if matrix.outside is None and matrix.starts is None and -1000 < bits < 1000:
        outside, scaled = np.empty(matrix.height), np.empty(matrix.height)
        outside.fill(2.0**bits)
        scaled.fill(2.0 ** (bits - exponent))
        matrix = record(CostMatrix, (*matrix[:-1], outside))
        table = CostTable(table.array, *matrix[1:3], table.factor, None, None, scaled, True)
    else:
        matrix = matrix._replace(outside=with_penalty(matrix, bits))
        if matrix.starts is not None:
            return Shipping(matrix, bits, *_ship_along_arcs(matrix, masses))
        table, exponent = matrix.approximate(shares_outside=True)
    return Shipping(matrix, bits, cheapest_tree(Stage(matrix, table, exponent), masses))


def with_penalty(matrix: CostMatrix, bits: int) -> Array:
    """The outside costs, with ``2**bits`` for each that is missing or infinite."""
    if matrix.outside is None and matrix.values.dtype.kind != "f":
        return np.full(matrix.height, 1 << bits, object)
    outside = np.full(matrix.height, math.inf) if matrix.outside is None else matrix.outside
    if outside.dtype == float and -1000 < bits < 1000:
        capped: Array = np.minimum(outside, 2.0**bits)
        return capped
    return exact_objects(Fraction(2) ** bits if cost == math.inf else cost for cost in outside)


def path_bits(matrix: CostMatrix, largest: Fraction | int) -> int:
    """The bits of a whole penalty above the cost of any path, if no cost exceeds ``largest``."""
    return log2_above(Fraction(5 * _longest_path(matrix) * largest + 1))


def _penalty_bits(matrix: CostMatrix, table: CostTable, exponent: int) -> int:
    """The exponent of a power of two that is well above the cost of any path."""
    steps = 5 * _longest_path(matrix)
    bits = penalty_bits(table.largest(), steps, exponent, matrix.values.dtype.kind == "f")
    if matrix.outside is not None and (dearest := largest_finite(matrix.outside)):
        return max(bits, log2_above(steps * dearest))
    return bits


def _longest_path(matrix: CostMatrix) -> int:
    """A bound on the number of rows in a path that determines a price.

    The bound is tighter for a dense matrix, whose prices are known to follow shortest paths.
    """
    return 1 + (min(matrix.height, matrix.cols) if matrix.starts is None else matrix.height)


def _ship_along_arcs(matrix: CostMatrix, masses: ExactArray) -> tuple[Plan, Given]:
    """Solve a sparse matrix as a minimum-cost flow. Returns the flows and the node prices.

    The nodes are the rows, then a hub, then the columns. The hub takes what the rows do not ship,
    and supplies what the columns do not get.
    """
    (rows, cols), height, width = matrix.allowed(), matrix.height, matrix.cols
    rows = np.concatenate((rows, np.arange(height), np.full(width, height)), dtype=np.int32)
    cols = np.concatenate((cols, np.full(height, width), np.arange(width)), dtype=np.int32)
    heads = np.where(cols == width, height, height + 1 + cols).astype(np.int32)
    supplies, demands = np.split(masses.numbers(height + width).astype(object), [height])
    excess = np.concatenate(
        (supplies, np.array([demands.sum() - supplies.sum()], object), -demands)
    )
    best = solve_min_cost(
        ArcList(rows, heads, np.zeros(len(excess), np.uint8)),
        infinities(len(rows)),
        matrix.amounts(rows, cols),
        Amounts(narrowest(excess)),
    )
    assert best is not None
    kept = np.flatnonzero(best.flows.values)
    ends = np.array([rows[kept], cols[kept], kept], np.int64)
    used = int(np.count_nonzero((ends[0] < height) & (ends[1] < width)))
    ends[2, :used] = matrix.places(ends[0, :used], ends[1, :used])
    plan = Plan(ends, used, in_words(best.flows.values[kept]), bool((ends[1] == width).any()))
    return plan, Given(best.prices.values, best.prices.denominator)
