"""A rounded problem on a list of arcs: either capacities, or weights on nodes as in a closure."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cutwater.choices import Method
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.excess_form import TooLarge
from cutwater.engine.flow.forest_state import ForestState
from cutwater.engine.flow.listing import ListedProblem
from cutwater.engine.flow.network_state import NetworkState
from cutwater.engine.flow.policy import form_for, solve_closure, solve_network
from cutwater.engine.flow.problem import Cells, Problem
from cutwater.engine.rounding.rounded_problem import Leftovers, RoundedProblem
from cutwater.exact.amounts import Amounts, times_two_to
from cutwater.exact.patched import Patched
from cutwater.exact.rounding import (
    Rounded,
    coarse_enough,
    finest_bit_of,
    split,
    to_units,
    upper_sum,
    whole_units,
)
from cutwater.kernels.topologies.neighbours import ABSENT, INNER, SINK, SOURCE
from cutwater.results import Array

_UNLIMITED = np.int64(2**62)


@dataclass(eq=False)
class RoundedNetwork(RoundedProblem):
    """A network or a closure, solved in units of ``2**shift``."""

    topology: ArcList | Cells
    role: Array
    table: Patched  # The exact capacities, or the weights of the nodes if ``is_weighted``.
    is_weighted: bool
    method: Method
    state: NetworkState
    units: Array | Rounded  # The table in whole units.
    shift: int = 0
    ceiling: int = 0  # Rounded and edited numbers are cut down to this, and so is infinity.
    inexact: int = 0  # How many numbers lost something to rounding.
    supply: int = 0  # The units on the arcs out of the sources.
    demand: int = 0  # The units on the arcs into the sinks, before any edit.
    stranded: int = 0  # The excess that is left in the state.
    widest: int = 0  # No inner arc has more units.

    @property
    def numbers(self) -> Amounts:
        return self.table.whole

    def rounded_value(self) -> Fraction:
        """The value of the rounded flow. For a closure, that is minus the best weight."""
        return times_two_to(self.supply - self.stranded, self.shift, self.table.base.denominator)

    def max_correction(self) -> int:
        """The most units by which making the flow exact can change any arc.

        Each rounded number accounts for one unit, and so does each node: see ``drain_trees``.
        """
        return self.inexact + len(self.role)

    def merge_threshold(self) -> int:
        # Two opposite arcs share one residual. Doubling ensures that one arc of the two has room
        # for the whole correction.
        return 2 * self.max_correction()

    def finest_bit(self) -> int:
        if self.table.base.values.dtype.kind != "f":
            return 0
        return min(self.shift, finest_bit_of(self.numbers.values)) if self.inexact else self.shift

    def rest(self, indices: Array) -> Array:
        """What rounding took from the absolute value of each number at these indices."""
        return split(abs(self.table[indices].values), self.shift, self.ceiling)[1]

    def flows_near(self, undecided: Array) -> tuple[ArcList, Array | None, Array]:
        """The arcs at the undecided nodes, their indices (None on a grid) and their flows."""
        if isinstance(self.state, ForestState) and self.state.form is None:
            return self.state.flows_in_grid(undecided, self.numbers.values != 0)
        return self.state.flows_near(undecided)

    def leftovers(self, undecided: Array, nodes: Array) -> tuple[list[Leftovers], list[Leftovers]]:
        (tails, heads, _), near, flows = self.flows_near(undecided)
        near = np.arange(len(flows)) if near is None else near
        if self.is_weighted:
            room, rest = _UNLIMITED - flows, self.rest(nodes)
            rests = self.at_terminals(nodes, np.where(self.numbers.values[nodes] > 0, rest, -rest))
        else:
            room, rests = self.units[near] - flows, Leftovers(tails, heads, self.rest(near), near)
            rests.amounts[room > self.inexact] = 0
        return [Leftovers(tails, heads, room, near), Leftovers(heads, tails, flows, ~near)], [rests]


def solve_unrounded(arcs: ArcList, capacities: Amounts, method: Method) -> RoundedNetwork:
    """Solve a network of integers as they are. Raises ``TooLarge`` if they do not fit."""
    units, infinite = capacities.values, capacities.infinite
    if units.dtype.kind != "i":
        raise TooLarge
    if infinite is not None:
        units = np.where(infinite, _UNLIMITED, units)
    return _solved_network(arcs, Patched(capacities), method, units)


def solve_rounded(
    arcs: ArcList, capacities: Amounts, method: Method, bound: Fraction | None = None
) -> RoundedNetwork:
    """Round a network's capacities to the finest unit that fits 64 bits, and solve it.

    ``bound`` is an upper bound on the flow, on the scale of ``capacities.values``. It is needed
    only if some capacity is infinite.
    """
    values, infinite = capacities.values, capacities.infinite
    at_terminals = arcs.touching(arcs.role != INNER)
    if bound is None:
        bound = upper_sum(
            values.take(
                at_terminals.compress(arcs.role.take(arcs.tails.take(at_terminals)) == SOURCE)
            )
        )
    total = upper_sum(values.take(at_terminals), bound)
    if infinite is not None:
        total += bound * int(np.count_nonzero(infinite[at_terminals]))
    units, inexact = _rounded(capacities, max(total, bound), bound)
    solved = _solved_network(arcs, units.amounts, method, units)
    solved.shift, solved.ceiling, solved.inexact = units.shift, units.ceiling, inexact
    return solved


def solve_weights(topology: ArcList | Cells, weights: Amounts, method: Method) -> RoundedNetwork:
    """Solve a closure. Its weights are rounded unless they are finite 32-bit integers."""
    if isinstance(topology, Cells):  # Absent cells count as sinks, so they are never undecided.
        role = (np.asarray(topology.side) == ABSENT) * np.uint8(SINK)
    else:
        role = topology.role
    units: Array | Rounded = weights.values
    shift, ceiling, inexact = 0, int(_UNLIMITED), 0
    if weights.values.dtype != np.int32 or weights.infinite is not None:
        gains = upper_sum(np.maximum(weights.values, 0))
        units, inexact = _rounded(weights, gains, gains)
        shift, ceiling = units.shift, units.ceiling
    kind = Problem if isinstance(topology, Cells) else ListedProblem
    state = solve_closure(kind(topology, None, np.asarray(units)), method)
    solved = RoundedNetwork(topology, role, Patched(weights), True, method, state, units)
    solved.shift, solved.ceiling, solved.inexact = shift, ceiling, inexact
    solved.stranded = state.stranded()
    return solved


def _rounded(numbers: Amounts, total: Fraction, bound: Fraction) -> tuple[Rounded, int]:
    """The numbers in a unit in which ``total`` fits, and how many of them lost something."""
    shift = coarse_enough(total, numbers.values)
    # The ceiling is above any flow. It is a power of two, so that a float holds it exactly.
    ceiling = 1 << whole_units(bound, shift).bit_length()
    units, inexact = to_units(numbers, shift, ceiling)
    return Rounded(Patched(numbers), shift, ceiling, units), inexact


def _solved_network(
    arcs: ArcList, table: Patched, method: Method, units: Array | Rounded
) -> RoundedNetwork:
    form = form_for(ListedProblem(arcs, units), method)
    totals, state = form.totals, solve_network(form, method)
    solved = RoundedNetwork(arcs, arcs.role, table, False, method, state, units)
    solved.supply, solved.demand, solved.widest = totals.supply, totals.demand, totals.most
    # Terminal arcs went into the state uncapped. An edit rounds the old capacities again, so the
    # ceiling must be high enough to leave those arcs unchanged.
    solved.ceiling = min(max(form.ceiling, 2 * totals.supply, 2 * totals.demand), 2**61)
    solved.stranded = state.stranded()
    return solved
