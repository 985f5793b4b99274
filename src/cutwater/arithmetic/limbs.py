"""Sums floats exactly by key, in a few 64-bit limbs for each key.

A limb counts multiples of one power of two. Each float is split among the limbs, and no carry is
needed, because a limb has spare bits for the sum of all the floats. Only the totals may become
Python integers.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from cutwater.arithmetic.numbers import (
    BLOCK,
    MANTISSA_BITS,
    Claimed,
    Given,
    size_of,
    times_power_of_two,
)
from cutwater.results import Array

Term = tuple[Given, Array]  # Finite numbers, and the key of each.


def keyed_sums(terms: Sequence[Term], count: int) -> Given:
    """The exact sum of the numbers with each of ``count`` keys, as integers over one denominator.

    The numbers are floats or integers. The sums are 64-bit only if they are below ``2**62``.
    """
    has_floats = any(numbers.values.dtype.kind == "f" for numbers, _ in terms)
    floats, parts = [], []
    for numbers, keys in terms:
        if has_floats and _floats_hold(numbers):
            floats.append((numbers.values, keys))
        else:
            whole = Claimed(numbers.values).totals_by(keys, count).whole
            parts.append((whole, 0, numbers.denominator))
    for units, power in _float_sums(floats, count):
        parts.append((units, max(power, 0), 1 << max(-power, 0)))
    common = math.lcm(*(under for _, _, under in parts))
    return Given(_combined([(p, common // under << up) for p, up, under in parts], count), common)


def _floats_hold(numbers: Given) -> bool:
    kind = numbers.values.dtype.kind
    if kind == "f":
        assert numbers.denominator == 1
        return True
    return kind == "i" and numbers.denominator == 1 and size_of(numbers.values) <= 2**MANTISSA_BITS


def _float_sums(terms: list[tuple[Array, Array]], count: int) -> Iterator[tuple[Array, int]]:
    """Yield arrays of integers, each with its power of two, which add up to the keys' totals."""
    # Each piece of a float is below 2**width, so all the pieces in a limb add up to under 2**62.
    width = 62 - sum(len(values) for values, _ in terms).bit_length()
    for power, limb in _limbs(terms, count, width).items():
        if bits := int(np.bitwise_or.reduce(limb)):
            zeros = (bits & -bits).bit_length() - 1
            yield limb >> zeros, power + zeros


def _limbs(terms: list[tuple[Array, Array]], count: int, width: int) -> dict[int, Array]:
    """Sum floats into limbs. The total for a key is the sum of ``limbs[power][key] * 2**power``."""
    top = max((math.frexp(_largest(values))[1] for values, _ in terms), default=0)
    limbs: dict[int, Array] = defaultdict(lambda: np.zeros(count, np.int64))
    with np.errstate(under="ignore"):  # What underflows belongs to a lower limb.
        for values, keys in terms:
            for start in range(0, len(values), BLOCK):
                rest = values[start : start + BLOCK].astype(float)
                while largest := _largest(rest):
                    power = top - width * ((top - math.frexp(largest)[1]) // width + 1)
                    pieces = np.trunc(times_power_of_two(rest, -power))
                    np.add.at(limbs[power], keys[start : start + BLOCK], pieces.astype(np.int64))
                    rest -= times_power_of_two(pieces, power)
    return limbs


def _largest(values: Array) -> float:
    return max(float(values.max(initial=0)), -float(values.min(initial=0)))


def _combined(parts: list[tuple[Array, int]], count: int) -> Array:
    """Add up arrays of integers, each times its factor."""
    fits = all(part.dtype != object for part, _ in parts)
    fits = fits and sum(max(size_of(part), 1) * factor for part, factor in parts) < 2**62
    totals = np.zeros(count, np.int64 if fits else object)
    for part, factor in parts:
        totals += part.astype(totals.dtype, copy=False) * factor
    return totals
