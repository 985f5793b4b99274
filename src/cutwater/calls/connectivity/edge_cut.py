"""The cuts that keep no flow, ``GlobalCut`` and ``TreeCut``, and the edges that they cut."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from cutwater.calls.connectivity.edge_set import EdgeSet
from cutwater.calls.flows.instance import Instance
from cutwater.calls.flows.scene import CutParts, Drawable, network_scene
from cutwater.cut import Cut
from cutwater.engine.cuts.connectivity import edge_counts, joining_flows
from cutwater.engine.flow.arc_list import ArcList
from cutwater.errors import InputError, VerificationError
from cutwater.exact.amounts import Number, number_text
from cutwater.model.arcs import Arcs
from cutwater.model.handed import row_numbers
from cutwater.model.network import Network, arcs_of
from cutwater.pictures.scenes import NetworkScene
from cutwater.proofs.connectivity import check_joined
from cutwater.proofs.faults import require_tight, require_value
from cutwater.proofs.handed import claimed_value
from cutwater.results import Array, lazy


def edge_set_of(network: Network, least: int) -> EdgeSet:
    arcs = arcs_of(network)
    if arcs.nodes < least:
        raise InputError(
            f"the network has too few nodes to cut: it needs at least {least}, not {arcs.nodes}"
        )
    if arcs.lower is not None or len(arcs.limited):
        raise InputError(
            "lower bounds and node capacities need a source and a sink: remove them from the "
            "network, or use min_cut"
        )
    arcs.forbid_lookalikes()
    return EdgeSet.of(arcs)


@dataclass(frozen=True, eq=False, repr=False)
class EdgeCut(Cut, Drawable):
    """The base of ``GlobalCut`` and ``TreeCut``, which are cuts that keep no flow."""

    value: Number
    """The total capacity of the arcs that are cut."""
    _whole: EdgeSet
    _units: Any
    _side: Array

    @lazy
    def source_side(self) -> Any:
        """The nodes on the side that the cut arcs leave.

        This is a boolean array with an item for each node, or a frozenset of names if the nodes
        have names.
        """
        return self._whole.arcs.index.marked(self._side.copy())

    @lazy
    def arcs(self) -> Any:
        """The arcs that are cut, which lead from ``source_side`` to the other nodes.

        This is an array of arc indices, which for a table of edges are row numbers. For a NetworkX
        graph, it is a list of edges.
        """
        return self._whole.arcs.some_rows(self._rows())

    def _rows(self) -> Array:
        arcs = self._whole.arcs
        leaving = ArcList(arcs.tails, arcs.heads, self._side).leaving(self._side)
        return arcs.allowed(leaving) // arcs.per_row

    def _drawn_arcs(self) -> Arcs:
        return self._whole.arcs

    def _scene_with(self, title: str, ends: tuple[Array, Array] | None) -> NetworkScene:
        cut = CutParts(source_side=self._side, rows=self._rows(), nodes=np.empty(0, int))
        return network_scene(self._whole.arcs, title, self.value, ends=ends, cut=cut)

    def _checked_side(self) -> Array:
        """Check that ``source_side``, ``arcs`` and ``value`` agree. Returns the side's marks."""
        whole, arcs = self._whole, self._whole.arcs
        side = arcs.index.claimed_marks(self.source_side, "source_side")
        if side.all() or not side.any():
            raise VerificationError("one side of the cut is empty")
        crossing = arcs.allowed(np.flatnonzero(side[arcs.tails] > side[arcs.heads]))
        if not np.array_equal(row_numbers(self.arcs, arcs, "arcs"), crossing // arcs.per_row):
            raise VerificationError("the arcs that are listed are not those that cross the cut")
        if arcs.capacities[crossing].is_infinite().any():
            raise VerificationError("an arc of the cut has no limit")
        capacity = arcs.capacities[crossing].total()
        require_value(claimed_value(self.value, capacity), capacity, "the arcs add up to")
        require_tight(Fraction(self._units) / whole.denominator, capacity)
        return side

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of value {number_text(self.value)}>"


class GlobalCut(EdgeCut):
    """The weakest cut of a whole network, as ``global_min_cut`` returns.

    ``value`` is the total capacity of the arcs that are cut.

    >>> cut = global_min_cut([[0, 5], [2, 0]])
    >>> cut.value, cut.source_side.tolist()
    (2, [False, True])
    """

    def verify(self) -> None:
        """Check that the cut has its stated value, and that no cut of the network has less.

        The check finds one flow for each node, and takes a few times as long as ``global_min_cut``
        did. Raises ``VerificationError`` if the check fails.
        """
        self._checked_side()
        edges = self._whole.edges
        # Searches never scan the sink's edges, so the node with the most edges is the best sink.
        sink = edge_counts(edges).argmax()
        sources, sinks = np.delete(np.arange(edges.nodes), sink), np.full(edges.nodes - 1, sink)
        values = np.full(len(sources), self._units, edges.forward.dtype)
        for way in [edges] if edges.backward is edges.forward else [edges, edges.turned()]:
            check_joined(way, sinks, sources, values, joining_flows, self._whole.name)

    def _scene(self) -> NetworkScene:
        return self._scene_with("Global minimum cut", None)


@dataclass(frozen=True, eq=False, repr=False)
class TreeCut(EdgeCut):
    """A minimum cut between two nodes, as ``CutTree.min_cut`` returns.

    ``value`` is the total capacity of the arcs that are cut.

    >>> cut = cut_tree([[0, 5], [5, 0]]).min_cut(1, 0)
    >>> cut.value, cut.source_side.tolist()
    (5, [False, True])
    """

    _instance: Instance

    def verify(self) -> None:
        """Check that the cut is minimal, by finding a flow of the same value between its two nodes.

        Raises ``VerificationError`` if the check fails.
        """
        side, (instance, flow) = self._checked_side(), self._instance.solve("auto")
        instance.check(flow.value, flow.flows, side, None, instance.sources[:0])

    def _scene(self) -> NetworkScene:
        return self._scene_with("Minimum cut", (self._instance.sources, self._instance.sinks))
