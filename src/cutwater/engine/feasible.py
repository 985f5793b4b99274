"""Finds flows that meet supplies and lower bounds, by reducing them to maximum flow."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import Claimed
from cutwater.choices import Method
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.solution import NamePath, Solution, min_cut
from cutwater.exact.amounts import Amounts
from cutwater.exact.claims import claimed, exact_amounts
from cutwater.exact.combining import added, concatenate, in_common
from cutwater.kernels.topologies.neighbours import SOURCE
from cutwater.results import Array, Result, lazy


class Shortfall(NamedTuple):
    """Two sets of nodes, each of which shows that no flow is feasible.

    The ``overfull`` nodes supply ``amount`` more than can leave them. The ``starved`` nodes need
    ``amount`` more than can reach them. Both masks are as small as possible.
    """

    overfull: Array
    starved: Array
    amount: Fraction


def above_lower(
    arcs: ArcList, capacities: Amounts, lower: Amounts, supplies: Amounts
) -> tuple[Amounts, Amounts]:
    """The capacities and the supplies that are left once each arc carries its lower bound."""
    least, nodes = in_common([lower], as_floats=False)[0], len(arcs.role)
    inflow, outflow = (Claimed(least.values).totals_by(ends, nodes).whole for ends in arcs[1::-1])
    return added(capacities, least, -1), added(supplies, replace(least, values=inflow - outflow))


def feasible_flow(
    arcs: ArcList, capacities: Amounts, supplies: Amounts, method: Method = "auto"
) -> Amounts | Shortfall:
    """Find a flow that meets the supplies, or return a ``Shortfall`` if there is none."""
    nodes, ends = len(arcs.role), np.flatnonzero(supplies.values).astype(np.int32)
    sends, needs = supplies.values[ends] > 0, supplies[ends].arranged(abs)
    network = arcs.with_terminals(ends, sends)
    best = min_cut(network, concatenate(capacities, needs), method)
    if short := needs[sends].total() - best.value:
        return Shortfall(best.smallest_side[:nodes], ~best.largest_side[:nodes], short)
    return exact_amounts(best.flows, int)[: len(arcs.tails)]


@dataclass(frozen=True, eq=False)
class BoundedSolution(Result):
    """A maximum flow that respects lower bounds.

    The flow is the sum of ``_start``, a feasible flow, and ``_rest``, a maximum flow in the
    residual network of ``_start``.
    """

    value: Fraction
    arcs: ArcList
    _start: Amounts
    _rest: Solution

    @property
    def smallest_side(self) -> Array:
        return self._rest.smallest_side

    @property
    def largest_side(self) -> Array:
        return self._rest.largest_side

    @lazy
    def flows(self) -> Claimed:
        changes, count = exact_amounts(self._rest.flows, int), len(self.arcs.tails)
        return claimed(added(added(self._start, changes[:count]), changes[count:], -1))


def raised_from(
    start: Amounts,
    arcs: ArcList,
    capacities: Amounts,
    lower: Amounts,
    method: Method,
    name_path: NamePath,
) -> BoundedSolution:
    """Find a maximum flow from ``start``, which must be a flow within the bounds."""
    tails, heads, role = arcs
    residual = ArcList(np.append(tails, heads), np.append(heads, tails), role)
    rooms = concatenate(added(capacities, start, -1), added(start, lower, -1))
    rest = min_cut(residual, rooms, method, name_path)
    sent = start[role[tails] == SOURCE].total() - start[role[heads] == SOURCE].total()
    return BoundedSolution(sent + rest.value, arcs, start, rest)
