"""A cheapest flow as users get it: its parts, its proof, and its updates."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, cast

import numpy as np

from cutwater.errors import InfeasibleError
from cutwater.exact.amounts import Amounts, Number, number_text, single, zeros
from cutwater.exact.claims import claimed
from cutwater.exact.combining import added
from cutwater.inputs.arcs import Arcs
from cutwater.inputs.edits import with_edit
from cutwater.inputs.handed import by_key, in_order, require_by_key
from cutwater.networks.decomposition import Decomposition
from cutwater.networks.flow import MinCut, by_row, check_with_cut, cut_parts
from cutwater.networks.frames import frame_of
from cutwater.networks.instance import Instance
from cutwater.networks.margins import Margins, margins_of
from cutwater.networks.network import Network, arcs_of, network_of
from cutwater.networks.plans import Plan, meet_supplies, send_between, ship_most
from cutwater.networks.readings import (
    Model,
    as_meant,
    check_reading,
    solve_as_limits,
    solve_some_reading,
)
from cutwater.networks.scene import Drawable, network_scene
from cutwater.networks.statements import check_cheapest, flow_problem
from cutwater.pictures.captions import LONGEST_TOTAL, label
from cutwater.pictures.scenes import NetworkScene
from cutwater.proofs.flow import FlowProblem
from cutwater.proofs.handed import claimed_value, require_numbers
from cutwater.results import Array, Marks, PerArc, Result, is_read, lazy


def solve_supplies(
    network: Network, supplies: Amounts, is_partial: bool, old: Plan | None = None
) -> MinCostFlow:
    def solve(reading: Model) -> MinCostFlow:
        plan = (ship_most if is_partial else meet_supplies)(reading, old)
        return MinCostFlow(plan.output_type.number(plan.cost), network, supplies, reading, plan)

    arcs_of(network).forbid_lookalikes(np.flatnonzero(supplies.values))
    model = Model(arcs_of(network), supplies)
    if is_partial:
        return solve_as_limits(model, solve, lambda best: best._left)
    return solve_some_reading(model, solve)


def solve_terminals(instance: Instance, old: Plan | None = None) -> MinCostMaxFlow:
    instance, solution = instance.solve("auto")
    plan = send_between(instance, single(solution.value, instance.output_type.kind), old)
    most, model = (
        instance.output_type.number(solution.value),
        Model(instance.arcs, zeros(instance.arcs.nodes)),
    )
    cut: MinCut = MinCut(most, "smallest", instance, solution, None, claimed(plan.flows))
    cost = plan.output_type.number(plan.cost)
    return MinCostMaxFlow(cost, instance.network, model.supplies, model, plan, most, cut, instance)


@dataclass(frozen=True, eq=False, repr=False)
class MinCostFlow(Result, Drawable, Generic[PerArc, Marks]):
    """A cheapest flow, and the prices that prove it.

    ``cost`` is its total, and ``network`` is the one that was solved.

    >>> best = min_cost_flow(Network([0], [1], [9], costs=[4]), [3, -3])
    >>> best.cost, best.flows.tolist(), best.prices.tolist()
    (12, [3], [0, 4])
    """

    cost: Number
    network: Network
    _supplies: Amounts
    _reading: Model
    _plan: Plan

    @lazy
    def flows(self) -> PerArc:
        """The flow on each arc or row; for a NetworkX graph, a dict by edge."""
        return cast(PerArc, self._reading.arcs.by_arc(exact_parts(self)[0].numbers()))

    @lazy
    def prices(self) -> Marks:
        """The proof that the flow is cheapest: a number for each node, by number or by name.

        An arc is full where the price rises along it by more than its cost, and at its lower bound
        where it rises by less. For what one more unit would cost, see ``marginal_costs``.
        """
        return self._by_node(exact_parts(self)[1])

    @lazy
    def tolls(self) -> Marks:
        """In the proof, an extra cost on each unit that leaves a node: 0 unless it is full."""
        return self._by_node(self._plan.tolls)

    @lazy
    def unused(self) -> Marks:
        """The supply that each node keeps. Where nodes have names, only those that keep any."""
        return self._by_node(self._left.positive_part(), only_nonzero=True)

    @lazy
    def unmet(self) -> Marks:
        """The demand that each node lacks. Where nodes have names, only those that lack any."""
        return self._by_node(self._left.arranged(np.negative).positive_part(), only_nonzero=True)

    @lazy
    def marginal_costs(self) -> Marks:
        """For each node, what one more unit delivered there from spare supply would cost.

        Everything else is still delivered, but perhaps by other routes. It is infinity at nodes
        that no spare supply can reach. For amounts that are not whole, it is the rate for a small
        amount.

        >>> net = Network([0, 1], [2, 2], capacities=9, costs=[1, 5])
        >>> min_cost_flow(net, [3, 3, -3], partial=True).marginal_costs.tolist()
        [4, 0, 5]
        """
        return self._by_node(self._margins.amounts)

    def update(self, arcs: object, capacities: object = None, costs: object = None) -> Self:
        """The cheapest flow once these arcs have these capacities or costs, found from this one.

        ``arcs`` are named as for ``Flow.update``. Each of the others has a number for each arc, or
        is one for all. This result stays as it is.

        >>> best = min_cost_flow(Network([0, 0], [1, 1], 9, costs=[1, 5]), [3, -3])
        >>> best.update(0, capacities=1).cost, best.update(1, costs=0).cost, best.cost
        (11, 0, 3)
        """
        edited = with_edit(arcs_of(self.network), arcs, capacities, costs)
        return cast(Self, self._solved_on(network_of(edited)))

    def to_frame(self) -> Any:
        """The network's rows as a DataFrame, with their index and a column ``flow``.

        It is a copy of your table, if the network came from one. Otherwise it needs pandas.
        """
        return frame_of(self.network, exact_parts(self)[0].numbers())

    def paths(self) -> list[tuple[list[Any], Number]]:
        """Paths from the nodes that send to those that receive, as (nodes, amount).

        They deliver all that is shipped. Together with ``cycles()``, they add up to the flows.

        >>> net = Network([0, 1, 2], [2, 2, 3], capacities=9, costs=1)
        >>> min_cost_flow(net, [2, 3, 0, -5]).paths()
        [([0, 2, 3], 2), ([1, 2, 3], 3)]
        """
        return Decomposition(self._reading.arcs, exact_parts(self)[0]).paths()

    def cycles(self) -> list[tuple[list[Any], Number]]:
        """The flow that goes round cycles, as (nodes, amount). A cycle's last node is its first.

        Flow goes round where a lower bound forces it, or where that costs 0 or less.

        >>> min_cost_flow(Network([0, 1], [1, 0], capacities=[5, 3], costs=[-2, 1])).cycles()
        [([0, 1, 0], 3)]
        """
        return Decomposition(self._reading.arcs, exact_parts(self)[0]).cycles()

    def verify(self) -> None:
        """Raise ``VerificationError`` unless the flow is legal and the prices prove it cheapest."""
        self._check(flow_problem(self._reading.arcs))

    def _check(self, problem: FlowProblem) -> None:
        arcs, plan = arcs_of(self.network), self._plan
        check_reading(Model(arcs, self._supplies), self._reading)
        cost = claimed_value(self.cost, plan.cost)
        check_cheapest(problem, arcs.costs, self._reading.supplies, cost, *plan[1:4], plan.left)
        names = None if arcs.names is None else arcs.names.listed.tolist()
        flows = in_order(self.flows, arcs.edges, "flows")
        require_numbers(flows, by_row(arcs, claimed(plan.flows)), "flows")
        require_by_key(self.prices, names, plan.prices, "prices")
        require_by_key(self.tolls, names, plan.tolls, "tolls")
        for what, left in (("unused", self._left), ("unmet", self._left.arranged(np.negative))):
            require_by_key(
                getattr(self, what), names, left.positive_part(), what, only_nonzero=True
            )
        if is_read(self, "marginal_costs"):
            self._margins.check()
            require_by_key(self.marginal_costs, names, self._margins.amounts, "marginal_costs")

    def _solved_on(self, network: Network) -> MinCostFlow:
        return solve_supplies(network, self._supplies, self._plan.left is not None, self._plan)

    @lazy
    def _left(self) -> Amounts:
        return self._plan.left or replace(zeros(self.network.nodes), kind=self._plan.flows.kind)

    @lazy
    def _margins(self) -> Margins:
        """In binary, an arc that the decimals fill may keep a speck of room, which is no spare."""
        best: MinCostFlow = self
        if typed := as_meant(Model(arcs_of(self.network), self._supplies)):
            with suppress(InfeasibleError):
                best = replace(self, _supplies=typed.supplies)._solved_on(network_of(typed.arcs))
        return margins_of(best._reading.arcs, best._plan, *best._spare_and_senders())

    def _spare_and_senders(self) -> tuple[Array, Array]:
        return np.flatnonzero(self._left.values > 0), np.flatnonzero(self._supplies.values > 0)

    def __repr__(self) -> str:
        return f"<MinCostFlow of cost {number_text(self.cost)}>"

    def _drawn_arcs(self) -> Arcs:
        return self._reading.arcs

    def _scene(self) -> NetworkScene:
        signs = self._supplies.values
        ends = np.flatnonzero(signs > 0), np.flatnonzero(signs < 0)
        return self._scene_with("Cost of the cheapest flow", ends=ends, supplies=self._supplies)

    def _scene_with(self, title: str, **parts: Any) -> NetworkScene:
        arcs, flows = self._reading.arcs, exact_parts(self)[0].numbers()
        return network_scene(arcs, title, self.cost, flows=flows, costs=arcs.costs, **parts)

    def _by_node(self, amounts: Amounts, only_nonzero: bool = False) -> Marks:
        names = self._reading.arcs.names
        return cast(
            Marks, by_key(amounts, None if names is None else names.listed.tolist(), only_nonzero)
        )


@dataclass(frozen=True, eq=False, repr=False)
class MinCostMaxFlow(MinCostFlow[PerArc, Marks]):
    """The cheapest of the maximum flows, with the minimum ``cut`` that proves it maximal.

    It has a ``value`` as well as a ``cost``.

    >>> min_cost_max_flow(Network([0], [1], [9], costs=[4]), 0, 1)
    <MinCostMaxFlow of value 9 and cost 36>
    """

    value: Number
    cut: MinCut
    _instance: Instance

    def verify(self) -> None:
        """Raise ``VerificationError`` unless the flow is legal, maximal and cheapest."""
        instance = self._instance
        self._check(flow_problem(instance.arcs, instance.sources, instance.sinks))
        check_with_cut(self.cut, self.value, claimed(self._plan.flows))

    def _solved_on(self, network: Network) -> MinCostFlow:
        instance = Instance(network, self._instance.sources, self._instance.sinks)
        return solve_terminals(instance, self._plan)

    def _spare_and_senders(self) -> tuple[Array, Array]:
        return self._instance.sources, self._instance.sources

    def _scene(self) -> NetworkScene:
        ends = self._instance.sources, self._instance.sinks
        title = f"Maximum flow: {label(self.value, LONGEST_TOTAL)}. Least cost"
        return self._scene_with(title, ends=ends, cut=cut_parts(self.cut))

    def __repr__(self) -> str:
        return (
            f"<MinCostMaxFlow of value {number_text(self.value)} and cost {number_text(self.cost)}>"
        )


def exact_parts(result: MinCostFlow) -> tuple[Amounts, Amounts]:
    """The flow on each of the user's rows, and the price of each of the user's nodes."""
    flows = result._plan.flows
    if result._reading.arcs.per_row == 2:
        flows = added(flows[0::2], flows[1::2], -1)
    return flows, result._plan.prices


def exact_tolls(result: MinCostFlow) -> Amounts:
    return result._plan.tolls
