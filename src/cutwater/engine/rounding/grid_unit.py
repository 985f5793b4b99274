"""Chooses the unit to which a grid's prices are rounded, and rounds the gains of its cells.

A cell's gain is its cost out less its cost in, and becomes its excess. A gain that outweighs all
of a cell's links decides the cell. Such a gain is cut down to a cap, so that a huge or infinite
one takes no precision from the others.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import MANTISSA_BITS
from cutwater.engine.flow.links import Links
from cutwater.engine.flow.sampling import sample_of
from cutwater.exact.amounts import Amounts, extremes_of
from cutwater.exact.rounding import (
    coarse_enough,
    largest_size,
    log2_above,
    round_down,
    split,
    upper_sum,
)
from cutwater.results import Array

MOST_GAINS = 2.0**60  # The absolute gains, in the chosen unit, add up to less than this.
_NO_CAP = 1 << 61
_NARROW_BITS = 31  # A lattice whose links fit these takes half the memory, and a tenth less time.
# The largest share of small prices at which links are still rounded to 31 bits. A cell stays
# undecided only if all its prices are small, so on photographs this share leaves under one cell in
# a hundred undecided.
_SELDOM = 0.15


class GridUnit(NamedTuple):
    """The unit ``2**shift`` to which a grid's prices are rounded.

    A forced cell gets a gain of plus or minus ``forced_gain`` units. ``can_cap`` says whether other
    gains are capped at that size, which is valid only if all the links are finite.
    """

    shift: int
    forced_gain: int
    can_cap: bool

    @property
    def cap(self) -> int:
        return self.forced_gain if self.can_cap else _NO_CAP

    def round_gains(
        self, gains: Array, forced: Array, inside: Array, outside: Array, units: Array | None = None
    ) -> tuple[Array, bool]:
        """Round the flat ``gains`` to whole units. Returns the units, and whether they are exact.

        ``gains`` must equal ``outside - inside``, and is overwritten. The result is written to
        ``units`` if that is given, which may share memory with ``gains``.
        """
        places, is_float = np.flatnonzero(forced), gains.dtype.kind == "f"
        gains[places] = 0
        units, inexact = round_down(gains, self.shift, self.cap, units)
        units[places] = forced[places] * np.int64(self.forced_gain)
        return units, not (inexact or (is_float and _rounding_errors(inside, outside).any()))

    def rests_of_gains(self, inside: Amounts, outside: Amounts, forced: Array) -> list[Array]:
        """What rounding took from each cell's gain, as a list of arrays to be added.

        Floats need a second array, for the error of subtracting one cost from the other.
        """
        gains = np.subtract(outside.values, inside.values, dtype=kind_of_gains(inside, outside))
        units, rest = split(abs(gains), self.shift, self.cap)
        rests = [np.where(gains < 0, -rest, rest)]
        if gains.dtype.kind == "f":
            rests.append(_rounding_errors(inside.values, outside.values))
        return [np.where((units == self.cap) | (forced != 0), 0, rest) for rest in rests]


def choose_unit(gains: Array, forced: Array, grid: Links) -> GridUnit:
    """Choose the finest unit in which the gains add up within 64 bits.

    For floats, a coarser unit is chosen if it lets the links fit 31 bits and still decides most
    cells. The ``gains`` of forced cells are set to zero in place.
    """
    dearest = [largest_size(prices.extremes) for prices in grid.prices()]
    can_cap, dearest_cell = grid.are_finite(), sum(dearest, Fraction(0))
    cap = Fraction(2) ** (log2_above(dearest_cell * Fraction(9, 8)) if dearest_cell else 0)
    places = np.flatnonzero(forced)
    gains[places] = 0
    total = upper_sum(gains, cap if can_cap else None) + cap * len(places)
    shift = coarse_enough(total, gains)
    if gains.dtype.kind == "f" and total:  # The error of a float subtraction must be below a unit.
        largest = largest_size(extremes_of(gains))
        largest = min(largest, cap) if can_cap else largest
        shift = max(shift, log2_above(largest or cap) - MANTISSA_BITS + 1)
        if can_cap and dearest_cell:
            narrow = log2_above(max(dearest)) - _NARROW_BITS
            shift = narrow if narrow > shift and _decides_most(narrow, grid, gains) else shift
    return GridUnit(shift, min(math.ceil(cap / Fraction(2) ** shift), _NO_CAP), can_cap)


def most_rests(grid: Links) -> int:
    """A bound on the units that rounding takes from any cut: two for each cell, one for a pair."""
    return (len(grid.links) + 2) * grid.cells


def kind_of_gains(cost_in: Amounts, cost_out: Amounts) -> np.dtype[Any]:
    """The type that holds the difference of two costs."""
    return np.promote_types(np.result_type(cost_in.values, cost_out.values), np.int64)


def _decides_most(shift: int, grid: Links, gains: Array) -> bool:
    """Whether, in a sample, few links or ``gains`` are too small for the unit ``2**shift``."""
    small = float(Fraction(2) ** shift * most_rests(grid))
    for prices in (gains, *(link.forward.values for link in grid.links)):
        sizes = abs(prices.flat[sample_of(prices.size)])
        if np.count_nonzero((sizes > 0) & (sizes < small)) > _SELDOM * np.count_nonzero(sizes):
            return False
    return True


def _rounding_errors(inside: Array, outside: Array) -> Array:
    """The exact ``outside - inside`` less its value in floats (Knuth's two-sum)."""
    difference = outside - inside
    taken = outside - difference
    errors: Array = (outside - (difference + taken)) + (taken - inside)
    return errors
