"""Finds a cheapest flow, and states it on the user's own arcs and nodes."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.calls.flows.readings import Model
from cutwater.calls.flows.supply_problem import SupplyProblem
from cutwater.engine.costs.min_cost import MinCostSolution
from cutwater.exact.amounts import Amounts, no_amounts, single, zeros
from cutwater.exact.combining import added, common_kind, concatenate, dot, with_changes
from cutwater.exact.rounding import largest_size
from cutwater.model.arcs import Arcs
from cutwater.results import Array


class Plan(NamedTuple):
    """A cheapest flow in exact numbers, on the user's arcs and nodes.

    ``whole`` is the engine's solution, from which an update starts. If anything may be left over,
    ``left`` has each node's unused supply, or its unmet demand as a negative number. ``sent`` then
    has what each node sends on balance.
    """

    cost: Fraction
    flows: Amounts
    prices: Amounts
    tolls: Amounts
    whole: MinCostSolution | None = None
    left: Amounts | None = None
    sent: Amounts | None = None

    @property
    def output_type(self) -> Amounts:
        """An empty ``Amounts``, which converts the exact cost to the user's type of number."""
        return no_amounts(common_kind({self.flows.kind, self.prices.kind}))


def meet_supplies(model: Model, old: Plan | None) -> Plan:
    problem = SupplyProblem.of(model.arcs, model.supplies)
    return _stated(problem, problem.cheapest(old and old.whole), model.supplies)


def send_between(
    arcs: Arcs, sources: Array, sinks: Array, value: Amounts, old: Plan | None
) -> Plan:
    """The cheapest flow of this value from the sources to the sinks."""
    # Only lower bounds can make a source receive, or a sink send.
    keep = 0 if arcs.lower is None else None
    problem = SupplyProblem.of(arcs, zeros(arcs.nodes)).with_hub(sources, sources[:keep], value)
    problem = problem.with_hub(sinks[:keep], sinks, value.arranged(np.negative))
    start = old and old.whole
    is_alike = start and len(start.flows.values) == len(problem.arcs.tails)
    return _stated(problem, problem.cheapest(start if is_alike else None), value)


def ship_most(model: Model, old: Plan | None) -> Plan:
    """The cheapest of the flows that ship the most, if the supplies and demands are limits."""
    own, supplies, _ = model
    senders, takers = (
        np.flatnonzero(marks).astype(np.int32)
        for marks in (supplies.values > 0, supplies.values < 0)
    )
    problem = SupplyProblem.of(own, zeros(own.nodes))
    problem = problem.with_hub(senders, senders[:0], zeros(1), supplies[senders])
    problem = problem.with_hub(takers[:0], takers, zeros(1), supplies[takers].arranged(abs))
    most = problem.most_between_hubs()
    value = single(most.value, own.output_type(supplies).kind)
    wanted = concatenate(problem.supplies[:-2], value, value.arranged(np.negative))
    plan = _through_hubs(problem._replace(supplies=wanted), supplies, senders, takers, old)
    best, left = plan.whole, plan.left
    assert best is not None
    assert left is not None
    if (left.values > 0).any() and (left.values < 0).any():
        # To prove that no more can be shipped, prices jump across the cut by more than any path.
        costs = own.costs or zeros(0)
        path = own.nodes * largest_size(costs.extremes) / costs.denominator
        jump = int(path + largest_size(best.prices.extremes) / best.prices.denominator) + 1
        beyond = Amounts((~most.smallest_side).astype(object) * jump)
        return _with_prices(plan, own, added(best.prices, beyond))
    return plan


def ship_what_pays(model: Model, old: Plan | None) -> Plan:
    """The cheapest flow, counting the costs of the supply and the demand that it leaves over."""
    own, supplies, costs = model
    assert costs is not None
    senders, takers = costs.flexible(supplies)
    plan = _through_hubs(SupplyProblem.with_leftovers(*model), supplies, senders, takers, old)
    assert plan.whole is not None
    # The engine's cost counts what the plan saves, compared with leaving everything over.
    idle = dot(supplies[np.append(senders, takers)].arranged(abs), costs.at(senders, takers))
    # With the hub's price at 0, a node's price can be compared with its cost of leftovers.
    prices, kind = plan.whole.prices, common_kind({plan.prices.kind, costs.kind})
    plan = plan._replace(cost=plan.cost + idle, prices=replace(plan.prices, kind=kind))
    return _with_prices(plan, own, added(prices, prices[-1:], -1))


def _through_hubs(
    problem: SupplyProblem, supplies: Amounts, senders: Array, takers: Array, old: Plan | None
) -> Plan:
    """Solve a problem whose last arcs carry what these senders send and these takers receive."""
    own, ends = problem.own, np.append(senders, takers)
    first = len(own.tails) + len(own.limited)
    signs = np.repeat([1, -1], [len(senders), len(takers)])
    start = None
    if old and old.whole and old.sent:  # The old plan may have had other senders and takers.
        traded = old.sent[ends].arranged(lambda sent: sent * signs)
        start = old.whole._replace(flows=concatenate(old.whole.flows[:first], traded))
    best = problem.cheapest(start)
    sent = with_changes(supplies, ends, best.flows[first:].arranged(lambda flows: flows * signs))
    plan = _stated(problem, best, supplies)
    left = replace(added(supplies, sent, -1), kind=plan.flows.kind)
    return plan._replace(left=left, sent=replace(added(supplies, left, -1), kind=int))


def _stated(problem: SupplyProblem, best: MinCostSolution, supplies: Amounts) -> Plan:
    """Convert the engine's solution to a ``Plan``, without the extra nodes and arcs."""
    own = problem.own
    (flows, prices, cost, _), kind = best, int if own.costs is None else own.costs.kind
    flows = Amounts(
        flows.values[: len(own.tails)], flows.denominator, own.output_type(supplies).kind
    )
    return Plan(cost, flows, *_prices_and_tolls(own, prices, kind), best)


def _with_prices(plan: Plan, own: Arcs, prices: Amounts) -> Plan:
    entering, tolls = _prices_and_tolls(own, prices, plan.prices.kind)
    return plan._replace(prices=entering, tolls=tolls)


def _prices_and_tolls(own: Arcs, prices: Amounts, kind: type) -> tuple[Amounts, Amounts]:
    """Convert the prices of the engine's nodes to those of the user's nodes."""
    entering = Amounts(prices.values[: own.nodes], prices.denominator, kind)
    if not len(own.limited):
        return entering, Amounts(np.zeros(own.nodes, np.int32), 1, kind)
    leaving = prices[own.second_halves(np.arange(own.nodes, dtype=np.int32))]
    return entering, added(replace(leaving, kind=kind), entering, -1).positive_part()
