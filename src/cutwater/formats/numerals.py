"""Parses written numbers into exact amounts."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

import numpy as np

from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts, has_fractions, narrowest
from cutwater.exact.combining import concatenate
from cutwater.formats.text import Text, quoted
from cutwater.inputs.numbers import read_amounts
from cutwater.kernels.support.scanner import UNUSUAL
from cutwater.limits import MAX_DIGITS
from cutwater.results import Array

Blame = Callable[[int, str], InputError]  # Makes the error for the number at an index.

_DECIMAL = re.compile(r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?(\d+))?|inf|infinity)", re.I | re.A)
_RATIO = re.compile(r"([+-]?\d+)/(0*[1-9]\d*)", re.A)


def parse_number(written: str) -> Decimal | Fraction:
    """A decimal, with or without an exponent, a ratio of integers, or infinity."""
    if ratio := _RATIO.fullmatch(written):
        return Fraction(*(int(Decimal(part)) for part in ratio.groups()))
    decimal = _DECIMAL.fullmatch(written)
    if not decimal:
        raise InputError(f"{quoted(written.encode(errors='replace'))} is not a number")
    if Decimal(decimal[1] or 0) + len(written) > MAX_DIGITS:
        raise InputError(
            f"an exponent and a length may add up to {MAX_DIGITS:,} at most: write this number "
            "with fewer digits, or a smaller exponent"
        )
    return Decimal(written)


def amounts_of(values: Array, places: Array, text: Text, blame: Blame) -> Amounts:
    """Convert the scanner's tokens to amounts."""
    unusual = np.flatnonzero(places == UNUSUAL)
    parsed = np.empty(len(unusual), object)
    for slot, index in enumerate(unusual.tolist()):
        written = text.field_at(values[index]).decode()
        try:
            if len(written) > MAX_DIGITS:
                raise InputError(f"a number may have {MAX_DIGITS:,} digits at most")
            number = parse_number(written)
        except InputError as fault:
            raise blame(index, str(fault)) from None
        parsed[slot] = number
    values[unusual] = places[unusual] = 0
    amounts = _scaled(values, places)
    if not len(unusual):
        return amounts
    order = np.arange(len(values))
    order[unusual] = np.arange(len(values), len(values) + len(unusual))
    return concatenate(amounts, exact_amounts(parsed))[order]


def exact_amounts(numbers: Array) -> Amounts:
    """Amounts that are integers if all the numbers are whole, however they were written."""
    amounts = read_amounts(numbers, "the numbers", lambda _: "a number")
    return (
        amounts
        if amounts.denominator > 1 or has_fractions(amounts.values)
        else Amounts(amounts.values, infinite=amounts.infinite)
    )


def _scaled(values: Array, places: Array) -> Amounts:
    most = int(places.max(initial=0))
    if most == 0:
        return Amounts(narrowest(values))
    factors = 10 ** (most - places.astype(np.int64))
    fits = bool((np.abs(values) <= np.iinfo(np.int64).max // factors).all())
    return Amounts(
        narrowest((values if fits else values.astype(object)) * factors), 10**most, Decimal
    )
