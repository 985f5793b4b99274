"""A denoising problem, and its exact levels once its flat groups and full links are known."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.lines import Lines
from cutwater.certificates import Levels
from cutwater.engine.cuts.parametric import PricedPieces
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.neighbourhood import ListedPairs, Neighbourhood
from cutwater.exact.amounts import Amounts
from cutwater.exact.combining import concatenate, in_common, products
from cutwater.exact.rounding import largest_size
from cutwater.exact.sums import sums_by
from cutwater.kernels.topologies.terraces import components
from cutwater.results import Array


class Denoising(NamedTuple):
    values: Amounts
    weights: Amounts
    pairs: Neighbourhood


def listed(pairs: Neighbourhood) -> ListedPairs:
    return pairs if isinstance(pairs, ListedPairs) else pairs.listed_state(0)[1]


class Grouped(NamedTuple):
    """A denoising problem in which each group of nodes is contracted to one node.

    A mass is a value times its weight. Prices and masses are integers over ``denominator``.
    """

    masses: Array
    weights: Amounts
    arcs: ArcList
    prices: Amounts
    denominator: int


def levels_of_groups(problem: Denoising, group: Array, count: int, slopes: Array) -> Levels:
    """The best levels if each group is flat, and each pair that has a slope is full."""
    return Levels(group, *_settled(_grouped(problem, group, count, slopes)))


def _grouped(problem: Denoising, group: Array, count: int, slopes: Array) -> Grouped:
    """Contract each of the ``count`` groups to one node.

    ``slopes`` is 1 for a pair that is taken to be full forward, and -1 for one that is full
    backward. Such a pair moves its whole price from one group's mass to the other's. A pair of
    slope 0 between two groups becomes an arc each way.
    """
    values, weights, pairs = problem.values, problem.weights, listed(problem.pairs)
    ends = group[pairs.ones], group[pairs.others]
    terms, tails, heads, prices = [(products(values, weights), group)], [], [], []
    for sign, way in zip((1, -1), pairs.both_ways(), strict=True):
        (start, end), full = ends[::sign], np.flatnonzero(slopes == sign)
        moved = way[full]
        terms += [(replace(moved, values=-moved.values), start[full]), (moved, end[full])]
        arcs = np.flatnonzero((slopes == 0) & (start != end))
        tails.append(start[arcs])
        heads.append(end[arcs])
        prices.append(way[arcs])
    masses = sums_by(terms, count)
    masses, links = parts = in_common([masses, concatenate(*prices).as_integers()], as_floats=False)
    fits = all(part.values.dtype != object for part in parts)
    fits = fits and sum(largest_size(part.extremes) * len(part.values) for part in parts) < 2**60
    kind = np.int64 if fits else object
    return Grouped(
        masses.values.astype(kind, copy=False),
        sums_by([(weights, group)], count),
        ArcList(np.concatenate(tails), np.concatenate(heads), np.zeros(count, np.uint8)),
        replace(links, values=links.values.astype(kind), denominator=1, kind=int),
        links.denominator,
    )


def _settled(grouped: Grouped) -> tuple[Array, Array]:
    """Find each group's exact level, as numerators and denominators.

    This is a parametric closure problem. A group's level is minus the factor at which it joins the
    closure.

    Groups of weight 0 must have no mass. No split then leaves a piece of weight 0, as such a piece
    would gain by rising or by falling without end. A component of weight 0 is best at any one
    level, and gets 0.
    """
    masses, weights, arcs, prices, denominator = grouped
    is_linked = np.zeros(len(masses), bool)
    is_linked[arcs.tails] = True
    pieces = PricedPieces(arcs, prices, Lines(weights.values, -masses), is_linked)
    tails, heads, _ = pieces.arcs
    piece = components(len(pieces.nodes), tails, heads)[0]
    found, costs, gains = pieces.joins(piece, len(masses))
    overs, unders = masses.astype(object), weights.values.astype(object)
    overs[is_linked], unders[is_linked] = -costs[found[is_linked]], gains[found[is_linked]]
    unders[unders == 0] = 1
    return overs * weights.denominator, unders * denominator
