"""Reads the costs and the start of a problem with many labels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from cutwater.errors import InputError, UnboundedError, shown
from cutwater.exact.amounts import Amounts
from cutwater.inputs.arrays import as_array
from cutwater.inputs.numbers import read_amounts
from cutwater.proofs.grid import Shape
from cutwater.results import Array


def read_label_costs(table: Array, name: Callable[[int], object]) -> Amounts:
    """The table has a row for each flat cell, which ``name`` names."""
    count = table.shape[1]
    costs = read_amounts(
        table, "costs", lambda at: f"the cost of label {at % count} at {shown(name(at // count))}"
    )
    if costs.infinite is not None and costs.is_infinite(-1).any():
        cell = name(int(np.argmax(costs.is_infinite(-1))) // count)
        raise UnboundedError(
            f"a cost at {shown(cell)} is minus infinity, so there is no finite answer. To turn "
            "probabilities into costs, use -np.log(p), with the minus sign",
            [cell],
        )
    if costs.infinite is not None and (is_stuck := costs.infinite.all(axis=1)).any():
        cell = name(int(np.argmax(is_stuck)))
        raise UnboundedError(f"every label costs infinity at {shown(cell)}: allow one", [cell])
    return costs


class BorrowedCosts:
    """Reads exact costs on demand, from a table that ``read_label_costs`` has accepted."""

    def __init__(self, table: Array) -> None:
        self._table = table

    def __getitem__(self, index: Any) -> Amounts:
        return read_amounts(self._table[index], "costs", str)


def read_start(given: object, costs: Amounts, shape: Shape, name: Callable[[int], object]) -> Array:
    """A label for each flat cell. By default it is the cheapest."""
    (cells, count), values = costs.values.shape, costs.values
    if given is None:
        if costs.infinite is not None:
            is_allowed = costs.infinite == 0
            least = values.min(axis=1, where=is_allowed, initial=costs.extremes[1], keepdims=True)
            values = (values != least) | ~is_allowed
        best: Array = values.argmin(axis=1).astype(np.int32)
        return best
    start = as_array(given, "start")
    if start.shape not in (shape, ()) or (start.size and start.dtype.kind not in "iu"):
        raise InputError(f"start must be one label, or an array of integers of shape {shape}")
    start = np.broadcast_to(start, shape).ravel()
    is_bad = (start < 0) | (start >= count)
    if not is_bad.any():
        is_bad = costs[np.arange(cells), start.astype(np.intp)].is_infinite()
    if is_bad.any():
        cell = int(np.argmax(is_bad))
        raise InputError(
            f"start has the label {start[cell]} at {shown(name(cell))}, but must have one from 0 "
            f"to {count - 1} whose cost is finite"
        )
    return start.astype(np.int32)
