"""The cheapest way to give each row a column of its own, and the exact prices that prove it."""

from __future__ import annotations

import math
from typing import TypeAlias

import numpy as np

from cutwater.arithmetic.numbers import Given
from cutwater.engine.tables.gates import gate_of, with_gate_restored, without_gate
from cutwater.engine.tables.matrix import CostMatrix
from cutwater.engine.tables.prices import exact_prices
from cutwater.engine.tables.stages import Doubt, Stage
from cutwater.kernels.searches.components import strong_components
from cutwater.kernels.searches.near_ties import exchanges, undecided_rows
from cutwater.kernels.solvers.assigner import Assigner
from cutwater.kernels.solvers.assigner import BadEntry as BadEntry
from cutwater.kernels.solvers.assigner import Crowded as Crowded
from cutwater.results import Array, frozen

# An answer has four parts, in a plain tuple because that is quickest to make:
# - the (row, column) pairs, sorted and read-only;
# - the float nearest to the sum of their stored values, or NaN if that is unknown;
# - the first stage's prices, as doubles;
# - that stage's ``Doubt``.
Pairing: TypeAlias = tuple[Array, float, bytes, tuple[float, float]]


def is_tall(matrix: CostMatrix) -> bool:
    """Whether it is the columns that must each get a row. Such a matrix is solved transposed."""
    return matrix.height > matrix.cols and matrix.outside is None


def cheapest_pairs(matrix: CostMatrix) -> Pairing:
    """Solve an assignment exactly. Raises ``Crowded`` or ``BadEntry``."""
    is_turned = is_tall(matrix)
    if is_turned:
        matrix = matrix.transposed()
    table, exponent = matrix.approximate()
    assigner = Assigner(table)
    if assigner.solve_small():
        return assigner.answer(is_turned, True)
    if assigner.may_be_gated() and (sparse := without_gate(matrix, gate_of(matrix))) is not None:
        pairs, _, prices, doubt = cheapest_pairs(sparse)
        return _filled(pairs, matrix, is_turned), math.nan, prices, doubt
    assigner.solve()
    if not assigner.is_exact:
        _break_ties(Stage(matrix, table, exponent), assigner)
    return assigner.answer(is_turned, table.array is matrix.values)


def prices_of(matrix: CostMatrix, pairing: Pairing) -> tuple[Given, Given]:
    """The exact prices of the rows and of the columns, which prove the pairs cheapest."""
    pairs, _, prices, doubt = pairing
    order = -1 if is_tall(matrix) else 1
    matrix, (rows, cols) = matrix.transposed() if order < 0 else matrix, pairs.T[::order]
    rough = np.frombuffer(prices)
    if matrix.outside is not None or len(rough) == matrix.cols:
        both = exact_prices(matrix, rows, cols, rough, Doubt(*doubt))
    else:  # Dropping the gate gave each row an outside column.
        sparse = without_gate(matrix, gate := gate_of(matrix))
        assert sparse is not None
        is_kept = matrix.values[matrix.places(rows, cols)] != gate
        both = exact_prices(sparse, rows[is_kept], cols[is_kept], rough, Doubt(*doubt))
        both = both if is_kept.all() else with_gate_restored(matrix.sign, gate, *both)
    return both if order > 0 else both[::-1]


def _filled(pairs: Array, matrix: CostMatrix, is_turned: bool) -> Array:
    """Give the rows that have no pair the first free columns."""
    cols, is_free = np.full(matrix.height, -1, np.int64), np.ones(matrix.cols, bool)
    cols[pairs[:, 0]], is_free[pairs[:, 1]] = pairs[:, 1], False
    cols[cols < 0] = is_free.nonzero()[0][: matrix.height - len(pairs)]
    rows = cols.argsort() if is_turned else np.arange(matrix.height)
    return frozen(np.column_stack((cols[rows], rows) if is_turned else (rows, cols)))


def _break_ties(stage: Stage, first: Assigner) -> None:
    """Solve later stages until the answer is exact, and put that answer into ``first``."""
    assigner, chosen = first, None
    while True:
        market, height, doubt = assigner.market, stage.table.height, Doubt(*assigner.doubt)
        if chosen is None and stage.is_decided(doubt):
            return
        values, columns = np.empty(height), np.empty(height, np.int32)
        market.measure(values, columns)
        if chosen is None or stage.cols is None:
            chosen = columns
        else:
            chosen[stage.rows] = stage.cols[columns]
            if assigner.is_exact or stage.is_decided(doubt):
                break
        may_compare = stage.is_as_stored()
        graph = exchanges(market, doubt.window, may_compare)
        groups = strong_components(graph, height + 1)
        rows = undecided_rows(market, graph, groups, may_compare)
        if not len(rows):
            break
        column_groups = np.full(stage.table.width, groups[-1])
        column_groups[columns] = groups[:-1]
        ties = stage.near_ties(doubt, rows, values, market.price_array, (groups, column_groups))
        stage = stage.next(doubt, ties, has_free_columns=stage.table.width > height)
        del graph, ties  # They can be as large as the matrix.
        assigner = Assigner(stage.table)
        assigner.solve()
    first.take_columns(chosen)
