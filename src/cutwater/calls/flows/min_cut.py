"""The minimum cut between sources and sinks, on any network."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, cast, overload

import numpy as np

from cutwater.arithmetic.numbers import Claimed
from cutwater.calls.flows.instance import Instance
from cutwater.calls.flows.scene import CutParts, Drawable, network_scene
from cutwater.choices import METHODS, SIDES, Method, Side, require_choice
from cutwater.cut import Cut
from cutwater.engine.feasible import BoundedSolution
from cutwater.engine.solution import Solution
from cutwater.exact import claims
from cutwater.exact.amounts import Number, number_text
from cutwater.model.arcs import Arcs
from cutwater.model.handed import row_numbers
from cutwater.model.network import as_network
from cutwater.pictures.scenes import NetworkScene
from cutwater.proofs.faults import require_value
from cutwater.proofs.handed import claimed_value
from cutwater.results import Array, Marks, SomeArcs, SomeNodes, lazy

if TYPE_CHECKING:
    from cutwater.model.arcs import Edge
    from cutwater.model.graphs import Graph
    from cutwater.model.network import Frame, GraphNetwork, NamedNetwork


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
        return cast(Marks, self._instance.arcs.index.marked(self._own_side()))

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
        return cast(SomeNodes, self._instance.arcs.index.listed(self._parts.nodes))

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
        return self._flows or own_flows(self._instance, self._solution)

    @lazy
    def _parts(self) -> CutParts:
        arcs, cut = self._instance.arcs, self._solution.arcs.leaving(self._engine_side())
        own = len(arcs.tails)
        rows, nodes = (
            arcs.allowed(cut[cut < own]) // arcs.per_row,
            arcs.limited[cut[cut >= own] - own],
        )
        return CutParts(self._own_side(), rows, nodes)

    def _engine_side(self) -> Array:
        """The source side, with the second halves of the nodes that have a capacity."""
        if self._marks is not None:
            return self._marks
        solution = self._solution
        return solution.largest_side if self.side == "largest" else solution.smallest_side

    def _own_side(self) -> Array:
        arcs = self._instance.arcs
        side = self._engine_side()[: arcs.nodes].copy()
        if len(arcs.limited):  # The first half of a sink may be on the source's side.
            side[self._instance.sinks] = False
        return side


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
        arcs.index.claimed_marks(cut.source_side, "source_side"),
        row_numbers(cut.arcs, arcs, "arcs"),
        arcs.index.claimed_numbers(cut.nodes, "nodes"),
    )


def own_flows(instance: Instance, solution: Solution | BoundedSolution) -> Claimed:
    """Return the flows on the user's arcs, without the arcs that stand for node capacities."""
    arcs = instance.arcs
    return solution.flows[np.arange(len(arcs.tails))] if len(arcs.limited) else solution.flows


def by_row(arcs: Arcs, flows: Claimed) -> Claimed:
    """Convert flows by arc to flows by row. An undirected row gets the net flow of its two arcs."""
    if arcs.per_row == 1:
        return flows
    forward = np.arange(0, len(flows.whole), 2)
    return flows[forward] + -flows[forward + 1]
