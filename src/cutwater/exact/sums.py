"""Exact sums of amounts by key. Floats are summed in 64-bit limbs, for all keys at once."""

from __future__ import annotations

from collections.abc import Sequence

from cutwater.arithmetic.limbs import keyed_sums
from cutwater.arithmetic.numbers import Given
from cutwater.exact.amounts import Amounts
from cutwater.exact.combining import common_kind
from cutwater.results import Array


def sums_by(terms: Sequence[tuple[Amounts, Array]], count: int) -> Amounts:
    """The exact sum of the finite amounts with each of ``count`` keys, as integers.

    Each term is a list of amounts, and the key of each amount.
    """
    sums = keyed_sums([(summable(amounts), keys) for amounts, keys in terms], count)
    return Amounts(*sums, common_kind({amounts.kind for amounts, _ in terms}))


def summable(amounts: Amounts) -> Given:
    """The finite amounts as plain floats, or else as integers over one denominator."""
    if amounts.values.dtype.kind != "f" or amounts.denominator > 1:
        amounts = amounts.as_integers()
    return Given(amounts.values, amounts.denominator)
