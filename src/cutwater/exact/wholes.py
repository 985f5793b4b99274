"""``Wholes``, the sizes of exact numbers in machine words, in which kernels can work on them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, cast

import numpy as np

from cutwater.exact.amounts import Amounts, Number, no_amounts
from cutwater.exact.combining import concatenate
from cutwater.kernels.support.exact_array import ExactArray, table_of
from cutwater.kernels.support.words import (
    cross_scaled,
    dot_product,
    nearest_floats,
    quotients,
    sizes_in_words,
)
from cutwater.results import Array

_WORD_BITS = 62
# Choosing a kernel's version by the type of its array would take a microsecond in each call.
_dot_floats, _dot_integers = map(cast(Any, dot_product).__getitem__, ("double", "int64_t"))
_float_sizes, _integer_sizes = map(cast(Any, sizes_in_words).__getitem__, ("double", "int64_t"))


class Wholes(NamedTuple):
    """Numbers that are not negative, ``units / denominator``. ``kind`` is the user's type."""

    units: ExactArray
    denominator: int = 1
    kind: type = int

    def amounts(self, count: int) -> Amounts:
        """The first ``count`` numbers, as integers over the denominator."""
        return Amounts(self.units.numbers(count), self.denominator, self.kind)

    def numbers(self, count: int) -> Array:
        """A new array of the first ``count`` numbers, in the user's type."""
        if self.kind is float and self.denominator.bit_count() == 1:
            floats: Array = nearest_floats(self.units, count, 1 - self.denominator.bit_length())
            return floats
        if self.kind is float:
            with suppress(OverflowError):
                nearest: Array = quotients(self.units, count, self.denominator)
                return nearest
        return self.amounts(count).numbers()

    def dot(self, factors: Array, denominator: int, kind: type) -> Number | None:
        """The sum of the first numbers times ``factors / denominator``, as a number of this kind.

        Returns None if that needs more than machine numbers, as for factors that are objects.
        """
        sort, denominator = factors.dtype.kind, denominator * self.denominator
        if sort == "O":
            return None
        total = (
            _dot_floats(self.units, factors.astype(float, copy=False))
            if sort == "f"
            else _dot_integers(self.units, factors.astype(np.int64, copy=False))
        )
        if kind is float and denominator.bit_count() == 1:
            nearest = total.nearest(1 - denominator.bit_length())
            return nearest if math.isfinite(nearest) else None
        whole, shift = total.exactly()
        if kind is int:
            return int(whole)
        return no_amounts(kind).number(Fraction(whole, denominator << shift))

    def shares(self, first: int, count: int, kind: type) -> Wholes:
        """Divide the ``first`` numbers by their total, and the others up to ``count`` by theirs."""
        return Wholes(*cross_scaled(self.units, first, count), kind)


def in_words(integers: Array) -> ExactArray:
    """Convert the absolute values of integers. Each entry has room for twice the sum of all."""
    if integers.dtype != object:
        words: ExactArray = _integer_sizes(np.ascontiguousarray(integers, np.int64))[0]
        return words
    sizes = abs(integers)
    return ExactArray(table_of(sizes, int(sizes.sum()).bit_length() // _WORD_BITS + 1))


def with_inserted(
    units: ExactArray, count: int, places: list[int], numbers: list[int]
) -> ExactArray:
    """Copy the first ``count`` entries, and put each of the ``numbers`` before its place.

    The new numbers must add up to at least the old ones, so that they decide the room needed.
    """
    width = max((2 * sum(numbers)).bit_length() // _WORD_BITS + 1, units.width)
    table = np.zeros((count, width), np.int64)
    table[:, : units.width] = units.table[:count]
    more = table_of(np.array(numbers, object), width)
    return ExactArray(np.insert(table, places, more, axis=0))


def sizes_of(parts: Sequence[Amounts]) -> Wholes:
    """The absolute values of all the parts in one list, over a common denominator."""
    for part in parts:
        if part.values.dtype.kind != "f" or part.denominator != 1 or part.kind is not float:
            every = concatenate(*parts).as_integers()
            return Wholes(in_words(every.values), every.denominator, every.kind)
    units, shift = _float_sizes(np.concatenate([part.values for part in parts]))
    return Wholes(units, 1 << shift, float)
