"""Denoises a chain exactly, by pulling a string taut between two walls. Linear.

Plot the running total of the masses against that of the weights. The floor lies below this curve
by each link's forward price, and the roof lies above it by the backward price. The slopes of the
shortest path between the walls are the levels.

The path is final up to its apex. From there, one hull is the shortest path to the last corner of
the floor, and another to that of the roof. When a hull would cross the other, the apex moves on.

Each decision is made in floats if their error cannot change it, and otherwise exactly.
"""

from __future__ import annotations

import math
from typing import Any

import cython
import numpy as np

from cutwater.kernels.support.buffers import sparse_bytes, zero_doubles

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.float_sums import (
        add,
        add_product,
        fabs,
        fma,
        leading,
        nearest_quotient,
        rounding_error,
    )
    from cutwater.kernels.support.steps import BLOCK, StepCounter

    Corner = Any
    Corners = Any
    Hull = Any
    Near = Any
    INFINITY: float


class RunningSums:
    """The exact running sums of ``count`` products, each a multiple of ``finest``.

    No product may exceed ``largest`` in size. Each is split into limbs that are so short that
    floats add them up without rounding. ``error`` bounds the error of ``rounded``.
    """

    def __init__(self, count: int, finest: float, largest: float) -> None:
        # A limb is a multiple of its unit, and its sums stay below 2**51 units. Adding and
        # subtracting 1.5 * 2**52 units rounds to such a multiple, and leaves half a unit at most.
        # That happens to a product and to its rounding error, which together leave one unit.
        units = [2.0 ** (math.frexp(2 * count * largest)[1] - 51)]
        while units[len(units) - 1] > finest:
            units.append(units[len(units) - 1] * 2.0 ** (math.frexp(2 * count)[1] - 51))
        self.splitters: Buffer = 1.5 * 2.0**52 * np.array(units)
        self.width = len(units)
        self.step = 0.0  # Each product, if all are equal and have one limb. No sum is then stored.
        self.error = (self.width - 1) * 2.0**-52 * count * largest

    def fill(self, ones: Buffer, others: Buffer) -> int:
        steps, width, splitters = StepCounter(), self.width, cython.address(self.splitters[0])
        if width == 1 and ones.strides[0] == others.strides[0] == 0 and ones[0] * others[0]:
            self.step = ones[0] * others[0]
            return 0
        self.limbs = zero_doubles((len(ones) + 1) * width)
        with cython.nogil:
            for block in range(len(ones) // BLOCK + 1):
                for node in range(block * BLOCK, steps.end_of_block(block, len(ones))):
                    row, rest = cython.address(self.limbs[node * width]), ones[node] * others[node]
                    tail = fma(ones[node], others[node], -rest)
                    for limb in range(width):
                        part = rest + splitters[limb] - splitters[limb]
                        rest -= part
                        if tail:
                            more = tail + splitters[limb] - splitters[limb]
                            part, tail = part + more, tail - more
                        row[width + limb] = row[limb] + part
        return 0

    def rounded(self, nodes: int) -> float:
        if self.step:
            return nodes * self.step
        total: float = self.limbs[nodes * self.width]
        for limb in range(1, self.width):
            total += self.limbs[nodes * self.width + limb]
        return total

    def limb(self, limb: int, start: int, end: int) -> float:
        if self.step:
            return (end - start) * self.step
        part: float = self.limbs[end * self.width + limb] - self.limbs[start * self.width + limb]
        return part

    def between(self, start: int, end: int) -> Near:
        if not cython.compiled:
            near: Any
        near.high, near.low, near.lost = self.limb(0, start, end), 0, 0
        for limb in range(1, self.width):
            add_near(cython.address(near), self.limb(limb, start, end))
        return near


def add_near(near: Near, term: float) -> None:
    high = near.high + term
    error = rounding_error(near.high, term, high)
    low = near.low + error
    near.lost += fabs(rounding_error(near.low, error, low))
    near.high, near.low = high, low


class TautString:
    """Writes each node's level as the nearest float, and the slope of each link that is full.

    A slope is 1 if the link is full forward, and -1 if it is full backward. ``highest`` must bound
    the size of every corner's ``y``.
    """

    def __init__(
        self,
        masses: RunningSums,
        weights: RunningSums,
        highest: float,
        levels: Buffer,
        slopes: Buffer,
    ) -> None:
        self.masses, self.weights, self.levels, self.slopes = masses, weights, levels, slopes
        # A rise has the errors of two corners. Adding their lifts, subtracting them, and rounding
        # a run, a product and the cross product each add at most 2**-52 of ``highest``.
        self.y_error = 2.1 * self.masses.error + 2.0**-49 * highest
        self.x_error = 2.1 * self.weights.error

    def pull(self, weights: Buffer, forward: Buffer, backward: Buffer) -> int:
        """Find the path. Some weight must be positive.

        Across a run of gaps, only the cheapest link each way can be full. So a corner waits until
        the next node that has a weight.
        """
        if not cython.compiled:
            floor: Any
            roof: Any
            low: Any
            high: Any
        steps, count = StepCounter(), len(weights)
        room = sparse_bytes(2 * (count + 1) * cython.sizeof(Corner)).cast("d")
        corner = cython.cast(Corners, cython.address(room[0]))
        floor.start = floor.first = floor.last = corner
        roof.start = roof.first = roof.last = corner + count + 1
        low.lift, high.lift, has_begun = -INFINITY, INFINITY, False
        with cython.nogil:
            for block in range(count // BLOCK + 1):
                for node in range(block * BLOCK, steps.end_of_block(block, count)):
                    if has_begun and -forward[node - 1] > low.lift:
                        low.lift, low.nodes = -forward[node - 1], node
                    if has_begun and backward[node - 1] < high.lift:
                        high.lift, high.nodes = backward[node - 1], node
                    if weights[node] == 0:
                        continue
                    low.x = high.x = self.weights.rounded(node)
                    mass = self.masses.rounded(node)
                    low.y, high.y = mass + low.lift, mass + high.lift
                    if low.lift > -INFINITY:
                        self.extend(
                            cython.address(floor), cython.address(roof), cython.address(low), -1
                        )
                    if high.lift < INFINITY:
                        self.extend(
                            cython.address(roof), cython.address(floor), cython.address(high), 1
                        )
                    low.lift, high.lift, has_begun = -INFINITY, INFINITY, True
            high.x, high.y = self.weights.rounded(count), self.masses.rounded(count)
            high.lift, high.nodes = 0, count
            self.extend(cython.address(roof), cython.address(floor), cython.address(high), 1)
            while roof.first != roof.last:
                self.fix(roof.first, roof.first + 1, -1)
                roof.first += 1
                steps.add(1)
        return 0

    def extend(self, own: Hull, other: Hull, corner: Corner, side: int) -> None:
        """Add a corner to a hull. ``side`` is 1 for the roof, and -1 for the floor."""
        last = own.last
        while last != own.first and side * self.turn(last - 1, last, corner) <= 0:
            last -= 1
        if last == own.first:
            apex = other.first
            while apex != other.last and side * self.turn(apex, apex + 1, corner) < 0:
                self.fix(apex, apex + 1, side)
                apex += 1
            other.first = apex
            own.first = last = own.start  # Reusing the room keeps the hulls in the cache.
            last[0] = apex[0]
        own.last = last + 1
        last[1] = corner[0]

    def turn(self, start: Corner, middle: Corner, end: Corner) -> float:
        """A number that is positive if ``end`` lies above the line, and 0 if it lies on it."""
        run, rise = middle.x - start.x, middle.y - start.y
        long_run, long_rise = end.x - start.x, end.y - start.y
        cross: float = long_rise * run - rise * long_run
        doubt = self.y_error * (fabs(run) + fabs(long_run))
        if self.x_error:
            doubt += self.x_error * (fabs(rise) + fabs(long_rise) + 2 * self.y_error)
        return cross if fabs(cross) > doubt else self.exact_turn(start, middle, end)

    def exact_turn(self, start: Corner, middle: Corner, end: Corner) -> float:
        if not cython.compiled:
            cross: Any
        cross.count, total = 0, cython.address(cross)
        for across in range(self.weights.width):
            before = self.weights.limb(across, start.nodes, middle.nodes)
            after = self.weights.limb(across, middle.nodes, end.nodes)
            for limb in range(self.masses.width):
                add_product(total, self.masses.limb(limb, middle.nodes, end.nodes), before)
                add_product(total, self.masses.limb(limb, start.nodes, middle.nodes), -after)
            if end.lift != middle.lift:
                add_product(total, end.lift, before)
                add_product(total, middle.lift, -before)
            if start.lift != middle.lift:
                add_product(total, start.lift, after)
                add_product(total, middle.lift, -after)
        return leading(total)

    def fix(self, start: Corner, end: Corner, slope: int) -> None:
        """Write the level of a piece of the path, and the slope of the link after it."""
        if not cython.compiled:
            bits: Any
        mass = self.masses.between(start.nodes, end.nodes)
        weight = self.weights.between(start.nodes, end.nodes)
        if end.lift != start.lift:
            add_near(cython.address(mass), end.lift)
            add_near(cython.address(mass), -start.lift)
        bits.real = weight.high
        is_power = bits.whole >> 52 << 52 == bits.whole
        # Dividing by a power of two is exact, and often ends halfway between two floats.
        if is_power & (mass.lost + weight.lost + fabs(weight.low) == 0):
            level = (mass.high + mass.low) / weight.high
        else:
            inverse = 1 / weight.high
            level = mass.high * inverse
            rest = fma(-level, weight.high, mass.high)
            step = (rest + mass.low - level * weight.low) * inverse
            # The step has six roundings of 2**-53. Its divisor is off by the share ``blur``, which
            # changes it by under twice that share.
            blur = (fabs(weight.low) + weight.lost) * fabs(inverse)
            sizes = fabs(rest) + fabs(mass.low) + fabs(level * weight.low)
            lost = mass.lost + fabs(level) * weight.lost
            doubt = (sizes * (2.0**-49 + 4 * blur) + 4 * lost) * fabs(inverse)
            if blur < 0.25 and level + (step - doubt) == level + (step + doubt):
                level += step
            else:
                level = self.exact_level(start, end)
        for node in range(start.nodes, end.nodes):
            self.levels[node] = level
        self.slopes[end.nodes - 1] = slope

    def exact_level(self, start: Corner, end: Corner) -> float:
        if not cython.compiled:
            mass: Any
            weight: Any
        mass.count = weight.count = 0
        for limb in range(self.masses.width):
            add(cython.address(mass), self.masses.limb(limb, start.nodes, end.nodes))
        add(cython.address(mass), end.lift)
        add(cython.address(mass), -start.lift)
        for limb in range(self.weights.width):
            add(cython.address(weight), self.weights.limb(limb, start.nodes, end.nodes))
        return nearest_quotient(cython.address(mass), cython.address(weight))
