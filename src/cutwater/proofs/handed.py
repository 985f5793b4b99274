"""Checks that the values which a user is handed are the ones that the proof is about."""

import math
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from cutwater.arithmetic.numbers import Claimed, Given
from cutwater.errors import VerificationError, shown
from cutwater.proofs.faults import forbid
from cutwater.results import Array


def claimed_value(handed: object, exact: Fraction) -> Fraction:
    """Convert ``handed`` to a fraction. The float nearest to ``exact`` counts as ``exact``."""
    if isinstance(handed, float) and abs(exact) < 2**1024 - 2**970 and float(exact) == handed:
        return exact
    return _as_fraction(handed)


def claimed_marks(handed: object, shape: tuple[int, ...], what: str) -> Array:
    if not isinstance(handed, np.ndarray) or (handed.dtype, handed.shape) != (bool, shape):
        raise VerificationError(f"{what} must be a boolean array of shape {shape}")
    return handed


def claimed_indices(handed: object, limit: int, what: str) -> Array:
    """Check that ``handed`` holds integers in ``range(limit)``, and return them as an array."""
    indices = np.asarray(handed)
    if indices.size and (
        indices.dtype.kind not in "iu" or not 0 <= indices.min() <= indices.max() < limit
    ):
        raise VerificationError(f"{what} holds something that is not in the problem")
    return indices.astype(np.intp, copy=False)


def claimed_cells(handed: Iterable[tuple[int, int]], shape: tuple[int, ...], what: str) -> Array:
    """The flat indices of cells that are given as (row, col)."""
    places = np.fromiter(chain.from_iterable(handed), np.int64)
    if len(places) % 2:
        raise VerificationError(f"a cell of {what} is not a row and a column")
    rows, cols = (claimed_indices(places[axis::2], shape[axis], what) for axis in (0, 1))
    return rows * shape[1] + cols  # type: ignore[no-any-return]


def require_numbers(handed: Any, exact: Claimed, what: str) -> None:
    """Check that each handed number equals the exact one. A float may be rounded either way."""
    numbers = np.fromiter(handed, object, len(handed)) if isinstance(handed, list) else handed
    if not isinstance(numbers, np.ndarray) or numbers.shape != exact.whole.shape:
        raise VerificationError(f"{what} must hold {len(exact.whole)} numbers")
    if numbers.dtype == object and set(map(type, numbers)) in ({float}, set()):
        numbers = numbers.astype(float)
    is_used = numbers != 0
    is_used[exact.used()] = True
    places = np.flatnonzero(is_used)
    forbid(
        _differs(numbers[places], exact[places]),
        lambda at: f"item {places[at]} of {what} is not the number that the proof has",
    )


def _differs(numbers: Array, exact: Claimed) -> Array:
    if numbers.dtype.kind == "i":
        differs: Array = exact.compare(Given(numbers)) != 0
    elif numbers.dtype.kind == "f":
        if not np.isfinite(numbers).all():
            return ~np.isfinite(numbers)
        signs = exact.compare(Given(numbers))
        rounded = np.flatnonzero((signs != 0) & (abs(numbers) < np.finfo(float).max))
        beyond = np.nextafter(numbers[rounded], signs[rounded] * math.inf)
        differs = np.zeros(len(numbers), bool)
        differs[rounded] = exact[rounded].compare(Given(beyond)) != -signs[rounded]
    else:
        ratios = [item if type(item) is int else _as_fraction(item) for item in numbers.tolist()]
        differs = exact.compare(Given(np.array(ratios, object))) != 0
        for place in np.flatnonzero(differs).tolist():
            number = exact.number(place)
            differs[place] = claimed_value(numbers[place], number) != number
    return differs


def _as_fraction(number: object) -> Fraction:
    if isinstance(number, int | Fraction | np.integer):
        return Fraction(number if isinstance(number, Fraction) else int(number))
    if isinstance(number, float | Decimal) and Decimal(number).is_finite():
        return Fraction(number)
    raise VerificationError(f"{shown(number)} is not a finite number")
