"""Reads the costs and the start of a problem with many labels."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from cutwater.errors import InputError, UnboundedError, shown
from cutwater.exact.amounts import Amounts
from cutwater.inputs.arrays import as_array
from cutwater.inputs.grids import forbid_infinite_gain
from cutwater.inputs.numbers import read_amounts
from cutwater.limits import MAX_LABELS, require_at_most
from cutwater.proofs.grid import Shape
from cutwater.results import Array


def read_label_costs(table: Array, name: Callable[[int], object]) -> Amounts:
    """A row for each label. ``name`` names a flat cell."""
    count, cells = table.shape[-1], table.size // table.shape[-1]
    require_at_most(count, MAX_LABELS, "labels on the last axis of costs")
    costs = read_amounts(
        table.reshape(cells, count).T,
        "costs",
        lambda at: f"the cost of label {at // cells} at {shown(name(at % cells))}",
    )
    forbid_infinite_gain(costs, "a cost", lambda at: name(at % cells))
    if costs.infinite is not None and (is_stuck := costs.infinite.all(axis=0)).any():
        cell = name(int(np.argmax(is_stuck)))
        raise UnboundedError(f"every label costs infinity at {shown(cell)}: allow one", [cell])
    return costs


def read_start(given: object, costs: Amounts, shape: Shape, name: Callable[[int], object]) -> Array:
    """A label for each flat cell. By default it is the cheapest."""
    (count, cells), values = costs.values.shape, costs.values
    if given is None:
        best, least = np.zeros(cells, np.int32), values[0].copy()
        is_stuck = costs[0].is_infinite()
        for label in range(1, count):
            is_better = ((values[label] < least) | is_stuck) & ~costs[label].is_infinite()
            np.copyto(best, label, where=is_better)
            np.copyto(least, values[label], where=is_better)
            is_stuck &= ~is_better
        return best
    start = as_array(given, "start")
    if start.shape not in (shape, ()) or (start.size and start.dtype.kind not in "iu"):
        raise InputError(f"start must be one label, or an array of integers of shape {shape}")
    start = np.broadcast_to(start, shape).ravel()
    is_bad = (start < 0) | (start >= count)
    if not is_bad.any():
        is_bad = costs[start.astype(np.intp), np.arange(cells)].is_infinite()
    if is_bad.any():
        cell = int(np.argmax(is_bad))
        raise InputError(
            f"start has the label {start[cell]} at {shown(name(cell))}, but must have one from 0 "
            f"to {count - 1} whose cost is finite"
        )
    return start.astype(np.int32)
