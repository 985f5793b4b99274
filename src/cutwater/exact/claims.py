"""Converts between ``Amounts`` and the plain ``Given`` and ``Claimed``."""

import numpy as np

from cutwater.arithmetic.numbers import Claimed, Given, times_power_of_two
from cutwater.exact.amounts import Amounts
from cutwater.results import Array


def given(amounts: Amounts) -> Given:
    return Given(amounts.values, amounts.denominator)


def claimed(amounts: Amounts) -> Claimed:
    amounts = amounts.as_integers() if amounts.values.dtype.kind == "f" else amounts
    return Claimed.of(amounts.values, amounts.denominator)


def exact_amounts(flows: Claimed, kind: type) -> Amounts:
    values, denominator = flows.whole, flows.denominator
    if flows.unit != 1 or len(flows.at):
        values = flows.numerators()
    elif kind is float and values.dtype != object:
        # Cancel the factors of 2 that all the values share with the denominator. Floats that are
        # whole, or nearly so, have many.
        bits = int(np.bitwise_or.reduce(values)) | denominator | 1 << 62
        spare = (bits & -bits).bit_length() - 1
        values, denominator = values >> spare, denominator >> spare
    return Amounts(values, denominator, kind)


def numbers(flows: Claimed, kind: type) -> Array:
    """Convert the flows to a new array of the type ``kind``. Floats are rounded to the nearest."""
    unit, denominator = flows.unit, flows.denominator
    if kind is float and isinstance(unit, int) and denominator.bit_count() == unit.bit_count() == 1:
        power = unit.bit_length() - denominator.bit_length()
        if -1074 <= power < 960 and flows.whole.dtype != object:
            floats = times_power_of_two(flows.whole, power)
            places, numerators = flows.exact()
            floats[places] = numerators / denominator  # Python rounds this correctly at any size.
            return floats
    return exact_amounts(flows, kind).numbers()
