"""Keeps a state's flow maximal while its excesses and capacities are edited.

The state's graph may be a ``Residual`` or a ``Lattice``.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cutwater.engine.flow.arc_list import NOTHING
from cutwater.engine.flow.budget import run
from cutwater.engine.flow.network_state import ResidualState
from cutwater.engine.flow.policy import maximise
from cutwater.engine.flow.solvers import resumed_bfs
from cutwater.kernels.searches.ties import Ties
from cutwater.kernels.solvers.incremental_bfs import Search, reoptimise
from cutwater.kernels.support.buffers import sparse_bytes
from cutwater.kernels.support.steps import StepCounter
from cutwater.kernels.topologies.journal import Journal, change_capacities, change_excess
from cutwater.results import Array

# With more changes than this for each node, solving the whole network again is quicker.
LOCAL_SHARE = 0.1
# A local edit may take this many steps for each node and arc. Most use far fewer.
LOCAL_BUDGET = 4
# After a large edit, incremental BFS runs first, with this many steps for each node and arc.
BULK_BUDGET = 20
_NO_AMOUNTS = np.empty(0, np.int64)


class Change(NamedTuple):
    """Amounts to add to the excess of some nodes, and to the capacities of some arcs.

    Nodes use the numbering of the state's graph, and ``arcs`` are slots in that graph. Both may
    repeat.
    """

    nodes: Array
    excess: Array
    tails: Array = NOTHING
    heads: Array = NOTHING
    arcs: Array = NOTHING
    capacities: Array = _NO_AMOUNTS

    def total(self) -> float:
        """The sum of the sizes of all the amounts."""
        return float(sum(abs(part).sum(dtype=float) for part in (self.excess, self.capacities)))


class EditableSolver:
    """Owns a ``state`` whose flow is maximal, and changes it in place."""

    def __init__(self, state: ResidualState) -> None:
        self.state = state
        self._search: Search | None = None

    @property
    def side(self) -> Array:
        """The source's side of a minimum cut. It takes a search if the last solver left none."""
        state = self.state
        if state.side is None:
            side = np.zeros(len(state.balance), np.uint8)
            side[state.own] = state.source_side()
            state.side = side
        return state.side

    def is_local(self, change: Change) -> bool:
        """Whether the change is small enough for ``edit_locally``."""
        return len(change.nodes) + len(change.arcs) <= max(LOCAL_SHARE * len(self.state.balance), 2)

    def new_journal(self) -> Journal:
        """An empty journal for one local edit. It may grow to about the size of the state."""
        return Journal(self.state.balance, self.side, max(len(self.state.balance), 1000))

    def edit_locally(self, change: Change, journal: Journal) -> bool:
        """Make the change, and reroute flow near it. The journal records all that happens.

        Returns whether the flow is maximal again. If it is not, ``solve`` must follow.
        """
        state = self.state
        self._apply(change, journal)
        touched = np.concatenate((change.nodes, change.tails, change.heads))
        excess, inside = state.balance[touched], self.side[touched] != 0
        steps = StepCounter(int(LOCAL_BUDGET * state.size))
        for roots in (touched[(excess > 0) & ~inside], touched[(excess < 0) & inside]):
            if len(roots):
                # An interrupted search keeps stale labels. So it is taken out of ``self._search``
                # while it runs, and put back only if it returns.
                search, self._search = self._search or Search(state.balance, steps, True), None
                solved = reoptimise(state.graph, search, journal, roots, steps)
                self._search = search
                if not solved:
                    return False
        return True

    def edit(self, change: Change) -> None:
        """Make a change of any size, and solve again from the old flow."""
        balance = self.state.balance
        self._apply(change, Journal(balance, sparse_bytes(len(balance)), 0))
        self.solve()

    def solve(self) -> None:
        """Make the flow maximal again, searching the whole graph."""
        self.state.side = None
        if not run(resumed_bfs, self.state, BULK_BUDGET):
            maximise(self.state)

    def ties(self, above: int, budget: int = 2**62) -> Ties:
        """Prepare searches that tell whether a node is tied to a terminal.

        A node is tied to the source if an excess reaches it, and to the sink if it reaches a
        deficit. Only excesses, deficits and residuals greater than ``above`` count.
        """
        return Ties(self.state.balance, self.side, above, StepCounter(budget))

    def _apply(self, change: Change, journal: Journal) -> None:
        graph = self.state.graph
        change_excess(journal, graph, change.nodes, change.excess)
        change_capacities(journal, graph, change.tails, change.arcs, change.capacities)
