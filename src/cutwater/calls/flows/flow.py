"""The maximum flow on any network."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, cast, overload

import numpy as np

from cutwater.arithmetic.numbers import Claimed
from cutwater.calls.flows.decomposition import paths_of
from cutwater.calls.flows.frames import frame_of
from cutwater.calls.flows.instance import Instance
from cutwater.calls.flows.min_cut import MinCut, by_row, check_with_cut, own_flows
from cutwater.calls.flows.scene import Drawable
from cutwater.choices import METHODS, Method, require_choice
from cutwater.engine.cuts.all_cuts import AllCuts
from cutwater.engine.feasible import BoundedSolution
from cutwater.engine.solution import Solution
from cutwater.engine.solution import min_cut as solve_arcs
from cutwater.exact import claims
from cutwater.exact.amounts import Amounts, Number, number_text
from cutwater.model.arcs import Arcs
from cutwater.model.handed import in_order
from cutwater.model.network import Network, as_network
from cutwater.pictures.scenes import NetworkScene
from cutwater.proofs.faults import forbid
from cutwater.proofs.handed import claimed_marks, require_numbers
from cutwater.results import Array, Marks, PerArc, Result, SomeArcs, SomeNodes, is_read, lazy

if TYPE_CHECKING:
    from cutwater.model.arcs import Edge
    from cutwater.model.graphs import Graph
    from cutwater.model.network import Frame, GraphNetwork, NamedNetwork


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
        arcs, flows = self._instance.arcs, own_flows(self._instance, self._solution)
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
        arcs, own = self._instance.arcs, own_flows(self._instance, self._solution)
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


def _row_flows(flow: Flow) -> Claimed:
    return by_row(flow._instance.arcs, own_flows(flow._instance, flow._solution))
