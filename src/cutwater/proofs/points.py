"""A table of distances between points, which the checker works out a piece at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import BLOCK
from cutwater.results import Array


class Distances(NamedTuple):
    """The distances from the rows of ``x`` to the rows of ``y``, as numbers of type ``dtype``.

    The coordinates are floats. They are whole numbers, unless ``dtype`` is float.
    """

    x: Array
    y: Array
    metric: str
    dtype: type

    def at(self, places: Array) -> Array:
        """The entries at these flat indices."""
        rows, cols = np.divmod(places, max(len(self.y), 1))
        pairs = zip(self.x.T, self.y.T, strict=True)
        return self._total((one[rows] - other[cols] for one, other in pairs), self.dtype)

    def largest(self) -> Array:
        """An array of one number, which no entry exceeds."""
        spans = np.ptp(np.concatenate((self.x, self.y)), axis=0)
        return self._total(iter(spans[:, None]), self.dtype)

    def doubtful(self, sign: int, of_rows: Array, of_cols: Array) -> Iterator[Array]:
        """Batches of flat indices, with all the entries that may be at most their two prices.

        An entry counts as ``sign`` times its distance. The prices are floats, and have been raised
        by more than their own rounding and that of one subtraction.
        """
        # Large whole numbers are rounded here, so their distances are taken a little cheaper.
        share = sign - (0 if self.dtype is float else self._rounding())
        for rows, cols in self._doubtful_blocks(sign, of_rows, of_cols):
            some = zip(self.x[rows].T, self.y[cols].T.copy(), strict=True)
            costs = share * self._total((one[:, None] - other for one, other in some), float)
            with np.errstate(all="ignore"):
                is_dear = costs - of_cols[cols] > of_rows[rows, None]
            down, across = np.divmod(np.flatnonzero(~is_dear), len(cols))
            yield rows[down] * len(self.y) + cols[across]

    def _doubtful_blocks(
        self, sign: int, of_rows: Array, of_cols: Array
    ) -> Iterator[tuple[Array, Array]]:
        """The rows and columns of small blocks. Every other entry is above its two prices."""
        blocks = [(np.arange(len(self.x)), np.arange(len(self.y)))]
        while blocks:
            rows, cols = blocks.pop()
            if len(rows) * len(cols) > BLOCK:
                x, y = self.x[rows].T.copy(), self.y[cols].T.copy()
                with np.errstate(all="ignore"):  # A price that is NaN keeps its row or column.
                    for_rows, for_cols, error = self._separated(x, y)
                    spare = sign * for_rows - error - of_rows[rows]
                    needed = of_cols[cols] - sign * for_cols
                    rows, cols = rows[~(spare > needed.max())], cols[~(spare.min() > needed)]
            if len(rows) * len(cols) <= BLOCK:
                yield from [(rows, cols)] if len(rows) and len(cols) else []
            elif len(rows) > len(cols):
                blocks += [(half, cols) for half in _halves(self.x, rows)]
            else:
                blocks += [(rows, half) for half in _halves(self.y, cols)]

    def _separated(self, x: Array, y: Array) -> tuple[Array, Array, float]:
        """A number for each row and each column, and how far their sum may be from the entry.

        ``x`` and ``y`` have a line for each axis. Let a and b be the centres of the boxes round
        them. The sum is d(x, b) + d(a, y) - d(a, b). It differs from d(x, y) by the integral of
        d's mixed second derivative, as one point goes from a to x and the other from b to y.
        """
        lows, highs = (np.array([end(x, axis=1), end(y, axis=1)]) for end in (np.min, np.max))
        a, b = (lows + (highs - lows) / 2)[..., None]
        overlaps = highs.min(axis=0) - lows.max(axis=0)
        if self.metric == "cityblock":  # On each axis, the slope jumps by 2 where the points meet.
            bend = 2 * overlaps.clip(min=0).sum()
        else:
            one, other = self._lengths(x - a).max(), self._lengths(y - b).max()
            if self.metric == "sqeuclidean":  # The difference is 2 (x - a) . (y - b).
                bend = 2 * np.sqrt(one) * np.sqrt(other)
            else:  # The derivative is at most 1 / d. The triangle inequality serves if d is small.
                gap = self._lengths(overlaps.clip(max=0)[:, None])[0]
                bend = np.fmin(one * other / gap, 2 * min(one, other))
        for_rows, for_cols, between = map(self._lengths, (x - b, a - y, a - b))
        # No distance here exceeds ``size``. Four distances and the bend are rounded, and so are
        # the sums that use them. Underflow moves a length by less than 2**-520, even after a root.
        size = for_rows.max() + for_cols.max() + between[0] + bend
        return for_rows, for_cols - between, bend + 8 * self._rounding() * size + 2.0**-500

    def _lengths(self, gaps: Array) -> Array:
        return self._total(iter(gaps), float)

    def _rounding(self) -> float:
        """More than the relative error of a distance, in which each axis adds a rounding."""
        return float(self.x.shape[1] + 8) * 2.0**-52

    def _total(self, gaps: Iterator[Array], dtype: type) -> Array:
        """Combine the gaps along each axis into distances, by the documented formula."""
        if dtype is not float:
            gaps = (gap.astype(np.int64).astype(dtype) for gap in gaps)
        terms = (abs(gap) if self.metric == "cityblock" else gap * gap for gap in gaps)
        total: Array = next(terms)
        for term in terms:
            total += term
        return np.sqrt(total) if self.metric == "euclidean" else total


def _halves(points: Array, some: Array) -> list[Array]:
    """Split some of the points across the axis on which they spread most."""
    axes = points[some].T.copy()
    middle = len(some) // 2
    return np.split(some[axes[np.ptp(axes, axis=1).argmax()].argpartition(middle)], [middle])
