"""Solves a batch of dense transport problems, and keeps each problem with its answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutwater.engine.tables.batch import EXPONENT, Tables, run_length
from cutwater.engine.tables.transport import is_large, is_thin
from cutwater.engine.tables.workers import share
from cutwater.exact.amounts import Amounts
from cutwater.kernels.solvers.batch_shipper import SPAN, BatchShipper
from cutwater.kernels.topologies.slots import lay_out
from cutwater.results import Array

_FLOAT_TYPES = {2: np.float16, 4: np.float32, 8: float}


class PlainMasses(NamedTuple):
    """One number for all lines, a number for each line, or a row of numbers for each table.

    ``float_bytes`` is the size of the user's type of float, or 0 for integers.
    """

    values: Array
    float_bytes: int


NO_MASSES = PlainMasses(np.empty(0), 0)  # They fit no table, so their table stays unsolved.


class ShippingBatch(NamedTuple):
    """Copies of some transport problems, with the ``flows`` of those that are solved.

    ``spans[at]`` says where a table's supplies and its demands are in ``masses``. Each item of
    ``flows`` is a float, or holds the bits of an integer if its table ``ships_integers``.
    """

    tables: Tables
    spans: Array
    masses: Array
    flows: Array
    is_partial: bool
    are_shares: bool

    def sides(self, at: int) -> list[Amounts]:
        """The supplies and the demands of a solved table."""
        sides, counts = [], self.tables.table(at).shape
        for (first, length, size), count in zip(self.spans[at].tolist(), counts, strict=True):
            floats = np.resize(self.masses[first : first + abs(length)], count)
            if size:
                sides.append(Amounts(floats, 1, float, None, _FLOAT_TYPES[size]))
            else:
                sides.append(Amounts(floats.astype(np.int64)))
        return sides

    def ships_integers(self) -> Array:
        """Mark the tables whose flows are integers."""
        marks: Array = (self.spans["float_bytes"].sum(axis=1) == 0) & (not self.are_shares)
        return marks


def ship_batch(
    arrays: list[Array | None],
    count: int,
    sides: Sequence[list[PlainMasses]],
    is_partial: bool,
    are_shares: bool,
    workers: int,
) -> ShippingBatch:
    """Solve those of ``count`` tables that need only one stage of the simplex method.

    ``arrays`` is as for ``solve_batch``. ``sides`` has the supplies and the demands. Each is a list
    that covers the tables in turn, or has the masses of one table, which all the tables share.
    """
    arrays = [array if array is not None and _suits_loop(array) else None for array in arrays]
    if all(array is None for array in arrays):  # A stack that is left out is many tables.
        arrays = [None] * count
    slots, longest, largest = lay_out(arrays, count, False)
    spans, first = np.zeros((count, 2), SPAN), 0
    for axis, parts in enumerate(sides):
        repeats = [len(part.values) if part.values.ndim == 2 else 1 for part in parts]
        lengths = [part.values.shape[-1] if part.values.ndim else -1 for part in parts]
        spans["length"][:, axis] = each = np.repeat(lengths, repeats)
        spans["first"][:, axis] = first + abs(each).cumsum() - abs(each)
        spans["float_bytes"][:, axis] = np.repeat([part.float_bytes for part in parts], repeats)
        first += abs(each).sum()
    masses = np.concatenate([part.values for parts in sides for part in parts], None, dtype=float)
    flows = np.zeros(slots[count]["first_entry"])
    batch = ShippingBatch(Tables.empty(slots), spans, masses, flows, is_partial, are_shares)
    share(
        lambda: BatchShipper(batch, arrays, longest, EXPONENT).solve,
        count,
        workers,
        run_length(largest),
    )
    return batch


def _suits_loop(array: Array) -> bool:
    height, cols = array.shape[-2:]
    return not (is_thin(height, cols) or is_large(height, cols))
