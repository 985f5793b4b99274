"""Checks by node prices that a flow is the cheapest.

An arc's reduced cost is ``cost + prices[tail] + tolls[tail] - prices[head]``. A flow is cheapest if
every arc with a negative reduced cost is full, and every arc with a positive one is at its lower
bound. This holds because the prices add the same total to every flow that meets the supplies.

A toll is an extra cost on each unit that leaves a node. Only a node at its capacity may have one.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import Claimed, Given, exact_sum
from cutwater.errors import WrongPrices
from cutwater.proofs.faults import forbid, require_value, text
from cutwater.proofs.flow import FlowProblem, check_bounds, check_limits
from cutwater.results import Array


class Leftover(NamedTuple):
    """The cost of leaving one unit over at each node, and the nodes where that is forbidden."""

    costs: Given
    is_forbidden: Array


def check_min_cost(
    problem: FlowProblem,
    costs: Given,
    supplies: Given,
    cost: Fraction,
    flows: Claimed,
    prices: Given,
    tolls: Array,
    for_leftovers: Fraction = Fraction(0),
) -> None:
    """Check that the flows are legal and cost ``cost``, and that the prices prove them cheapest.

    ``tolls`` have the denominator of the prices. Terminals may send or receive any amount. If there
    are terminals, the check shows that no flow of the same value is cheaper. ``for_leftovers`` is
    the part of the cost that is not paid on arcs.
    """
    inflow, outflow = check_bounds(problem, flows)
    sent = outflow + -inflow
    forbid(
        (sent.compare(supplies) != 0) & ~problem.is_source & ~problem.is_sink,
        lambda node: (
            f"node {problem.name(node)} sends {text(sent.number(node))} on balance, "
            f"but its supply is {text(supplies.total(np.array([node])))}"
        ),
    )
    is_full = np.zeros(len(tolls), bool)
    is_full[problem.limited] = check_limits(problem, inflow, outflow)
    forbid(
        (tolls < 0) | ((tolls > 0) & ~is_full),
        lambda node: f"node {problem.name(node)} may take no such toll",
        WrongPrices,
    )
    entering = _summable(prices.values)
    leaving = entering + _summable(tolls) if is_full.any() else entering
    _check_terminals(problem, sent.compare(), entering, leaving)
    used = flows.used()
    paid = exact_sum(flows[used].numerators() * costs.times(costs.denominator, used))
    paid /= flows.denominator * costs.denominator
    require_value(cost, paid + for_leftovers, "the flows cost")
    rises = entering[problem.heads] - leaving[problem.tails]
    gains = Claimed.of(rises, prices.denominator).compare(costs)
    forbid(
        (gains > 0) & (problem.infinite | (flows.compare(problem.capacities) < 0)),
        lambda arc: f"{problem.arc_name(arc)} gains, and has room",
        WrongPrices,
    )
    forbid(
        (gains < 0) & (flows.compare(problem.lower) > 0),
        lambda arc: f"{problem.arc_name(arc)} loses, yet is used",
        WrongPrices,
    )


def check_leftovers(
    name: Callable[[int], str],
    supplies: Given,
    left: Given,
    unused: Leftover,
    unmet: Leftover,
    prices: Given,
    tolls: Array,
) -> Fraction:
    """Check that each node leaves over what it should at these prices. Returns what that costs.

    ``left`` has each node's unused supply, or its unmet demand as a negative number. Shipping a
    unit earns a sender its price, and receiving one costs a receiver its price and its toll. A node
    must ship or receive all if that is cheaper than leaving a unit over, and nothing if it is
    dearer.
    """
    kept = Claimed.of(*left)
    signs, beyond = _require_within(supplies, kept)
    entering, paid = prices.values.astype(object), Fraction(0)
    for side, charges, what, sign in (
        (unused, -entering, "supply unused", 1),
        (unmet, entering + tolls, "demand unmet", -1),
    ):
        is_left, is_served = signs == sign, (sign * supplies.values > 0) & (beyond < 0)
        forbid(
            is_left & side.is_forbidden,
            lambda node, what=what: f"node {name(node)} may leave no {what}",  # type: ignore[misc]
        )
        dearer = Claimed.of(charges, prices.denominator).compare(side.costs)
        forbid(
            (is_left & (dearer < 0)) | (is_served & (dearer > 0) & ~side.is_forbidden),
            lambda node, what=what: f"node {name(node)} should leave more or less {what}",  # type: ignore[misc]
            WrongPrices,
        )
        some = np.flatnonzero(is_left)
        scale = left.denominator * side.costs.denominator
        sizes, costs = (part.times(part.denominator, some) for part in (left, side.costs))
        paid += sign * exact_sum(sizes * costs) / scale
    return paid


def _require_within(supplies: Given, left: Claimed) -> tuple[Array, Array]:
    """Check that what is ``left`` of each supply or demand lies between 0 and all of it.

    Returns the sign of each leftover, and a number that is negative where it is less than all.
    """
    wanted, kept = np.sign(supplies.values), left.compare()
    beyond = left.compare(supplies) * wanted
    forbid(
        ((kept != 0) & (kept != wanted)) | (beyond > 0),
        lambda _: "a node sends or receives beyond its limit",
    )
    return kept, beyond


def check_most_shipped(
    supplies: Given, left: Claimed, costs: Given, prices: Given, tolls: Array
) -> None:
    """Check that a partial flow ships as much as possible, and between the best nodes.

    The ``supplies`` are limits, and ``left`` is the part of each that is not used. The prices must
    show that no other sender or receiver would be cheaper. If both a sender and a receiver have
    something left, the prices must also show that one more unit would cost more than any path does.
    """
    kept, beyond = _require_within(supplies, left)
    wanted, is_active = np.sign(supplies.values), beyond < 0
    entering = prices.values.astype(object)
    leaving = entering + tolls
    spare, short = entering[kept > 0], leaving[kept < 0]
    for lower, higher, what in (
        (spare, entering[is_active & (wanted > 0)], "sender"),
        (leaving[is_active & (wanted < 0)], short, "receiver"),
    ):
        if len(lower) and len(higher) and lower.max() > higher.min():
            raise WrongPrices(f"another {what} is cheaper")
    dearest = Fraction(abs(costs.values).max(initial=0, keepdims=True).item()) / costs.denominator
    longest = len(tolls) * dearest * prices.denominator
    if len(spare) and len(short) and short.min() - spare.max() <= longest:
        raise WrongPrices("more might be shipped")


def least_cost(problem: FlowProblem, costs: Array, value: int, prices: Array) -> int:
    """The lower bound that ``prices`` prove on the cost of any flow of this ``value``.

    The problem must have one source and one sink, and all its numbers must be integers.
    """
    prices = prices.astype(object if abs(prices).max() > 2**60 else np.int64)
    gains = np.maximum(prices[problem.heads] - prices[problem.tails] - costs, 0)
    if gains[problem.infinite].any():
        raise WrongPrices("at these prices, a free arc gains")
    rise = int(prices[problem.is_sink][0]) - int(prices[problem.is_source][0])
    some = np.flatnonzero(gains)
    return value * rise - int(exact_sum(gains[some] * problem.capacities.times(1, some)))


def _check_terminals(problem: FlowProblem, sent: Array, entering: Array, leaving: Array) -> None:
    """Check that shifting flow between two sources, or between two sinks, would save nothing.

    ``sent`` is the sign of what each node sends. Only under lower bounds may a source receive.
    """
    for members, sign in ((problem.is_source, 1), (problem.is_sink, -1)):
        may_send = members & (sign > 0 or problem.lower is not None)
        may_receive = members & (sign < 0 or problem.lower is not None)
        could_rise = [*entering[may_send], *leaving[members & (sent < 0)]]
        could_fall = [*leaving[may_receive], *entering[members & (sent > 0)]]
        if could_rise and could_fall and max(could_rise) > min(could_fall):
            raise WrongPrices(f"another {'source' if sign > 0 else 'sink'} is cheaper")


def _summable(values: Array) -> Array:
    fits = values.dtype != object and abs(values).max(initial=0) < 2**59
    return values.astype(np.int64 if fits else object)
