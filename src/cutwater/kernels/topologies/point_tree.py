"""A k-d tree of priced points, which finds the entries that cost less than their two prices.

The points are the columns of a table of distances. Each box of the tree fits a plane to the prices
of its points, and knows how far any price lies above that plane. The least distance minus price in
the box then has a bound that stays tight where prices slope.
"""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.floats import greater, lesser
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.distances import CITYBLOCK, EUCLIDEAN, measure

    LEAF: int
    SHARES: int
    INFINITY: float
    fabs: Callable[[float], float]
    sqrt: Callable[[float], float]
    nodes: list[int]
    bounds: list[float]
    costs: Buffer


def near_order(points: Buffer) -> Buffer:
    """An order of the points in which each aligned run of ``2**k`` is a box of a k-d tree."""
    count, size, steps = len(points), 1, StepCounter()
    order = result = np.arange(count, dtype=np.int32)
    keys = np.empty(count)
    with cython.nogil:
        while 2 * size < count:
            size *= 2
        while size > 1:
            first = 0
            while first + size < count:
                end = min(first + 2 * size, count)
                axis = widest_axis(points, cython.address(order[first]), end - first)
                for at in range(first, end):
                    keys[at] = points[order[at], axis]
                select(cython.address(keys[first]), cython.address(order[first]), end - first, size)
                first = end
            size //= 2
            steps.add(count * points.shape[1])
    return result


def widest_axis(points: Buffer, order: Buffer, count: int) -> int:
    best, widest = 0, 0.0
    for axis in range(points.shape[1]):
        low, high = INFINITY, -INFINITY
        for at in range(count):
            low, high = lesser(points[order[at], axis], low), greater(points[order[at], axis], high)
        if high - low > widest:
            best, widest = axis, high - low
    return best


def select(keys: Buffer, order: Buffer, count: int, rank: int) -> None:
    """Move the ``rank`` lowest keys to the front, with their items of ``order``."""
    low, high, draw = 0, count - 1, 1
    while low < high:
        draw = draw * 48271 % 2147483647
        pivot, left, right = (
            keys[low + cython.cast(cython.Py_ssize_t, draw) % (high - low + 1)],
            low,
            high,
        )
        while left <= right:
            while keys[left] < pivot:
                left += 1
            while keys[right] > pivot:
                right -= 1
            if left <= right:
                keys[left], keys[right] = keys[right], keys[left]
                order[left], order[right] = order[right], order[left]
                left, right = left + 1, right - 1
        low, high = left if rank > right else low, right if rank < left else high


class PointTree:
    """A tree of points that are in ``near_order``. An entry costs ``sign`` times its distance.

    Node 1 is the root, and the children of node ``k`` are ``2 * k`` and ``2 * k + 1``. A node's row
    of ``boxes`` starts with its highest price above the plane. For each axis, it then has the box's
    centre, half of its width, and the plane's slope.
    """

    def __init__(self, points: Buffer, metric: int, sign: int) -> None:
        self.count, self.dimensions = points.shape
        self.axes, self.metric, self.sign = points.T.copy(), metric, sign
        self.leaves, self.steps = 1, StepCounter()
        while self.leaves * LEAF < self.count:
            self.leaves *= 2
        self.boxes = np.zeros((2 * self.leaves, 1 + 3 * self.dimensions))
        self.spare, self.marks = np.empty(self.count), np.empty(self.count, np.int32)

    def set_prices(self, high: Buffer, low: Buffer, largest: float, is_exact: bool) -> int:
        """Give each point the price ``high + low``. No distance may exceed ``largest``.

        If ``is_exact``, each bound is lowered by far more than any error of rounding.
        """
        self.high, self.low = high, low
        self.margin = (self.dimensions + 8) * 2.0**-48 if is_exact else 0
        with cython.nogil:
            size = self.leaves * LEAF
            for node in range(1, 2 * self.leaves):
                if node > 1 and not node & (node - 1):
                    size //= 2
                first = node * size - self.leaves * LEAF
                end = min(first + size, self.count)
                self.boxes[node, 0] = -INFINITY
                if first < end:
                    self.fit(cython.address(self.boxes[node, 0]), first, end - first, largest)
                    self.steps.add(size * self.dimensions)
        return 0

    def fit(self, box: Buffer, first: int, count: int, largest: float) -> None:
        """Measure a box, and fit its plane by least squares, one axis after another."""
        rests, size = cython.address(self.spare[0]), largest
        for at in range(count):
            rests[at] = self.high[first + at] + self.low[first + at]
            size = greater(fabs(rests[at]), size)
        for axis in range(self.dimensions):
            spots, part = cython.address(self.axes[axis, first]), box + 1 + 3 * axis
            low, high, mean, total = INFINITY, -INFINITY, 0.0, 0.0
            for at in range(count):
                low, high = lesser(spots[at], low), greater(spots[at], high)
                mean, total = mean + (spots[at] - spots[0]), total + rests[at]
            mean, total, spread, lean = spots[0] + mean / count, total / count, 0.0, 0.0
            for at in range(count):
                spread += (spots[at] - mean) * (spots[at] - mean)
                lean += (spots[at] - mean) * (rests[at] - total)
            part[0] = low + (high - low) / 2
            part[1], step = greater(high - part[0], part[0] - low), lean / spread
            part[2] = step if fabs(step) < INFINITY else 0
            for at in range(count):  # Vectorised.
                rests[at] -= part[2] * (spots[at] - part[0])
            size += fabs(part[2]) * part[1]
        top = -INFINITY
        for at in range(count):
            top = greater(rests[at], top)
        # The constant covers squares that underflow, which a square root makes larger.
        box[0] = top + self.margin * (size + 2.0**-480)

    def bound(self, node: int, point: Buffer) -> float:
        """A lower bound on the cost minus the price, from this point to any point in the box."""
        box, total, tilt, length = cython.address(self.boxes[node, 0]), 0.0, 0.0, 0.0
        for axis in range(self.dimensions):
            gap, half = point[axis] - box[1 + 3 * axis], box[2 + 3 * axis]
            slope = box[3 + 3 * axis]
            if self.metric == EUCLIDEAN:
                far = greater(fabs(gap) - self.sign * half, 0)
                total, tilt, length = (
                    total + far * far,
                    tilt + fabs(slope) * half,
                    length + gap * gap,
                )
            elif self.metric == CITYBLOCK:  # The least is at an end, or where the point is.
                spot = lesser(greater(gap, -half), half)
                far = lesser(
                    self.sign * fabs(gap - half) - slope * half,
                    self.sign * fabs(gap + half) + slope * half,
                )
                total += lesser(self.sign * fabs(gap - spot) - slope * spot, far)
            elif self.sign > 0:
                spot = lesser(greater(gap + slope / 2, -half), half)
                total += (gap - spot) * (gap - spot) - slope * spot
            else:
                total -= gap * gap + half * half + fabs(2 * gap - slope) * half
        if self.metric == EUCLIDEAN:
            total = self.sign * sqrt(total) - tilt
        if self.sign > 0 and length > 2.0**-900:  # A Euclidean distance is above its tangent plane.
            plane = sqrt(length)
            length = 1 / plane
            for axis in range(self.dimensions):
                gap = point[axis] - box[1 + 3 * axis]
                plane -= fabs(gap * length + box[3 + 3 * axis]) * box[2 + 3 * axis]
            total = greater(plane, total)
        least: float = total - box[0]
        return least

    def gaining(
        self,
        points: Buffer,
        high: Buffer,
        low: Buffer,
        depth: int,
        starts: Buffer = None,
        known: Buffer = None,
    ) -> tuple[Buffer, Buffer, Buffer]:
        """For each of the ``points``, find up to ``depth`` entries that are far below prices.

        The points have the prices ``high + low``. An empty result proves that there is none, if
        two high parts add up exactly, and two low parts do. ``starts`` and ``known`` list entries
        to pass over, as in the CSR format. Returns the entries' rows, columns and costs.

        Each column has a quota, or equal rows would all choose the same few. At least ``depth``
        columns always stay open.
        """
        ends, values = np.empty((2, len(points) * depth), np.int32), np.empty(len(points) * depth)
        rows, columns, costs = ends[0], ends[1], values
        self.keys, self.depth, total = np.empty(depth), depth, 0
        self.marks[:] = -1
        self.quotas = np.full(
            self.count, SHARES * (len(points) * depth // self.count + 1), np.int64
        )
        with cython.nogil:
            for row in range(len(points)):
                if starts is not None:
                    for at in range(starts[row], starts[row + 1]):
                        self.marks[known[at]] = row
                self.best, self.found = cython.address(columns[total]), 0
                self.best_costs = cython.address(costs[total])
                self.search(cython.address(points[row, 0]), row, high[row], low[row])
                for at in range(self.found):
                    rows[total + at] = row
                    self.quotas[columns[total + at]] -= 1
                total += self.found
        return ends[0, :total], ends[1, :total], values[:total]

    def search(self, point: Buffer, row: int, high: float, low: float) -> int:
        limit, waiting, work = high + low, 1, 0
        limit += self.margin * fabs(limit) if self.margin else 0
        nodes[0], bounds[0] = 1, -INFINITY
        while waiting:
            waiting -= 1
            node, one = nodes[waiting], bounds[waiting]
            while one < limit and node < self.leaves:
                one, other = self.bound(2 * node, point), self.bound(2 * node + 1, point)
                is_second = other < one
                nodes[waiting], bounds[waiting] = 2 * node + 1 - is_second, greater(one, other)
                node, one = 2 * node + is_second, lesser(one, other)
                waiting, work = waiting + 1, work + 4
            if one < limit:
                limit = self.scan((node - self.leaves) * LEAF, point, row, high, low, limit)
                work += LEAF
        return self.steps.add(work * self.dimensions)

    def scan(
        self, first: int, point: Buffer, row: int, high: float, low: float, limit: float
    ) -> float:
        """Add a leaf's entries to the sorted list of the best. Returns the limit for the next."""
        count, keys = min(LEAF, self.count - first), cython.address(self.keys[0])
        spots = cython.address(self.axes[0, first])
        measure(point, spots, self.count, self.dimensions, self.metric, costs, count)
        for at in range(count):
            column, cost = first + at, self.sign * costs[at]
            key = cost - self.high[column] - self.low[column]
            if self.margin:
                if key - self.margin * (costs[at] + fabs(self.high[column])) > limit:
                    continue
                prices, lows = high + self.high[column], low + self.low[column]
                rest = cost - prices
                part = rest - cost  # Knuth's two-sum finds exactly what rest has lost.
                if rest > lows or (rest == lows and cost - (rest - part) >= prices + part):
                    continue
                if self.marks[column] == row or (self.found == self.depth and key >= limit):
                    continue
            elif key >= limit:
                continue
            if not self.quotas[column]:
                continue
            self.found = min(self.found + 1, self.depth)
            place = self.found - 1
            while place and keys[place - 1] > key:
                keys[place], self.best[place] = keys[place - 1], self.best[place - 1]
                self.best_costs[place], place = self.best_costs[place - 1], place - 1
            keys[place], self.best[place], self.best_costs[place] = key, column, cost
            if self.found == self.depth:
                limit = keys[self.depth - 1]
        return limit
