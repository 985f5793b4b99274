"""Solves a batch of dense assignments, and keeps each table with its answer."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cutwater.engine.tables.matrix import CostMatrix
from cutwater.engine.tables.workers import share
from cutwater.kernels.solvers.batch_assigner import BatchAssigner
from cutwater.kernels.topologies.slots import lay_out
from cutwater.results import Array

# The type of number for each ``kind`` of slot.
DTYPES = {ord(name[0]) + int(name[1]): np.dtype(name) for name in ("f4", "f8", "i4", "i8")}
EXPONENT = CostMatrix(np.empty(0), 0, 0).approximate()[1]  # The same for all machine numbers.
_ENTRIES_IN_A_RUN = 2**20  # They take some milliseconds, so a thread soon sees that it must stop.


class Tables(NamedTuple):
    """Copies of some tables in the flat array ``numbers``. ``slots`` says where each one is."""

    slots: Array
    numbers: Array

    @classmethod
    def empty(cls, slots: Array) -> Tables:
        """Make room for the copies, which a compiled loop writes as it goes."""
        return cls(slots, np.empty(slots[-1]["first_byte"] // 8, np.int64))

    def unsolved(self) -> list[int]:
        places: list[int] = np.flatnonzero(self.slots["is_solved"][:-1] == 0).tolist()
        return places

    def table(self, at: int) -> Array:
        slot = self.slots[at]
        shape, dtype = (slot["height"], slot["cols"]), DTYPES[slot["kind"]]
        flat = np.frombuffer(self.numbers, dtype, shape[0] * shape[1], slot["first_byte"])
        return flat.reshape(shape, order="F" if slot["is_turned"] else "C")

    def has_floats(self) -> Array:
        """Mark the tables of floats."""
        kinds = self.slots["kind"][:-1]
        marks: Array = (kinds == ord("f") + 4) | (kinds == ord("f") + 8)
        return marks


class Batch(NamedTuple):
    """Some ``tables``, with the ``columns`` of those that are solved.

    ``outside`` is as in a ``CostMatrix``, and is shared by all the tables.
    """

    tables: Tables
    columns: Array
    sign: int
    outside: Array | None


def run_length(largest: int) -> int:
    """How many tables a thread may take at once, if none has more than ``largest`` entries."""
    return _ENTRIES_IN_A_RUN // max(largest, 1)


def solve_batch(
    arrays: list[Array | None], count: int, sign: int, outside: Array | None, workers: int
) -> Batch:
    """Solve those of ``count`` tables that need only one stage.

    Each array is a table or a stack of tables, or is None for a table to skip. It must be
    contiguous and not empty, and have one of the ``DTYPES``.
    """
    slots, longest, largest = lay_out(arrays, count, outside is None)
    batch = Batch(Tables.empty(slots), np.zeros(slots[count]["first_row"], np.int64), sign, outside)
    share(
        lambda: BatchAssigner(batch, arrays, (longest, largest), EXPONENT).solve,
        count,
        workers,
        run_length(largest),
    )
    return batch
