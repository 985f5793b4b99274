"""Turns the rough prices of a solved assignment into exact ones, which prove it cheapest.

As in the kernels, a column's price is added to its costs. Each row must hold a column with its
least sum, and no column may be priced below the free columns.
"""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from cutwater.arithmetic.numbers import Given
from cutwater.engine.tables.matrix import CostMatrix, starts_of
from cutwater.engine.tables.stages import Doubt, Stage
from cutwater.exact.combining import in_common
from cutwater.kernels.searches.near_ties import near_ties
from cutwater.kernels.searches.raising import raise_prices
from cutwater.results import Array


def exact_prices(
    matrix: CostMatrix, rows: Array, cols: Array, rough: Array, doubt: Doubt
) -> tuple[Given, Given]:
    """Return prices for the rows and the columns, in the form that ``check_shipment`` takes.

    ``rows`` and ``cols`` are the pairs of a cheapest assignment. ``rough`` and ``doubt`` are the
    first stage's prices and the bounds on their error.
    """
    stage, every = Stage(matrix, *matrix.approximate()), np.arange(matrix.height)
    held = (matrix.cols + every).astype(np.int32)
    held[rows] = cols
    if stage.is_decided(doubt):
        paid, denominator = _whole_costs(matrix, every, held, 1 << stage.bits(doubt))
        prices = _rounded(rough, held, 2.0 ** (stage.exponent + stage.bits(doubt)))
        prices = prices.astype(object) * (denominator >> stage.bits(doubt))
    else:
        paid, prices, denominator = _raised(stage, doubt, held, rough)
    prices = prices[:-1] - prices[-1]
    of_cols, is_in = np.zeros(matrix.cols, object), held < matrix.cols
    of_cols[held[is_in]] = -prices[is_in]
    paid[is_in] += prices[is_in]
    return Given(paid, denominator), Given(of_cols, denominator)


def _whole_costs(matrix: CostMatrix, rows: Array, cols: Array, scale: int) -> tuple[Array, int]:
    """These entries' costs as Python integers, and their denominator, a multiple of ``scale``."""
    costs = in_common([matrix.amounts(rows, cols)], as_floats=False)[0]
    denominator = math.lcm(scale, costs.denominator)
    values, factor = costs.values.astype(object), denominator // costs.denominator
    return values if factor == 1 else values * factor, denominator


def _rounded(rough: Array, held: Array, scale: float) -> Array:
    """The price of each row's column and then the lowest price, in steps that divide every cost.

    Prices that are all rounded down from one offset stay feasible. The offset is in the widest gap
    between their fractional parts, which is wider than any rounding error.
    """
    steps = np.append(rough[held], rough.min(initial=rough.max(initial=0))) * scale
    parts = np.sort(steps % 1)
    gaps = np.diff(parts, append=parts[0] + 1)
    whole: Array = np.floor(steps - (parts + gaps / 2)[gaps.argmax()]).astype(np.int64)
    return whole


def _raised(stage: Stage, doubt: Doubt, held: Array, rough: Array) -> tuple[Array, Array, int]:
    """Raise the rough prices until no entry that nearly ties is cheaper than its row's own.

    Returns each row's cost, the prices as ``_rounded`` orders them, and their denominator.
    """
    table, hub = stage.table, len(held)
    values, every, group = np.empty(hub), np.arange(hub), np.zeros(table.width, np.int32)
    table.costs_of(held, values)
    # The rows are above their best entries by under two windows in all, so no price rises further.
    starts, cols, _ = near_ties(
        table, every, values + rough[held], rough, 4 * doubt.window, group, group
    )
    rows = every.repeat(np.diff(starts))
    is_other = cols != held[rows]
    rows, cols = rows[is_other], cols[is_other]
    unit = Fraction(doubt.unit) * 2**stage.exponent
    costs, denominator = _whole_costs(
        stage.matrix, np.append(every, rows), np.append(held, cols), unit.denominator
    )
    units = np.rint(np.append(rough[held], rough.min()) / doubt.unit).astype(np.int64)
    prices = (units.astype(object) * int(unit * denominator)).tolist()
    # A row stands for its column. The hub stands for the free columns, and has an arc to each row.
    owners = np.full(table.width, hub, np.int32)
    owners[held] = every
    raise_prices(
        np.append(starts_of(rows, hub), len(rows) + hub),
        np.append(owners[cols], every).astype(np.int32),
        (costs[rows] - costs[hub:]).tolist() + [0] * hub,
        prices,
    )
    return costs[:hub], np.array(prices, object), denominator
