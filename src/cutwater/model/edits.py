"""Reads a change to some of a network's capacities, costs or lower bounds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts, zeros
from cutwater.exact.combining import with_changes
from cutwater.exact.patched import Patched
from cutwater.inputs.arrays import as_array
from cutwater.inputs.labels import (
    BY_POSITION,
    in_order_of,
    index_of,
    places_in,
    require_same_labels,
)
from cutwater.inputs.numbers import forbid_negative, read_vector, read_whole_numbers
from cutwater.model.arcs import Arcs
from cutwater.results import Array

_ONE_OF = {"capacities": "capacity", "costs": "cost", "lower": "lower bound"}


class EditedArcs(NamedTuple):
    """A network with edited ``capacities``, which are not copied at each edit.

    ``outline`` holds everything else. Its own capacities are out of date, but have the right number
    type.
    """

    outline: Arcs
    capacities: Patched

    @classmethod
    def of(cls, arcs: Arcs) -> EditedArcs:
        stated = arcs.as_stated()
        return cls(stated, Patched(stated.capacities))

    def with_changes(self, places: Array, amounts: Amounts) -> EditedArcs:
        outline, capacities = self.outline, self.capacities.with_changes(places, amounts)
        if capacities.base is not outline.capacities:
            outline = replace(outline, capacities=capacities.base)
        return EditedArcs(outline, capacities)

    def whole(self) -> Arcs:
        """The network with all its edits. Raises ``InputError`` if one is below a lower bound."""
        arcs = replace(self.outline, capacities=self.capacities.whole, floor=None)
        if arcs.lower is not None:
            arcs.require_room()
        return arcs.without_forbidden()


def with_edit(arcs: Arcs, which: object, capacities: object, costs: object, lower: object) -> Arcs:
    """A copy in which some arcs have new capacities, costs or lower bounds."""
    if capacities is None and costs is None and lower is None:
        raise InputError("give the arcs new capacities, costs or lower bounds")
    if which is None:
        raise InputError("say which arcs to change, in the first argument: slice(None) is all")
    stated = arcs.as_stated()
    which = list(which) if isinstance(which, Iterator) else which
    limits, prices, least = stated.capacities, stated.costs, stated.lower
    if lower is not None:
        least = with_changes(
            least or zeros(len(arcs.tails)), *read_edit(arcs, which, lower, "lower")
        )
    if capacities is not None:  # A capacity may be negative if its new lower bound is.
        limits = with_changes(limits, *read_edit(replace(arcs, lower=least), which, capacities))
    if costs is not None:
        prices = with_changes(
            prices or zeros(len(arcs.tails)), *read_edit(arcs, which, costs, "costs")
        )
    edited = replace(stated, capacities=limits, floor=None).with_costs(least, prices)
    if arcs.is_two_way:
        edited.require_no_push()
    return edited if lower is None else edited.with_some_limits(arcs.limited, arcs.limits)


def read_edit(
    arcs: Arcs, which: object, given: object, what: str = "capacities"
) -> tuple[Array, Amounts]:
    """The distinct arcs that an edit picks, and the new number of each."""
    rows = _pick_rows(arcs, which)
    if index_of(which) is not None and not _is_mask(which):  # Two columns of a table of edits.
        require_same_labels({"arcs": which, what: given})
    elif index_of(given) is not None:
        given = _for_rows(arcs, rows, given, what)

    def name(index: int) -> str:
        row = rows[index]
        return f"arc {row}" if arcs.edges is None else f"edge {shown(arcs.edges[row])}"

    one = _ONE_OF[what]
    amounts = read_vector(given, len(rows), what, f"the new {one} at place {{}}")
    if arcs.lower is None and one == "capacity":
        forbid_negative(amounts, name)
    own = rows * arcs.per_row
    places = np.column_stack((own, arcs.opposites(own))) if arcs.is_two_way else own[:, None]
    lowest = places.min(axis=1)
    order = np.argsort(lowest, kind="stable")
    if len(twice := np.flatnonzero(np.diff(lowest[order]) == 0)):
        raise InputError(f"{name(order[twice[0] + 1])} is given twice: list each arc once")
    return places.ravel(), amounts.repeat(places.shape[1])


def _is_mask(which: object) -> bool:
    return hasattr(which, "__array__") and as_array(which, "arcs").dtype == bool


def _for_rows(arcs: Arcs, rows: Array, column: Any, what: str) -> Any:
    """The items of a labelled column that belong to these rows."""
    index = index_of(column)
    if arcs.labels is not None and arcs.labels.axes[0] is not None:
        return in_order_of(column, arcs.labels.axes[0][rows], what)
    if arcs.edges is not None and index.nlevels > 1:
        return in_order_of(column, arcs.some_rows(rows), what)
    if not np.array_equal(index, rows):
        raise _unlabelled(what)
    return column


def _unlabelled(what: str) -> InputError:
    return InputError(
        f"{what} has labels, but the rows of this network have none to match them with: "
        f"{BY_POSITION}"
    )


def _pick_rows(arcs: Arcs, which: Any) -> Array:
    """The rows that an edit picks: by label for a pandas Index or Series, or else by position."""
    is_labelled = index_of(which) is not None or hasattr(which, "get_indexer")
    if _is_mask(which):
        if index_of(which) is not None:
            which = _for_rows(arcs, np.arange(arcs.row_count), which, "the mask of arcs")
        return _rows(arcs, which)
    if is_labelled and arcs.edges is None:
        if arcs.labels is None or arcs.labels.axes[0] is None:
            raise _unlabelled("arcs")
        return places_in(arcs.labels.axes[0], which.to_numpy(), "the network's table")
    by_place = arcs.edges is None or isinstance(which, slice)
    return _rows(arcs, which) if by_place else _edges(arcs, which)


def _rows(arcs: Arcs, which: object) -> Array:
    count = arcs.row_count
    if isinstance(which, slice):
        try:
            return np.arange(*which.indices(count))
        except (TypeError, ValueError) as error:
            raise InputError(f"arcs is a bad slice: {error}") from None
    given = np.atleast_1d(as_array(which, "arcs"))
    if given.ndim > 1 or given.dtype.kind in "US" or isinstance(which, tuple):
        raise InputError(
            f"arcs must be a list of indices, and not of nodes: {shown(which)}. Give the row "
            "numbers of the edges, or a boolean mask"
        )
    if given.dtype == bool:
        if len(given) != count or np.ndim(which) == 0:  # type: ignore[arg-type]
            raise InputError(f"a mask of arcs must hold {count} booleans, not {len(given)}")
        return np.flatnonzero(given)
    rule = f"arcs are numbered from 0 to {count - 1}" if count else "there are no arcs"
    return read_whole_numbers(given, count, "arcs", lambda _: "an arc", rule).astype(np.intp)


def _edges(arcs: Arcs, which: Any) -> Array:
    assert arcs.edges is not None
    number = arcs.edge_number
    is_one = not isinstance(which, Iterable) or (type(which) is tuple and number(which) is not None)
    listed = [which] if is_one else list(which)
    numbers = list(map(number, listed))
    if None in numbers:
        example = f", such as {shown(arcs.edges[0])}" if arcs.edges else ""
        missing = which if type(which) is tuple else listed[numbers.index(None)]
        raise InputError(f"{shown(missing)} is not one of the graph's edges{example}")
    return np.array(numbers, np.intp)
