"""What floats may have been before they were rounded: the decimals that somebody typed."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from cutwater.exact.amounts import Amounts, narrowest
from cutwater.exact.claims import claimed, given
from cutwater.exact.combining import added, in_common
from cutwater.results import Array


def rounding_steps(amounts: Amounts) -> Amounts:
    """How far rounding may have moved each number: the gap to the next float of its own type.

    Zero has no such doubt, and nor has any number of a table that holds only whole ones.
    """
    steps = np.zeros(amounts.values.shape)
    if (floats := _finite_floats(amounts)) is not None and (floats % 1).any():
        with np.errstate(over="ignore", under="ignore"):
            narrow = np.spacing(abs(floats).astype(amounts.float_type))
            steps = np.where(_is_narrow(floats, amounts), narrow, np.spacing(abs(floats)))
        steps[(floats == 0) | np.isinf(steps)] = 0
    return Amounts(steps, 1, float)


def balanced(supplies: Amounts, total: Fraction, steps: Amounts) -> Amounts:
    """Take their ``total`` off the supplies. Each moves by at most its step, which must suffice.

    The largest of the heavier side give way first.
    """
    is_lighter = np.asarray(supplies.values > 0) != (total > 0)
    order = np.lexsort((-steps.values, is_lighter))
    supplies, steps = in_common([supplies, steps], as_floats=False)
    values, miss = supplies.values.astype(object), total * supplies.denominator
    left = miss.numerator if miss.denominator == 1 else miss
    for node in order.tolist():
        change = max(min(left, steps.values.item(node)), -steps.values.item(node))
        values[node] -= change
        if not (left := left - change):
            break
    return replace(supplies, values=values)


def is_within(read: Amounts, stated: Amounts, steps: Amounts) -> bool:
    """Whether no number that was read is further than its step from the one that was stated."""
    moves = claimed(replace(added(read, stated, -1), infinite=None).arranged(abs))
    is_far = moves.compare(given(steps)) > 0
    return not (is_far | (read.is_infinite() != stated.is_infinite())).any()


def as_typed(amounts: Amounts) -> Amounts:
    """Each float as the shortest decimal that rounds to it, so that 1.1 + 2.2 is exactly 3.3."""
    if (floats := _finite_floats(amounts)) is None or amounts.values.dtype.kind != "f":
        return amounts
    distinct, places = np.unique(floats, return_inverse=True)
    typed = [
        Fraction(str(amounts.float_type(number) if is_narrow else number) if number % 1 else number)
        for number, is_narrow in zip(distinct.tolist(), _is_narrow(distinct, amounts), strict=True)
    ]
    denominator = math.lcm(*{number.denominator for number in typed})
    numerators = narrowest(np.array([int(number * denominator) for number in typed], object))
    return replace(amounts, values=numerators[places], denominator=denominator)


def _finite_floats(amounts: Amounts) -> Array | None:
    if amounts.kind is not float:
        return None
    floats = replace(amounts, infinite=None).numbers()
    return floats if floats.dtype == float else None


def _is_narrow(floats: Array, amounts: Amounts) -> Array:
    """A list may mix types, so a number counts as of the narrow type only if that holds it."""
    with np.errstate(over="ignore", under="ignore"):
        is_narrow: Array = (floats.astype(amounts.float_type) == floats) & (floats % 1 != 0)
    return is_narrow
