"""Hands out the parts of a result by name, and reads them back so that they can be checked."""

import math
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from cutwater.errors import VerificationError, shown
from cutwater.exact.amounts import Amounts
from cutwater.exact.claims import claimed
from cutwater.inputs.arcs import Arcs
from cutwater.inputs.names import Names
from cutwater.proofs.handed import claimed_indices, claimed_marks, require_numbers
from cutwater.results import Array, frozen


def node_numbers(handed: Any, names: Names | None, count: int, what: str) -> Array:
    """Of a list of nodes."""
    if names is not None:
        handed = [-1 if (number := names.number(name)) is None else number for name in handed]
    return claimed_indices(handed, count, what)


def node_marks(handed: Any, names: Names | None, count: int, what: str) -> Array:
    """Of a boolean array, or of a set of names."""
    if names is None:
        return claimed_marks(handed, (count,), what)
    marks = np.zeros(count, bool)
    marks[node_numbers(handed, names, count, what)] = True
    return marks


def row_numbers(handed: Any, arcs: Arcs, what: str) -> Array:
    """Of a list of rows, or of a graph's edges."""
    if arcs.edges is not None:
        handed = [arcs.edge_number(edge) for edge in handed]
    return claimed_indices(handed, len(arcs.tails) // arcs.per_row, what)


def in_order(handed: Any, keys: Collection[Any] | None, what: str) -> Any:
    """The numbers of a dict, in the order of its right ``keys``. With no keys, it is an array."""
    if keys is None:
        return handed
    if not isinstance(handed, Mapping) or len(handed) != len(keys):
        raise VerificationError(f"{what} must be a dict of {len(keys)} items")
    try:
        return [handed[key] for key in keys]
    except KeyError as error:
        raise VerificationError(f"{what} lacks {shown(error.args[0])}") from None


def by_key(amounts: Amounts, keys: list[Any] | None, only_nonzero: bool = False) -> Any:
    """As results give them: an array, or with ``keys`` a dict, which may leave out the zeros."""
    if keys is None:
        return frozen(amounts.numbers())
    keys, amounts = _nonzero(keys, amounts) if only_nonzero else (keys, amounts)
    return dict(zip(keys, amounts.numbers().tolist(), strict=True))


def require_by_key(
    handed: Any, keys: list[Any] | None, exact: Amounts, what: str, only_nonzero: bool = False
) -> None:
    """Check that what ``by_key`` gave is still the ``exact`` numbers."""
    if keys is not None and only_nonzero:
        keys, exact = _nonzero(keys, exact)
    numbers = in_order(handed, keys, what)
    if exact.infinite is not None:
        numbers = np.array(numbers, object)
        if not np.array_equal(numbers == math.inf, exact.is_infinite()):
            raise VerificationError(f"{what} must be infinite just where the proof has it so")
        numbers[exact.is_infinite()] = 0
    require_numbers(numbers, claimed(exact), what)


def _nonzero(keys: list[Any], amounts: Amounts) -> tuple[list[Any], Amounts]:
    places = np.flatnonzero(amounts.values)
    return [keys[place] for place in places.tolist()], amounts[places]
