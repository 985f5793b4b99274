"""The exact solution of one problem: its value at once, and its cuts and flows on demand."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import Claimed
from cutwater.choices import Method
from cutwater.engine.edits.history import Version
from cutwater.engine.edits.network_editor import edited_network
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.excess_form import TooLarge
from cutwater.engine.flow.problem import Cells
from cutwater.engine.rounding.lifting import lift
from cutwater.engine.rounding.refinement import Refinement
from cutwater.engine.rounding.rounded_network import (
    RoundedNetwork,
    solve_rounded,
    solve_unrounded,
    solve_weights,
)
from cutwater.errors import UnboundedError, listing
from cutwater.exact.amounts import Amounts
from cutwater.exact.rounding import upper_sum
from cutwater.kernels.searches.reach import reach
from cutwater.kernels.topologies.neighbours import SINK, SOURCE, group
from cutwater.results import Array, Result, is_read, lazy

NamePath = Callable[[list[int]], list[object]]


@dataclass(eq=False)
class Solution(Result):
    """A minimum cut of a network, whose capacity is ``value``."""

    value: Fraction
    arcs: ArcList
    _solved: RoundedNetwork | Version[RoundedNetwork]

    @lazy
    def smallest_side(self) -> Array:
        """True for each node of the smallest source side."""
        solved = self._solved
        # Edits go through the version, which this property's lock keeps from being made meanwhile.
        if isinstance(solved, RoundedNetwork) and not is_read(self, "_version"):
            side: Array = solved.state.source_side() | (solved.role == SOURCE)
            return side
        return self._version.read(Refinement.source_side)

    @lazy
    def largest_side(self) -> Array:
        """True for each node of the largest source side."""
        return ~self._version.read(Refinement.sink_side)

    @lazy
    def flows(self) -> Claimed:
        """A maximum flow on the arcs, which has no cycles."""
        return self._version.read(_lifted)[1]

    def update(self, arcs: Array, capacities: Amounts, name_path: NamePath) -> Solution:
        """Return the solution after ``arcs`` get new ``capacities``. No arc may be repeated."""
        table = self._version.solved.first.table.with_changes(arcs, capacities)
        if (edited := edited_network(self._version, table, arcs)) is None:
            return min_cut(self.arcs, table.whole, "auto", name_path)
        version, keeps_cuts = edited
        return Solution(self.value if keeps_cuts else version.read(_value), self.arcs, version)

    def __reduce__(self) -> tuple[object, ...]:
        return Solution, (self.value, self.arcs, self._version)

    @lazy
    def _version(self) -> Version[RoundedNetwork]:
        """The editable form of the solution. An unrounded problem makes it only on demand."""
        solved = self._solved
        return solved if isinstance(solved, Version) else _first_version(solved)


def min_cut(
    arcs: ArcList, capacities: Amounts, method: Method, name_path: NamePath = list
) -> Solution:
    """Solve a network. ``name_path`` names the nodes of an unbounded path, for the error."""
    try:
        solved = solve_unrounded(arcs, capacities, method)
    except TooLarge:
        bound = None
        if capacities.infinite is not None:
            finite_cut = arcs.leaving(require_bounded(arcs, capacities, name_path))
            bound = upper_sum(capacities.values[finite_cut])
        version = _first_version(solve_rounded(arcs, capacities, method, bound))
        return Solution(_value(version.solved), arcs, version)
    return Solution(solved.rounded_value(), arcs, solved)


def _first_version(solved: RoundedNetwork) -> Version[RoundedNetwork]:
    return Version.of(Refinement(solved), max(solved.supply, solved.demand))


class Moves(NamedTuple):
    """The proof of a closure: the amounts of weight that move along some arcs.

    ``indices`` are the places of those arcs in the problem's list, if it has one.
    """

    indices: Array
    tails: Array
    heads: Array
    amounts: Claimed


@dataclass(frozen=True, eq=False)
class ClosureSolution(Result):
    """The closures of maximum weight, ``value``, as masks of nodes.

    ``members`` is the smallest such closure, and ``most_members`` is the largest.
    """

    value: Fraction
    _solver: Refinement[RoundedNetwork]
    _pickled = ("members", "most_members", "moves")

    @lazy
    def members(self) -> Array:
        return self._solver.source_side()

    @lazy
    def most_members(self) -> Array:
        return ~self._solver.sink_side()

    @lazy
    def moves(self) -> Moves:
        (tails, heads, _), flows = _lifted(self._solver)
        used = flows.used()
        return Moves(used, tails[used], heads[used], flows[used])


def max_closure(topology: ArcList | Cells, weights: Amounts, method: Method) -> ClosureSolution:
    """Find the heaviest sets of nodes that no arc leaves."""
    refined = Refinement(solve_weights(topology, weights, method))
    return ClosureSolution(-_value(refined), refined)


def _value(refined: Refinement[RoundedNetwork]) -> Fraction:
    """The exact capacity of a minimum cut or, for a closure, minus the best weight."""
    first = refined.first
    if not first.inexact:
        return first.rounded_value()
    if first.is_weighted:
        return -first.numbers[refined.source_side()].total()
    assert isinstance(first.topology, ArcList)
    return first.table[first.topology.leaving(refined.source_side())].total()


def _lifted(refined: Refinement[RoundedNetwork]) -> tuple[ArcList, Claimed]:
    """Return the arcs and an exact maximum flow on them.

    For a closure, nodes may keep an excess or a deficit. For a closure on a grid, only the arcs
    that the proof needs are listed.
    """
    return lift(refined.first, *refined.corrections())


def require_bounded(arcs: ArcList, capacities: Amounts, name_path: NamePath) -> Array:
    """Mark the nodes that the sources reach by infinite arcs. Raises if a sink is among them."""
    reached: Array = arcs.role == SOURCE
    infinite, found_from = (
        np.flatnonzero(capacities.is_infinite()),
        np.empty(len(reached), np.int32),
    )
    unlimited = group(len(reached), arcs.tails[infinite], arcs.heads[infinite])
    order = np.asarray(reach(unlimited, None, reached.view(np.uint8), True, 0, found_from))
    sinks = order[arcs.role[order] == SINK]
    if len(sinks):
        path = [int(sinks[0])]
        while arcs.role[path[-1]] != SOURCE:
            path.append(int(found_from[path[-1]]))
        names = name_path(path[::-1])
        raise UnboundedError(
            f"the flow is unbounded: nothing limits the path {listing(names)}", names
        )
    return reached
