"""Chooses the solvers for a network with costs. Each goes on from where the last one stopped.

1. One search sends every excess towards its nearest deficit.
2. If that leaves little to do, shortest paths run for as long as their progress is promising.
3. Cost scaling routes the rest. Its tolerance starts fine, and doubles whenever a budget is spent.
4. The simplex method, which is slow from afar but quick near the optimum, makes the flow exact.
"""

import numpy as np

from cutwater.engine.costs.as_assignment import start_as_assignment
from cutwater.engine.costs.state import COST_BITS, CostProblem, CostState, network_simplex
from cutwater.engine.flow.arc_list import net_inflow
from cutwater.engine.flow.sampling import sample_of
from cutwater.exact.amounts import extremes_of
from cutwater.kernels.solvers.cost_scaling import Scaling
from cutwater.kernels.solvers.shortest_paths import Paths
from cutwater.kernels.support.steps import StepCounter
from cutwater.kernels.topologies.priced import Priced
from cutwater.results import Array

# With more than DENSE arcs for each node, the solvers before the simplex method see only the
# cheapest arcs, about KEPT for each node.
DENSE, KEPT = 20, 8
# Shortest paths run if the first search leaves at most LITTLE_LEFT of the excess, or if there are
# at least FEW_TERMINALS arcs for each pair of an excess and a deficit.
LITTLE_LEFT, FEW_TERMINALS = 0.25, 32
# Paths between this many more pairs take no longer than it takes to set up the later solvers.
FREE_PAIRS = 1000
# Budgets are in steps for each node and arc. These values are for 10,000 nodes, and are scaled by
# the fourth root of the number of nodes.
FIRST_LOOK, FEW_PATHS_BUDGET, PATHS_BUDGET, SCALING_BUDGET = 4, 100, 40, 15
# The first tolerance is FIRST_BITS below a typical cost. From 2**14 nodes on, it is one bit finer
# for each doubling, as the work that is left to the simplex method grows faster than the network.
FIRST_BITS, _FEW_NODES_BITS = 6, 14
# The simplex method starts with the arcs whose reduced cost is at most this many tolerances.
NEAR = 8
_UNIT_BITS = 16  # Typical costs are scaled up to this many bits, so that tolerances are whole.


def solve_costs(task: CostProblem) -> CostState:
    state = CostState(task)
    if start_as_assignment(state):
        if not state.is_optimal():
            network_simplex(state, below=1)
    elif len(task.tails):
        _take_turns(state)
    return state


def _take_turns(state: CostState) -> None:
    task, nodes, flows = state.task, len(state.excess), state.flows
    graph = Priced(state.prices, state.excess)
    # The solvers are quicker when many excesses flow to a few deficits than the other way round.
    # So they may get the reversed network.
    if is_turned := _has_more_takers(state):
        _turn_round(state)
    columns = list(state.task[:4])
    if len(flows) > DENSE * nodes:
        kept = _promising(task)
        columns, flows = [column[kept] for column in columns], flows[kept]
    graph.insert(*columns)
    graph.fill_negative_arcs()
    step = int((len(flows) + nodes) * (nodes / 10_000) ** 0.25) + 1000
    is_solved = _by_paths(graph, min(state.size, KEPT * nodes), step)
    finer, bits = (0, 0) if is_solved else _by_scaling(graph, state, step)
    is_stranded = graph.read(flows, finer)
    if flows is not state.flows:
        state.flows[kept] = flows
    if len(flows) < len(state.flows) or not is_solved or is_stranded:
        network_simplex(state, below=1 + (NEAR << bits >> finer))
    if is_turned:
        _turn_round(state)


def _turn_round(state: CostState) -> None:
    """Reverse every arc, and negate the prices and the excess to match."""
    state.task = CostProblem(state.task.heads, state.task.tails, *state.task[2:])
    state.prices *= -1
    state.excess *= -1


def _has_more_takers(state: CostState) -> bool:
    """Whether more nodes have a deficit than an excess, once the arcs of negative cost are full."""
    tails, heads, costs, capacities, *_ = state.task
    excess, margin = state.excess, 1
    if len(gains := np.flatnonzero(costs < 0)):
        excess = excess + net_inflow(len(excess), tails[gains], heads[gains], capacities[gains])
        margin = 2  # Tracking graphs are then nearly even, and are quicker as they are.
    return bool(np.count_nonzero(excess < 0) > margin * np.count_nonzero(excess > 0))


def _cheap_sizes(task: CostProblem) -> Array:
    """A sorted sample of the sizes of the costs that the first solvers see."""
    arcs, nodes = len(task.tails), len(task.excess)
    sizes = np.sort(abs(task.costs[sample_of(arcs)]))
    return sizes[: max(len(sizes) * KEPT * nodes // arcs, 1)] if arcs > DENSE * nodes else sizes


def _promising(task: CostProblem) -> Array:
    """Pick the cheap arcs, and the few wide ones that may be needed to carry the whole supply."""
    cheap = _cheap_sizes(task)[-1]
    is_wide = task.capacities > 4 * np.median(task.capacities[sample_of(len(task.tails))])
    kept = np.flatnonzero((task.costs <= cheap) | is_wide)
    return kept if len(kept) < DENSE * len(task.excess) else np.flatnonzero(task.costs < cheap)


def _by_paths(graph: Priced, size: int, step: int) -> bool:
    """Run steps 1 and 2 of this module's list. Returns whether they solved the problem."""
    paths, first = Paths(graph), graph.count_excess()
    pairs = graph.senders * graph.takers
    paths.gather()
    supply = left = graph.count_excess()
    are_few = FEW_TERMINALS * (pairs - FREE_PAIRS) <= size
    if supply > LITTLE_LEFT * first and not are_few:
        return False
    spent = steps = FIRST_LOOK * step
    while not paths.solve(StepCounter(steps)):
        before, left = left, graph.count_excess()
        # A few paths make uneven progress, so all of it counts. Many paths get steadily longer as
        # the deficits fill, so only the latest progress foretells the rest.
        if are_few and spent * supply >= FEW_PATHS_BUDGET * step * (supply - left):
            return False
        if not are_few and steps * left >= PATHS_BUDGET * step * (before - left):
            return False
        steps, spent = spent // 2, spent + spent // 2
    return True


def _by_scaling(graph: Priced, state: CostState, step: int) -> tuple[int, int]:
    """Run step 3. Returns how far it shifted costs and prices left, and its tolerance in bits."""
    sizes, dearest, nodes = _cheap_sizes(state.task), state.task.dearest, len(state.excess)
    sizes = sizes[sizes > 0]
    typical = int(sizes[len(sizes) * 7 // 8] if len(sizes) else dearest).bit_length()
    largest = max(dearest * nodes, *map(abs, extremes_of(state.prices)))
    finer = max(min(_UNIT_BITS - typical, COST_BITS - largest.bit_length()), 0)
    graph.shift_left(finer)
    bits = max(typical + finer - FIRST_BITS - max(nodes.bit_length() - _FEW_NODES_BITS, 0), 0)
    scaling, budget = Scaling(graph), SCALING_BUDGET * step
    while not scaling.refine(bits, StepCounter(budget)):
        if bits < dearest.bit_length() + finer:
            bits += 1
        else:  # A coarser tolerance would change nothing.
            budget *= 2
    return finer, bits
