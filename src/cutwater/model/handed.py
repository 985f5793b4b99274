"""Hands amounts to the user by key, and takes them back for checking."""

import math
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from cutwater.errors import VerificationError, shown
from cutwater.exact.amounts import Amounts
from cutwater.exact.claims import claimed
from cutwater.model.arcs import Arcs
from cutwater.proofs.handed import claimed_indices, require_numbers
from cutwater.results import Array, frozen


def row_numbers(handed: Any, arcs: Arcs, what: str) -> Array:
    """The row numbers for a result's list of rows or of NetworkX edges."""
    if arcs.edges is not None:
        handed = [arcs.edge_number(edge) for edge in handed]
    return claimed_indices(handed, arcs.row_count, what)


def in_order(handed: Any, keys: Collection[Any] | None, what: str) -> Any:
    """The values of a dict in the order of ``keys``. With no keys, return ``handed`` itself."""
    if keys is None:
        return handed
    if not isinstance(handed, Mapping) or len(handed) != len(keys):
        raise VerificationError(f"{what} must be a dict of {len(keys)} items")
    try:
        return [handed[key] for key in keys]
    except KeyError as error:
        raise VerificationError(f"{what} lacks {shown(error.args[0])}") from None


def by_key(amounts: Amounts, keys: list[Any] | None, only_nonzero: bool = False) -> Any:
    """Amounts as a result shows them: a read-only array, or with ``keys`` a dict."""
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
