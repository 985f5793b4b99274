"""Turns callers' numbers into exact, private, validated copies."""

import math
import numbers
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import compress
from typing import Any

import numpy as np

from cutwater.errors import InputError, UnboundedError, shortened, shown
from cutwater.exact.amounts import Amounts, integer_amounts, narrowest
from cutwater.exact.combining import common_kind
from cutwater.inputs.arrays import GAP, as_array
from cutwater.kernels.support.numbering import copy_integers
from cutwater.limits import MAX_ARCS, MAX_DIGITS, require_at_most
from cutwater.results import Array

# In bits. Integers of this length are still quicker than fractions, and as small.
_LONGEST_COMMON_DENOMINATOR = 512
_FLOATS = {float, np.float32, np.float64}


def read_amounts(array: Array, what: str, name: Callable[[int], str], gap: str = GAP) -> Amounts:
    """An exact copy of ``array``.

    In errors, ``name`` describes the item at a flat index, and ``gap`` is the advice for a missing
    number.
    """
    if array.dtype.kind in "biu":
        return integer_amounts(array)
    if array.dtype.kind == "f" and array.itemsize <= 8:
        amounts = _read_floats(array, name, gap)
        if array.size == 1 and amounts.infinite is not None:  # One infinity has no kind of its own.
            return Amounts(np.zeros(array.shape, np.int32), infinite=amounts.infinite)
        return amounts if array.itemsize == 8 else replace(amounts, float_type=array.dtype.type)
    if array.dtype.kind not in "fO":
        raise InputError(f"{what} must hold real numbers, not {array.dtype.name}")
    items = list(array.flat)
    types = set(map(type, items))
    has_floats = not types.isdisjoint(_FLOATS) and any(
        type(item) in _FLOATS and math.isfinite(item) for item in items
    )
    if has_floats and (floats := _listed_numbers(items)).dtype == float:
        amounts = _read_floats(floats.reshape(array.shape), name, gap)
    else:
        amounts = _read_objects(items, name, gap).arranged(lambda flat: flat.reshape(array.shape))
    return replace(amounts, float_type=np.float32) if np.float32 in types else amounts


def _read_floats(given: Array, name: Callable[[int], str], gap: str) -> Amounts:
    amounts = Amounts(values := np.array(given, float, order="C"), 1, float)
    least, most = amounts.extremes
    if -math.inf < least and most < math.inf:
        return amounts
    if np.isnan(values).any():
        raise InputError(f"{name(int(np.argmax(np.isnan(values))))} is NaN. {gap}")
    infinite = np.isposinf(values).astype(np.int8) - np.isneginf(values)
    values[infinite != 0] = 0
    return Amounts(values, 1, float, infinite)


def _read_objects(items: Sequence[Any], name: Callable[[int], str], gap: str) -> Amounts:
    kinds: set[type] = set()
    numerators, denominators = list(items), [1] * len(items)
    infinite = np.zeros(len(items), np.int8)
    for index, item in enumerate(items):
        if type(item) is int:
            continue
        kind = _kind_of(item)
        if kind is None:
            if is_missing(item):
                raise InputError(f"{name(index)} is missing. {gap}")
            raise InputError(f"{name(index)} is {shown(item)}, which is not a real number")
        if (
            kind is Decimal
            and item.is_finite()
            and max(item.adjusted(), -item.as_tuple().exponent) > MAX_DIGITS
        ):
            raise InputError(f"{name(index)} has an exponent beyond the limit of {MAX_DIGITS:,}")
        try:
            ratio = (int(item), 1) if kind is int else item.as_integer_ratio()
            numerators[index], denominators[index] = map(int, ratio)  # NumPy's would wrap.
            kinds.add(kind)
        except OverflowError:
            numerators[index], infinite[index] = 0, 1 if item > 0 else -1
        except ValueError:
            raise InputError(f"{name(index)} is NaN. {gap}") from None
    signs, kind = infinite if infinite.any() else None, common_kind(kinds)
    denominator = 1
    for one in set(denominators):
        denominator = math.lcm(denominator, one)
        if kind is Fraction and denominator.bit_length() > _LONGEST_COMMON_DENOMINATOR:
            return Amounts(np.array(list(map(Fraction, numerators, denominators))), 1, kind, signs)
    values = np.array(numerators, object)
    if denominator > 1:
        values *= denominator // np.array(denominators, object)
    return Amounts(narrowest(values), denominator, kind, signs)


def is_missing(item: object) -> bool:
    """Whether this is None, or the mark that pandas has for a gap."""
    return item is None or type(item).__name__ == "NAType"


def _kind_of(item: object) -> type | None:
    if isinstance(item, float | np.floating):
        return float
    if isinstance(item, numbers.Integral | np.bool_):
        return None if isinstance(item, np.timedelta64) else int
    return next((kind for kind in (Fraction, Decimal) if isinstance(item, kind)), None)


def read_vector(
    given: object, length: int | None, what: str, name: str | Callable[[int], str]
) -> Amounts:
    """Read ``length`` numbers, or one number for all.

    In errors, ``name`` describes an item. It is a function of the index, or text with a ``{}``.
    """
    if isinstance(given, Amounts):
        return given
    array, name = as_array(given, what), name.format if isinstance(name, str) else name
    if array.ndim == 0 and length is not None:
        return read_amounts(array.reshape(1), what, name).repeat(length)
    if array.ndim != 1 or length not in (None, len(array)):
        expected = "be flat" if length is None else f"hold {length} numbers"
        raise InputError(f"{what} must {expected}, but its shape is {array.shape}")
    require_at_most(len(array), MAX_ARCS, what)
    return read_amounts(array, what, name)


def read_column(
    given: Any,
    name: Callable[[int], str],
    one: str = "capacity",
    what: str = "capacities",
    gap: str = GAP,
) -> Amounts:
    """Read a column of numbers of any sign. Errors call an item "the {one} of {name(index)}"."""
    if not isinstance(given, list):
        array = as_array(given, what, gap)
        if array.ndim != 1 or array.dtype.kind in "OUS":
            given = array.tolist()
    if isinstance(given, list):
        array = _listed_numbers(given)
    amounts = read_amounts(array, what, lambda index: f"the {one} of {name(index)}", gap)
    if isinstance(given, list) and array.dtype == float:
        # Integers stay integers beside an infinity, which can only be written as a float.
        finite = given if amounts.infinite is None else compress(given, amounts.infinite == 0)
        types = set(map(type, finite))
        if types.isdisjoint(_FLOATS):
            amounts = Amounts(narrowest(amounts.values.astype(np.int64)), infinite=amounts.infinite)
        elif np.float32 in types:
            amounts = replace(amounts, float_type=np.float32)
    return amounts


def _listed_numbers(given: list[object]) -> Array:
    """A list as an int64 or float array if that is exact, or else as a slower array of objects."""
    array: Array = np.empty(len(given), np.int64)
    if copy_integers(given, array):
        return array
    types = set(map(type, given))
    if types <= {int, np.int32, np.int64, *_FLOATS}:
        with suppress(OverflowError):
            array = np.fromiter(given, float, len(given))
            large = np.flatnonzero(np.abs(array) >= 2**53).tolist()
            if types <= _FLOATS or all(type(given[index]) in _FLOATS for index in large):
                return array
    return np.fromiter(given, object, len(given))


def forbid_negative(capacities: Amounts, name: Callable[[int], str]) -> None:
    index = capacities.first_negative()
    if index is not None:
        raise InputError(
            f"the capacity of {name(index)} is negative: {shortened(capacities.text(index))}"
        )


def forbid_infinite_gain(weights: Amounts, name: Callable[[int], object]) -> None:
    if weights.infinite is not None and weights.is_infinite().any():
        culprit = name(int(np.argmax(weights.is_infinite())))
        raise UnboundedError(
            f"the weight of {culprit} is infinite, so there is no finite answer: give it a finite "
            "weight",
            [culprit],
        )


def read_whole_numbers(
    array: Array, limit: int, what: str, name: Callable[[int], str], rule: str
) -> Array:
    """A copy of whole numbers from 0 up to but not including ``limit``, of any numeric type."""
    amounts = read_amounts(array, what, name)
    values, scale = amounts.values, amounts.denominator
    if scale > 1:
        values = values.astype(object)
    bad = (values < 0) | (values >= limit * scale)
    if scale > 1 or values.dtype.kind in "fO":
        bad |= values % scale != 0
    if amounts.infinite is not None:
        bad |= amounts.infinite != 0
    if bad.any():
        index = int(np.argmax(bad))
        raise InputError(f"{name(index)} is {shortened(amounts.ravel().text(index))}, but {rule}")
    return values
