"""Finds the entries of a table of distances that are cheap at given prices."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from cutwater.arithmetic.numbers import Given
from cutwater.engine.points.clouds import Clouds
from cutwater.engine.tables.matrix import CostMatrix
from cutwater.exact.rounding import log2_above
from cutwater.kernels.topologies.distances import METRICS
from cutwater.kernels.topologies.point_tree import PointTree, near_order
from cutwater.results import Array

_PART_BITS = 50  # Two numbers of this many bits add up exactly in a float.


class Scout:
    """Searches the table of these ``clouds``, whose points it renumbers so that near ones adjoin.

    ``orders`` has the old number of each row, and of each column. Entries are given by their flat
    indices in the new numbering. Points on a line are sorted.
    """

    def __init__(self, clouds: Clouds, sign: int) -> None:
        self.orders = [
            (points[:, 0].argsort() if points.shape[1] == 1 else near_order(points)).astype(
                np.int64
            )
            for points in clouds[:2]
        ]
        self.clouds = clouds._replace(x=clouds.x[self.orders[0]], y=clouds.y[self.orders[1]])
        self.sign, self.tree = sign, PointTree(self.clouds.y, METRICS[clouds.metric], sign)

    def gaining(self, prices: tuple[Given, Given], known: CostMatrix, depth: int) -> Array:
        """Up to ``depth`` entries of each row that are not ``known``, and may gain at these prices.

        If there are none, then exactly no other entry costs less than its two prices together.
        """
        clouds = self.clouds
        error = 0 if clouds.floats_hold else int(clouds.largest * (clouds.x.shape[1] + 8)) >> 50
        (row_high, row_low), (high, low) = _rounded_up(prices, error)
        self.tree.set_prices(high, low, clouds.largest, True)
        rows, cols, _ = self.tree.gaining(
            clouds.x, row_high, row_low, depth, known.starts, known.columns
        )
        return self.places(rows, cols)

    def lowest(self, prices: tuple[Array, Array], depths: Array) -> Array:
        """The few entries of each row, and of each column, that are lowest at these prices."""
        clouds = self.clouds
        of_rows = lowest_entries(clouds, self.sign, clouds.y, prices[1], clouds.x, depths[0])
        of_cols = lowest_entries(clouds, self.sign, clouds.x, prices[0], clouds.y, depths[1])
        return np.append(self.places(*of_rows[:2]), self.places(of_cols[1], of_cols[0]))

    def places(self, rows: Array, cols: Array) -> Array:
        places: Array = rows.astype(np.int64) * len(self.clouds.y) + cols
        return places


def lowest_entries(
    clouds: Clouds, sign: int, targets: Array, prices: Array, points: Array, depth: int
) -> tuple[Array, Array, Array]:
    """For each of the ``points``, the ``depth`` targets with the lowest cost minus price.

    Returns the index of each entry's point, the index of its target, and its cost.
    """
    tree, limits = PointTree(targets, METRICS[clouds.metric], sign), np.full(len(points), math.inf)
    tree.set_prices(np.ascontiguousarray(prices), np.zeros(len(prices)), clouds.largest, False)
    return tree.gaining(points, limits, limits, min(depth, len(prices)))


def merged(*places: Array) -> Array:
    """All these flat indices in ascending order, each once."""
    every = np.sort(np.concatenate(places))
    distinct: Array = every[np.diff(every, prepend=-1) != 0]
    return distinct


def _rounded_up(prices: tuple[Given, Given], error: int) -> list[tuple[Array, Array]]:
    """Raise the rows' prices by ``error``, and round each price up to a high and a low float.

    Two high parts add up exactly, and so do two low parts. Nearly always, nothing is rounded.
    """
    scale, shift = prices[0].denominator, prices[0].values[0]
    sides = [prices[0].values - (shift - error * scale), prices[1].values + shift]
    top = log2_above(Fraction(max(abs(side).max() for side in sides) or 1, scale))
    bits = max(top - 2 * _PART_BITS, -1074)
    ratio, parts = Fraction(2) ** -bits / scale, []
    for side in sides:
        units = side * ratio.numerator
        if ratio.denominator > 1 or Fraction in set(map(type, units)):
            units = -(-units // ratio.denominator)
        high, low = (
            (units >> _PART_BITS).astype(float),
            (units & (1 << _PART_BITS) - 1).astype(float),
        )
        parts.append((np.ldexp(high, bits + _PART_BITS), np.ldexp(low, bits)))
    return parts
