"""Finds rows with similar costs, so that a few of them can count as one in a smaller problem."""

from __future__ import annotations

import numpy as np

from cutwater.results import Array

GROUP = 4  # The number of rows that are merged into one.
_PROBES = 8
_SCATTER = 2654435761  # The multiples of this number are well spread, modulo any number of columns.


def similar_order(costs: Array, factor: float) -> Array | None:
    """An order of the rows in which similar ones stand together, or None if few are similar.

    The rows are halved again and again, as in a k-d tree. Their coordinates are their costs in a
    few columns, less the mean of those. A few other columns then test the order.
    """
    probes = costs[:, np.arange(2 * _PROBES) * _SCATTER % costs.shape[1]].astype(float) * factor
    probes[~np.isfinite(probes)] = 0
    points, tests = (half - half.mean(axis=1, keepdims=True) for half in np.hsplit(probes, 2))
    order = places = np.arange(len(costs))
    size = 1 << (len(costs) - 1).bit_length()
    while size > GROUP:
        here, firsts, parts = points[order], places[::size], places // size
        spreads = np.maximum.reduceat(here, firsts) - np.minimum.reduceat(here, firsts)
        order = order[np.lexsort((here[places, spreads.argmax(axis=1)[parts]], parts))]
        size //= 2
    differences = tests[order[1::2]] - tests[order[:-1:2]]
    return order if abs(differences).mean() < 0.7 * abs(tests - tests.mean(axis=0)).mean() else None
