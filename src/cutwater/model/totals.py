"""The rule for supplies and demands in floats, whose totals may differ by rounding alone.

Supplies are positive and demands are negative. They come from one or more ``sides``, which are the
arrays as the user gave them. Each array has its own type of float, and so its own rounding.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutwater.errors import UnequalTotals
from cutwater.exact.amounts import Amounts, narrowest
from cutwater.exact.decimals import as_floats
from cutwater.exact.wholes import Wholes, in_words, sizes_of
from cutwater.kernels.support.leeway import FLOAT_TYPES, Leeway

_ONE = in_words(np.ones(1, np.int64))


def leeway(*sides: Amounts) -> Amounts:
    """Return how far each number may move. That is never more than its size, so no sign changes."""
    return Amounts(_leeway(sides).as_array(), kind=float)


def _leeway(sides: Sequence[Amounts]) -> Leeway:
    """The first side has supplies, which may be negative. A second side has demands."""
    found = Leeway(sum([len(side.values) for side in sides]))
    for are_demands, side in enumerate(sides):
        if (floats := as_floats(side)) is None:
            found.add_fixed(len(side.values), are_demands > 0)
        else:
            found.add_floats(floats.ravel(), FLOAT_TYPES[side.float_type.__name__], are_demands > 0)
    return found


def balance(sizes: Wholes, sides: Sequence[Amounts]) -> bool:
    """Make the totals equal, by moving the ``sizes`` of the supplies and demands in place.

    Returns whether that succeeded. Every move is within the number's leeway, and is a multiple of
    the numbers' common unit. So numbers with few digits, such as halves, are as exact as whole
    numbers.
    """
    shift = (sizes.denominator & -sizes.denominator).bit_length() - 1
    odd = sizes.denominator >> shift
    scale = _ONE if odd == 1 else in_words(np.array([odd], object))
    return _leeway(sides).even_out(sizes.units, scale, shift)


def balanced(signed: Amounts, sides: Sequence[Amounts]) -> Amounts | None:
    """As ``balance``, for one signed array. Returns the moved numbers, or None if that fails."""
    if not signed.total():
        return signed
    if as_floats(signed) is None or not balance(sizes := sizes_of([signed]), sides):
        return None
    units = sizes.units.numbers(len(signed.values))
    units[signed.values < 0] *= -1
    return replace(signed, values=narrowest(units), denominator=sizes.denominator)


def unequal_totals(
    fact: str, signed: Amounts, sides: Sequence[Amounts], heavier: frozenset[object]
) -> UnequalTotals:
    """Build the error for totals that ``balanced`` refused. ``fact`` states them."""
    miss, remedy = abs(signed.total()), "To ship as much as possible, pass partial=True. "
    if signed.total() > 0:
        remedy += "To meet every demand and keep the spare supply, pass unused_cost=0"
    else:
        remedy += "To put a price on each unit of demand that is not met, pass unmet_cost"
    if signed.kind is float and miss * 1000 < signed.positive_part().total():
        mend = "correct the largest number by the difference"
        if all(side.float_type is float for side in sides):
            remedy = (
                f"If they were rounded, as to float32, pass them in that type, or {mend}. {remedy}"
            )
        else:
            remedy = f"If they were rounded, convert them to float64 and {mend}. {remedy}"
    return UnequalTotals(fact, remedy, heavier, signed.number(miss))
