"""The cheapest assignments of many tables."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from cutwater.calls.tables.assignment import Assignment, assign
from cutwater.calls.tables.batches import (
    BatchResult,
    costs_of,
    plain_arrays,
    read_tables,
    solve_each,
    verify_batch,
)
from cutwater.engine.tables.batch import Batch, solve_batch
from cutwater.errors import InputError
from cutwater.inputs.arrays import require_flag
from cutwater.inputs.measures import read_count
from cutwater.model.cost_matrices import read_costs, with_outside
from cutwater.results import Array


def assign_many(
    tables: object,
    *,
    maximize: bool = False,
    unassigned: object = None,
    partial: bool = False,
    workers: int = 1,
    **options: Any,
) -> AssignmentBatch:
    """Find the cheapest assignment for each of many tables.

    The answers are those of ``assign`` in a loop, but small tables are solved many times faster.

    - ``tables``: a 3-D array or tensor, whose first axis counts the tables. It may also be a list
      of tables of any shapes, each in any form that ``assign`` takes.
    - ``maximize``, ``unassigned``, ``partial`` and any other option of ``assign``: these apply to
      every table.
    - ``workers``: how many threads to use. The answers do not depend on it.

    Returns an ``AssignmentBatch``.

    Raises the same errors as ``assign``. The message names the first table at fault.

    Time: about that of ``assign`` for each table, without the cost of a call.

    >>> best = assign_many([[[4, 1], [2, 8]], [[3], [1], [2]]])
    >>> best.costs.tolist(), [columns.tolist() for columns in best.columns]
    ([3, 1], [[1, 0], [-1, 0, -1]])
    """
    require_flag(maximize, "maximize")
    require_flag(partial, "partial")
    workers, sign = read_count(workers, "workers", 1), -1 if maximize else 1
    given, is_stacked = read_tables(tables)
    arrays: list[Array | None] = [None] * len(given)
    if not options and not (partial and unassigned is not None):
        arrays = plain_arrays(given, sign)
    outside = None
    if unassigned is not None:
        arrays, outside = _read_outside(unassigned, arrays, len(given), sign)
    batch = solve_batch(arrays, len(given), sign, outside and outside.costs, workers)
    options |= {"maximize": maximize, "unassigned": unassigned, "partial": partial}
    others = solve_each(lambda at: assign(given[at], **options), batch.tables.unsolved(), workers)
    answers = _Answers(batch, outside, others)
    shape = given.shape[:2] if isinstance(given, np.ndarray) else None
    return AssignmentBatch(answers.costs(), len(given), answers.columns(is_stacked, shape), answers)


class _Outside(NamedTuple):
    """The cost of leaving each row out, as in a ``CostMatrix``, and the user's type of number."""

    costs: Array
    kind: type


def _read_outside(
    unassigned: object, arrays: list[Any], count: int, sign: int
) -> tuple[list[Any], _Outside | None]:
    """Read ``unassigned`` once for all the arrays. Drop them all if it does not suit every one."""
    heights = {array.shape[-2] for array in arrays if array is not None}
    if len(heights) == 1 or (heights and (np.isscalar(unassigned) or _is_0d(unassigned))):
        with suppress(InputError):  # ``assign`` will raise it for the first table at fault.
            table = with_outside(read_costs(np.zeros((max(heights), 1), int), sign), unassigned)
            costs = table.matrix.outside
            if costs is not None and costs.dtype == float and table.kind in (int, float):
                return arrays, _Outside(costs, table.kind)
    return [None] * count, None


def _as_integers(floats: Array) -> list[float]:
    return [int(number) if math.isfinite(number) else number for number in floats.tolist()]


def _is_0d(given: object) -> bool:
    return getattr(given, "ndim", None) == 0


class _Answers(NamedTuple):
    """The tables that the compiled loop solved, and the ``others`` by their positions."""

    batch: Batch
    outside: _Outside | None
    others: dict[int, Assignment]

    def result(self, at: int) -> Assignment:
        """A table's ``Assignment``. The compiled loop keeps no proof, so this solves it again."""
        if at in self.others:
            return self.others[at]
        table, sign, unassigned = self.batch.tables.table(at), self.batch.sign, None
        if self.outside is not None:
            floats = sign * self.outside.costs[: len(table)]
            unassigned = floats if self.outside.kind is float else _as_integers(floats)
        return assign(table, maximize=sign < 0, unassigned=unassigned)

    def costs(self) -> Array:
        has_float_outside = self.outside is not None and self.outside.kind is float
        return costs_of(self.batch.tables, has_float_outside, self.result)

    def columns(self, is_stacked: bool, shape: tuple[int, ...] | None) -> Any:
        flat = self.batch.columns  # Nothing else reads it, so the user may have it.
        if shape and not self.others:
            return flat.reshape(shape)
        each = [flat[a:b] for a, b in pairwise(self.batch.tables.slots["first_row"].tolist())]
        for at, other in self.others.items():
            each[at] = np.array(other.columns)
        return np.array(each, np.int64) if is_stacked else each


@dataclass(frozen=True, eq=False, repr=False)
class AssignmentBatch(BatchResult[Assignment]):
    """The best assignments of many tables, as ``assign_many`` returns.

    ``result[i]`` is the ``Assignment`` of table ``i``, and ``len(result)`` counts the tables. The
    arrays in ``costs`` and ``columns`` are writable copies, which ``torch.as_tensor`` accepts.

    >>> best = assign_many(np.array([[[4, 1], [2, 8]], [[1, 5], [3, 2]]]))
    >>> best.columns.tolist(), best[1]
    ([[1, 0], [0, 1]], <Assignment of 2 pairs and cost 3>)
    """

    columns: Any
    """For each table, the position of each row's column, or -1 for a row that is left out.

    This is one array of int64 if the tables were a 3-D array, and otherwise a list of arrays.
    Each table's part is as in ``Assignment.columns``.
    """
    _answers: _Answers

    def _result(self, at: int) -> Assignment:
        return self._answers.result(at)

    def verify(self) -> None:
        """Check each table's assignment, and that ``costs`` and ``columns`` agree with it.

        Small tables are solved again for their proofs, so this takes far longer than
        ``assign_many`` did. Raises ``VerificationError`` if the check fails.
        """
        verify_batch(self, "columns", lambda columns, one: np.array_equal(columns, one.columns))
