"""What the calls on many tables share: reading the batch, naming a table in errors, and results."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from cutwater.engine.tables.batch import DTYPES, Tables
from cutwater.engine.tables.workers import share
from cutwater.errors import InputError, UnequalTotals, VerificationError, shown
from cutwater.exact.amounts import Number, narrowest
from cutwater.inputs.arrays import as_array
from cutwater.inputs.labels import labels_of
from cutwater.model.cost_matrices import read_costs
from cutwater.results import Array, Result

One = TypeVar("One")

_PLAIN = frozenset(DTYPES.values())
# A larger table gains nothing from a compiled loop, whose spare arrays would only take memory.
_MOST_ENTRIES = 2**20


def read_tables(given: Any) -> tuple[Any, bool]:
    """Return a list of the tables or a 3-D array of them, and whether they were given in 3-D."""
    if isinstance(given, list | tuple):
        return list(given), False
    shape = getattr(given, "shape", None)
    if shape is None or len(shape) != 3:
        found = type(given).__name__ if shape is None else f"of shape {tuple(shape)}"
        raise InputError(
            f"tables must be a 3-D array or a list of tables, but it is {found}. For one table, "
            "pass [table]"
        )
    labels = labels_of(given)
    if labels and any(axis is not None for axis in labels.axes[1:]):
        return list(given), True
    array = as_array(given, "tables")
    if array.dtype.kind in "biuf" and array.itemsize < 4:
        array = array.astype("f4" if array.dtype.kind == "f" else "i4")
    return array, True


def plain_arrays(tables: Any, sign: int) -> list[Array | None]:
    """The tables as the compiled loops read them, with None for each table that they cannot.

    A 3-D array stays one item. A table at fault is None too, so that errors come in order.
    """
    if isinstance(tables, np.ndarray) and _is_plain(tables):
        return [np.ascontiguousarray(tables)]
    return [
        np.ascontiguousarray(table)
        if type(table) is np.ndarray and table.ndim == 2 and _is_plain(table)
        else _converted(table, sign)
        for table in tables
    ]


def _is_plain(array: Array) -> bool:
    is_sized = array.size > 0 and array.shape[-1] * array.shape[-2] <= _MOST_ENTRIES
    return is_sized and array.dtype in _PLAIN and array.flags.aligned


def is_by_position(given: object) -> bool:
    """Whether this is a list, an array or a tensor, none of which has labels."""
    return isinstance(given, list | tuple | np.ndarray) or hasattr(given, "detach")


def _converted(table: Any, sign: int) -> Array | None:
    if not is_by_position(table):
        return None
    try:
        costs = read_costs(table, sign)
    except InputError:
        return None
    matrix, kind = costs.matrix, float if costs.matrix.values.dtype.kind == "f" else int
    if costs.kind is not kind or costs.denominator != 1 or costs.labels or costs.arcs is not None:
        return None
    array = matrix.values.reshape(matrix.height, matrix.cols)
    return array if matrix.forbidden is None and _is_plain(array) else None


def _name_table(error: Exception, at: int) -> None:
    """Put the table's position before an error's message. Its type and its other fields stay."""
    error.args = (f"table {at}: {error}",)
    if isinstance(error, UnequalTotals):
        error.fact = f"table {at}: {error.fact}"


def solve_each(solve: Callable[[int], One], places: Sequence[int], workers: int) -> dict[int, One]:
    """Solve the tables at these places one by one. An error names the first table at fault."""
    found: dict[int, One] = {}

    def work(first: int, end: int) -> None:
        for at in places[first:end]:
            try:
                found[at] = solve(at)
            except InputError as error:
                _name_table(error, at)
                raise

    share(lambda: work, len(places), workers)
    return found


def costs_of(tables: Tables, has_other_floats: Any, result: Callable[[int], Any]) -> Array:
    """The cost of each table, from the compiled loop or else from its ``result``.

    ``has_other_floats`` marks the tables whose cost is a float even if they hold integers.
    """
    slots, is_float = tables.slots[:-1], tables.has_floats() | has_other_floats
    totals: Array = np.where(slots["is_solved"], slots["total"], np.nan)
    unknown = np.isnan(totals)
    if not unknown.any() and (is_float.all() or not is_float.any()):
        return totals if is_float.all() else totals.astype(np.int64)
    costs = totals.astype(object)
    costs[~unknown & ~is_float] = totals[~unknown & ~is_float].astype(np.int64)
    for at in unknown.nonzero()[0].tolist():
        costs[at] = result(at).cost
    return _cost_array(costs.tolist())


def _cost_array(costs: list[Number]) -> Array:
    """An array of exactly these numbers: of int64 or float64 if that holds them, or of objects."""
    array, kinds = np.array(costs, object), set(map(type, costs))
    if kinds == {int}:
        return array if narrowest(array).dtype == object else array.astype(np.int64)
    is_float = all(
        type(cost) is float or (type(cost) is int and abs(cost) <= 2**53) for cost in costs
    )
    return array.astype(float) if is_float else array


@dataclass(frozen=True, eq=False, repr=False)
class BatchResult(Result, Generic[One]):
    """A sequence of results, one for each table."""

    costs: Array
    """An array with the cost of each table."""
    _count: int

    def _result(self, at: int) -> One:
        raise NotImplementedError

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> One:
        if not -self._count <= (at := operator.index(index)) < self._count:
            raise IndexError(f"there is no table {at} in a batch of {self._count}")
        return self._result(at % self._count)

    def __iter__(self) -> Iterator[One]:
        return map(self._result, range(self._count))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._count} tables>"


def verify_batch(batch: BatchResult[Any], part: str, is_same: Callable[[Any, Any], bool]) -> None:
    """Verify each table's result, and check that ``costs`` and another ``part`` agree with it."""
    handed = getattr(batch, part)
    if np.shape(batch.costs) != (len(batch),) or len(handed) != len(batch):
        raise VerificationError(f"costs and {part} must each have {len(batch)} items")
    for at, cost in enumerate(np.asarray(batch.costs).tolist()):
        try:
            (result := batch[at]).verify()
            if cost != result.cost:
                raise VerificationError(f"costs has {shown(cost)}, not {shown(result.cost)}")
            if not is_same(handed[at], result):
                raise VerificationError(f"{part} is not what the proof has")
        except VerificationError as error:
            _name_table(error, at)
            raise
