"""Sums that cannot overflow, and the wording of a failed check.

Amounts are arrays of integers, machine or Python, over a denominator that all share.
"""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cutwater.errors import VerificationError

Array: TypeAlias = NDArray[Any]


def summable(amounts: Array) -> Array:
    """The same amounts, in a type that holds twice any sum of them."""
    largest = max(int(amounts.max(initial=0)), -int(amounts.min(initial=0)))
    return amounts.astype(np.int64 if largest * amounts.size < 2**61 else object, copy=False)


def total(amounts: Array) -> int:
    return int(summable(amounts).sum())


def totals_by(keys: Array, amounts: Array, count: int) -> Array:
    amounts = summable(amounts)
    totals = np.zeros(count, amounts.dtype)
    np.add.at(totals, keys, amounts)
    return totals


def forbid(faults: Array, describe: Callable[[int], str]) -> None:
    """Raise, describing the first of the ``faults`` by its flat index, if there is one."""
    if faults.any():
        raise VerificationError(describe(int(np.argmax(faults))))


def text(units: int, denominator: int = 1) -> str:
    number = Fraction(int(units), denominator)
    if number.denominator == 1:
        return str(Decimal(number.numerator))
    return str(Decimal(number.numerator) / number.denominator)


def require_value(claimed: Fraction, units: int, denominator: int, what: str) -> None:
    if claimed != Fraction(units, denominator):
        raise VerificationError(
            f"the value is given as {text(claimed.numerator, claimed.denominator)}, "
            f"but {what} {text(units, denominator)}"
        )


def require_tight(reached: int, bound: int, denominator: int = 1) -> None:
    if reached != bound:
        raise VerificationError(
            f"legal but not proved best: it reaches {text(reached, denominator)}, "
            f"and the proof allows up to {text(bound, denominator)}"
        )


def cell_name(cell: int, cols: int, base: int) -> str:
    row, col = divmod(int(cell), cols)
    return f"({row + base}, {col + base})"
