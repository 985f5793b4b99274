"""Maps the user's node names to the node numbers that the solvers use."""

from __future__ import annotations

import unicodedata
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.inputs.numbers import is_missing
from cutwater.kernels.support.numbering import copy_integers, number_integers, number_objects
from cutwater.results import Array, cached

_MOST_SCANS = 20  # A scan of integer names takes about a hundredth of the time to index them.


class Names:
    """Node ``i`` is called ``listed[i]``. The array holds 64-bit integers, or any hashables."""

    def __init__(self, listed: Array, numbers: dict[Hashable, int] | None = None) -> None:
        self.listed = listed
        if numbers is not None:
            self._numbers = numbers

    @classmethod
    def numbered(cls, numbers: dict[Hashable, int]) -> Names:
        return cls(np.fromiter(numbers, object, len(numbers)), numbers)

    def __len__(self) -> int:
        return len(self.listed)

    def of(self, nodes: Array | list[int]) -> list[Any]:
        names: list[Any] = self.listed[nodes].tolist()
        return names

    def number(self, name: object) -> int | None:
        try:
            number = self._numbers.get(name)
        except TypeError:  # It cannot be hashed.
            return None
        if isinstance(name, bool | np.bool_) and number is not None:  # True must not find node 1.
            return number if isinstance(self.of([number])[0], bool) else None
        return number

    def numbers(self, names: Sequence[object], what: str, noun: str = "node") -> Array:
        """The number of each name. Raises ``InputError`` if a name is not a node."""
        is_quick = self.listed.dtype != object and len(names) <= _MOST_SCANS
        found = [self._scan(n) if is_quick and type(n) is int else self.number(n) for n in names]
        if None in found:
            some = ", ".join(map(shown, self.listed[:3].tolist()))
            known = f" (the {noun}s include {some})" if some else ""
            name = shown(names[found.index(None)])
            raise InputError(f"{what} {name} is not a {noun}{known}")
        return np.array(found, np.int32)

    def _scan(self, name: int) -> int | None:
        return next(iter(np.flatnonzero(self.listed == name).tolist()), None)

    @cached
    def _numbers(self) -> dict[Hashable, int]:
        return {name: number for number, name in enumerate(self.listed.tolist())}


def number_names(columns: Sequence[Any]) -> tuple[Array, Names]:
    """Number the names in some columns. Returns a row of numbers for each column, and the names."""
    numbers = np.empty((len(columns), len(columns[0])), np.int32)
    columns = [_plain(column) for column in columns]
    if all(isinstance(column, np.ndarray) for column in columns):
        return numbers, Names(number_integers(np.concatenate(columns), numbers.ravel()))
    names = _number_objects(columns, numbers)
    _forbid_numbers_as_text(columns, names)
    if not set(map(type, names.listed.tolist())) <= {str, int, tuple}:
        for number, name in enumerate(names.listed):
            if fault := _fault(name):
                row = int(np.argmax((numbers == number).any(axis=0)))
                raise InputError(f"row {row} has the name {shown(name)}, which {fault}")
    return numbers, names


def distinct_names(keys: Sequence[Any], what: str) -> Names:
    """Name a node after each key, in the same order. ``what`` holds the keys, for errors."""
    try:
        (places,), names = number_names([keys])
    except InputError as error:
        raise InputError(f"among the labels of {what}, {error}") from None
    if len(names) < len(places):
        twice = shown(names.of([int(np.bincount(places).argmax())])[0])
        raise InputError(f"{what} has the label {twice} twice: keep one, or rename the other")
    return Names(names.listed[places])


def _plain(column: Any) -> Array | list[Any]:
    """A column as 64-bit integers if all its names fit, and otherwise as a list."""
    if not isinstance(column, list):
        array = np.asarray(column)
        if array.dtype.kind in "iu" and array.max(initial=0) < 2**63:
            return array.astype(np.int64, copy=False)
        # An array with float capacities turns whole names into floats too.
        exact = array.dtype.kind == "f" and (abs(array) < _exact_up_to(array)).all()
        if exact and (array == np.floor(array)).all():
            return array.astype(np.int64)
        column = array.tolist() if array.dtype.kind in "OUSbu" else list(column)
    integers = np.empty(len(column), np.int64)
    return integers if copy_integers(column, integers) else column


def _number_objects(columns: Sequence[Array | list[Any]], numbers: Array) -> Names:
    listed: list[Any] = []
    for column in columns:
        listed += column if isinstance(column, list) else column.tolist()
    try:
        distinct = number_objects(listed, numbers.ravel())
    except TypeError as error:
        raise InputError(
            f"names must be hashable, as strings and tuples are, but here is an {error}"
        ) from None
    return Names(np.fromiter(distinct, object, len(distinct)))


def _forbid_numbers_as_text(columns: Sequence[Array | list[Any]], names: Names) -> None:
    """Refuse the number 7 in one column with the text "7" in another.

    pandas reads 7 as a number in a column of numbers, and as text in a column that has a word.
    """
    for column in columns:
        if isinstance(column, np.ndarray):
            for number in np.unique(column).tolist():
                if names.number(str(number)) is not None:
                    raise InputError(
                        f"one column has the number {number} and the other the text '{number}', "
                        "which could be one node or two: give both columns one type"
                    )


def _exact_up_to(floats: Any) -> float:
    return float(2 ** (np.finfo(np.asarray(floats).dtype).nmant + 1))


def _fault(name: Any) -> str | None:
    if is_missing(name) or name != name:
        return "stands for a missing one: fill in the name, or drop the row"
    if isinstance(name, float | np.floating) and abs(float(name)) >= _exact_up_to(name):
        return "is a float too large to tell from its neighbours: keep such names as integers"
    return None


def lookalikes(names: Names, tails: Array, heads: Array) -> list[tuple[int, int]]:
    """Pairs of a node that only receives and one that only sends, whose names are nearly equal.

    The names differ only in case, in spaces, in how an accent is encoded, or as 7 does from "7".
    So the two may be one node with a typing slip.
    """
    if names.listed.dtype != object:
        return []
    sends, receives = np.zeros((2, len(names)), bool)
    sends[tails] = receives[heads] = True

    def by_plain_name(marks: Array) -> dict[str, int]:
        nodes = zip(np.flatnonzero(marks).tolist(), names.of(marks), strict=True)
        return {plain_name(name): node for node, name in nodes if isinstance(name, str | int)}

    senders, receivers = by_plain_name(sends > receives), by_plain_name(receives > sends)
    return [(node, senders[name]) for name, node in receivers.items() if name in senders]


def plain_name(name: str | int) -> str:
    text = name if isinstance(name, str) else shown(name)
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
