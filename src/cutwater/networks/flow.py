"""Maximum flow and minimum cut on any network."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from cutwater.choices import METHODS, SIDES, require_choice
from cutwater.networks.amounts import Amounts, Number, number_text
from cutwater.networks.decomposition import cut_up, split
from cutwater.networks.instance import Instance
from cutwater.networks.network import Network, as_network
from cutwater.networks.solution import Solution
from cutwater.results import Array, Result, collector_paused, frozen, lazy


def max_flow(net: object, source: object, sink: object, method: str = "auto") -> Flow:
    """The most that can flow from ``source`` to ``sink``, each one node or several.

    ``net`` is a ``Network``, a dense or SciPy sparse matrix of capacities, or a NetworkX graph.

    >>> flow = max_flow(Network([0, 0, 1], [1, 2, 2], [3, 1, 2]), source=0, sink=2)
    >>> flow.value, flow.flows.tolist()
    (3, [2, 1, 2])
    >>> flow.paths()
    [([0, 1, 2], 2), ([0, 2], 1)]
    """
    require_choice(method, METHODS, "method")
    return solve_instance(Instance.of(as_network(net), source, sink), method)


def solve_instance(instance: Instance, method: str) -> Flow:
    solution = instance.solve(method)
    return Flow(solution.capacities.number(solution.value), instance, solution)


def min_cut(
    net: object, source: object, sink: object, side: str = "smallest", method: str = "auto"
) -> Cut:
    """The cheapest way to separate ``source`` from ``sink``. Arguments are as for ``max_flow``.

    Where cuts tie, ``side`` picks the one with the "smallest" or the "largest" source side.

    >>> cut = min_cut(Network([0, 1, 2], [1, 2, 3], [2, 2, 2]), 0, 3, side="largest")
    >>> cut.value, cut.source_side.tolist(), cut.arcs.tolist()
    (2, [True, True, True, False], [2])
    """
    require_choice(side, SIDES, "side")
    flow = max_flow(net, source, sink, method)
    return Cut(flow.value, side, flow._instance, flow._solution)


@dataclass(frozen=True, eq=False, repr=False)
class Cut(Result):
    """A minimum cut. For a NetworkX graph, its parts hold the graph's own names."""

    value: Number
    side: str
    _instance: Instance
    _solution: Solution

    @lazy
    def source_side(self) -> Any:
        """True for each node on the source's side; for a NetworkX graph, a set of nodes."""
        side, names = self._parts[0], self._instance.network._names
        if names is None:
            return frozen(side)
        return frozenset(names.nodes[node] for node in np.flatnonzero(side).tolist())

    @lazy
    def arcs(self) -> Any:
        """The indices of the arcs that are cut; for a NetworkX graph, a list of edges."""
        arcs, names = self._parts[1], self._instance.network._names
        return frozen(arcs) if names is None else [names.arcs[arc] for arc in arcs.tolist()]

    @lazy
    def nodes(self) -> Any:
        """The capacity-limited nodes that are cut."""
        nodes, names = self._parts[2], self._instance.network._names
        return frozen(nodes) if names is None else [names.nodes[node] for node in nodes.tolist()]

    def verify(self) -> None:
        """Raise ``VerificationError`` unless a flow of the same value proves the cut minimal."""
        instance, solution = self._instance, self._solution
        flows = solution.flows[: len(instance.network._tails)]
        value = solution.capacities.unrounded(self.value, solution.value)
        instance.check(value, flows, *self._parts, lambda node: repr(instance.name(node)))

    def __repr__(self) -> str:
        return f"<Cut of value {number_text(self.value)}, with the {self.side} source side>"

    @lazy
    def _parts(self) -> tuple[Array, Array, Array]:
        network, solution = self._instance.network, self._solution
        side = solution.smallest_side if self.side == "smallest" else solution.largest_side
        cut, arcs = solution.graph.leaving(side), len(network._tails)
        side = side[: network.nodes].copy()
        side[self._instance.sinks] = False
        return side, cut[cut < arcs], network._limited[cut[cut >= arcs] - arcs]


@dataclass(frozen=True, eq=False, repr=False)
class Flow(Result):
    """A maximum flow. For a NetworkX graph, its parts hold the graph's own names."""

    value: Number
    _instance: Instance
    _solution: Solution

    @property
    def network(self) -> Network:
        """The network that was solved, whose arcs are in the order of ``flows``."""
        return self._instance.network

    @lazy
    def flows(self) -> Any:
        """The flow on each arc, free of cycles; for a NetworkX graph, a dict keyed by edge."""
        flows, names = self._exact_flows().numbers(), self.network._names
        return (
            frozen(flows) if names is None else dict(zip(names.arcs, flows.tolist(), strict=True))
        )

    @lazy
    def cut(self) -> Cut:
        """The minimum cut with the smallest source side, which proves this flow maximal."""
        return Cut(self.value, "smallest", self._instance, self._solution)

    def paths(self) -> list[tuple[list[Any], Number]]:
        """Paths from a source to a sink, as (nodes, amount), that add up to the flows."""
        graph, flows, network = self._solution.graph, self._solution.flows, self.network
        arcs, ends, units = split(graph, flows.values)
        starts = np.array([0, *ends])[:-1]
        nodes = np.insert(graph.heads[arcs], starts, graph.tails[arcs[starts]])
        own = nodes < network.nodes  # The rest are the second halves of limited nodes.
        ends = np.cumsum(own)[np.array(ends, int) + np.arange(len(ends))].tolist()
        # One object for each node, which all its paths share.
        names = range(network.nodes) if network._names is None else network._names.nodes
        listed = np.fromiter(names, object, network.nodes)[nodes[own]].tolist()
        amounts = Amounts(np.array(units, object), flows.denominator, flows.kind).numbers()
        with collector_paused():
            return list(zip(cut_up(listed, ends), amounts.tolist(), strict=True))

    def verify(self) -> None:
        """Raise ``VerificationError`` unless the flow is legal and a cut proves it maximal."""
        self.cut.verify()

    def __repr__(self) -> str:
        return f"<Flow of value {number_text(self.value)}>"

    def _exact_flows(self) -> Amounts:
        return self._solution.flows[: len(self.network._tails)]
