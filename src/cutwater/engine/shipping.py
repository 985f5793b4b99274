"""Ships as much as possible across a table of costs, at the least cost, with prices to prove it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cutwater.engine.costs.min_cost import solve_min_cost
from cutwater.engine.flow.arc_list import ArcList, forest_of
from cutwater.engine.tables.matrix import CostMatrix, exact_objects, largest_finite
from cutwater.engine.tables.transport import Tree, cheapest_tree
from cutwater.exact.amounts import Amounts, infinities, narrowest
from cutwater.exact.combining import in_common
from cutwater.exact.rounding import log2_above
from cutwater.kernels.searches.along_forests import tighten
from cutwater.proofs.numbers import Given
from cutwater.results import Array, Result, lazy


@dataclass(frozen=True, eq=False)
class Shipping(Result):
    """The ``entries`` that carry anything, and what is left over. All amounts are whole numbers.

    In ``matrix``, a row that should not stay out can do so, at a ``penalty`` above any path's cost.
    """

    matrix: CostMatrix
    penalty: Fraction
    _tree: Tree
    _prices: Given | None

    @lazy
    def entries(self) -> Tree:
        """In reading order."""
        rows, cols, amounts = self._tree
        used = np.flatnonzero(
            (rows < self.matrix.height) & (cols < self.matrix.cols) & (amounts != 0)
        )
        used = used[np.lexsort((cols[used], rows[used]))]
        return Tree(rows[used], cols[used], amounts[used])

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
        """Of the rows and of the columns. Together they are at most an entry's cost.

        No row's is above its outside cost, and no column's is above 0.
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
        values = prices.values.astype(object) - prices.values[height : height + 1].item()
        return Given(-values[:height], prices.denominator), Given(
            values[height + 1 :], prices.denominator
        )

    def crowded_rows(self) -> Array:
        """True for the rows that compete for too few columns. Some row must pay the penalty.

        Their prices are near the penalty. Rows that share a column have prices within twice the
        largest cost of each other, and the penalty is so high that a wider gap must follow.
        """
        prices = self.prices[0]
        gap = self.penalty * prices.denominator / (2 * _longest_path(self.matrix))
        ranked = np.append(np.sort(prices.values)[::-1], 0)
        marks: Array = prices.values >= ranked[np.argmax(ranked[:-1] - ranked[1:] > gap)]
        return marks


def ship(matrix: CostMatrix, supplies: Array, demands: Array) -> Shipping:
    """The supplies and demands are whole numbers, and are upper limits. No cost may be bad.

    A row leaves its supply outside if that is cheaper. With no outside cost or an infinite one, it
    does so only if it must.
    """
    outside = np.full(matrix.height, math.inf) if matrix.outside is None else matrix.outside
    table, exponent = matrix._replace(outside=None).approximate()
    # A cost may underflow in the table. Where costs are whole, so is the penalty.
    largest = Fraction(table.largest() + 2.0**-1000) * Fraction(2) ** exponent
    largest += matrix.values.dtype.kind != "f" or not table.largest()
    bits = log2_above(5 * _longest_path(matrix) * max(largest, largest_finite(outside)))
    penalty = Fraction(2) ** bits
    if matrix.outside is None and matrix.values.dtype.kind != "f":
        outside = np.full(matrix.height, penalty.numerator, object)
    elif outside.dtype == float and -1000 < bits < 1000:
        outside = np.minimum(outside, float(penalty))
    else:
        outside = exact_objects(penalty if cost == math.inf else cost for cost in outside)
    matrix = matrix._replace(outside=outside)
    if matrix.starts is None:
        return Shipping(matrix, penalty, cheapest_tree(matrix, supplies, demands), None)
    return Shipping(matrix, penalty, *_ship_along_arcs(matrix, supplies, demands))


def _longest_path(matrix: CostMatrix) -> int:
    """In rows. Only the prices of a dense table are known to follow shortest paths."""
    return 1 + (min(matrix.height, matrix.cols) if matrix.starts is None else matrix.height)


def _ship_along_arcs(matrix: CostMatrix, supplies: Array, demands: Array) -> tuple[Tree, Given]:
    """The nodes are the rows, one hub that is both the dummy and the outside, and the columns."""
    (rows, cols), height, width = matrix.allowed(), matrix.height, matrix.cols
    rows = np.concatenate((rows, np.arange(height), np.full(width, height)), dtype=np.int32)
    cols = np.concatenate((cols, np.full(height, width), np.arange(width)), dtype=np.int32)
    heads = np.where(cols == width, height, height + 1 + cols).astype(np.int32)
    supplies, demands = supplies.astype(object), demands.astype(object)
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
    return Tree(rows, cols, best.flows.values), Given(best.prices.values, best.prices.denominator)
