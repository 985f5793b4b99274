"""Reads the costs and the start of a problem with many labels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from cutwater.arithmetic.numbers import BLOCK
from cutwater.engine.cuts.expansion import CostSurvey
from cutwater.errors import InputError, UnboundedError, shown
from cutwater.exact.amounts import Amounts
from cutwater.exact.combining import common_kind
from cutwater.exact.rounding import are_whole, bits_of_largest
from cutwater.inputs.numbers import read_amounts
from cutwater.model.sites import GAP, Sites
from cutwater.results import Array


class LabelCosts:
    """Reads exact costs on demand, from a table that ``survey_costs`` has accepted."""

    def __init__(self, table: Array) -> None:
        self.table = table

    def __getitem__(self, index: Any) -> Amounts:
        return read_amounts(self.table[index], "costs", str)


def survey_costs(table: Array, name: Callable[[int], object]) -> CostSurvey:
    """Check a table with a row for each flat cell. Only a few rows at a time are copied."""
    cheapest, kinds, bits, is_whole = np.empty(len(table), np.int32), set(), [], True
    rows = max(BLOCK // table.shape[1], 1)
    for top in range(0, max(len(table), 1), rows):
        costs = _read_rows(table[top : top + rows], top, name)
        cheapest[top : top + rows] = _cheapest(costs)
        kinds.add(costs.kind)
        bits.append(bits_of_largest(costs))
        is_whole = is_whole and are_whole(costs)
    return CostSurvey(common_kind(kinds), max(bits), is_whole, cheapest)


def _read_rows(rows: Array, top: int, name: Callable[[int], object]) -> Amounts:
    count = rows.shape[1]
    costs = read_amounts(
        rows,
        "costs",
        lambda at: f"the cost of label {at % count} at {shown(name(top + at // count))}",
        GAP,
    )
    if costs.infinite is None:
        return costs
    if costs.is_infinite(-1).any():
        cell = name(top + int(np.argmax(costs.is_infinite(-1))) // count)
        raise UnboundedError(
            f"a cost at {shown(cell)} is minus infinity, so there is no finite answer. To turn "
            "probabilities into costs, use -np.log(p), with the minus sign",
            [cell],
        )
    if (is_stuck := costs.infinite.all(axis=1)).any():
        cell = name(top + int(np.argmax(is_stuck)))
        raise UnboundedError(f"every label costs infinity at {shown(cell)}: allow one", [cell])
    return costs


def _cheapest(costs: Amounts) -> Array:
    values = costs.values
    if costs.infinite is not None:
        is_allowed = costs.infinite == 0
        least = values.min(axis=1, where=is_allowed, initial=costs.extremes[1], keepdims=True)
        values = (values != least) | ~is_allowed
    labels: Array = values.argmin(axis=1)
    return labels


def read_start(given: object, costs: LabelCosts, sites: Sites) -> Array:
    """Read the starting labelling, as a label for each site."""
    cells, count = costs.table.shape
    start = sites.picked(sites.table(given, "start"), "start")
    if start.size and start.dtype.kind not in "iu":
        raise InputError(f"start must be one label, or an array of integers of shape {sites.shape}")
    start = np.broadcast_to(start, sites.own_shape).ravel()
    is_bad = (start < 0) | (start >= count)
    if not is_bad.any():
        is_bad = costs[np.arange(cells), start.astype(np.intp)].is_infinite()
    if is_bad.any():
        cell = int(np.argmax(is_bad))
        raise InputError(
            f"start has the label {start[cell]} at {shown(sites.name(cell))}, but must have one "
            f"from 0 to {count - 1} whose cost is finite"
        )
    return start.astype(np.int32)
