"""Chooses the solvers for a network, by how they progress.

Each solver gets a budget of steps for each node and arc. If it does not finish within that, the
next goes on from the flow that it has left. Budgets affect the speed, and which maximum flow is
found, but never the value or the cuts. Here a terminal is any node with an excess or a deficit.
"""

import numpy as np

from cutwater.choices import Method
from cutwater.engine.flow import forest_state
from cutwater.engine.flow.budget import run
from cutwater.engine.flow.excess_form import PLAIN, ExcessForm, excess_form_of
from cutwater.engine.flow.listed_state import listed_state
from cutwater.engine.flow.matched_network import MatchedNetwork
from cutwater.engine.flow.network_state import NetworkState, ResidualState
from cutwater.engine.flow.problem import Cells, Problem
from cutwater.engine.flow.sampling import sample_of
from cutwater.engine.flow.solvers import (
    backward,
    balanced_bfs,
    dinic,
    edmonds_karp,
    gather,
    incremental_bfs,
    pseudoflow,
    push_relabel,
)
from cutwater.kernels.searches.nearness import are_near, are_weak
from cutwater.kernels.support.steps import StepCounter

# Incremental BFS goes first if this share of the nodes lie within this many arcs of a terminal, or
# if excesses and deficits lie within twice as many arcs of each other.
NEAR_SHARE, NEAR_HOPS = 2 / 3, 4
# It is skipped if the arcs of most terminals are this many times as large as their amounts. Flow
# then takes long paths, and on photographs pseudoflow is up to three times as fast.
WEAK_RATIO = 50
# Budgets are in steps for each node and arc. Where incremental BFS is the faster, it takes 2 to 10.
LOCAL_BUDGET = 12
# Pseudoflow starts from the deficits if the nodes with an excess are this many times as numerous.
# On photographs and meshes, it is three times as fast from the smaller set of seeds.
LOPSIDED = 3
# Pseudoflow takes 5 to 100 steps on ordinary networks, and its long walks are charged extra.
PSEUDOFLOW_BUDGET = 800
# If incremental BFS and pseudoflow both run out of steps, these solvers take turns, with these
# budgets. Each is quadratic on some networks where another is linear.
TURNS = (
    (incremental_bfs, 5),
    (gather, 20),
    (backward(pseudoflow), 240),
    (push_relabel, 30),
    (backward(push_relabel), 30),
    (pseudoflow, 240),
)
# The budgets grow by this factor each round, so that one of the turns ends the solve.
GROWTH = 1.25
# Dinic takes 4 to 21 steps on closures whose weights form slopes, where the others take thousands.
DINIC_BUDGET = 30
# With at most this many nodes and arcs, setting a solver up takes longer than running it.
TINY = 100


def solve_closure(problem: Problem, method: Method) -> NetworkState:
    """Find a maximum flow in a problem that has an excess at each node, and no capacities."""
    if isinstance(problem.topology, Cells) and method == "auto":
        return _solve_unlimited(problem, None)
    return solve_network(form_for(problem, method), method)


def form_for(problem: Problem, method: Method) -> ExcessForm:
    """The form that ``solve_network`` takes. Raises ``TooLarge`` if the numbers do not fit."""
    return excess_form_of(problem, None if method == "auto" else PLAIN)


def solve_network(form: ExcessForm, method: Method) -> NetworkState:
    """Find a maximum flow, in the state that suits the network."""
    if method != "auto" or (form.layout is PLAIN and form.size <= TINY):
        plain = listed_state(form)
        run(edmonds_karp if method == "edmonds-karp" else dinic, plain)
        return plain
    if (side := form.matching_sides()) is not None:
        matched = MatchedNetwork(form, side)
        run(MatchedNetwork.advance, matched)
        return matched
    if form.is_unlimited():
        return _solve_unlimited(form.problem, form)
    state = listed_state(form)
    form.free_memory()
    maximise(state)
    return state


def maximise(state: ResidualState) -> None:
    """Make the flow maximal, starting from whatever flow the state holds."""
    if not len(state.balance):  # Kernels take the address of the first node.
        return
    if _is_local(state) and run(balanced_bfs, state, LOCAL_BUDGET):
        return
    balance = state.balance
    is_lopsided = np.count_nonzero(balance > 0) > LOPSIDED * np.count_nonzero(balance < 0)
    solver = backward(pseudoflow) if is_lopsided and state.can_gather_deficits() else pseudoflow
    if not run(solver, state, PSEUDOFLOW_BUDGET):
        _take_turns(state)


def _is_local(state: ResidualState) -> bool:
    """Whether most of the flow is likely to go only a short way."""
    graph, balance = state.graph, state.balance
    if state.kernel(are_weak)(graph, balance, sample_of(len(balance)), WEAK_RATIO):
        return False
    wanted = int(NEAR_SHARE * len(balance[state.own]))
    return state.kernel(are_near)(graph, balance, NEAR_HOPS, wanted, StepCounter())


def _solve_unlimited(problem: Problem, form: ExcessForm | None) -> NetworkState:
    """Solve a network whose inner arcs never fill, such as a closure.

    Pseudoflow runs first on a forest, which stores no residuals. If it runs out of steps, Dinic
    gets a short trial, and then the general solvers take turns from the forest's flow.
    """
    forest = forest_state.ForestState(problem, form)
    if run(forest_state.pseudoflow, forest, PSEUDOFLOW_BUDGET):
        return forest
    # Dinic starts from no flow, because its first phase then serves neighbours in order.
    trial = listed_state(excess_form_of(problem, PLAIN))
    if run(dinic, trial, DINIC_BUDGET):
        return trial
    del trial
    _take_turns(forest.with_residuals())
    return forest.with_residuals()


def _take_turns(state: ResidualState) -> None:
    factor = 1.0
    while not any(run(solver, state, factor * budget) for solver, budget in TURNS):
        factor *= GROWTH
