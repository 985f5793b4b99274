"""Checks levels that were denoised by total variation.

A node's excess is its weight times its value less its level. The levels are best if some flow
carries all the excess away, and fills every link that leads downhill. That flow has long fractions
on almost every link, so two cheaper flows prove that it exists.

1. A rough flow misplaces less than some margin of the excess. Nodes of one level form a group if
   they are joined by links that have more than that margin to spare both ways. So if a set of nodes
   splits a group, the links out of the set can carry its excess.
2. An exact flow between whole groups carries all their excess, and fills every link that leads
   downhill. So the links out of any set of whole groups can carry its excess too.

By the max-flow min-cut theorem, one flow then carries the excess of every node. The nodes above any
level are whole groups, and their excess equals the capacity of the links out of them. So that flow
fills the links that lead downhill.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.limbs import keyed_sums
from cutwater.arithmetic.numbers import Claimed, Given, exact_sum, size_of, times_power_of_two
from cutwater.certificates import Levels, RoughFlow
from cutwater.errors import VerificationError
from cutwater.proofs.faults import forbid
from cutwater.proofs.flow import FlowProblem, check_max_flow
from cutwater.results import Array

_HUGE = 2**62  # Prices are capped at this many units of the rough flow.


class Way(NamedTuple):
    """Each pair's link in one direction."""

    tails: Array
    heads: Array
    prices: Given
    infinite: Array


class LevelProblem(NamedTuple):
    """All numbers are floats, or integers over a denominator."""

    values: Given
    weights: Given
    forward: Way
    backward: Way


def check_levels(
    problem: LevelProblem,
    levels: Levels,
    rough: RoughFlow,
    max_flow: Callable[[FlowProblem], Claimed],
) -> Array:
    """Check that the levels are best, and return each node's level as the nearest float.

    ``max_flow`` supplies the exact flow between groups. Neither it nor ``rough`` is trusted.
    """
    forbid(levels.unders <= 0, lambda _: "a level has no positive denominator")
    floats, (ones, others, *_) = levels.nearest_floats(), problem.forward
    slopes = _slopes(levels, floats, ones, others)
    is_wide = (slopes == 0) & _has_margin(problem, floats, rough)
    group, roots = _components(len(floats), ones[is_wide], others[is_wide])
    own = levels.group[roots]
    _check_groups(problem, Levels(group, levels.overs[own], levels.unders[own]), slopes, max_flow)
    return floats


def _slopes(levels: Levels, floats: Array, ones: Array, others: Array) -> Array:
    """The sign of each pair's first level less its second. Rounding to floats keeps the order."""
    (group, overs, unders), first, second = levels, floats[ones], floats[others]
    slopes: Array = (first > second).astype(np.int8) - (first < second)
    close = np.flatnonzero((slopes == 0) & (group[ones] != group[others]))
    one, other = group[ones[close]], group[others[close]]
    slopes[close] = np.sign(overs[one] * unders[other] - overs[other] * unders[one])
    return slopes


def _has_margin(problem: LevelProblem, floats: Array, rough: RoughFlow) -> Array:
    """Mark the pairs that have more room both ways than all the excess that the flow misplaces."""
    (ones, others, *_), count = problem.forward, len(floats)
    # An overflow makes the margin infinite or NaN, and then no pair is marked.
    with np.errstate(all="ignore"):
        ahead, back = (_limits(way, rough.value_shift + rough.weight_shift) for way in problem[2:])
        flows = np.clip(rough.amounts, -back, ahead)
        sent = np.bincount(ones, flows, count) - np.bincount(others, flows, count)
        values, levels = (_scaled(v, rough.value_shift) for v in (problem.values, Given(floats)))
        weights = _scaled(problem.weights, rough.weight_shift)
        misplaced = abs((values - levels) * weights - sent).sum()
        # A level that is a subnormal float may be off by 2**-1075 before it is scaled. Any other
        # underflow loses under 2**-1074 times a finite float, which is far below 1 for each node.
        errors = count + np.ldexp(weights.sum(), rough.value_shift - 1074)
        # Each value, level and weight, their difference and their product err by 2**-53 at most.
        errors += 2.0**-50 * ((abs(values) + abs(levels)) * weights).sum()
        # A sum of d flows errs by d * 2**-53 of their sizes, and each flow is in two sums.
        degree = sum(np.bincount(ends).max(initial=0) for ends in (ones, others))
        errors += 2.0**-52 * degree * abs(flows).sum()
        # The factor covers the rounding of the sums above, and of the rooms.
        marks: Array = np.minimum(ahead - flows, back + flows) > 1.01 * (misplaced + errors)
    return marks


def _limits(way: Way, shift: int) -> Array:
    """Lower bounds on the prices times ``2**shift``."""
    limits = np.floor(np.minimum(_scaled(way.prices, shift) * (1 - 2.0**-51), _HUGE))
    return np.where(way.infinite, float(_HUGE), limits)


def _scaled(numbers: Given, shift: int) -> Array:
    """The nearest floats to the numbers times ``2**shift``. Huge ones may become infinite."""
    if numbers.values.dtype != object and numbers.denominator == 1:
        return times_power_of_two(numbers.values, shift)
    over, under = (Fraction(2) ** shift / numbers.denominator).as_integer_ratio()
    values = numbers.values.astype(object) * over
    is_huge = abs(values) > under << 1000
    return np.where(is_huge, math.inf, (np.where(is_huge, 0, values) / under).astype(float))


def _components(count: int, ones: Array, others: Array) -> tuple[Array, Array]:
    """Number the connected components. Returns each node's number, and one node of each."""
    nodes = np.arange(count, dtype=np.int32)
    root = nodes.copy()
    while len(ones):
        np.minimum.at(root, np.maximum(ones, others), np.minimum(ones, others))
        while not np.array_equal(higher := root.take(root), root):
            root = higher
        ones, others = root.take(ones), root.take(others)
        apart = np.flatnonzero(ones != others)
        ones, others = ones[apart], others[apart]
    is_root = root == nodes
    return (np.cumsum(is_root, dtype=np.int32) - 1)[root], np.flatnonzero(is_root)


def _check_groups(
    problem: LevelProblem, levels: Levels, slopes: Array, max_flow: Callable[[FlowProblem], Claimed]
) -> None:
    """Fill the links that lead downhill, and check that the others can carry each group's rest."""
    (group, overs, unders), count = levels, len(levels.overs)
    terms, ties = [(_products(problem.values, problem.weights), group)], []
    for sign, way in ((1, problem.forward), (-1, problem.backward)):
        (prices, under), tails, heads = way.prices, group[way.tails], group[way.heads]
        full = np.flatnonzero(slopes == sign)
        forbid(way.infinite[full], lambda _: "an infinite link leads downhill")
        terms += [(Given(-prices[full], under), tails[full])]
        terms += [(Given(prices[full], under), heads[full])]
        tied = np.flatnonzero((slopes == 0) & (tails != heads))
        ties.append(Way(tails[tied], heads[tied], Given(prices[tied], under), way.infinite[tied]))
    masses, weights = keyed_sums(terms, count), keyed_sums([(problem.weights, group)], count)
    links = _merged(ties, count)
    is_tied = np.zeros(count, bool)
    is_tied[links.tails] = True  # Each pair gives a link both ways.
    # Multiply each group's excess by ``common * unders``. Tied groups need the same factor, so
    # their levels are put in lowest terms.
    common = math.lcm(masses.denominator, links.prices.denominator)
    overs, unders = overs * common, unders * weights.denominator
    divisors = np.gcd(overs[is_tied], unders[is_tied])
    overs[is_tied] //= divisors
    unders[is_tied] //= divisors
    excess = masses.times(common, slice(None)) * unders - weights.values * overs
    forbid(excess[~is_tied] != 0, lambda _: "a flat piece would cost less at another level")
    if is_tied.any():
        rooms = links.prices.times(common, slice(None)) * unders[links.tails]
        number = np.cumsum(is_tied, dtype=np.int32) - 1
        scaled = Way(number[links.tails], number[links.heads], Given(rooms), links.infinite)
        _check_carried(scaled, excess[is_tied], max_flow)


def _merged(ways: list[Way], count: int) -> Way:
    """Add up the links that have the same tail and the same head."""
    codes = [way.tails.astype(np.int64) * count + way.heads for way in ways]
    distinct, keys = np.unique(np.concatenate(codes), return_inverse=True)
    terms = zip((way.prices for way in ways), np.split(keys, [len(codes[0])]), strict=True)
    infinite = np.zeros(len(distinct), bool)
    infinite[keys[np.concatenate([way.infinite for way in ways])]] = True
    prices = keyed_sums(list(terms), len(distinct))
    prices.values[infinite] = 0
    return Way(distinct // count, distinct % count, prices, infinite)


def _products(values: Given, weights: Given) -> Given:
    if weights.denominator == 1 and ((weights.values == 0) | (weights.values == 1)).all():
        return Given(np.where(weights.values == 0, 0, values.values), values.denominator)
    each = np.arange(len(values.values))
    values, weights = (keyed_sums([(part, each)], len(each)) for part in (values, weights))
    fits = max(size_of(values.values), 1) * max(size_of(weights.values), 1) < 2**62
    one, other = (part.values.astype(np.int64 if fits else object) for part in (values, weights))
    return Given(one * other, values.denominator * weights.denominator)


def _check_carried(links: Way, excess: Array, max_flow: Callable[[FlowProblem], Claimed]) -> None:
    """Check that the links can carry every positive excess to the negative ones, and fill them."""
    if exact_sum(excess):
        raise VerificationError("a flat piece would cost less at another level")
    source, sink = len(excess), len(excess) + 1
    nodes, is_positive = np.arange(sink + 1, dtype=np.int32), excess > 0
    network = FlowProblem(
        tails=np.append(links.tails, np.where(is_positive, source, nodes[:source])),
        heads=np.append(links.heads, np.where(is_positive, nodes[:source], sink)),
        capacities=Given(np.append(links.prices.values, abs(excess))),
        infinite=np.append(links.infinite, np.zeros(source, bool)),
        limited=nodes[:0],
        limits=Given(nodes[:0]),
        is_source=nodes == source,
        is_sink=nodes == sink,
        name=str,
    )
    flows, supply = max_flow(network), exact_sum(excess[is_positive])
    if flows.total(network.tails == source) != supply:
        raise VerificationError("a flat piece would cost less if it were split")
    check_max_flow(network, supply, flows, network.is_source, None, nodes[:0])
