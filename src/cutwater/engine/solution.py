"""The exact solution of one problem: its value at once, and its cuts and flows on demand."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cutwater.choices import Method
from cutwater.engine.arc_list import ArcList, listed
from cutwater.engine.decomposition import settle
from cutwater.engine.folding import TooLarge
from cutwater.engine.problem import Bipartite
from cutwater.engine.refinement import Refinement
from cutwater.errors import UnboundedError
from cutwater.exact.amounts import Amounts, exact_sum, from_units, on_one_scale
from cutwater.kernels.searches.reach import reach
from cutwater.kernels.topologies.neighbours import SINK, SOURCE, group
from cutwater.results import Array, Result, lazy


@dataclass(frozen=True, eq=False)
class Solution(Result):
    """``value`` is the least that a source side costs: the capacity of the arcs that leave it,
    less the weights of its nodes. ``numbers`` are the capacities, or else the weights.
    """

    value: Fraction
    arcs: ArcList
    numbers: Amounts
    is_weighted: bool
    _solver: Refinement
    _pickled = ("smallest_side", "largest_side", "flows")

    @lazy
    def smallest_side(self) -> Array:
        return self._solver.source_side()

    @lazy
    def largest_side(self) -> Array:
        return ~self._solver.sink_side()

    @lazy
    def flows(self) -> Amounts:
        flows = from_units(*self._solver.flows(), self.numbers)
        return _settled(self.arcs, flows, self.numbers if self.is_weighted else None)


def min_cut(
    arcs: ArcList,
    capacities: Amounts,
    method: Method,
    name_path: Callable[[list[int]], list[object]] = list,
) -> Solution:
    with suppress(TooLarge):
        whole = Refinement.of_whole_capacities(arcs, capacities, method)
        return Solution(whole.value(capacities), arcs, capacities, False, whole)
    finite_cut = arcs.leaving(_beyond_limits(arcs, capacities, name_path))
    bound = exact_sum(capacities.values[finite_cut])
    refined = Refinement.of_capacities(arcs, capacities, bound, method)
    return Solution(refined.value(capacities), arcs, capacities, False, refined)


def max_closure(arcs: ArcList, weights: Amounts, method: Method) -> Solution:
    """No arc has a limit, and each node has a weight. The source side is a heaviest closure."""
    refined = Refinement.of_weights(arcs, weights, method)
    return Solution(refined.value(weights), arcs, weights, True, refined)


class GridClosure:
    """The same for the arcs of a grid, which are never listed on ordinary input."""

    def __init__(self, cells: Bipartite, weights: Amounts, method: Method) -> None:
        self.cells, self.weights = cells, weights
        self.refined = Refinement.of_weights(cells, weights, method)
        self.value = self.refined.value(weights)

    def smallest_side(self) -> Array:
        return self.refined.source_side()

    def used_arcs(self) -> tuple[Array, Array, Amounts]:
        """The tails, heads and flows of the arcs that carry a maximum flow."""
        first = self.refined.first
        if first is self.refined.last:
            tails, heads, units = first.state.used_arcs()
            arcs = ArcList(tails, heads, np.zeros(len(self.cells.side), np.uint8))
            flows = _settled(arcs, from_units(units, first.shift, self.weights), self.weights)
        else:
            arcs = listed(self.cells)
            flows = max_closure(arcs, self.weights, "auto").flows
        used = np.flatnonzero(flows.values)
        return arcs.tails[used], arcs.heads[used], flows[used]


def _settled(arcs: ArcList, flows: Amounts, weights: Amounts | None) -> Amounts:
    if weights is None:
        settle(arcs, flows.values)
        return flows
    (units, excess), denominator = on_one_scale(flows, weights)
    units = units.astype(np.promote_types(units.dtype, excess.dtype), copy=False)
    # A node that weighs minus infinity takes any amount, as a sink does.
    settle(arcs._replace(role=weights.is_infinite(-1) * np.uint8(SINK)), units, excess)
    return Amounts(units, denominator, flows.kind)


def _beyond_limits(
    arcs: ArcList, capacities: Amounts, name_path: Callable[[list[int]], list[object]]
) -> Array:
    """The nodes that the sources reach by infinite arcs alone, which must hold no sink."""
    reached: Array = arcs.role == SOURCE
    if capacities.infinite is None:
        return reached
    infinite, found_from = np.flatnonzero(capacities.infinite), np.empty(len(reached), np.int32)
    unlimited = group(len(reached), arcs.tails[infinite], arcs.heads[infinite])
    order = np.asarray(reach(unlimited, None, reached.view(np.uint8), True, 0, found_from))
    sinks = order[arcs.role[order] == SINK]
    if len(sinks):
        path = [int(sinks[0])]
        while arcs.role[path[-1]] != SOURCE:
            path.append(int(found_from[path[-1]]))
        raise _unbounded(name_path(path[::-1]))
    return reached


def _unbounded(path: list[object]) -> UnboundedError:
    shown = [*path[:10], ..., *path[-10:]] if len(path) > 21 else path
    route = ", ".join("..." if node is ... else repr(node) for node in shown)
    return UnboundedError(f"the flow is unbounded: nothing limits the path {route}", path)
