"""Denoises chains, whose links each join a node to the next, in linear time."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.certificates import Levels, RoughFlow
from cutwater.engine.cuts.grouped_levels import Denoising, levels_of_groups, listed
from cutwater.engine.flow.neighbourhood import ListedPairs, Neighbourhood
from cutwater.exact.amounts import Amounts, has_fractions
from cutwater.exact.rounding import as_scaled_floats, bits_of_largest, largest_size
from cutwater.geometry import Shape
from cutwater.kernels.solvers.taut_string import RunningSums, TautString
from cutwater.kernels.support.buffers import zero_doubles
from cutwater.kernels.support.float_sums import bit_range
from cutwater.results import Array

# All bits of all numbers must lie between 1 / _RANGE and _RANGE. Let R be that many bits. A level
# then has no bit below 3 * R + 84 places, and its product with a weight none below 4 * R + 84. A
# float has 1,074.
_RANGE = 2.0**240


class Strands(NamedTuple):
    """The nodes as a table of some ``shape``, in which links run along one ``axis``."""

    shape: Shape
    axis: int

    def in_line(self, items: Array) -> Array:
        """Put the nodes' items in the order of one chain through all the lines."""
        return np.moveaxis(items.reshape(self.shape), self.axis, -1).reshape(-1)

    def in_place(self, items: Array) -> Array:
        """Undo ``in_line``."""
        shape = (*self.shape[: self.axis], *self.shape[self.axis + 1 :], self.shape[self.axis])
        return np.moveaxis(items.reshape(shape), -1, self.axis).reshape(-1)


class Chain(NamedTuple):
    """A solved chain. ``slopes`` is as ``TautString`` writes it."""

    floats: Array
    problem: Denoising
    lines: Strands
    slopes: Array

    def levels(self) -> Levels:
        piece, pairs = self._pieces(), listed(self.problem.pairs)
        slopes = self.lines.in_place(self.slopes)[pairs.ones]
        problem = self.problem._replace(pairs=pairs)
        return levels_of_groups(problem, self.lines.in_place(piece), int(piece[-1]) + 1, slopes)

    def _pieces(self) -> Array:
        pieces: Array = np.cumsum(self.slopes != 0, dtype=np.int32) - (self.slopes != 0)
        return pieces

    def flow(self) -> RoughFlow:
        (values, weights, _), lines, pairs = self.problem, self.lines, listed(self.problem.pairs)
        slopes = lines.in_place(self.slopes)[pairs.ones]
        shift, heaviest = 48 - bits_of_largest(values), bits_of_largest(weights)
        excess = as_scaled_floats(values, shift) - np.ldexp(self.floats, shift)
        sent = np.cumsum(lines.in_line(excess * as_scaled_floats(weights, -heaviest)))
        # Rounding makes the sum drift, so each piece starts from the price of the link before it.
        full = np.zeros(pairs.nodes)
        for sign, way in zip((1, -1), pairs.both_ways(), strict=True):
            some = slopes == sign
            full[pairs.ones[some]] = sign * as_scaled_floats(way[some], shift - heaviest)
        sent -= np.append(0, (sent - lines.in_line(full))[self.slopes != 0])[self._pieces()]
        return RoughFlow(lines.in_place(sent)[pairs.ones], shift, -heaviest)


def solved_chain(problem: Denoising) -> Chain | None:
    """Solve a problem whose links form chains, if floats hold its numbers exactly."""
    values, weights, pairs = problem
    if not weights.extremes[1] or (lines := _lines_of(pairs)) is None:
        return None
    # With these factors, masses and prices share one denominator, and weights have it too.
    ways = _prices(pairs)
    common = math.lcm(*(way.denominator for way in ways))
    scale = common * values.denominator
    parts = [(values, common), (weights, 1), (Amounts(np.array([scale], object)), 1)]
    parts += [(way, scale * weights.denominator // way.denominator) for way in ways]
    tables = [table for part in parts if (table := _as_floats(*part)) is not None]
    if len(tables) < len(parts):
        return None
    ranges = [bit_range(table.ravel()) for table in tables]
    if any(finest < 1 / _RANGE or largest > _RANGE for finest, largest in ranges):
        return None
    (fine, high), (light, heavy), count = *ranges[:2], pairs.nodes
    numbers, scales = (lines.in_line(np.broadcast_to(table, count)) for table in tables[:2])
    masses = RunningSums(count, fine * light, high * heavy)
    masses.fill(numbers, scales)
    totals = RunningSums(count, light, heavy * scale)
    totals.fill(np.broadcast_to(tables[2], count), scales)
    # Levels lie among the values, so no link carries more than ``most``.
    most = 2.5 * count * high * heavy
    forward, backward = (
        _along(pairs, lines, np.where(way.is_infinite() | (table > most), math.inf, table))
        for way, table in zip(ways, tables[3:], strict=True)
    )
    highest = count * high * heavy + min(most, max(largest for _, largest in ranges[3:]))
    floats, slopes = np.asarray(zero_doubles(count)), np.zeros(count, np.int8)
    TautString(masses, totals, highest, floats, slopes).pull(scales, forward, backward)
    return Chain(lines.in_place(floats), problem, lines, slopes)


def _lines_of(pairs: Neighbourhood) -> Strands | None:
    if isinstance(pairs, ListedPairs):
        return Strands((pairs.nodes,), 0) if (pairs.others - pairs.ones == 1).all() else None
    first, *others = pairs.grid.links
    if others or sum(map(abs, first.offset)) != 1:
        return None
    return Strands(pairs.grid.shape, first.offset.index(1))


def _prices(pairs: Neighbourhood) -> tuple[Amounts, Amounts]:
    if isinstance(pairs, ListedPairs):
        return pairs.both_ways()
    return pairs.grid.links[0].forward, pairs.grid.links[0].backward


def _as_floats(amounts: Amounts, factor: int) -> Array | None:
    """The numerators times ``factor``, if floats hold those exactly. One number stays one."""
    values = amounts.values
    if values.strides == (0,):
        values = values[:1]
    if values.dtype.kind == "f" and factor == 1:
        return values.astype(float, copy=False)
    finest = bit_range(values.ravel())[0] if values.dtype.kind == "f" else 1
    units = max(largest_size(amounts.extremes), Fraction(1)) / Fraction(finest)
    if has_fractions(values) or units * factor > 2**53:
        return None
    return np.multiply(values, factor, dtype=float, casting="unsafe")


def _along(pairs: Neighbourhood, lines: Strands, prices: Array) -> Array:
    """The price of the link after each node of the line, which is 0 where there is no link."""
    if isinstance(pairs, ListedPairs):
        table = np.zeros(pairs.nodes)
        table[pairs.ones] = prices
        return table
    if lines.shape[lines.axis] == pairs.nodes:
        return np.broadcast_to(prices.reshape(-1), pairs.nodes - 1)
    table = np.zeros(lines.shape)
    table[(slice(None),) * lines.axis + (slice(-1),)] = prices
    return lines.in_line(table)
