"""The solvers of the general state. Each is a kernel behind one signature.

A solver advances the state until the flow is maximal or its budget of ``steps`` is spent, and
returns whether the flow is maximal. It always leaves a valid state, so another can go on from it.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from cutwater.engine.flow.network_state import ResidualState
from cutwater.engine.flow.sampling import sample_of
from cutwater.kernels.solvers import incremental_bfs as incremental_bfs_kernel
from cutwater.kernels.solvers import pseudoflow as pseudoflow_kernel
from cutwater.kernels.solvers import push_relabel as push_relabel_kernel
from cutwater.kernels.solvers import sweep as sweep_kernel
from cutwater.kernels.solvers.balancing import Balancer
from cutwater.kernels.solvers.dinic import Dinic
from cutwater.kernels.solvers.edmonds_karp import EdmondsKarp
from cutwater.kernels.support.steps import StepCounter
from cutwater.kernels.topologies.forest import Forest
from cutwater.kernels.topologies.lattice import Lattice
from cutwater.kernels.topologies.renumbering import breadth_first
from cutwater.kernels.topologies.residual import Residual
from cutwater.kernels.topologies.turning import turn_round
from cutwater.limits import MAX_ARCS
from cutwater.results import Array

Solver = Callable[[ResidualState, StepCounter], bool]

# The share of nodes with an excess or a deficit that counts as many. The value is not critical, as
# in most networks the share is near 0 or near 1.
_MANY_TERMINALS = 0.4
# Each pass of balancing keeps one row of an image, or one slice of a volume, in the cache. More
# passes are worth making as long as all their rows fit.
_FEWEST_PASSES, _MOST_PASSES, _ARCS_IN_CACHE = 6, 32, 1 << 19


def _has_many_terminals(excess: Array) -> bool:
    """Whether a large share of the nodes have an excess or a deficit."""
    return bool(np.count_nonzero(excess) > _MANY_TERMINALS * len(excess))


def incremental_bfs(state: ResidualState, steps: StepCounter) -> bool:
    """Run incremental BFS. If many nodes have an excess or a deficit, a sweep goes first."""
    if _has_many_terminals(state.excess()) and state.can_gather_deficits():
        state.kernel(sweep_kernel.sweep)(state.graph, state.balance, steps)
    return resumed_bfs(state, steps)


def balanced_bfs(state: ResidualState, steps: StepCounter) -> bool:
    """Run incremental BFS. A grid with many excesses and deficits is balanced first.

    A list of arcs is never balanced, because balancing leaves cycles of flow that would have to be
    removed.
    """
    lattice, balance = state.graph, state.balance
    is_listed = state.problem.topology is not None
    if is_listed or not isinstance(lattice, Lattice) or not _has_many_terminals(state.excess()):
        return incremental_bfs(state, steps)
    table = lattice.table()
    # The balancer works in 16-bit numbers. Choose its unit so that the total residual of a typical
    # cell fits 14 bits.
    widths = np.sort(table[sample_of(len(table))].sum(axis=1, dtype=float))
    shift = max(int(widths[len(widths) * 9 // 10]).bit_length() - 14, 0)
    # Rounding may add a unit of excess for each arc, and the sums must stay within 64 bits.
    if table.size << shift < 2**57:
        passes = _ARCS_IN_CACHE // (lattice.margin * table.shape[1])
        passes = min(max(passes, _FEWEST_PASSES), _MOST_PASSES)
        Balancer(lattice, balance, shift).run(table, passes, StepCounter())
    return resumed_bfs(state, steps)


def resumed_bfs(state: ResidualState, steps: StepCounter) -> bool:
    """Run incremental BFS alone. A sweep would only disturb a flow that is nearly maximal."""
    side = np.empty(len(state.balance), np.uint8)
    solved = state.kernel(incremental_bfs_kernel.solve)(state.graph, state.balance, side, steps)
    state.side = side if solved else None
    return solved


def pseudoflow(state: ResidualState, steps: StepCounter) -> bool:
    forest = Forest(len(state.balance))
    forest.plant(state.balance)
    side = np.empty(len(state.balance), np.uint8)
    solved = state.kernel(pseudoflow_kernel.solve)(state.graph, forest, side, True, steps)
    forest.read_excess(state.balance)
    state.side = side if solved else None
    return solved


def push_relabel(state: ResidualState, steps: StepCounter) -> bool:
    return push_relabel_kernel.solve(state.graph, state.balance, steps)


def gather(state: ResidualState, steps: StepCounter) -> bool:
    """Sweep from the far ends of the network inward, and finish by push-relabel.

    The sweep gathers either the excess or the deficits at a few nodes. Push-relabel then moves
    whichever of the two is still spread out.
    """
    graph, balance = state.graph, state.balance
    if not state.can_gather_deficits():
        return False
    if not isinstance(graph, Residual):
        sweep_kernel.sweep(graph, balance, steps)
    elif found := breadth_first(graph, len(balance), MAX_ARCS):
        sweep_kernel.sweep_inward(graph, balance, *found, steps)
    more_deficits = np.count_nonzero(balance < 0) > np.count_nonzero(balance > 0)
    return (backward(push_relabel) if more_deficits else push_relabel)(state, steps)


def backward(solver: Solver) -> Solver:
    """Wrap a solver to run on the reversed network, so that deficits move towards the excess."""

    def solve(state: ResidualState, steps: StepCounter) -> bool:
        if not state.can_gather_deficits():
            return False
        turn_round(state.graph, state.balance, StepCounter())
        solved = solver(state, steps)
        turn_round(state.graph, state.balance, StepCounter())
        state.side = None
        return solved

    return solve


def dinic(state: ResidualState, steps: StepCounter) -> bool:
    assert isinstance(state.graph, Residual)
    return Dinic(state.graph, state.balance, steps).solve()


def edmonds_karp(state: ResidualState, steps: StepCounter) -> bool:
    assert isinstance(state.graph, Residual)
    return EdmondsKarp(state.graph, state.balance, steps).solve()
