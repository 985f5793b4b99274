"""A cheapest flow as users get it: its parts, its proof, and its updates."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, cast

import numpy as np

from cutwater.calls.costs.margins import Margins, margins_of
from cutwater.calls.costs.plans import Plan, meet_supplies, send_between, ship_most, ship_what_pays
from cutwater.calls.flows.decomposition import Decomposition
from cutwater.calls.flows.frames import frame_of
from cutwater.calls.flows.instance import Instance
from cutwater.calls.flows.min_cut import MinCut, by_row, check_with_cut, cut_parts
from cutwater.calls.flows.readings import (
    Model,
    as_meant,
    check_reading,
    solve_as_limits,
    solve_some_reading,
    solve_with_some_costs,
    without_specks,
)
from cutwater.calls.flows.scene import Drawable, network_scene
from cutwater.calls.flows.statements import check_cheapest, flow_problem
from cutwater.errors import InfeasibleError, InputError, UnequalTotals
from cutwater.exact.amounts import Amounts, Number, number_text, single, zeros
from cutwater.exact.claims import claimed
from cutwater.exact.combining import added
from cutwater.model.arcs import Arcs
from cutwater.model.edits import with_edit
from cutwater.model.handed import by_key, in_order, require_by_key
from cutwater.model.leftovers import LeftoverCosts
from cutwater.model.network import Network, arcs_of, network_of
from cutwater.model.supplies import with_new_supplies
from cutwater.pictures.captions import total
from cutwater.pictures.scenes import NetworkScene
from cutwater.proofs.faults import require_value
from cutwater.proofs.flow import FlowProblem
from cutwater.proofs.handed import claimed_value, require_numbers
from cutwater.results import Array, Marks, PerArc, Result, is_read, lazy


def solve_supplies(
    network: Network,
    supplies: Amounts,
    is_partial: bool,
    leftover_costs: LeftoverCosts | None = None,
    old: Plan | None = None,
) -> MinCostFlow:
    find_plan = ship_most if is_partial else ship_what_pays if leftover_costs else meet_supplies

    def solve(reading: Model) -> MinCostFlow:
        plan = find_plan(reading, old)
        cost = plan.output_type.number(plan.cost)
        return MinCostFlow(cost, cost, network, supplies, reading, plan)

    def solve_on(arcs: Arcs) -> MinCostFlow:
        model = Model(arcs, supplies, leftover_costs)
        if is_partial:
            return solve_as_limits(model, solve, lambda best: best._left)
        best = solve_some_reading(model, solve)
        return best if leftover_costs is None else without_specks(model, solve, best, best._left)

    arcs = arcs_of(network)
    arcs.forbid_lookalikes(supplies.values.nonzero()[0])
    return solve_with_some_costs(arcs, solve_on)


def solve_terminals(instance: Instance, old: Plan | None = None) -> MinCostMaxFlow:
    instance, solution = instance.solve("auto")
    value = single(solution.value, instance.output_type.kind)
    arcs, plan = solve_with_some_costs(
        instance.arcs,
        lambda arcs: (arcs, send_between(arcs, instance.sources, instance.sinks, value, old)),
    )
    most, model = instance.output_type.number(solution.value), Model(arcs, zeros(arcs.nodes))
    cut: MinCut = MinCut(most, "smallest", instance, solution, None, claimed(plan.flows))
    cost = plan.output_type.number(plan.cost)
    return MinCostMaxFlow(cost, most, instance.network, model.supplies, model, plan, cut, instance)


@dataclass(frozen=True, eq=False, repr=False)
class MinCostFlow(Result, Drawable, Generic[PerArc, Marks]):
    """A cheapest flow, as ``min_cost_flow`` returns.

    ``cost`` is the total cost, ``flows`` has the flow on each arc, and ``network`` is the network
    that was solved.

    >>> best = min_cost_flow(Network([0], [1], [9], costs=[4]), [3, -3])
    >>> best.cost, best.flows.tolist(), best.prices.tolist()
    (12, [3], [0, 4])
    """

    cost: Number
    """The sum over all arcs of flow times cost, plus the costs of what is unused or unmet."""
    value: Number
    """The same number as ``cost``."""
    network: Network
    """The ``Network`` that was solved. Its arcs are in the same order as ``flows``."""
    _supplies: Amounts
    _reading: Model
    _plan: Plan

    @lazy
    def flows(self) -> PerArc:
        """The flow on each arc, as an array in the order of the arcs or of the table's rows.

        For a NetworkX graph, it is a dict keyed by edge. A number is negative where flow runs from
        the head to the tail.
        """
        return cast(PerArc, self._reading.arcs.by_arc(exact_parts(self)[0].numbers()))

    @lazy
    def prices(self) -> Marks:
        """A price for each node. Together the prices prove that no flow is cheaper.

        If the price rises along an arc by more than the arc's cost, the arc is full. If it rises by
        less, the arc carries only its lower bound. The prices are an array, or a dict if the nodes
        have names.

        With ``unused_cost``, a sender ships all its supply if its price is above ``-unused_cost``,
        and none if it is below. With ``unmet_cost``, a receiver gets all its demand if its price
        plus its toll is below ``unmet_cost``, and nothing if it is above.

        Many sets of prices can prove the same flow. For what one more unit would cost at a node,
        use ``marginal_costs``.
        """
        return self._by_node(exact_parts(self)[1])

    @lazy
    def tolls(self) -> Marks:
        """The part of the proof that covers node capacities, in the same form as ``prices``.

        ``tolls[v]`` is 0 unless node v is full. In the proof, it acts as an extra cost on each unit
        that leaves v.
        """
        return self._by_node(self._plan.tolls)

    @lazy
    def unused(self) -> Marks:
        """The supply that each node does not ship, as ``unused_cost`` or ``partial=True`` allows.

        This is an array. If the nodes have names, it is a dict that leaves out the zeros.
        """
        return self._by_node(self._left.positive_part(), only_nonzero=True)

    @lazy
    def unmet(self) -> Marks:
        """The demand that each node does not get, as ``unmet_cost`` or ``partial=True`` allows.

        This is an array. If the nodes have names, it is a dict that leaves out the zeros.
        """
        return self._by_node(self._left.arranged(np.negative).positive_part(), only_nonzero=True)

    @lazy
    def marginal_costs(self) -> Marks:
        """For each node, the extra cost of delivering one more unit there from unused supply.

        All other deliveries are still made, but perhaps by other routes. The cost is infinity at a
        node that no unused supply can reach. For ``min_cost_max_flow``, the sources have unlimited
        supply. If the amounts are not whole numbers, this is the cost per unit of a small extra
        amount.

        Using spare supply saves its ``unused_cost``. With ``unmet_cost``, the extra unit may also
        be taken from another receiver or go unmet itself, if that is cheaper.

        The costs are an array, or a dict if the nodes have names.

        >>> net = Network([0, 1], [2, 2], capacities=9, costs=[1, 5])
        >>> min_cost_flow(net, [3, 3, -3], partial=True).marginal_costs.tolist()
        [4, 0, 5]
        """
        return self._by_node(self._margins.amounts)

    def update(
        self,
        arcs: object = None,
        capacities: object = None,
        costs: object = None,
        *,
        lower: object = None,
        supplies: object = None,
    ) -> Self:
        """Return the cheapest flow after a change to some arcs, to some supplies, or to both.

        The solver starts from this flow, and this result does not change.

        - ``arcs``: the arcs to change, as for ``Flow.update``.
        - ``capacities``, ``costs``, ``lower``: a new number for each of those arcs, or one for all.
          Leave any out to keep the old numbers.
        - ``supplies``: new supplies, in any form that ``min_cost_flow`` takes. A node that a
          mapping leaves out keeps its supply. A ``MinCostMaxFlow`` has no supplies to change.

        ``partial``, ``unused_cost`` and ``unmet_cost`` stay as they were.

        Raises the same errors as the call that gave this result.

        >>> best = min_cost_flow(Network([0, 0], [1, 1], 9, costs=[1, 5]), [3, -3])
        >>> best.update(0, capacities=1).cost, best.update(1, costs=0).cost, best.cost
        (11, 0, 3)
        >>> best.update(1, lower=1).cost, best.update(supplies={0: 4, 1: -4}).cost
        (7, 4)
        """
        edited, stated = arcs_of(self.network), self._supplies
        if any(part is not None for part in (arcs, capacities, costs, lower)):
            edited = with_edit(edited, arcs, capacities, costs, lower)
        elif supplies is None:
            raise InputError("give some arcs with their new numbers, or new supplies")
        if supplies is not None:
            edited, stated = with_new_supplies(edited, stated, supplies)
        try:
            return cast(Self, self._solved_on(network_of(edited), stated))
        except UnequalTotals as error:
            remedy = (
                "Change another supply to match, or call min_cost_flow again with partial=True, "
                "unused_cost or unmet_cost"
            )
            raise UnequalTotals(error.fact, remedy, error.nodes, error.shortfall) from None

    def to_frame(self) -> Any:
        """Return a table with a row for each arc, and the arc's flow in a column ``flow``.

        If the network came from a table, the result is a copy of that table with the column added.
        Otherwise it is a new pandas DataFrame, so pandas must be installed.
        """
        return frame_of(self.network, exact_parts(self)[0].numbers())

    def paths(self) -> list[tuple[list[Any], Number]]:
        """Return paths from the nodes that send to those that receive, as ``(nodes, amount)``.

        The paths deliver everything that is shipped. Together with ``cycles()``, they add up to
        ``flows``.

        >>> net = Network([0, 1, 2], [2, 2, 3], capacities=9, costs=1)
        >>> min_cost_flow(net, [2, 3, 0, -5]).paths()
        [([0, 2, 3], 2), ([1, 2, 3], 3)]
        """
        return Decomposition(self._reading.arcs, exact_parts(self)[0]).paths()

    def cycles(self) -> list[tuple[list[Any], Number]]:
        """Return the flow that goes round cycles, as a list of ``(nodes, amount)``.

        The last node of each cycle repeats the first. Flow goes round a cycle only if a lower bound
        forces it to, or if the cycle costs 0 or less.

        >>> min_cost_flow(Network([0, 1], [1, 0], capacities=[5, 3], costs=[-2, 1])).cycles()
        [([0, 1, 0], 3)]
        """
        return Decomposition(self._reading.arcs, exact_parts(self)[0]).cycles()

    def verify(self) -> None:
        """Check that the flow is legal, and that ``prices`` and ``tolls`` prove it cheapest.

        Raises ``VerificationError`` if the check fails.
        """
        self._check(flow_problem(self._reading.arcs))
        require_value(claimed_value(self.value, self._plan.cost), self._plan.cost, "the flows cost")

    def _check(self, problem: FlowProblem) -> None:
        arcs, plan = arcs_of(self.network), self._plan
        check_reading(Model(arcs, self._supplies), self._reading)
        cost = claimed_value(self.cost, plan.cost)
        costs, supplies = self._reading.arcs.costs, self._reading.supplies
        leftover_costs = self._reading.leftover_costs
        check_cheapest(problem, costs, supplies, cost, *plan[1:4], plan.left, leftover_costs)
        names = arcs.index.keys()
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

    def _solved_on(self, network: Network, supplies: Amounts) -> MinCostFlow:
        leftover_costs = self._reading.leftover_costs
        is_partial = self._plan.left is not None and leftover_costs is None
        return solve_supplies(network, supplies, is_partial, leftover_costs, self._plan)

    @lazy
    def _left(self) -> Amounts:
        return self._plan.left or replace(zeros(self.network.nodes), kind=self._plan.flows.kind)

    @lazy
    def _margins(self) -> Margins:
        """Compute the marginal costs, after solving again with floats read as the typed decimals.

        In binary, an arc that should be full may keep a tiny residual capacity. That must not count
        as room for one more unit.
        """
        best: MinCostFlow = self
        if typed := as_meant(Model(arcs_of(self.network), self._supplies)):
            with suppress(InfeasibleError):
                best = self._solved_on(network_of(typed.arcs), typed.supplies)
        return margins_of(best._reading, best._plan, *best._spare_and_senders())

    def _spare_and_senders(self) -> tuple[Array, Array]:
        return np.flatnonzero(self._left.values > 0), np.flatnonzero(self._supplies.values > 0)

    def __repr__(self) -> str:
        return f"<MinCostFlow of cost {number_text(self.cost)}>"

    def _drawn_arcs(self) -> Arcs:
        return self._reading.arcs

    def _scene(self) -> NetworkScene:
        signs = self._supplies.values
        ends = np.flatnonzero(signs > 0), np.flatnonzero(signs < 0)
        scene = self._scene_with("Cost of the cheapest flow", ends=ends, supplies=self._supplies)
        return scene._replace(short=np.flatnonzero(self._left.values < 0))

    def _scene_with(self, title: str, **parts: Any) -> NetworkScene:
        arcs, flows = self._reading.arcs, exact_parts(self)[0].numbers()
        return network_scene(arcs, title, self.cost, flows=flows, costs=arcs.costs, **parts)

    def _by_node(self, amounts: Amounts, only_nonzero: bool = False) -> Marks:
        return cast(Marks, by_key(amounts, self._reading.arcs.index.keys(), only_nonzero))


@dataclass(frozen=True, eq=False, repr=False)
class MinCostMaxFlow(MinCostFlow[PerArc, Marks]):
    """The cheapest of all the maximum flows, as ``min_cost_max_flow`` returns.

    It has every part of a ``MinCostFlow``, such as ``cost`` and ``flows``. Its ``value`` is the
    amount of flow, and it adds a minimum ``cut``.

    >>> min_cost_max_flow(Network([0], [1], [9], costs=[4]), 0, 1)
    <MinCostMaxFlow of value 9 and cost 36>
    """

    value: Number
    """The total flow from the sources to the sinks."""
    cut: MinCut
    """The ``MinCut`` with the smallest source side. It proves that no flow is larger."""
    _instance: Instance

    def verify(self) -> None:
        """Check that the flow is legal, that it is maximal, and that no maximum flow is cheaper.

        Raises ``VerificationError`` if the check fails.
        """
        instance = self._instance
        self._check(flow_problem(instance.arcs, instance.sources, instance.sinks))
        check_with_cut(self.cut, self.value, claimed(self._plan.flows))

    def _solved_on(self, network: Network, supplies: Amounts) -> MinCostFlow:
        if supplies.values.any():
            raise InputError(
                "a maximum flow has no supplies to change: leave out supplies, or use min_cost_flow"
            )
        instance = Instance(network, self._instance.sources, self._instance.sinks)
        return solve_terminals(instance, self._plan)

    def _spare_and_senders(self) -> tuple[Array, Array]:
        return self._instance.sources, self._instance.sources

    def _scene(self) -> NetworkScene:
        ends = self._instance.sources, self._instance.sinks
        title = f"Maximum flow: {total(self.value)}. Least cost"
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
