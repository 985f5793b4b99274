"""``Amounts``, an array of exact numbers, and its conversion back to the user's type."""

from __future__ import annotations

import decimal
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from cutwater.arithmetic.numbers import exact_sum, odd_parts, size_of
from cutwater.kernels.support.sums import copy_as_int32, extremes, float_sum
from cutwater.results import Array, cached

Number: TypeAlias = int | float | Fraction | Decimal
SCANNED = frozenset(map(np.dtype, (np.int32, np.int64, np.float64)))  # The types that kernels read.


@dataclass(eq=False)
class Amounts:
    """An array of exact numbers, ``values / denominator``.

    ``values`` holds integers (32-bit, 64-bit or Python's), floats, or fractions. A float stands for
    its exact binary value. Fractions are used only if they have no short common denominator.

    ``kind`` is the type that the user gave, in which results are returned. ``infinite`` holds +1 or
    -1 for each infinity, and ``values`` holds 0 there. ``float_type`` is the narrowest type of
    float that the user gave.

    No field is ever assigned to. The class is not frozen only because that is slow.
    """

    values: Array
    denominator: int = 1
    kind: type = int
    infinite: Array | None = None
    float_type: type = float

    @cached
    def extremes(self) -> tuple[Any, Any]:
        """The minimum and the maximum of the values and 0."""
        return extremes_of(self.values)

    def arranged(self, arrange: Callable[[Array], Array]) -> Amounts:
        """Apply ``arrange`` to both the values and the marks of infinity.

        ``arrange`` may move, pick or repeat items, and add zeros.
        """
        infinite = None if self.infinite is None else arrange(self.infinite)
        return Amounts(arrange(self.values), self.denominator, self.kind, infinite, self.float_type)

    def __getitem__(self, index: Any) -> Amounts:
        infinite = None if self.infinite is None else self.infinite[index]
        return Amounts(self.values[index], self.denominator, self.kind, infinite, self.float_type)

    def ravel(self) -> Amounts:
        return self.arranged(np.ravel)

    def broadcast(self, shape: tuple[int, ...]) -> Amounts:
        return self.arranged(lambda items: np.broadcast_to(items, shape))

    def repeat(self, times: int) -> Amounts:
        return self.arranged(lambda items: items.repeat(times))

    def is_infinite(self, sign: int = 1) -> Array:
        if self.infinite is None:
            return np.zeros(self.values.shape, bool)
        matches: Array = self.infinite == sign
        return matches

    def first_negative(self) -> int | None:
        if self.extremes[0] >= 0 and (self.infinite is None or self.infinite.min(initial=0) >= 0):
            return None
        return int(np.argmax((self.values < 0) | self.is_infinite(-1)))

    def positive_part(self) -> Amounts:
        """The finite amounts above zero, with zero for all the others."""
        values = np.maximum(self.values, 0) if self.extremes[0] < 0 else self.values
        return Amounts(values, self.denominator, self.kind)

    def total(self) -> Fraction:
        """The exact sum of the finite amounts."""
        if self.values.dtype.char == "d":
            units, exponent = float_sum(self.values.ravel())
            return times_two_to(units, exponent, self.denominator)
        total = exact_sum(self.values)
        return total if self.denominator == 1 else total / self.denominator

    def as_integers(self) -> Amounts:
        """The same numbers, with floats or fractions stored as integers over one denominator."""
        if has_fractions(self.values):
            common = math.lcm(*{value.denominator for value in self.values.flat})
            numerators = [v.numerator * (common // v.denominator) for v in self.values.flat]
            integers = np.array(numerators, object).reshape(self.values.shape)
            return replace(self, values=integers, denominator=self.denominator * common)
        if self.values.dtype.kind != "f":
            return self
        mantissas, exponents = odd_parts(self.values)
        unit = int(exponents.min(initial=0))
        if np.frexp(abs(self.values).max(initial=0))[1] - unit < 63:
            values = mantissas << exponents - unit
        else:
            values = mantissas.astype(object) << exponents - unit
        return replace(self, values=values, denominator=self.denominator << -unit)

    def number(self, exact: Fraction) -> Number:
        """Convert ``exact`` to the user's type. A number too large for a float stays exact."""
        if self.kind is Decimal:
            return _as_decimal(exact)
        if self.kind is float:
            try:
                return exact.numerator / exact.denominator
            except OverflowError:
                pass
        return exact.numerator if exact.denominator == 1 and self.kind is not Fraction else exact

    def numbers(self) -> Array:
        """A new array of all the amounts, in the user's type."""
        if self.kind is int:
            result = narrowest(self.values) if self.values.dtype.hasobject else self.values
            result = result.astype(np.promote_types(result.dtype, np.int64))
        elif self.values.dtype.kind == "f":
            result = self.values.copy()
        else:
            result = self._scaled_numbers()
        if self.infinite is None:
            return result
        result = result.astype(result.dtype if self.kind is float else object)
        result[self.infinite > 0], result[self.infinite < 0] = math.inf, -math.inf
        return result

    def text(self, index: int) -> str:
        return number_text(self[index : index + 1].numbers().tolist()[0])

    def _scaled_numbers(self) -> Array:
        used = self.values != 0
        result = np.full(self.values.shape, self.number(Fraction(0)), object)
        if self.kind is float:
            try:
                # Python divides integers of any size with correct rounding.
                result = np.zeros(self.values.shape)
                result[used] = self.values[used].astype(object) / self.denominator
                return result
            except OverflowError:
                result = result.astype(object)
        units = self.values[used].tolist()
        known = {unit: self.number(Fraction(unit, self.denominator)) for unit in set(units)}
        result[used] = np.array([known[unit] for unit in units], object)
        return result


def extremes_of(values: Array) -> tuple[Any, Any]:
    """The minimum and the maximum of the values and 0, as Python numbers."""
    if values.dtype in SCANNED and values.flags.c_contiguous:
        return extremes(values.ravel())
    return values.min(initial=0, keepdims=True).item(), values.max(initial=0, keepdims=True).item()


def times_two_to(units: int, exponent: int, denominator: int = 1) -> Fraction:
    """Return ``units * 2**exponent / denominator``."""
    if exponent < 0:
        return Fraction(units, denominator << -exponent)
    return Fraction(units << exponent, denominator if denominator > 1 else None)


def has_fractions(values: Array) -> bool:
    return values.dtype.hasobject and Fraction in set(map(type, values.flat))


def _as_decimal(exact: Fraction) -> Decimal:
    """Convert a fraction exactly. Its denominator must have no prime factor but 2 and 5."""
    digits = (exact.numerator.bit_length() // 3 + exact.denominator.bit_length()) + 2
    context = decimal.Context(prec=digits, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
    return context.divide(exact.numerator, exact.denominator)


def number_text(number: Number) -> str:
    """Format a number with all its digits, however many it has."""
    if isinstance(number, float):
        return repr(number)
    if isinstance(number, Fraction) and number.denominator != 1:
        return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}"
    return format(number if isinstance(number, Decimal) else Decimal(int(number)), "f")


def integer_amounts(integers: Array) -> Amounts:
    """Copy integers as ``narrowest`` does, and keep the extremes that the same pass finds."""
    is_scanned = integers.dtype in SCANNED and integers.dtype.kind == "i"
    if is_scanned and (integers.ndim == 1 or integers.flags.c_contiguous):
        amounts = Amounts(np.empty(integers.shape, np.int32))
        found = copy_as_int32(integers.ravel(), amounts.values.ravel())
        if found and found[0] > -(2**31):
            amounts.extremes = found
            return amounts
    if (bits := size_of(integers).bit_length()) >= 64:
        return Amounts(np.array([*map(int, integers.flat)], object).reshape(integers.shape))
    return Amounts(integers.astype(np.int32 if bits < 32 else np.int64, order="C"))


def narrowest(integers: Array) -> Array:
    """Copy integers to a contiguous array of int32 if they fit, or else of int64 or objects."""
    return integer_amounts(integers).values


@cache
def no_amounts(kind: type) -> Amounts:
    return Amounts(np.empty(0, np.int32), kind=kind)


def zeros(count: int) -> Amounts:
    return Amounts(np.zeros(count, np.int32))


def infinities(count: int) -> Amounts:
    return Amounts(np.zeros(count, np.int32), infinite=np.ones(count, np.int8))


def single(number: Fraction, kind: type = int) -> Amounts:
    dtype = np.int32 if abs(number.numerator) < 2**31 else object
    return Amounts(np.array([number.numerator], dtype), number.denominator, kind)
