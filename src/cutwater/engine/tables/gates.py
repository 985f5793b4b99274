"""Makes a dense table sparse where most of its entries have one cost, which is the dearest.

Trackers mark far pairs with a huge cost, and tables of scores are mostly 0. Any row can have that
cost with any column that is left over. So it may as well stay out at that cost, and those entries
can go. Left in, they would all tie.
"""

from __future__ import annotations

import math

import numpy as np

from cutwater.engine.tables.matrix import CostMatrix


def without_gate(matrix: CostMatrix) -> CostMatrix | None:
    """A sparse matrix with an outside cost, or None if too few entries would go."""
    values, height, cols, sign = matrix[:4]
    gate = values.max() if sign > 0 else values.min()
    is_kept = values != gate
    if not -math.inf < gate < math.inf or 4 * np.count_nonzero(is_kept) > len(values):
        return None
    places = is_kept.nonzero()[0]
    kept, outside = values[places], sign * (gate.item() if values.dtype != object else gate)
    # With this cost or any higher, as few rows as possible stay out. A lower one saves precision.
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
