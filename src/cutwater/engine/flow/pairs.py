"""The values of maximum flows between many pairs of nodes, from copies of one residual graph."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property

import numpy as np

from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.budget import run
from cutwater.engine.flow.excess_form import ExcessForm, ceiling_for
from cutwater.engine.flow.listed_state import ListedState, listed_state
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
        self._arcs, self._units, self._denominator = arcs, units, denominator
        self._out, self._into = np.zeros((2, len(arcs.role)), np.int64)
        np.add.at(self._out, arcs.tails, units)
        np.add.at(self._into, arcs.heads, units)

    def value(self, source: int, sink: int) -> Fraction:
        """The most that can flow from the source to the sink.

        If less can enter the sink than can leave the source, it solves the reversed network, which
        strands less excess.
        """
        if self._out[source] <= self._into[sink]:
            state, most, ends = self._forward.copy(), self._out.item(source), [source, sink]
        else:
            state, most, ends = self._backward.copy(), self._into.item(sink), [sink, source]
        start, end = state.numbers_of(np.array(ends))
        state.balance[start], state.balance[end] = most, -most
        if not run(push_relabel, state, PUSH_RELABEL_BUDGET):
            maximise(state)
        return Fraction(most - state.stranded(), self._denominator)

    @cached_property
    def _forward(self) -> ListedState:
        return self._with_no_flow(self._arcs)

    @cached_property
    def _backward(self) -> ListedState:
        tails, heads, role = self._arcs
        return self._with_no_flow(ArcList(heads, tails, role))

    def _with_no_flow(self, arcs: ArcList) -> ListedState:
        form = ExcessForm(ListedProblem(arcs, self._units))
        form.ceiling = ceiling_for(form.totals.most)  # Any pair may fill any arc.
        return listed_state(form)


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
