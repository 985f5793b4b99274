"""A network together with its sources and sinks: what the engine solves and the proof is about."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from cutwater.arithmetic.numbers import Claimed
from cutwater.calls.flows.readings import Model, check_reading, solve_some_reading
from cutwater.calls.flows.statements import flow_problem
from cutwater.calls.flows.supply_problem import SupplyProblem
from cutwater.choices import Method
from cutwater.engine.feasible import BoundedSolution, raised_from
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.solution import Solution, min_cut
from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts, zeros
from cutwater.inputs.arrays import as_list
from cutwater.kernels.topologies.neighbours import SINK, SOURCE
from cutwater.model.arcs import Arcs
from cutwater.model.edits import EditedArcs, read_edit
from cutwater.model.network import Network, arcs_of, network_of
from cutwater.proofs.flow import check_max_flow
from cutwater.results import Array, Result, cached, lazy


@dataclass(eq=False)
class Instance(Result):
    """A network with its sources and sinks.

    ``reading`` holds the arcs that were solved if the network has lower bounds. Their floats may
    have been read as decimals, as the module ``readings`` explains.
    """

    given: Network | EditedArcs
    sources: Array
    sinks: Array
    reading: Arcs | None = None

    @classmethod
    def of(cls, network: Network, source: object, sink: object) -> Instance:
        arcs = arcs_of(network)
        sources, sinks = _numbers(arcs, source, "source"), _numbers(arcs, sink, "sink")
        if shared := set(sources.tolist()) & set(sinks.tolist()):
            raise InputError(
                f"node {arcs.name(min(shared))!r} is both a source and a sink: "
                "choose different nodes for the two"
            )
        if arcs.lookalikes:
            arcs.forbid_lookalikes(sources, sinks)
        return cls(network, sources, sinks)

    @property
    def network(self) -> Network:
        return self.given if isinstance(self.given, Network) else self._edited_network

    @cached
    def arcs(self) -> Arcs:
        """The arcs that are solved."""
        return self.reading or arcs_of(self.network)

    @property
    def output_type(self) -> Amounts:
        """An empty ``Amounts``, which converts exact results to the user's type of number."""
        given = self.given
        outline = arcs_of(given) if isinstance(given, Network) else given.outline
        return (self.reading or outline).output_type()

    def solve(self, method: Method) -> tuple[Instance, Solution | BoundedSolution]:
        """Find a maximum flow. Returns the instance with its ``reading`` set, and the solution."""
        if self.arcs.lower is None:
            return self, min_cut(*self.with_split_nodes(), method, self.name_path)

        def solve(reading: Model) -> tuple[Instance, BoundedSolution]:
            instance = replace(self, reading=reading.arcs)
            return instance, instance._solve_above_lower(method)

        return solve_some_reading(Model(self.arcs, zeros(0)), solve)

    def update(
        self, solution: Solution | BoundedSolution, which: object, capacities: object
    ) -> tuple[Instance, Solution | BoundedSolution]:
        """The instance after an edit, and its solution."""
        before = self._editable()
        places, amounts = read_edit(before.outline, which, capacities)
        after = Instance(before.with_changes(places, amounts), self.sources, self.sinks)
        if isinstance(solution, BoundedSolution):
            return after.solve("auto")
        if (costs := before.outline.costs) is not None and costs.infinite is not None:
            is_allowed = costs.infinite[places] == 0
            places, amounts = places[is_allowed], amounts[is_allowed]
        return after, solution.update(places, amounts, after.name_path)

    def _editable(self) -> EditedArcs:
        given = self.given
        return EditedArcs.of(arcs_of(given)) if isinstance(given, Network) else given

    @lazy
    def _edited_network(self) -> Network:
        return network_of(self._editable().whole())

    def with_split_nodes(self) -> tuple[ArcList, Amounts]:
        """Return the engine's arcs and capacities. A node with a capacity is split by an arc."""
        arcs = self.arcs
        role = np.zeros(arcs.nodes + len(arcs.limited), np.uint8)
        role.put(self.sources, SOURCE)
        role.put(arcs.second_halves(self.sinks), SINK)
        return ArcList(*arcs.split_ends(), role), arcs.split_capacities()

    def _solve_above_lower(self, method: Method) -> BoundedSolution:
        """Find a flow that meets the lower bounds, and then raise it to a maximum flow.

        The first flow is a circulation through an extra node, with arcs to and from every terminal.
        """
        own, terminals = self.arcs, np.append(self.sources, self.sinks)
        assert own.lower is not None
        problem = SupplyProblem.of(own, zeros(own.nodes))
        start = problem.with_hub(terminals, terminals, zeros(1)).feasible(method)
        arcs, capacities = self.with_split_nodes()
        start, count = start[: len(arcs.tails)], len(own.tails)
        if len(own.limited):
            # A source's limit is on what leaves it, and a sink's on what enters.
            flows, values = Claimed(start.values[:count]), start.values.copy()
            for nodes, ends in ((self.sources, own.tails), (self.sinks, own.heads)):
                places = np.flatnonzero(np.isin(own.limited, nodes))
                values[count + places] = flows.totals_by(ends, own.nodes).whole[own.limited[places]]
            start = replace(start, values=values)
        return raised_from(
            start, arcs, capacities, problem.padded(own.lower), method, self.name_path
        )

    def name_path(self, path: list[int]) -> list[object]:
        # Second halves never lie on an unbounded path: only finite arcs lead to them.
        return [self.arcs.name(node) for node in path]

    def check(
        self,
        value: Fraction,
        flows: Claimed,
        source_side: Array,
        cut_rows: Array | None,
        cut_nodes: Array,
    ) -> None:
        """Check that a flow and a cut are legal and have this value.

        ``flows`` has a number for each arc, so it has two for an undirected row.
        """
        arcs, cut_arcs = self.arcs, cut_rows
        if arcs.per_row == 2 and cut_rows is not None:
            leaves = source_side.copy()
            leaves[cut_nodes] = False
            cut_arcs = 2 * cut_rows + ~leaves[arcs.tails[2 * cut_rows]]
        if arcs is not (stated := arcs_of(self.network)):
            check_reading(Model(stated, zeros(0)), Model(arcs, zeros(0)))
        problem = flow_problem(arcs, self.sources, self.sinks)
        check_max_flow(problem, value, flows, source_side, cut_arcs, cut_nodes)


def _numbers(arcs: Arcs, nodes: Any, what: str) -> Array:
    """Read one source or sink, or several, and return their node numbers."""
    names, listed = arcs.names, [nodes]
    if names is None and type(nodes) is int and 0 <= nodes < arcs.nodes:
        return np.array(listed, np.int32)
    is_scalar = isinstance(nodes, str | bytes) or getattr(nodes, "ndim", None) == 0
    several = isinstance(nodes, Iterable) and not is_scalar
    if several and (
        names is None or not isinstance(nodes, Hashable) or names.number(nodes) is None
    ):
        # More than this many must repeat a node, or name one that is not there.
        listed = list(islice(as_list(nodes), 2 * arcs.nodes + 1000))
        if len(listed) == 2 * arcs.nodes + 1000:
            raise InputError(f"there are far more {what}s than nodes: list each {what} once")
    if not listed:
        raise InputError(f"there must be at least one {what}")
    return arcs.index.numbers(listed, f"the {what}")
