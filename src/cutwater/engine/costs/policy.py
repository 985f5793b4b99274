"""Chooses the solvers for a network with costs.

Cost scaling is quick to come near the optimum and slow to reach it, and the simplex method is the
other way round. So a few coarse phases of scaling give the simplex method its first tree.
"""

import math

import numpy as np

from cutwater.engine.costs.bipartite import start_from_table
from cutwater.engine.costs.state import COST_BITS, CostProblem, CostState, network_simplex
from cutwater.engine.flow.sampling import sample_of
from cutwater.kernels.solvers.cost_scaling import Scaling
from cutwater.kernels.solvers.shortest_paths import Paths
from cutwater.kernels.support.scans import sum_of_positives
from cutwater.kernels.support.steps import StepCounter
from cutwater.kernels.topologies.priced import Priced
from cutwater.results import Array

# With fewer arcs than this, setting up anything but the simplex method takes longer than it saves.
FEW_ARCS = 2000
# Above this many arcs a node, scaling looks only at so many of the cheapest.
DENSE, KEPT = 20, 8
# Shortest paths are tried where there are this many arcs for each pair of an excess and a deficit.
FEW_TERMINALS = 32
# They go on while they promise to end within this many steps an arc, times the square
# root of the arcs, which is about what scaling takes. The first look comes after this share.
PATHS_BUDGET, FIRST_LOOK = 0.5, 1 / 30
# At first they ignore amounts this many bits below the least supply, if that is at least so many
# units. On roads, 3 to 5 measure alike, and a second such step loses what the first gains.
SMALL_BITS, LEAST_SMALL = 3, 64
# Each phase is this many bits finer than the last, and the first up to this many finer than a
# typical cost. One bit more or less measures alike.
PHASE_BITS, FIRST_BITS = 5, 7
# The simplex method starts from the arcs within this many tolerances of being worth their cost.
NEAR = 8
_UNIT_BITS = 16  # Costs are scaled up to about this, so that tolerances are whole.


def solve_costs(task: CostProblem) -> CostState:
    state, arcs, nodes = CostState(task), len(task.tails), len(task.excess)
    is_dense = arcs > DENSE * nodes
    if arcs >= FEW_ARCS and start_from_table(state):
        if not state.is_optimal():
            network_simplex(state, below=1)
        return state
    if arcs < FEW_ARCS:
        network_simplex(state)
        return state
    sizes = np.sort(abs(task.costs[sample_of(arcs)]))
    sizes = sizes[: max(len(sizes) * KEPT * nodes // arcs, 1)] if is_dense else sizes
    kept = _promising(task, sizes[-1]) if is_dense else slice(None)
    sizes = sizes[sizes > 0]
    typical = int(sizes[len(sizes) * 7 // 8] if len(sizes) else state.dearest).bit_length()
    finer = max(min(_UNIT_BITS - typical, COST_BITS - (state.dearest * nodes).bit_length()), 0)
    graph = Priced(state.prices, state.excess, stranded := np.zeros_like(state.excess))
    capacities = task.capacities[kept]
    graph.insert(task.tails[kept], task.heads[kept], task.costs[kept] << finer, capacities)
    senders, takers = (int(np.count_nonzero(sign * task.excess > 0)) for sign in (1, -1))
    has_few_terminals = FEW_TERMINALS * senders * takers < min(arcs, KEPT * nodes)
    is_solved = has_few_terminals and _by_large_paths_first(graph, state, stranded)
    tolerance = max(typical + finer - _precision(nodes), 0)
    if not is_solved:
        scaling = Scaling(graph, StepCounter())
        for bits in _phases(state.dearest.bit_length() + finer, typical + finer, tolerance):
            scaling.refine(bits)
    flows = state.flows[kept]
    graph.read_flows(flows)
    state.flows[kept] = flows
    state.excess += stranded
    state.prices >>= finer
    if is_dense or not is_solved or stranded.any():
        network_simplex(state, below=1 + (NEAR << tolerance >> finer))
    return state


def _promising(task: CostProblem, cheap: int) -> Array:
    """Pick the cheap arcs, and the few wide ones that may be needed to carry the whole supply."""
    is_wide = task.capacities > 4 * np.median(task.capacities[sample_of(len(task.tails))])
    kept = np.flatnonzero((task.costs <= cheap) | is_wide)
    return kept if len(kept) < DENSE * len(task.excess) else np.flatnonzero(task.costs < cheap)


def _precision(nodes: int) -> int:
    """How many bits of a typical cost to settle by scaling. It is fitted to the benchmark."""
    return 10 if nodes > 100_000 else max(round(0.75 * math.log2(nodes)) - 5, 4)


def _phases(dearest: int, typical: int, last: int) -> list[int]:
    """The tolerances, as powers of two. Above a typical cost they fall twice as fast."""
    phases = [last]
    while phases[-1] + FIRST_BITS < typical or phases[-1] + 2 * FIRST_BITS < dearest:
        phases.append(phases[-1] + (PHASE_BITS if phases[-1] < typical else 2 * PHASE_BITS))
    return phases[::-1]


def _by_large_paths_first(graph: Priced, state: CostState, stranded: Array) -> bool:
    """Run shortest paths twice, ignoring small amounts at first. Returns whether that solved it.

    Capacities that nearly tie leave a small remainder on each arc, and each would need a path.
    """
    small_amount = int(state.excess[state.excess > 0].min(initial=1 << 62)) >> SMALL_BITS
    if small_amount < LEAST_SMALL or not state.excess.any():
        return _by_paths(graph, state)
    graph.ignore(small_amount)
    is_near = _by_paths(graph, state)
    graph.ignore(0)
    state.excess += stranded
    stranded[:] = 0
    return is_near and _by_paths(graph, state, first_look=1)


def _by_paths(graph: Priced, state: CostState, first_look: float = FIRST_LOOK) -> bool:
    """Run shortest paths while their progress promises to end in budget. Returns if they did."""
    graph.fill_negative_arcs()
    paths, supply = Paths(graph), sum_of_positives(state.excess)
    paths.tighten()
    budget = PATHS_BUDGET * state.size**1.5
    spent = steps = first_look * budget
    while not paths.solve(StepCounter(int(steps))):
        if spent * supply >= budget * (supply - sum_of_positives(state.excess)):
            return False
        steps, spent = spent / 2, 1.5 * spent
    return True
