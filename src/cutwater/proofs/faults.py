"""Helpers that raise ``VerificationError`` and word its message."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

import numpy as np

from cutwater.errors import VerificationError
from cutwater.results import Array


def forbid(
    faults: Array,
    describe: Callable[[int], str],
    error: type[VerificationError] = VerificationError,
) -> None:
    """Raise if any item of ``faults`` is true, with the message ``describe(first flat index)``."""
    if faults.any():
        raise error(describe(int(np.argmax(faults))))


def text(number: int | Fraction) -> str:
    if number.denominator == 1:
        return str(Decimal(number.numerator))
    return str(Decimal(number.numerator) / number.denominator)


def require_value(claimed: Fraction, found: int | Fraction, what: str) -> None:
    if claimed != found:
        raise VerificationError(f"the value is given as {text(claimed)}, but {what} {text(found)}")


def require_tight(reached: int | Fraction, bound: int | Fraction) -> None:
    if reached != bound:
        raise VerificationError(
            f"legal but not proved best: it reaches {text(reached)}, "
            f"and the proof allows up to {text(bound)}"
        )


def cell_name(cell: int, cols: int, base: int) -> str:
    row, col = divmod(int(cell), cols)
    return f"({row + base}, {col + base})"
