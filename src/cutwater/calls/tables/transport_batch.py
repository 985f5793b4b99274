"""The cheapest transport plans of many tables."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cutwater.calls.tables.batches import (
    BatchResult,
    costs_of,
    is_by_position,
    plain_arrays,
    read_tables,
    solve_each,
    verify_batch,
)
from cutwater.calls.tables.transport import Transport, transport
from cutwater.engine.tables.shipping_batch import NO_MASSES, PlainMasses, ShippingBatch, ship_batch
from cutwater.errors import InputError
from cutwater.inputs.arrays import as_array, require_flag
from cutwater.inputs.labels import labels_of
from cutwater.inputs.measures import read_count
from cutwater.inputs.numbers import read_amounts
from cutwater.results import Array


def transport_many(
    tables: Any,
    supplies: object,
    demands: object,
    *,
    partial: bool = False,
    normalize: bool = False,
    unused_cost: object = math.inf,
    unmet_cost: object = math.inf,
    workers: int = 1,
) -> TransportBatch:
    """Find the cheapest transport plan for each of many tables.

    The answers are those of ``transport`` in a loop, but small tables are solved many times faster.

    - ``tables``: a 3-D array or tensor, whose first axis counts the tables. It may also be a list
      of tables of any shapes, each in any form that ``transport`` takes.
    - ``supplies`` and ``demands``: one number, one flat list or one mapping is shared by all the
      tables. A 2-D array, or a list of lists or of mappings, has an item for each table.
    - ``partial`` and ``normalize``: as for ``transport``. They apply to every table.
    - ``unused_cost`` and ``unmet_cost``: as for ``transport``, and shared or not as the supplies
      are. With either, the tables are solved one by one, no faster than in a loop.
    - ``workers``: how many threads to use. The answers do not depend on it.

    Returns a ``TransportBatch``.

    Raises the same errors as ``transport``. The message names the first table at fault.

    Time: about that of ``transport`` for each table, without the cost of a call.

    >>> best = transport_many([[[1, 4], [3, 2]]] * 2, [5, 5], [[7, 3], [5, 5]])
    >>> best.costs.tolist(), best.flows[0].tolist()
    ([17, 15], [[5, 0], [2, 3]])
    """
    require_flag(partial, "partial")
    require_flag(normalize, "normalize")
    workers = read_count(workers, "workers", 1)
    given, is_stacked = read_tables(tables)
    count = len(given)
    each, plain = zip(
        _read_side(supplies, count, "supplies"), _read_side(demands, count, "demands"), strict=True
    )
    unused = _read_side(unused_cost, count, "unused_cost")[0]
    unmet = _read_side(unmet_cost, count, "unmet_cost")[0]
    if not all(isinstance(cost, float) and cost == math.inf for cost in (unused_cost, unmet_cost)):
        plain = [NO_MASSES], [NO_MASSES]  # The compiled loop then leaves every table unsolved.
    arrays = plain_arrays(given, 1)
    batch = ship_batch(arrays, count, plain, bool(partial), bool(normalize), workers)

    def solve(at: int) -> Transport:
        return transport(
            given[at],
            each[0][at],
            each[1][at],
            partial=partial,
            normalize=normalize,
            unused_cost=unused[at],
            unmet_cost=unmet[at],
        )

    plans = _Plans(batch, solve_each(solve, batch.tables.unsolved(), workers))
    costs = costs_of(batch.tables, ~batch.ships_integers(), plans.result)
    flows = plans.flows(tuple(tables.shape) if is_stacked else None)
    return TransportBatch(costs, count, flows, plans)


def _read_side(given: Any, count: int, what: str) -> tuple[Any, list[PlainMasses]]:
    """The supplies or the demands: an item for each table, and the same for the compiled loop."""
    if _is_shared(given, what):
        return [given] * count, [_plain(given)]
    if not isinstance(given, list | tuple):
        given = as_array(given, what)
    if len(given) != count:
        raise InputError(
            f"{what} has {len(given)} lists, but there are {count} tables: give one list for "
            "each table, or one flat list for all"
        )
    if isinstance(given, np.ndarray) and given.ndim == 2 and (stack := _as_stored(given)):
        return given, [stack]
    return given, [_plain(item) for item in given] or [NO_MASSES]


def _as_stored(array: Array) -> PlainMasses | None:
    if array.dtype.kind not in "iuf" or array.itemsize > 8:
        return None
    return PlainMasses(array, array.itemsize if array.dtype.kind == "f" else 0)


def _plain(given: Any) -> PlainMasses:
    """One table's masses, if they are floats or integers in a flat list, or one such number."""
    if not (is_by_position(given) or np.isscalar(given)):
        return NO_MASSES
    with suppress(InputError):  # ``transport`` will raise it for the first table at fault.
        if (array := as_array(given, "masses")).ndim > 1:
            return NO_MASSES
        if stored := _as_stored(array):
            return stored
        amounts = read_amounts(array.ravel(), "masses", str)
        if amounts.values.dtype == float and amounts.infinite is None:
            size = np.dtype(amounts.float_type).itemsize
            return PlainMasses(amounts.values.reshape(array.shape), size)
    return NO_MASSES


class _Plans(NamedTuple):
    """The tables that the compiled loop solved, and the ``others`` by their positions."""

    batch: ShippingBatch
    others: dict[int, Transport]

    def result(self, at: int) -> Transport:
        """A table's ``Transport``. The compiled loop keeps no proof, so this solves it again."""
        if at in self.others:
            return self.others[at]
        batch, table = self.batch, self.batch.tables.table(at)
        supplies, demands = batch.sides(at)
        return transport(
            table, supplies, demands, partial=batch.is_partial, normalize=batch.are_shares
        )

    def flows(self, shape: tuple[int, ...] | None) -> Any:
        """One array of this shape, or a list if there is no shape."""
        floats, are_integers = self.batch.flows, self.batch.ships_integers()
        integers = floats.view(np.int64)  # Nothing else reads these, so the user may have them.
        if shape and not self.others and (are_integers.all() or not are_integers.any()):
            return (integers if are_integers.any() else floats).reshape(shape)
        places = self.batch.tables.slots[["first_entry", "height", "cols"]][:-1].tolist()
        each = [
            (integers if is_whole else floats)[first : first + height * cols].reshape(height, cols)
            for (first, height, cols), is_whole in zip(places, are_integers.tolist(), strict=True)
        ]
        for at, other in self.others.items():
            each[at] = _copied_flows(other)
        return np.array(each).reshape(shape) if shape else each


def _is_shared(given: Any, what: str) -> bool:
    """Whether all the tables share these masses. Only their depth decides that."""
    if isinstance(given, list | tuple):
        depths = {isinstance(item, list | tuple | Mapping) or _axes(item) > 0 for item in given}
        if len(depths) > 1:
            raise InputError(f"{what} mixes numbers and lists: give a list for each table")
        return True not in depths
    if _axes(given) > 1 and labels_of(given):
        raise InputError(
            f"{what} has two axes with labels, so either could count the tables: pass a list with "
            f"the {what} of each table"
        )
    return _axes(given) < 2


def _axes(given: object) -> int:
    return len(getattr(given, "shape", ()))


def _copied_flows(result: Transport) -> Any:
    flows = result.flows
    return flows.copy() if hasattr(flows, "copy") else dict(flows)


def _is_same(handed: Any, result: Transport) -> bool:
    flows = result.flows
    if hasattr(flows, "tocsr"):
        is_alike = hasattr(handed, "tocsr") and handed.shape == flows.shape
        return is_alike and not (handed != flows).nnz
    if isinstance(flows, Mapping):
        return isinstance(handed, Mapping) and dict(handed) == dict(flows)
    if hasattr(flows, "equals") and not isinstance(handed, np.ndarray):
        return bool(flows.equals(handed))
    return np.array_equal(handed, flows)


@dataclass(frozen=True, eq=False, repr=False)
class TransportBatch(BatchResult[Transport]):
    """The cheapest plans of many tables, as ``transport_many`` returns.

    ``result[i]`` is the ``Transport`` of table ``i``, and ``len(result)`` counts the tables. The
    arrays in ``costs`` and ``flows`` are writable copies, which ``torch.as_tensor`` accepts.

    >>> best = transport_many(np.array([[[1, 4]], [[2, 2]]]), [5], [3, 2])
    >>> best.flows.tolist(), best[0]
    ([[[3, 2]], [[3, 2]]], <Transport of cost 11>)
    """

    flows: Any
    """For each table, what each row ships to each column.

    This is one array if the tables were a 3-D array. Otherwise it is a list, with each item as in
    ``Transport.flows``.
    """
    _plans: _Plans

    def _result(self, at: int) -> Transport:
        return self._plans.result(at)

    def verify(self) -> None:
        """Check each table's plan, and that ``costs`` and ``flows`` agree with it.

        Small tables are solved again for their proofs, so this takes far longer than
        ``transport_many`` did. Raises ``VerificationError`` if the check fails.
        """
        verify_batch(self, "flows", _is_same)
