"""Chooses the solvers for rooms and matchings.

Rooms and boards need no NumPy. Most imports are inside the functions, so that the command loads
only what it uses.
"""

from __future__ import annotations

from cutwater.engine.flow.budget import run
from cutwater.engine.flow.problem import Problem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cutwater.engine.flow.mated_state import MatedState
    from cutwater.engine.flow.pillar_state import PillarState
    from cutwater.engine.flow.problem import Cells, Jumps
    from cutwater.kernels.support.buffers import Buffer

# Push-relabel with a queue usually solves a room within 30 steps for each node and arc, and is 1.5
# times as fast as push-relabel in waves.
QUEUE_BUDGET = 100


def solve_room(problem: Problem, jumps: Jumps) -> PillarState:
    import cutwater.engine.flow.pillar_state as form

    state = form.PillarState(problem, jumps)
    if state.pillars.are_tall or not run(form.push_relabel_by_queue, state, QUEUE_BUDGET):
        run(form.push_relabel_in_waves, state)
    return state


def solve_matching(problem: Problem, side: Buffer) -> MatedState:
    """Solve a list of arcs that is known to be a matching. ``side`` gives each node's side."""
    import numpy as np

    from cutwater.engine.flow.arc_list import ArcList
    from cutwater.engine.flow.mated_state import MatedState, listed_parts
    from cutwater.kernels.topologies.neighbours import group

    assert isinstance(problem.topology, ArcList)
    tails, heads, _ = problem.topology
    ends = np.concatenate((tails, heads, tails))
    graph = group(len(side), ends[: 2 * len(tails)], ends[len(tails) :])
    state = MatedState(problem, *listed_parts(graph, side))
    run(MatedState.advance, state)
    return state


def match_cells(cells: Cells, first_cell: int) -> MatedState:
    """Solve a grid that is a matching. ``first_cell`` is the flat index of its top left corner."""
    from cutwater.engine.flow.mated_cells import MatedCells
    from cutwater.kernels.solvers.unit_push_relabel import MOST_ARCS

    if len(cells.offsets) > MOST_ARCS:
        from cutwater.engine.flow.listing import listed

        return solve_matching(Problem(listed(cells)), cells.side)
    state = MatedCells(Problem(cells), cells, first_cell)
    run(MatedCells.advance, state)
    return state
