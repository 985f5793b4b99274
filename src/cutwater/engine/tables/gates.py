"""Makes a dense table sparse where most of its entries share its highest cost, the gate.

Trackers mark distant pairs with one huge cost, and tables of scores are mostly 0. Any row can take
any free column for at most the gate. So the gate's entries can be dropped, if each row may stay out
at that cost instead. Left in, those entries would all tie.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np

from cutwater.arithmetic.numbers import Given
from cutwater.engine.tables.matrix import CostMatrix


def gate_of(matrix: CostMatrix) -> Any:
    """The stored value with the highest cost."""
    return matrix.values.max() if matrix.sign > 0 else matrix.values.min()


def without_gate(matrix: CostMatrix, gate: Any) -> CostMatrix | None:
    """Replace the gate's entries by an outside cost, or return None if too few would be dropped."""
    values, height, cols, sign = matrix[:4]
    if matrix.forbidden is not None:
        return None
    is_kept = values != gate
    if not -math.inf < gate < math.inf or 4 * np.count_nonzero(is_kept) > len(values):
        return None
    places = is_kept.nonzero()[0]
    kept, outside = values[places], sign * (gate.item() if values.dtype != object else gate)
    # Any outside cost from ``enough`` up keeps as few rows out as possible. So a huge gate is
    # lowered to about ``enough``, which saves precision.
    enough = (
        4
        * height
        * (max(kept.max(keepdims=True).item(), -kept.min(keepdims=True).item()) if len(kept) else 0)
    )
    if 0 < 2 * enough < outside and isinstance(enough, int | float):
        outside = 1 << enough.bit_length() if type(enough) is int else 2.0 ** math.frexp(enough)[1]
    starts = places.searchsorted(np.arange(0, len(values) + 1, cols)).astype(np.int64, copy=False)
    columns, kind = (places % cols).astype(np.int32), float if type(outside) is float else object
    return CostMatrix(
        kept, height, cols, sign, starts, columns, None, np.full(height, outside, kind)
    )


def with_gate_restored(sign: int, gate: Any, of_rows: Given, of_cols: Given) -> tuple[Given, Given]:
    """Turn the prices for a matrix without its gate into prices for the whole matrix.

    Some row must stay out, so that the highest price of a row is the outside cost. If that is a
    lowered gate, the columns' prices have a gap that is too wide for any entry to span. The prices
    beyond that gap grow by the amount that the gate was lowered.
    """
    top = of_rows.values.max()
    gate = gate.item() if isinstance(gate, np.generic) else gate
    lost = sign * Fraction(gate) * of_rows.denominator - top
    ranked = np.sort(np.append(np.minimum(-of_cols.values, top), np.array([0, top], object)))
    widest = np.diff(ranked).argmax()
    twice_middle, scale = ranked[widest] + ranked[widest + 1], lost.denominator
    rows, cols = of_rows.values * scale, of_cols.values * scale
    rows[2 * of_rows.values > twice_middle] += lost.numerator
    cols[-2 * of_cols.values > twice_middle] -= lost.numerator
    return Given(rows, of_rows.denominator * scale), Given(cols, of_rows.denominator * scale)
