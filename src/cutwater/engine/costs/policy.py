"""Chooses the solvers for a network with costs. Each goes on from where the last one stopped.

1. One search sends every excess towards its nearest deficit.
2. If that leaves little to do, shortest paths run for as long as their progress is promising.
3. Cost scaling routes the rest. Its tolerance starts fine, and doubles whenever a budget is spent.
4. The simplex method, which is slow from afar but quick near the optimum, makes the flow exact.
"""

from typing import NamedTuple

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

# With more than DENSE arcs for each node, the solvers before the simplex method see only the
# cheapest arcs, about KEPT for each node.
DENSE, KEPT = 20, 8
# Shortest paths run if the first search leaves at most LITTLE_LEFT of the excess, or if there are
# at least FEW_TERMINALS arcs for each pair of an excess and a deficit.
LITTLE_LEFT, FEW_TERMINALS = 0.25, 32
# Budgets are in steps for each node and arc. These values are for 10,000 nodes, and are scaled by
# the fourth root of the number of nodes. Halving or doubling one makes no measurable difference.
FIRST_LOOK, PATHS_BUDGET, SCALING_BUDGET = 4, 100, 15
# The first tolerance is FIRST_BITS below a typical cost. From 2**14 nodes on, it is one bit finer
# for each doubling, as the work that is left to the simplex method grows faster than the network.
FIRST_BITS, _FEW_NODES_BITS = 6, 14
# The simplex method starts with the arcs whose reduced cost is at most this many tolerances.
NEAR = 8
_UNIT_BITS = 16  # Typical costs are scaled up to this many bits, so that tolerances are whole.


def solve_costs(task: CostProblem) -> CostState:
    state = CostState(task)
    if start_from_table(state):
        if not state.is_optimal():
            network_simplex(state, below=1)
    elif np.count_nonzero(task.excess < 0) > np.count_nonzero(task.excess > 0):
        # The solvers are quicker when many excesses flow to a few deficits than the other way
        # round. So solve the reversed network.
        turned = CostState(task._replace(tails=task.heads, heads=task.tails, excess=-task.excess))
        _take_turns(turned)
        state.flows, state.excess, state.prices = turned.flows, -turned.excess, -turned.prices
    elif len(task.tails):
        _take_turns(state)
    return state


class _Scale(NamedTuple):
    """Which arcs the first solvers see, and how their costs are scaled.

    ``kept`` selects the arcs. ``typical`` is the bit length of a typical cost. Costs are shifted
    left by ``finer`` bits.
    """

    kept: Array | slice
    typical: int
    finer: int


def _take_turns(state: CostState) -> None:
    (tails, heads, costs, capacities, _), nodes = state.task, len(state.excess)
    kept, typical, finer = _scale_of(state)
    graph = Priced(state.prices, state.excess, stranded := np.zeros_like(state.excess))
    graph.insert(tails[kept], heads[kept], costs[kept] << finer, capacities[kept])
    flows = state.flows[kept]
    step = int((len(flows) + nodes) * (nodes / 10_000) ** 0.25) + 1000
    graph.fill_negative_arcs()
    precision = FIRST_BITS + max(nodes.bit_length() - _FEW_NODES_BITS, 0)
    is_solved, bits = _by_paths(graph, state, step), max(typical + finer - precision, 0)
    if not is_solved:
        scaling, budget = Scaling(graph), SCALING_BUDGET * step
        while not scaling.refine(bits, StepCounter(budget)):
            if bits < state.dearest.bit_length() + finer:
                bits += 1
            else:  # A coarser tolerance would change nothing.
                budget *= 2
    graph.read_flows(flows)
    state.flows[kept] = flows
    state.excess += stranded
    state.prices >>= finer
    if len(flows) < len(tails) or not is_solved or stranded.any():
        network_simplex(state, below=1 + (NEAR << bits >> finer))


def _scale_of(state: CostState) -> _Scale:
    task, arcs, nodes = state.task, len(state.flows), len(state.excess)
    sizes = np.sort(abs(task.costs[sample_of(arcs)]))
    kept: Array | slice = slice(None)
    if arcs > DENSE * nodes:
        sizes = sizes[: max(len(sizes) * KEPT * nodes // arcs, 1)]
        kept = _promising(task, sizes[-1])
    sizes = sizes[sizes > 0]
    typical = int(sizes[len(sizes) * 7 // 8] if len(sizes) else state.dearest).bit_length()
    finer = max(min(_UNIT_BITS - typical, COST_BITS - (state.dearest * nodes).bit_length()), 0)
    return _Scale(kept, typical, finer)


def _promising(task: CostProblem, cheap: int) -> Array:
    """Pick the cheap arcs, and the few wide ones that may be needed to carry the whole supply."""
    is_wide = task.capacities > 4 * np.median(task.capacities[sample_of(len(task.tails))])
    kept = np.flatnonzero((task.costs <= cheap) | is_wide)
    return kept if len(kept) < DENSE * len(task.excess) else np.flatnonzero(task.costs < cheap)


def _by_paths(graph: Priced, state: CostState, step: int) -> bool:
    """Run steps 1 and 2 of this module's list. Returns whether they solved the problem."""
    excess, paths = state.excess, Paths(graph)
    pairs = int(np.count_nonzero(excess > 0)) * int(np.count_nonzero(excess < 0))
    first = sum_of_positives(excess)
    paths.gather()
    supply = sum_of_positives(excess)
    if supply > LITTLE_LEFT * first and FEW_TERMINALS * pairs > min(state.size, KEPT * len(excess)):
        return False
    spent = steps = FIRST_LOOK * step
    while not paths.solve(StepCounter(steps)):
        if spent * supply >= PATHS_BUDGET * step * (supply - sum_of_positives(excess)):
            return False
        steps, spent = spent // 2, spent + spent // 2
    return True
