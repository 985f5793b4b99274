"""A network with supplies, as the engine takes it."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.calls.flows.shortfalls import explain
from cutwater.choices import Method
from cutwater.engine.costs.cycles import negative_cycle
from cutwater.engine.costs.min_cost import MinCostSolution, solve_min_cost
from cutwater.engine.feasible import (
    BoundedSolution,
    Shortfall,
    above_lower,
    feasible_flow,
    raised_from,
)
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.solution import Solution, min_cut
from cutwater.errors import InfeasibleError, UnboundedError, listing
from cutwater.exact.amounts import Amounts, infinities, single, zeros
from cutwater.exact.combining import added, concatenate, dot, with_changes
from cutwater.kernels.topologies.neighbours import SINK, SOURCE
from cutwater.model.arcs import Arcs
from cutwater.model.leftovers import LeftoverCosts
from cutwater.results import Array


class SupplyProblem(NamedTuple):
    """A network with supplies, laid out for the engine.

    The user's arcs and nodes, which are ``own``, come first. Next come those that split the nodes
    with a capacity, and then those of any hubs. A hub is an extra node that feeds or drains several
    others. A split node has its supply at its first half, and its demand at its second.

    The arcs of hubs are free, unless ``hub_costs`` has a cost for each.
    """

    own: Arcs
    arcs: ArcList
    capacities: Amounts
    supplies: Amounts
    hub_costs: Amounts | None = None

    @classmethod
    def of(cls, own: Arcs, supplies: Amounts) -> SupplyProblem:
        (tails, heads), limited = own.split_ends(), own.limited
        arcs = ArcList(tails, heads, np.zeros(own.nodes + len(limited), np.uint8))
        if len(limited):
            values = np.append(supplies.values, np.minimum(supplies.values[limited], 0))
            values[limited] = np.maximum(values[limited], 0)
            supplies = replace(supplies, values=values)
        return cls(own, arcs, own.split_capacities(), supplies)

    @classmethod
    def with_leftovers(
        cls, own: Arcs, supplies: Amounts, costs: LeftoverCosts | None
    ) -> SupplyProblem:
        """Lay out a problem whose nodes may leave some supply unused or some demand unmet.

        Such a node trades with a hub, up to its supply or demand. Each unit that it trades saves
        the cost of leaving that unit over. The hub's own supply balances those of the other nodes.
        """
        senders, takers = (own.tails[:0],) * 2 if costs is None else costs.flexible(supplies)
        ends = np.append(senders, takers)
        firm = with_changes(supplies, ends, zeros(len(ends)))
        limits, balance = supplies[ends].arranged(abs), single(-firm.total(), supplies.kind)
        problem = cls.of(own, firm).with_hub(senders, takers, balance, limits)
        return problem._replace(hub_costs=costs and costs.at(senders, takers).arranged(np.negative))

    def with_hub(
        self, fed: Array, drained: Array, supply: Amounts, limits: Amounts | None = None
    ) -> SupplyProblem:
        """Add a node with this supply, with arcs to the nodes ``fed`` and from those ``drained``.

        The new arcs have ``limits`` as their capacities, or by default are unlimited.
        """
        (tails, heads, role), hub = self.arcs, np.int32(len(self.arcs.role))
        arcs = ArcList(
            np.concatenate((tails, np.full_like(fed, hub), self.own.second_halves(drained))),
            np.concatenate((heads, fed, np.full_like(drained, hub))),
            np.append(role, np.uint8(0)),
        )
        capacities = concatenate(self.capacities, limits or infinities(len(fed) + len(drained)))
        return SupplyProblem(self.own, arcs, capacities, concatenate(self.supplies, supply))

    def most_between_hubs(self) -> Solution | BoundedSolution:
        """A maximum flow from the last node but one to the last. No node may have a supply."""
        tails, heads, role = self.arcs
        arcs = ArcList(tails, heads, np.append(role[:-2], np.array([SOURCE, SINK], np.uint8)))

        def name_path(path: list[int]) -> list[object]:
            return [self.own.name(node) for node in path[1:-1]]

        if self.own.lower is None:
            return min_cut(arcs, self.capacities, "auto", name_path)
        source, sink = np.arange(len(role) - 2, len(role), dtype=np.int32)
        closed = ArcList(np.append(tails, sink), np.append(heads, source), role)
        start = self._replace(
            arcs=closed, capacities=concatenate(self.capacities, infinities(1))
        ).feasible()
        return raised_from(
            start[:-1], arcs, self.capacities, self.padded(self.own.lower), "auto", name_path
        )

    def padded(self, amounts: Amounts) -> Amounts:
        """Extend a list with one amount for each of the user's arcs by a 0 for each extra arc."""
        more = len(self.arcs.tails) - len(amounts.values)
        return (
            amounts.arranged(lambda items: np.append(items, np.zeros(more, items.dtype)))
            if more
            else amounts
        )

    def feasible(self, method: Method = "auto") -> Amounts:
        found = feasible_flow(self.arcs, *self._above_lower(), method)
        if isinstance(found, Shortfall):
            bounds = self.padded(self.own.lower or zeros(0)), self.capacities
            has_leftovers = self.hub_costs is not None
            raise explain(self.own, self.arcs, bounds, self.supplies, found, has_leftovers)
        return self._with_lower(found)

    def cheapest(self, old: MinCostSolution | None = None) -> MinCostSolution:
        """Find a cheapest flow. It starts from ``old``, a solution on the same arcs, if given."""
        own = self.own
        costs = self.padded(own.costs or zeros(0))
        if self.hub_costs is not None:
            costs = concatenate(costs[: len(own.tails) + len(own.limited)], self.hub_costs)
        if not any(costs.extremes):
            return MinCostSolution(
                self.feasible(), zeros(len(self.arcs.role)), Fraction(0), own.limited[:0]
            )
        capacities, supplies = self._above_lower()
        start = old and (old.flows, old.prices)
        if old and own.lower is not None:
            start = added(old.flows, self.padded(own.lower), -1), old.prices
        best = solve_min_cost(self.arcs, capacities, costs, supplies, start)
        if best is None or len(best.endless):
            self.feasible()
            raise self._unbounded(negative_cycle(self.arcs, capacities.is_infinite(), costs))
        if own.lower is None:
            return best
        cost = best.cost + dot(own.lower, costs)
        return best._replace(flows=self._with_lower(best.flows), cost=cost)

    @classmethod
    def least_changes(
        cls, own: Arcs, supplies: Amounts, costs: LeftoverCosts | None, up: Amounts, down: Amounts
    ) -> Amounts:
        """Find the least changes to the supplies that make a problem feasible.

        Each supply may rise by ``up`` or fall by ``down``. The changes are flows to and from the
        hub, at a cost of 1. Raises ``InfeasibleError`` if no such changes suffice.
        """
        problem, count = cls.with_leftovers(own, supplies, costs), own.nodes
        if costs is not None:  # It cannot help to tighten a limit.
            senders, takers = costs.flexible(supplies)
            down = with_changes(down, senders, zeros(len(senders)))
            up = with_changes(up, takers, zeros(len(takers)))
        (tails, heads, role), nodes = problem.arcs, np.arange(count, dtype=np.int32)
        hub = np.full(count, len(role) - 1, np.int32)
        nodes = np.where(np.asarray(supplies.values > 0), nodes, own.second_halves(nodes))
        capacities, excess = problem._above_lower()
        best = solve_min_cost(
            ArcList(np.concatenate((tails, hub, nodes)), np.concatenate((heads, nodes, hub)), role),
            concatenate(capacities, up, down),
            Amounts(np.repeat(np.array([0, 1], np.int32), [len(tails), 2 * count])),
            excess,
        )
        if best is None:
            raise InfeasibleError("no flow fits", frozenset(), 0)
        return added(best.flows[-2 * count : -count], best.flows[-count:], -1)

    def _above_lower(self) -> tuple[Amounts, Amounts]:
        if self.own.lower is None:
            return self.capacities, self.supplies
        return above_lower(self.arcs, self.capacities, self.padded(self.own.lower), self.supplies)

    def _with_lower(self, flows: Amounts) -> Amounts:
        return flows if self.own.lower is None else added(flows, self.padded(self.own.lower))

    def _unbounded(self, cycle: list[int]) -> UnboundedError:
        names = [self.own.name(node) for node in cycle if node < self.own.nodes]
        return UnboundedError(
            f"the cost is unbounded: nothing limits the cycle {listing(names)}, whose cost is "
            "negative. Give one of its arcs a finite capacity or a higher cost",
            names,
        )
