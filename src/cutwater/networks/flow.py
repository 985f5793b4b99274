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
    """Find the largest flow that a network can carry from ``source`` to ``sink``.

    - ``net``: a ``Network``, a square matrix of capacities (dense or SciPy sparse), or a NetworkX
      graph with the edge attribute ``capacity``. For a table of edges, use ``Network.from_edges``.
    - ``source``, ``sink``: each is one node, or a list of nodes.
    - ``method``: ``"auto"`` picks the fastest solver. ``"dinic"`` and ``"edmonds-karp"`` run those
      textbook methods.

    If you need only the values, for many pairs of nodes, ``max_flow_values`` is faster.

    Returns a ``Flow``.

    Raises ``InputError`` for a bad argument, ``UnboundedError`` if a path from a source to a sink
    has no limit, and ``InfeasibleError`` if no flow meets the lower bounds.

    Time: usually near linear. The worst case is O(n^2 m) for n nodes and m arcs.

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
    """Find the arcs of least total capacity whose removal separates ``source`` from ``sink``.

    - ``net``, ``source``, ``sink``, ``method``: as for ``max_flow``.
    - ``side``: which cut to return if several are minimal. ``"smallest"`` puts the fewest nodes on
      the source side, and ``"largest"`` the most.

    Returns a ``MinCut``.

    Raises the same errors as ``max_flow``.

    Time: the same as ``max_flow``.

    >>> cut = min_cut(Network([0, 1, 2], [1, 2, 3], [2, 2, 2]), 0, 3, side="largest")
    >>> cut.value, cut.source_side.tolist(), cut.arcs.tolist()
    (2, [True, True, True, False], [2])
    """
    require_choice(side, SIDES, "side")
    require_choice(method, METHODS, "method")
    instance, solution = Instance.of(as_network(net), source, sink).solve(method)
    return MinCut(instance.output_type.number(solution.value), side, instance, solution)


class CutParts(NamedTuple):
    """A cut, with its nodes and rows given by number."""

    source_side: Array
    rows: Array
    nodes: Array


@dataclass(frozen=True, eq=False, repr=False)
class MinCut(Cut, Drawable, Generic[Marks, SomeArcs, SomeNodes]):
    """A minimum cut between sources and sinks, as ``min_cut`` returns.

    ``value`` is the capacity of the cut, and ``side`` says which of the minimum cuts this is.

    >>> cut = min_cut(Network([0, 1], [1, 2], [3, 2]), source=0, sink=2)
    >>> cut.value, cut.source_side.tolist(), cut.arcs.tolist()
    (2, [True, True, False], [1])
    """

    value: Number
    """The capacity of the cut, which equals the value of a maximum flow.

    It is the total capacity of ``arcs`` and ``nodes``, minus the lower bounds of any arcs that lead
    back into the source side.
    """
    side: Side | None
    """Whether this cut has the ``"smallest"`` or the ``"largest"`` source side of all minimum cuts.

    It is None for a cut that came from ``Flow.cuts``.
    """
    _instance: Instance
    _solution: Solution | BoundedSolution
    _marks: Array | None = None
    _flows: Claimed | None = None  # The flow to check and draw, if not the solution's.

    @lazy
    def source_side(self) -> Marks:
        """The nodes on the same side of the cut as the source.

        This is a boolean array with an item for each node, or a frozenset of names if the nodes
        have names. A node that is itself cut counts as on the source side, unless it is a sink.
        """
        return cast(Marks, marked(self._parts.source_side, self._instance.arcs.names))

    @lazy
    def arcs(self) -> SomeArcs:
        """The arcs that are cut, which lead from the source side to the sink side.

        This is an array of arc indices, which for a table of edges are row numbers. For a NetworkX
        graph, it is a list of edges.
        """
        return cast(SomeArcs, self._instance.arcs.some_rows(self._parts.rows))

    @lazy
    def nodes(self) -> SomeNodes:
        """The nodes that are cut. Only a node with a capacity of its own can be cut.

        This is an array of node numbers, or a list of names if the nodes have names.
        """
        nodes, names = self._parts.nodes, self._instance.arcs.names
        return cast(SomeNodes, frozen(nodes) if names is None else names.of(nodes))

    def update(self, arcs: object, capacities: object) -> MinCut[Marks, SomeArcs, SomeNodes]:
        """Return the minimum cut after some arcs get new capacities. This cut does not change.

        ``arcs`` and ``capacities`` are as for ``Flow.update``. The new cut has the same ``side``,
        or ``"smallest"`` if ``side`` is None.
        """
        instance, solution = self._instance.update(self._solution, arcs, capacities)
        return MinCut(
            instance.output_type.number(solution.value), self.side or "smallest", instance, solution
        )

    def verify(self) -> None:
        """Check that a legal flow has the same value as this cut, which proves the cut minimal.

        Raises ``VerificationError`` if the check fails.
        """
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
    """A maximum flow, as ``max_flow`` returns.

    ``value`` is the total flow, and ``flows`` has the flow on each arc. Parts other than ``value``
    are computed when you first read them.

    >>> flow = max_flow(Network([0, 1], [1, 2], [3, 2]), source=0, sink=2)
    >>> flow.value, flow.flows.tolist(), flow.saturated.tolist()
    (2, [2, 2], [False, True])
    """

    value: Number
    """The total flow from the sources to the sinks."""
    _instance: Instance
    _solution: Solution | BoundedSolution

    @property
    def network(self) -> Network:
        """The ``Network`` that was solved. Its arcs are in the same order as ``flows``."""
        return self._instance.network

    @lazy
    def flows(self) -> PerArc:
        """The flow on each arc, as an array in the order of the arcs or of the table's rows.

        For a NetworkX graph, it is a dict keyed by edge. A number is negative where flow runs from
        the head to the tail, as on an undirected row. No flow goes round a cycle, unless the
        network has lower bounds.
        """
        return cast(PerArc, self._instance.arcs.by_arc(flow_numbers(self)))

    @lazy
    def saturated(self) -> Array:
        """A boolean array in the order of ``flows``, with True for each arc that is full.

        The test uses the exact flows. Comparing rounded ``flows`` with float capacities can give
        the wrong answer.
        """
        return self._instance.arcs.marked_rows(~self._has_room)

    @lazy
    def in_every_cut(self) -> Array:
        """A boolean array in the order of ``flows``, with True for each arc in every minimum cut.

        Raising the capacity of such an arc raises the maximum flow. Arcs of capacity 0 are always
        False.
        """
        return self._instance.arcs.marked_rows(self._all_cuts.in_every_cut() & self._is_positive())

    @lazy
    def in_some_cut(self) -> Array:
        """A boolean array in the order of ``flows``, with True for each arc in any minimum cut.

        Lowering the capacity of such an arc, however slightly, lowers the maximum flow. Arcs of
        capacity 0 are always False.
        """
        return self._instance.arcs.marked_rows(self._all_cuts.in_some_cut(self._is_positive()))

    def cuts(self) -> Iterator[MinCut[Marks, SomeArcs, SomeNodes]]:
        """Yield each minimum cut once, as a ``MinCut``. There can be exponentially many.

        The first cut is the one with the smallest source side.

        >>> flow = max_flow(Network([0, 1, 2], [1, 2, 3], [2, 5, 2]), source=0, sink=3)
        >>> [cut.arcs.tolist() for cut in flow.cuts()], flow.in_some_cut.tolist()
        ([[0], [2]], [True, False, True])
        """
        for side in self._all_cuts.source_sides():
            yield MinCut(self.value, None, self._instance, self._solution, side)

    @lazy
    def cut(self) -> MinCut[Marks, SomeArcs, SomeNodes]:
        """The ``MinCut`` with the smallest source side. It proves that no flow is larger."""
        return MinCut(self.value, "smallest", self._instance, self._solution)

    def paths(self) -> list[tuple[list[Any], Number]]:
        """Split the flow into paths from a source to a sink, as a list of ``(nodes, amount)``.

        The paths add up to ``flows``. The exception is a network with lower bounds, which may force
        flow round a cycle or back to a source. Such flow is left out.
        """
        graph, flows, network = self._solution.arcs, self._solution.flows, self._instance.arcs
        if network.lower is not None:
            signed = claims.exact_amounts(flows, int)
            tails, heads = np.where(signed.values < 0, graph[1::-1], graph[:2])
            graph = graph._replace(tails=tails, heads=heads)
            flows = solve_arcs(graph, signed.arranged(abs), "auto").flows
        return paths_of(network, graph, flows, self._instance.output_type.kind)

    def to_frame(self) -> Any:
        """Return a table with a row for each arc, and the arc's flow in a column ``flow``.

        If the network came from a table, the result is a copy of that table with the column added.
        Otherwise it is a new pandas DataFrame, so pandas must be installed.
        """
        return frame_of(self.network, flow_numbers(self))

    def update(self, arcs: object, capacities: object) -> Flow[PerArc, Marks, SomeArcs, SomeNodes]:
        """Return the maximum flow after some arcs get new capacities. This flow does not change.

        The solver starts from this flow, so a small change is usually much faster than a fresh
        solve. A network with lower bounds is solved afresh.

        - ``arcs``: the arcs to change, as one index, a list of indices, a slice or a boolean mask.
          For a NetworkX graph, give its edges.
        - ``capacities``: a new capacity for each of those arcs, or one for all.

        Raises the same errors as ``max_flow``.

        >>> flow = max_flow(Network([0, 0, 1], [1, 2, 2], [3, 1, 2]), source=0, sink=2)
        >>> [flow.update(arc, 0).value for arc in range(3)], flow.value
        ([1, 2, 1], 3)
        """
        instance, solution = self._instance.update(self._solution, arcs, capacities)
        return Flow(instance.output_type.number(solution.value), instance, solution)

    def verify(self) -> None:
        """Check that the flow is legal, and that ``cut`` proves it maximal.

        Raises ``VerificationError`` if the check fails.
        """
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
    """Check that ``flows`` is legal and delivers ``value``, and that the cut has that capacity.

    The cut is read from its public parts, so that changes by the user are caught.
    """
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
    """Return the flows on the user's arcs, without the arcs that stand for node capacities."""
    arcs = instance.arcs
    return solution.flows[np.arange(len(arcs.tails))] if len(arcs.limited) else solution.flows


def _row_flows(flow: Flow) -> Claimed:
    return by_row(flow._instance.arcs, _own_flows(flow._instance, flow._solution))


def by_row(arcs: Arcs, flows: Claimed) -> Claimed:
    """Convert flows by arc to flows by row. An undirected row gets the net flow of its two arcs."""
    if arcs.per_row == 1:
        return flows
    forward = np.arange(0, len(flows.whole), 2)
    return flows[forward] + -flows[forward + 1]
