"""A listed network that turns out to be a matching."""

from __future__ import annotations

import numpy as np

from cutwater.engine.flow.excess_form import ExcessForm
from cutwater.engine.flow.listed_state import ListedState, with_flows
from cutwater.engine.flow.listing import ListedProblem
from cutwater.engine.flow.mated_state import MatedState, listed_parts
from cutwater.engine.flow.network_state import NetworkState
from cutwater.kernels.searches.arcs import assign_flows
from cutwater.kernels.topologies.neighbours import NONE
from cutwater.results import Array


class MatchedNetwork(MatedState, NetworkState):
    """A network's flow, stored as a mate for each node.

    Finding a cut needs a residual graph, which is built on demand.
    """

    def __init__(self, form: ExcessForm, side: Array) -> None:
        graph = form.adjacency(at_tails=True, at_heads=True)
        super().__init__(form.problem, *listed_parts(graph, side))
        self._first_excess = form.excess
        self._general: ListedState | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self.listed, np.asarray(self.mates()), self.pairs)

    def with_residuals(self) -> ListedState:
        if self._general is None:
            self._general = with_flows(ExcessForm(self.listed), self.inner_flows(), self.excess())
        return self._general

    def stranded(self) -> int:
        return int(np.maximum(self._first_excess, 0).sum()) - self.pairs

    def excess(self) -> Array:
        return np.where(np.asarray(self.mates()) == NONE, self._first_excess, 0)

    def reach(self, marks: Array, forward: bool, above: int, found_from: Array) -> Array:
        return self.with_residuals().reach(marks, forward, above, found_from)

    def inner_flows(self) -> Array:
        tails, heads, capacities, role = self.listed.columns
        flows: Array = assign_flows(
            tails, heads, capacities, self.mates(), np.ones(len(role), np.int64)
        )
        return flows


def _unpickled(problem: ListedProblem, mates: Array, pairs: int) -> MatchedNetwork:
    """Rebuild a pickled state from its mates, which are all that reading and editing need."""
    form = ExcessForm(problem)
    state = MatchedNetwork(form, np.asarray(form.matching_sides()))
    np.asarray(state.mates())[:], state.pairs = mates, pairs
    return state
