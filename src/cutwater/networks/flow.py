"""Maximum flow and minimum cut on any network."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, cast, overload

import numpy as np

from cutwater.choices import METHODS, SIDES, Method, Side, require_choice
from cutwater.cut import Cut
from cutwater.engine.cuts.all_cuts import AllCuts
from cutwater.engine.feasible import BoundedSolution
from cutwater.engine.solution import Solution
from cutwater.engine.solution import min_cut as solve_arcs
from cutwater.exact import claims
from cutwater.exact.amounts import Amounts, Number, number_text
from cutwater.inputs.arcs import Arcs
from cutwater.inputs.handed import in_order, node_marks, node_numbers, row_numbers
from cutwater.inputs.names import marked
from cutwater.networks.decomposition import paths_of
from cutwater.networks.frames import frame_of
from cutwater.networks.instance import Instance
from cutwater.networks.network import Network, as_network
from cutwater.networks.scene import Drawable, network_scene
from cutwater.pictures.scenes import NetworkScene
from cutwater.proofs.faults import forbid, require_value
from cutwater.proofs.handed import claimed_marks, claimed_value, require_numbers
from cutwater.proofs.numbers import Claimed
from cutwater.results import (
    Array,
    Marks,
    PerArc,
    Result,
    SomeArcs,
    SomeNodes,
    frozen,
    is_read,
    lazy,
)

if TYPE_CHECKING:
    from cutwater.inputs.arcs import Edge
    from cutwater.inputs.graphs import Graph
    from cutwater.networks.network import Frame, GraphNetwork, NamedNetwork


@overload
def max_flow(  # type: ignore[overload-overlap]
    net: NamedNetwork, source: object, sink: object, method: Method = "auto"
) -> Flow[Array, frozenset[Any], Array, list[Any]]: ...
@overload
def max_flow(  # type: ignore[overload-overlap]
    net: GraphNetwork | Graph, source: object, sink: object, method: Method = "auto"
) -> Flow[dict[Edge, Number], frozenset[Any], list[Edge], list[Any]]: ...
@overload
def max_flow(  # type: ignore[overload-overlap]
    net: Frame, source: object, sink: object, method: Method = "auto"
) -> Flow[Array, Array | frozenset[Any], Array, Array | list[Any]]: ...
@overload
def max_flow(
    net: object, source: object, sink: object, method: Method = "auto"
) -> Flow[Array, Array, Array, Array]: ...
def max_flow(net: object, source: object, sink: object, method: Method = "auto") -> Flow:
    """The most that can flow from ``source`` to ``sink``, each one node or several.

    ``net`` is a ``Network``, a dense or SciPy sparse matrix of capacities, or a NetworkX graph.
    For a table of edges, see ``Network.from_edges``. For many pairs, see ``max_flow_values``.

    ``method`` is "auto", "dinic" or "edmonds-karp". Returns a ``Flow``. Raises ``InputError`` for a
    bad argument, ``UnboundedError`` for a path of infinite arcs, and ``InfeasibleError`` if lower
    bounds cannot be met. Time: O(n^2 m) for n nodes and m arcs at worst, and usually near linear.

    >>> flow = max_flow(Network([0, 0, 1], [1, 2, 2], [3, 1, 2]), source=0, sink=2)
    >>> flow.value, flow.flows.tolist()
    (3, [2, 1, 2])
    >>> flow.paths()
    [([0, 1, 2], 2), ([0, 2], 1)]
    """
    require_choice(method, METHODS, "method")
    return solve_instance(Instance.of(as_network(net), source, sink), method)


def solve_instance(instance: Instance, method: Method) -> Flow:
    instance, solution = instance.solve(method)
    return Flow(instance.output_type.number(solution.value), instance, solution)


@overload
def min_cut(  # type: ignore[overload-overlap]
    net: NamedNetwork,
    source: object,
    sink: object,
    side: Side = "smallest",
    method: Method = "auto",
) -> MinCut[frozenset[Any], Array, list[Any]]: ...
@overload
def min_cut(  # type: ignore[overload-overlap]
    net: GraphNetwork | Graph,
    source: object,
    sink: object,
    side: Side = "smallest",
    method: Method = "auto",
) -> MinCut[frozenset[Any], list[Edge], list[Any]]: ...
@overload
def min_cut(  # type: ignore[overload-overlap]
    net: Frame, source: object, sink: object, side: Side = "smallest", method: Method = "auto"
) -> MinCut[Array | frozenset[Any], Array, Array | list[Any]]: ...
@overload
def min_cut(
    net: object, source: object, sink: object, side: Side = "smallest", method: Method = "auto"
) -> MinCut[Array, Array, Array]: ...
def min_cut(
    net: object, source: object, sink: object, side: Side = "smallest", method: Method = "auto"
) -> MinCut:
    """The cheapest way to separate ``source`` from ``sink``. Arguments are as for ``max_flow``.

    Where cuts tie, ``side`` picks the one with the "smallest" or the "largest" source side.

    Returns a ``MinCut``. Raises what ``max_flow`` does. Time: that of ``max_flow``.

    >>> cut = min_cut(Network([0, 1, 2], [1, 2, 3], [2, 2, 2]), 0, 3, side="largest")
    >>> cut.value, cut.source_side.tolist(), cut.arcs.tolist()
    (2, [True, True, True, False], [2])
    """
    require_choice(side, SIDES, "side")
    require_choice(method, METHODS, "method")
    instance, solution = Instance.of(as_network(net), source, sink).solve(method)
    return MinCut(instance.output_type.number(solution.value), side, instance, solution)


class CutParts(NamedTuple):
    """A cut by the network's own numbers."""

    source_side: Array
    rows: Array
    nodes: Array


@dataclass(frozen=True, eq=False, repr=False)
class MinCut(Cut, Drawable, Generic[Marks, SomeArcs, SomeNodes]):
    """A minimum cut between sources and sinks. Where nodes have names, its parts hold them.

    ``value`` is its capacity, and ``side`` says which it is of those that tie, or is None for one
    of ``Flow.cuts``.

    >>> cut = min_cut(Network([0, 1], [1, 2], [3, 2]), source=0, sink=2)
    >>> cut.value, cut.source_side.tolist(), cut.arcs.tolist()
    (2, [True, True, False], [1])
    """

    value: Number
    side: Side | None
    _instance: Instance
    _solution: Solution | BoundedSolution
    _marks: Array | None = None
    _flows: Claimed | None = None  # The flow that goes with it, if that is not the solution's.

    @lazy
    def source_side(self) -> Marks:
        """True for each node on the source's side; or the set of their names."""
        return cast(Marks, marked(self._parts.source_side, self._instance.arcs.names))

    @lazy
    def arcs(self) -> SomeArcs:
        """The indices of the arcs or rows that are cut; for a NetworkX graph, a list of edges."""
        return cast(SomeArcs, self._instance.arcs.some_rows(self._parts.rows))

    @lazy
    def nodes(self) -> SomeNodes:
        """The capacity-limited nodes that are cut."""
        nodes, names = self._parts.nodes, self._instance.arcs.names
        return cast(SomeNodes, frozen(nodes) if names is None else names.of(nodes))

    def update(self, arcs: object, capacities: object) -> MinCut[Marks, SomeArcs, SomeNodes]:
        """The cut once these arcs have these capacities. See ``Flow.update``."""
        instance, solution = self._instance.update(self._solution, arcs, capacities)
        return MinCut(
            instance.output_type.number(solution.value), self.side or "smallest", instance, solution
        )

    def verify(self) -> None:
        """Raise ``VerificationError`` unless a flow of the same value proves the cut minimal."""
        check_with_cut(self, self.value, self._own_flows())

    def _drawn_arcs(self) -> Arcs:
        return self._instance.arcs

    def _scene(self) -> NetworkScene:
        arcs, ends = self._instance.arcs, (self._instance.sources, self._instance.sinks)
        flows = claims.numbers(by_row(arcs, self._own_flows()), self._instance.output_type.kind)
        title = "Maximum flow and minimum cut"
        return network_scene(arcs, title, self.value, flows=flows, ends=ends, cut=self._parts)

    def __repr__(self) -> str:
        which = f", with the {self.side} source side" if self.side else ""
        return f"<MinCut of value {number_text(self.value)}{which}>"

    def _own_flows(self) -> Claimed:
        return self._flows or _own_flows(self._instance, self._solution)

    @lazy
    def _parts(self) -> CutParts:
        arcs, solution = self._instance.arcs, self._solution
        if (side := self._marks) is None:
            side = solution.largest_side if self.side == "largest" else solution.smallest_side
        cut, own = solution.arcs.leaving(side), len(arcs.tails)
        side = side[: arcs.nodes].copy()
        side[self._instance.sinks] = False
        return CutParts(
            side, arcs.allowed(cut[cut < own]) // arcs.per_row, arcs.limited[cut[cut >= own] - own]
        )


@dataclass(frozen=True, eq=False, repr=False)
class Flow(Result, Drawable, Generic[PerArc, Marks, SomeArcs, SomeNodes]):
    """A maximum flow. Where nodes have names, its parts hold them.

    ``value`` is how much flows.

    >>> flow = max_flow(Network([0, 1], [1, 2], [3, 2]), source=0, sink=2)
    >>> flow.value, flow.flows.tolist(), flow.saturated.tolist()
    (2, [2, 2], [False, True])
    """

    value: Number
    _instance: Instance
    _solution: Solution | BoundedSolution

    @property
    def network(self) -> Network:
        """The network that was solved, whose arcs are in the order of ``flows``."""
        return self._instance.network

    @lazy
    def flows(self) -> PerArc:
        """The flow on each arc or row, free of cycles; for a NetworkX graph, a dict by edge.

        It is negative where an undirected row is used from its head to its tail.
        """
        return cast(PerArc, self._instance.arcs.by_arc(flow_numbers(self)))

    @lazy
    def saturated(self) -> Array:
        """In the order of ``flows``: True where the exact flow is the capacity."""
        return self._instance.arcs.marked_rows(~self._has_room)

    @lazy
    def in_every_cut(self) -> Array:
        """In the order of ``flows``: True where a positive capacity is worth raising."""
        return self._instance.arcs.marked_rows(self._all_cuts.in_every_cut() & self._is_positive())

    @lazy
    def in_some_cut(self) -> Array:
        """In the order of ``flows``: True where a capacity cannot be lowered without loss."""
        return self._instance.arcs.marked_rows(self._all_cuts.in_some_cut(self._is_positive()))

    def cuts(self) -> Iterator[MinCut[Marks, SomeArcs, SomeNodes]]:
        """Every minimum cut once, from the smallest source side. There can be exponentially many.

        >>> flow = max_flow(Network([0, 1, 2], [1, 2, 3], [2, 5, 2]), source=0, sink=3)
        >>> [cut.arcs.tolist() for cut in flow.cuts()], flow.in_some_cut.tolist()
        ([[0], [2]], [True, False, True])
        """
        for side in self._all_cuts.source_sides():
            yield MinCut(self.value, None, self._instance, self._solution, side)

    @lazy
    def cut(self) -> MinCut[Marks, SomeArcs, SomeNodes]:
        """The minimum cut with the smallest source side, which proves this flow maximal."""
        return MinCut(self.value, "smallest", self._instance, self._solution)

    def paths(self) -> list[tuple[list[Any], Number]]:
        """Paths from a source to a sink, as (nodes, amount), that add up to the flows.

        Lower bounds may also force flow round cycles, or back to a source. That is left out.
        """
        graph, flows, network = self._solution.arcs, self._solution.flows, self._instance.arcs
        if network.lower is not None:
            signed = claims.exact_amounts(flows, int)
            tails, heads = np.where(signed.values < 0, graph[1::-1], graph[:2])
            graph = graph._replace(tails=tails, heads=heads)
            flows = solve_arcs(graph, signed.arranged(abs), "auto").flows
        return paths_of(network, graph, flows, self._instance.output_type.kind)

    def to_frame(self) -> Any:
        """The network's rows as a DataFrame, with their index and a column ``flow``.

        It is a copy of your table, if the network came from one. Otherwise it needs pandas.
        """
        return frame_of(self.network, flow_numbers(self))

    def update(self, arcs: object, capacities: object) -> Flow[PerArc, Marks, SomeArcs, SomeNodes]:
        """The maximum flow once these arcs have these capacities, found from this one.

        ``arcs`` are named as in ``cut.arcs``, or marked by a mask. ``capacities`` has a number for
        each, or is one for all. This result stays as it is.

        >>> flow = max_flow(Network([0, 0, 1], [1, 2, 2], [3, 1, 2]), source=0, sink=2)
        >>> [flow.update(arc, 0).value for arc in range(3)], flow.value
        ([1, 2, 1], 3)
        """
        instance, solution = self._instance.update(self._solution, arcs, capacities)
        return Flow(instance.output_type.number(solution.value), instance, solution)

    def verify(self) -> None:
        """Raise ``VerificationError`` unless the flow is legal and a cut proves it maximal."""
        arcs, flows = self._instance.arcs, _own_flows(self._instance, self._solution)
        check_with_cut(self.cut, self.value, flows)
        require_numbers(in_order(self.flows, arcs.edges, "flows"), by_row(arcs, flows), "flows")
        if is_read(self, "saturated"):
            is_full = (
                flows.compare(claims.given(arcs.capacities)) == 0
            ) & ~arcs.capacities.is_infinite()
            full_rows = arcs.marked_rows(is_full)
            forbid(
                claimed_marks(self.saturated, full_rows.shape, "saturated") != full_rows,
                lambda row: f"item {row} of saturated is wrong",
            )

    def _drawn_arcs(self) -> Arcs:
        return self._instance.arcs

    def _scene(self) -> NetworkScene:
        return self.cut._scene()

    def __repr__(self) -> str:
        return f"<Flow of value {number_text(self.value)}>"

    def _is_positive(self) -> Array:
        marks: Array = self._instance.arcs.split_capacities().values != 0
        return marks

    @lazy
    def _has_room(self) -> Array:
        capacities = self._instance.arcs.split_capacities()
        marks: Array = self._solution.flows.compare(claims.given(capacities)) < 0
        return marks | capacities.is_infinite()

    @lazy
    def _all_cuts(self) -> AllCuts:
        arcs, own = self._instance.arcs, _own_flows(self._instance, self._solution)
        # A limited node's second half is on the source's side only with its first.
        can_return = np.ones(len(self._has_room), bool)
        can_return[: len(arcs.tails)] = (
            own.compare(None if arcs.lower is None else claims.given(arcs.lower)) > 0
        )
        return AllCuts(self._solution.arcs, self._has_room, can_return)


def exact_flows(flow: Flow) -> Amounts:
    return claims.exact_amounts(_row_flows(flow), flow._instance.output_type.kind)


def flow_numbers(flow: Flow) -> Array:
    return claims.numbers(_row_flows(flow), flow._instance.output_type.kind)


def cut_parts(cut: MinCut) -> CutParts:
    return cut._parts


def check_with_cut(cut: MinCut, value: object, flows: Claimed) -> None:
    """Check that the ``flows`` deliver ``value``, and that the cut, as it is handed out, has it."""
    instance, exact = cut._instance, cut._solution.value
    arcs, value = instance.arcs, claimed_value(value, exact)
    require_value(claimed_value(cut.value, exact), value, "that of the flow is")
    instance.check(
        value,
        flows,
        node_marks(cut.source_side, arcs.names, arcs.nodes, "source_side"),
        row_numbers(cut.arcs, arcs, "arcs"),
        node_numbers(cut.nodes, arcs.names, arcs.nodes, "nodes"),
    )


def _own_flows(instance: Instance, solution: Solution | BoundedSolution) -> Claimed:
    """Without those through limited nodes."""
    arcs = instance.arcs
    return solution.flows[np.arange(len(arcs.tails))] if len(arcs.limited) else solution.flows


def _row_flows(flow: Flow) -> Claimed:
    return by_row(flow._instance.arcs, _own_flows(flow._instance, flow._solution))


def by_row(arcs: Arcs, flows: Claimed) -> Claimed:
    """From the flow on each arc, the flow on each of the user's rows."""
    if arcs.per_row == 1:
        return flows
    forward = np.arange(0, len(flows.whole), 2)
    return flows[forward] + -flows[forward + 1]
