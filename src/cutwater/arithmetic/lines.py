"""Weights that are lines in a factor, and their exact values at any factors."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import Claimed, exact_sum
from cutwater.results import Array

# Factors share a denominator only below this, as a longer one would slow all the arithmetic.
_LONGEST_DENOMINATOR = 1 << 128


class Floors(NamedTuple):
    """The floor of each node's weight. ``least`` is 0 for a node where ``applies`` is false."""

    least: Array
    applies: Array


class Lines(NamedTuple):
    """Each node's weight as a function of the factor ``f``: ``f * gains - costs``, or its floor.

    Gains and costs are integers or fractions.
    """

    gains: Array
    costs: Array
    floors: Floors | None = None

    def at(self, over: Array, under: Array) -> Array:
        """The weights at the factors ``over / under``, each times ``under``."""
        weights, floors = self._terms(over, under)
        if floors is not None:
            np.maximum(weights, floors.least, out=weights, where=floors.applies)
        return weights

    def is_floored(self, over: Array, under: Array) -> Array:
        """True for each node whose floor is as high as its line at its factor."""
        weights, floors = self._terms(over, under)
        if floors is None:
            return np.zeros(len(weights), bool)
        marks: Array = (weights <= floors.least) & floors.applies
        return marks

    def _terms(self, over: Array, under: Array) -> tuple[Array, Floors | None]:
        parts, floors = [over, under, self.gains, *self._constants()], self.floors
        sizes = [max(abs(part).max(initial=0, keepdims=True).item(), 1) for part in parts]
        fits = sizes[0] * sizes[2] + sizes[1] * max(sizes[3:]) < 2**62
        kind = np.int64 if fits and all(part.dtype != object for part in parts[2:]) else object
        over, under = over.astype(kind, copy=False), under.astype(kind, copy=False)
        weights: Array = np.multiply(over, self.gains, dtype=kind)
        weights -= np.multiply(under, self.costs, dtype=kind)
        return weights, floors and floors._replace(least=np.multiply(under, floors[0], dtype=kind))

    def _constants(self) -> list[Array]:
        return [self.costs] if self.floors is None else [self.costs, self.floors.least]

    def arranged(self, arrange: Callable[[Array], Array]) -> "Lines":
        floors = self.floors and Floors._make(map(arrange, self.floors))
        return Lines(arrange(self.gains), arrange(self.costs), floors)

    def of(self, nodes: Array) -> "Lines":
        return self.arranged(lambda part: part[nodes])

    def straight(self, is_floored: Array) -> "Lines":
        """Remove the floors. Each marked node gets its floor as a constant weight."""
        if self.floors is None:
            return self
        costs = np.where(is_floored, -self.floors.least, self.costs)
        return Lines(np.where(is_floored, 0, self.gains), costs)

    def totals(self, groups: Array, count: int) -> tuple[Array, Array]:
        """The gains and the costs of each group."""
        gains, costs = (Claimed(part).totals_by(groups, count) for part in (self.gains, self.costs))
        return gains.whole, costs.whole

    def beyond_breakpoints(self) -> Fraction:
        """A factor ``f`` such that every breakpoint lies between ``-f`` and ``f``.

        At ``f``, the least positive gain outweighs all the costs and floors together.
        """
        gains = self.gains[self.gains > 0]
        least = gains.min(keepdims=True).item() if len(gains) else 1
        total = sum(exact_sum(abs(part)) for part in self._constants())
        return Fraction(total // least + 1)


def terms_of(factors: Sequence[Fraction]) -> tuple[Array, Array]:
    """Split factors into numerators and denominators, with a common denominator if it is short."""
    common = 1
    for factor in factors:
        common = math.lcm(common, factor.denominator) if common < _LONGEST_DENOMINATOR else common
    under = [common if common < _LONGEST_DENOMINATOR else factor.denominator for factor in factors]
    over = [int(factor * one) for factor, one in zip(factors, under, strict=True)]
    kind = np.int64 if max(map(abs, over + under), default=0) < 2**62 else object
    return np.array(over, kind), np.array(under, kind)
