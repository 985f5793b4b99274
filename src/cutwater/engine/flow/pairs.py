"""The values of maximum flows between many pairs of nodes, from copies of one residual graph."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.budget import run
from cutwater.engine.flow.excess_form import ExcessForm, ceiling_for
from cutwater.engine.flow.listed_state import listed_state
from cutwater.engine.flow.listing import ListedProblem
from cutwater.engine.flow.policy import maximise
from cutwater.engine.flow.solvers import push_relabel
from cutwater.exact.amounts import Amounts, has_fractions
from cutwater.results import Array

# Between two ordinary nodes, the arcs at one of them usually limit the flow. Push-relabel then
# needs little more than its first search.
PUSH_RELABEL_BUDGET = 25


class PairFlows:
    """Finds the maximum flow value between any two nodes of one network.

    The capacities are ``units / denominator``. The units must add up to less than ``2**62`` at each
    node.
    """

    def __init__(self, arcs: ArcList, units: Array, denominator: int) -> None:
        form = ExcessForm(ListedProblem(arcs, units))
        form.ceiling = ceiling_for(form.totals.most)  # Any pair may fill any arc.
        self._with_no_flow, self._denominator = listed_state(form), denominator
        self._out, self._into = np.zeros((2, len(arcs.role)), np.int64)
        np.add.at(self._out, arcs.tails, units)
        np.add.at(self._into, arcs.heads, units)

    def value(self, source: int, sink: int) -> Fraction:
        """The most that can flow from the source to the sink."""
        state = self._with_no_flow.copy()
        start, end = state.numbers_of(np.array([source, sink]))
        most = min(self._out.item(source), self._into.item(sink))
        state.balance[start], state.balance[end] = most, -most
        if not run(push_relabel, state, PUSH_RELABEL_BUDGET):
            maximise(state)
        return Fraction(most - state.stranded(), self._denominator)


def pairs_of(nodes: int, tails: Array, heads: Array, capacities: Amounts) -> PairFlows | None:
    """Build ``PairFlows``, or return None if the capacities are infinite or do not fit 64 bits."""
    if capacities.infinite is not None or has_fractions(capacities.values) or not len(tails):
        return None
    whole = capacities.as_integers()
    if whole.values.dtype == object:
        return None
    if max(np.bincount(ends, whole.values).max() for ends in (tails, heads)) > 0.99 * 2**62:
        return None
    arcs = ArcList(tails, heads, np.zeros(nodes, np.uint8))
    return PairFlows(arcs, whole.values, whole.denominator)
