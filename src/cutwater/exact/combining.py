"""Exact arithmetic on ``Amounts`` that may differ in kind, denominator or storage."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from cutwater.arithmetic.numbers import exact_sum, size_of
from cutwater.exact.amounts import Amounts, has_fractions, narrowest
from cutwater.results import Array


def _times(integers: Array, factor: int) -> Array:
    if factor == 1:
        return integers
    fits = integers.dtype != object and max(size_of(integers), 1) * factor < 2**63
    product: Array = integers.astype(np.int64 if fits else object, copy=False) * factor
    return product


def in_common(parts: Sequence[Amounts], as_floats: bool = True) -> list[Amounts]:
    """Convert the parts to one kind and one denominator, without changing any number.

    Either all the results are stored as floats, or none is. If ``as_floats`` is false, none is.
    """
    sorts = {(part.kind, part.denominator, part.values.dtype) for part in parts}
    if as_floats and len(sorts) == 1:
        return list(parts)
    kind = common_kind({part.kind for part in parts})
    if as_floats and kind is float and all(map(_floats_hold, parts)):
        return [Amounts(p.values.astype(float, copy=False), 1, kind, p.infinite) for p in parts]
    parts = [part if has_fractions(part.values) else part.as_integers() for part in parts]
    common = math.lcm(*(part.denominator for part in parts))
    return [
        Amounts(_times(part.values, common // part.denominator), common, kind, part.infinite)
        for part in parts
    ]


def concatenate(*parts: Amounts) -> Amounts:
    """The amounts of all the parts in one list, in a storage that holds them all."""
    return joined(*in_common(parts))


def joined(*parts: Amounts) -> Amounts:
    """The amounts of all the parts in one list. They must already be stored in the same way."""
    infinite = None
    if [part for part in parts if part.infinite is not None]:
        signs = [part.is_infinite().astype(np.int8) - part.is_infinite(-1) for part in parts]
        infinite = np.concatenate(signs)
    first, values = parts[0], np.concatenate([part.values for part in parts])
    return Amounts(values, first.denominator, first.kind, infinite, first.float_type)


def _floats_hold(part: Amounts) -> bool:
    if part.values.dtype == np.int64:
        return part.denominator == 1 and max(map(abs, part.extremes)) <= 2**53
    return part.denominator == 1 and part.values.dtype in (np.int32, np.float64)


def with_changes(amounts: Amounts, where: Any, changes: Amounts) -> Amounts:
    """A copy with ``amounts[where] = changes``, in whatever form holds both exactly."""
    if (new := stored_like(amounts, changes)) is None:
        amounts, new = in_common([amounts, changes])
    return overwritten(amounts.arranged(np.copy), where, new)


def stored_like(model: Amounts, new: Amounts) -> Amounts | None:
    """The ``new`` numbers in the storage of ``model``, or None if that cannot hold them."""
    if common_kind({model.kind, new.kind}) is not model.kind or has_fractions(new.values):
        return None
    if model.values.dtype.kind == "f":
        if not _floats_hold(new):
            return None
        return Amounts(new.values.astype(float, copy=False), 1, float, new.infinite)
    new = new.as_integers()
    if model.denominator % new.denominator:
        return None
    values = _times(new.values, model.denominator // new.denominator)
    if model.values.dtype == object:
        values = values.astype(object)
    elif (values := narrowest(values)).dtype == object:
        return None
    return Amounts(values, model.denominator, model.kind, new.infinite)


def overwritten(amounts: Amounts, where: Any, changes: Amounts) -> Amounts:
    """Set ``amounts[where] = changes``, in place where possible. Both must share a denominator."""
    assert amounts.denominator == changes.denominator
    assert (amounts.values.dtype.kind == "f") == (changes.values.dtype.kind == "f")
    dtype = np.result_type(amounts.values, changes.values)
    values, infinite = amounts.values.astype(dtype, "C", copy=False), amounts.infinite
    first = 0 if changes.values.shape == (1,) else ...  # NumPy puts no list of one in one cell.
    values[where] = changes.values.astype(dtype, copy=False)[first]
    if infinite is not None or changes.infinite is not None:
        infinite = np.zeros(values.shape, np.int8) if infinite is None else infinite
        infinite[where] = 0 if changes.infinite is None else changes.infinite[first]
        infinite = infinite if infinite.any() else None
    return replace(amounts, values=values, infinite=infinite)


def added(one: Amounts, other: Amounts, sign: int = 1) -> Amounts:
    """``one + sign * other``, where only ``one`` may have infinities."""
    one, other = in_common([one, other], as_floats=False)
    fits = object not in (one.values.dtype, other.values.dtype)
    fits = fits and max(map(abs, (*one.extremes, *other.extremes))) < 2**62
    combine = np.add if sign > 0 else np.subtract
    values = combine(one.values, other.values, dtype=np.int64 if fits else object)
    if one.infinite is not None:
        values[one.infinite != 0] = 0
    return replace(one, values=values)


def dot(one: Amounts, other: Amounts) -> Fraction:
    used = np.flatnonzero(one.values)
    one, other = (in_common([part[used]], as_floats=False)[0] for part in (one, other))
    return exact_dot(one.values, other.values) / (one.denominator * other.denominator)


def products(prices: Amounts, factors: Amounts) -> Amounts:
    """Multiply item by item, exactly. All must be finite, and no factor may be negative."""
    kind = common_kind({prices.kind, factors.kind})
    is_plain = factors.denominator == 1 and factors.values.dtype == np.int32
    if is_plain and factors.extremes[1] <= 1:
        return Amounts(prices.values * factors.values, prices.denominator, kind)
    prices, factors = prices.as_integers(), factors.as_integers()
    fits = max(*map(abs, prices.extremes), 1) * max(factors.extremes[1], 1) < 2**62
    one, other = (part.values.astype(np.int64 if fits else object) for part in (prices, factors))
    return Amounts(one * other, prices.denominator * factors.denominator, kind)


def exact_dot(one: Array, other: Array) -> Fraction:
    """The exact dot product of two arrays of integers or fractions."""
    fits = object not in (one.dtype, other.dtype)
    if fits and np.abs(np.multiply(one, other, dtype=float)).sum() < 2**62:
        return Fraction(int(np.multiply(one, other, dtype=np.int64).sum()))
    return exact_sum(one.astype(object) * other.astype(object))


def is_same_sort(one: Amounts, other: Amounts) -> bool:
    """Whether both have one denominator, and are both floats, machine integers or objects.

    Their ``values`` can then be compared directly, and rounded to the same unit.
    """
    return (one.values.dtype.kind, one.denominator) == (other.values.dtype.kind, other.denominator)


def differences(one: Amounts, other: Amounts) -> Array:
    """Marks the places where amounts of the same sort differ."""
    marks: Array = one.values != other.values
    if one.infinite is not None or other.infinite is not None:
        first, second = (0 if part.infinite is None else part.infinite for part in (one, other))
        marks |= first != second
    return marks


def common_kind(kinds: set[type]) -> type:
    """The type for a mix of kinds: ``int`` gives way, and two other kinds make ``Fraction``."""
    kinds = kinds - {int}
    return int if not kinds else kinds.pop() if len(kinds) == 1 else Fraction
