"""The one place that chooses a form of state and a solver, and hands over between solvers.

A solver is a function ``(state, steps) -> bool``. It advances the state until the flow is maximal
or the budget of ``steps`` is spent, and says which. Budgets count steps and never seconds, so the
same problem always gives the same answer. Here they are given for each node and arc.

Imports wait until they are needed, as the plain commands must start quickly.
"""

from __future__ import annotations

from cutwater.kernels.support.steps import StepCounter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from cutwater.choices import Method
    from cutwater.engine.folding import Folded
    from cutwater.engine.mated_state import MatedState
    from cutwater.engine.network_state import NetworkState
    from cutwater.engine.pillar_state import PillarState
    from cutwater.engine.problem import Bipartite, Jumps, Problem
    from cutwater.engine.residual_state import ResidualState
    from cutwater.engine.state import State
    from cutwater.results import Array

    Form = TypeVar("Form", bound=State)

# All of these affect speed alone. The figures are from the benchmark's instances.

# Pseudoflow takes 5 to 100 steps on ordinary networks. Its long walks cost extra.
PSEUDOFLOW_BUDGET = 800
# Where push-relabel is the cure for long walks, it takes 2 to 30.
PUSH_RELABEL_BUDGET = 50
# Incremental BFS wins where it is done in about 10, and is far behind where it takes 50.
INCREMENTAL_BFS_BUDGET = 25
# That is where the inner arcs have at most this many times the capacity of the terminal arcs,
LOCAL_CAPACITY_RATIO = 12
# and this share of the nodes have a terminal arc: nearly all do, or only a few.
MANY_TERMINALS = 0.5
# Pillars solved by queue take up to 100 steps, unless they are so tall on average that many
# lizards can share one long way. Waves are level with the queue at about this height.
QUEUE_BUDGET = 300
TALL_PILLARS = 16


def solve_room(problem: Problem, jumps: Jumps) -> PillarState:
    import cutwater.engine.pillar_state as form

    state = form.PillarState(problem, jumps)
    low = state.pillars.total_height <= TALL_PILLARS * state.pillars.size
    if not (low and _run(form.push_relabel_by_queue, state, QUEUE_BUDGET)):
        _run(form.push_relabel_in_waves, state)
    return state


def solve_matching(problem: Problem, cells: Bipartite) -> MatedState:
    from cutwater.engine.mated_state import MatedState, unit_push_relabel
    from cutwater.kernels.topologies.neighbours import Stencil

    state = MatedState(problem, Stencil(cells.offsets), cells.side)
    _run(unit_push_relabel, state)
    return state


def solve_network(problem: Problem, method: Method) -> NetworkState:
    """Raises ``TooLarge`` if the numbers do not fit the kernels."""
    from cutwater.engine import residual_state
    from cutwater.engine.arc_list import ArcList, listed
    from cutwater.engine.folding import Folded
    from cutwater.engine.matched_network import MatchedNetwork
    from cutwater.engine.mated_state import unit_push_relabel
    from cutwater.engine.problem import Bipartite

    arcs = problem.topology
    if isinstance(arcs, Bipartite):
        if method == "auto":
            return _solve_unlimited(problem, None)
        arcs = listed(arcs)
    assert isinstance(arcs, ArcList)
    folded = Folded(problem, arcs)
    if method != "auto":
        plain = residual_state.ResidualState(folded, plain=True)
        _run(residual_state.dinic if method == "dinic" else residual_state.edmonds_karp, plain)
        return plain
    if (side := folded.matching_sides()) is not None:
        matched = MatchedNetwork(folded, side)
        _run(unit_push_relabel, matched)
        return matched
    if folded.is_unlimited():
        return _solve_unlimited(problem, folded)
    many_terminals = _has_many_terminals(folded.excess)
    local = many_terminals and (
        folded.totals.inner_capacity <= LOCAL_CAPACITY_RATIO * int(abs(folded.excess).sum())
    )
    state = residual_state.ResidualState(folded)
    if local and _run(residual_state.incremental_bfs, state, INCREMENTAL_BFS_BUDGET):
        return state
    # Push-relabel's searches fetch memory ahead, and it does not mind the order of the arcs.
    return _take_turns(state, push_relabel_first=folded.scattered and not many_terminals)


def _solve_unlimited(problem: Problem, folded: Folded | None) -> NetworkState:
    from functools import partial

    from cutwater.engine.forest_state import ForestState, pseudoflow

    state = ForestState(problem, folded)
    in_waves = folded is not None and not _has_many_terminals(folded.excess)
    if _run(partial(pseudoflow, in_waves=in_waves), state, PSEUDOFLOW_BUDGET):
        return state
    return _take_turns(state.with_residuals(), push_relabel_first=True)


def _take_turns(state: ResidualState, push_relabel_first: bool) -> ResidualState:
    """Each is quadratic on shapes where the other is not. Budgets grow, so one of them ends."""
    from cutwater.engine.residual_state import pseudoflow, push_relabel

    patience = 1
    while not (
        (push_relabel_first and _run(push_relabel, state, PUSH_RELABEL_BUDGET * patience))
        or _run(pseudoflow, state, PSEUDOFLOW_BUDGET * patience**2)
    ):
        patience *= 2 if push_relabel_first else 1
        push_relabel_first = True
    return state


def _has_many_terminals(excess: Array) -> bool:
    return bool((excess != 0).mean() > MANY_TERMINALS)


def _run(
    solver: Callable[[Form, StepCounter], bool], state: Form, budget: int | None = None
) -> bool:
    steps = StepCounter() if budget is None else StepCounter(min(budget * state.size, 2**62))
    return solver(state, steps)
