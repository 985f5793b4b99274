"""Makes a dense table sparse where most of its entries share its highest cost, the gate.

Trackers mark distant pairs with one huge cost, and tables of scores are mostly 0. Any row can take
any free column for at most the gate. So the gate's entries can be dropped, if each row may stay out
at that cost instead. Left in, those entries would all tie.
"""

from __future__ import annotations

import math

import numpy as np

from cutwater.engine.tables.matrix import CostMatrix


def without_gate(matrix: CostMatrix) -> CostMatrix | None:
    """Replace the gate's entries by an outside cost, or return None if too few would be dropped."""
    values, height, cols, sign = matrix[:4]
    gate = values.max() if sign > 0 else values.min()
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
