"""Matches labelled data by its labels, and refuses it where the labels disagree.

Labelled data comes from pandas, xarray, Polars or Arrow. The last two label only their columns.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cutwater.errors import InputError, listing, shown
from cutwater.results import Array

_UNLABELLED = frozenset((np.ndarray, list, tuple, dict, int, float, type(None)))
BY_POSITION = "pass .to_numpy() to go by position"


class Labels(NamedTuple):
    """The labels of an array, without its values.

    ``axes`` has an item for each axis: a pandas Index, a list, or None where there are no labels.
    ``dims`` are the names of the axes of an xarray.
    """

    axes: tuple[Any, ...]
    dims: tuple[Hashable, ...] | None = None

    def picked(self, windows: Sequence[Any]) -> Labels:
        """The labels of a part of the array. ``windows`` has an index for each axis."""
        kept = [axis for axis, window in enumerate(windows) if not isinstance(window, int)]
        axes = (None if self.axes[at] is None else self.axes[at][windows[at]] for at in kept)
        return Labels(tuple(axes), self.dims and tuple(self.dims[axis] for axis in kept))

    def but_last(self) -> Labels:
        return Labels(self.axes[:-1], self.dims and self.dims[:-1])


def labels_of(given: Any) -> Labels | None:
    if type(given) in _UNLABELLED:
        return None
    if isinstance(given, Labels) or not hasattr(given, "__array__"):
        return given if isinstance(given, Labels) else None
    if hasattr(given, "iloc"):
        return Labels(tuple(given.axes))
    if hasattr(given, "dims") and hasattr(given, "indexes"):
        return Labels(tuple(map(given.indexes.get, given.dims)), tuple(given.dims))
    if hasattr(given, "schema"):
        return Labels((None, list(getattr(given, "column_names", None) or given.columns)))
    return None


def index_of(given: object) -> Any:
    """The labels of a pandas Series, or the coordinates of a flat xarray. Otherwise None."""
    labels = labels_of(given)
    return labels.axes[0] if labels and len(labels.axes) == 1 else None


def row_labels(*tables: object) -> Labels | None:
    """The labels of the rows of the first table or column that has any."""
    found = (labels.axes[0] for labels in map(labels_of, tables) if labels and labels.axes)
    return next((Labels((index,)) for index in found if index is not None), None)


def require_distinct(index: Any, what: str, remedy: str | None = None) -> None:
    if not index.is_unique:
        raise InputError(
            f"{what} has the label {shown(index[index.duplicated()].tolist()[0])} twice: "
            + (remedy or f"make the labels distinct, or {BY_POSITION}")
        )


def places_in(index: Any, wanted: Any, what: str, remedy: str | None = None) -> Array:
    """The position of each ``wanted`` label in a pandas Index, which must have them all.

    ``remedy`` replaces the usual advice in the error.
    """
    require_distinct(index, what, remedy)
    places: Array = index.get_indexer(wanted)
    if (places < 0).any():
        missing = (wanted.tolist() if hasattr(wanted, "tolist") else wanted)[np.argmax(places < 0)]
        raise InputError(
            f"rows are looked up by label, and the index of {what} lacks {shown(missing)}: "
            + (remedy or f"correct the labels, or {BY_POSITION}")
        )
    return places


def in_order_of(given: Any, wanted: Any, what: str) -> Any:
    """Pick the ``wanted`` labels from a labelled column. Other input is returned unchanged."""
    index = index_of(given)
    if index is None or wanted is None or index.equals(wanted):
        return given
    return getattr(given, "iloc", given)[places_in(index, wanted, what)]


def as_mapping(given: Any, what: str) -> Any:
    """A labelled column as a dict from its labels. Anything else comes back as it is."""
    if (index := index_of(given)) is None:
        return given
    require_distinct(index, what)
    return dict(zip(index.tolist(), given.to_numpy(), strict=True))


def require_same_labels(given: Mapping[str, object]) -> Labels | None:
    """Refuse arrays that are matched item by item but are labelled in different ways.

    Axes are matched from the last, as NumPy broadcasts them. Returns the labels that they share.
    """
    if _UNLABELLED.issuperset(map(type, given.values())):
        return None
    found = [(what, labels) for what, item in given.items() if (labels := labels_of(item))]
    if not found:
        return None
    found.sort(key=lambda pair: -len(pair[1].axes))
    axes, dims = list(found[0][1].axes), found[0][1].dims
    for what, labels in found[1:]:
        start = len(axes) - len(labels.axes)
        if dims and labels.dims and dims[start:] != labels.dims:
            raise InputError(
                f"{found[0][0]} has the dims {listing(list(dims))} and {what} has "
                f"{listing(list(labels.dims))}, so they could be matched by name or by position: "
                f"give them the same dims in the same order, or {BY_POSITION}"
            )
        dims = dims or (None if start else labels.dims)
        for place, axis in enumerate(labels.axes, start):
            if axes[place] is None:
                axes[place] = axis
            elif axis is not None and not _are_equal(axes[place], axis):
                raise InputError(
                    f"{found[0][0]} and {what} have different indexes, so they could be matched "
                    "by label or by position: give them the same labels in the same order, or "
                    f"{BY_POSITION}"
                )
    return Labels(tuple(axes), dims)


def require_along(matrix: object, axis: int, name: str, given: object, what: str) -> None:
    """Refuse an xarray for one axis of the matrix ``name``, if it runs along another dim."""
    if (labels := labels_of(matrix)) and labels.dims:
        along = Labels((None,), labels.dims[axis : axis + 1])
        require_same_labels({f"that side of {name}": along, what: given})


def _are_equal(one: Any, other: Any) -> bool:
    if isinstance(one, list) or isinstance(other, list):
        return list(one) == list(other)
    return bool(one.equals(other))
