"""The exact solution of one network: its value at once, and its cuts and flows on demand."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cutwater.errors import UnboundedError
from cutwater.kernels.layouts import SINK, SOURCE, group
from cutwater.kernels.search import search
from cutwater.networks.amounts import Amounts, exact_sum, from_units
from cutwater.networks.decomposition import settle
from cutwater.networks.graph import Graph
from cutwater.networks.preflow import Preflow, max_preflow
from cutwater.networks.refinement import Refinement
from cutwater.results import Array, Result, lazy


@dataclass(frozen=True, eq=False)
class Solution(Result):
    value: Fraction
    graph: Graph
    capacities: Amounts
    _solver: Preflow | Refinement
    _pickled = ("smallest_side", "largest_side", "flows")

    @lazy
    def smallest_side(self) -> Array:
        return self._solver.source_side()

    @lazy
    def largest_side(self) -> Array:
        return ~self._solver.sink_side()

    @lazy
    def flows(self) -> Amounts:
        solver = self._solver
        flows, shift = solver.flows() if isinstance(solver, Refinement) else (solver.flows(), 0)
        settle(self.graph, flows)
        return from_units(flows, shift, self.capacities)


def solve(
    graph: Graph,
    capacities: Amounts,
    method: str,
    name_path: Callable[[list[int]], list[object]] = list,
) -> Solution:
    if capacities.values.dtype.kind == "i":
        values = capacities.values
        if capacities.infinite is not None:
            values = np.where(capacities.infinite, np.int64(2**63 - 1), values)
        preflow = max_preflow(graph, values, method)
        if preflow is not None:
            value = Fraction(preflow.value, capacities.denominator)
            return Solution(value, graph, capacities, preflow)
    finite_cut = graph.leaving(_beyond_limits(graph, capacities, name_path))
    refinement = Refinement(graph, capacities, exact_sum(capacities.values[finite_cut]), method)
    side = refinement.source_side()
    solution = Solution(capacities[graph.leaving(side)].total(), graph, capacities, refinement)
    vars(solution)["smallest_side"] = side
    return solution


def _beyond_limits(
    graph: Graph, capacities: Amounts, name_path: Callable[[list[int]], list[object]]
) -> Array:
    """The nodes that the sources reach by infinite arcs alone, which must hold no sink."""
    reached: Array = graph.role == SOURCE
    if capacities.infinite is None:
        return reached
    arcs = np.flatnonzero(capacities.infinite)
    unlimited = group(len(reached), graph.tails[arcs], graph.heads[arcs])
    parent, order = search(unlimited, reached.view(np.uint8))
    sinks = np.asarray(order)[graph.role[order] == SINK]
    if len(sinks):
        path = [int(sinks[0])]
        while graph.role[path[-1]] != SOURCE:
            path.append(parent[path[-1]])
        raise unbounded(name_path(path[::-1]))
    return reached


def unbounded(path: list[object]) -> UnboundedError:
    shown = [*path[:10], ..., *path[-10:]] if len(path) > 21 else path
    route = ", ".join("..." if node is ... else repr(node) for node in shown)
    return UnboundedError(f"the flow is unbounded: nothing limits the path {route}", path)
