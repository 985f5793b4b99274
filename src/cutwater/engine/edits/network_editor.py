"""Changes some capacities of a solved network, in the unit to which it was rounded."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from cutwater.engine.edits.editable_solver import Change, EditableSolver
from cutwater.engine.edits.history import Version
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.listed_state import ListedState
from cutwater.engine.flow.listing import ListedProblem
from cutwater.engine.rounding.refinement import Refinement
from cutwater.engine.rounding.rounded_network import RoundedNetwork
from cutwater.exact.combining import is_same_sort
from cutwater.exact.patched import Patched
from cutwater.exact.rounding import Rounded, to_units
from cutwater.kernels.searches.ties import tie
from cutwater.kernels.topologies.neighbours import INNER, SINK, SOURCE
from cutwater.results import Array

# If edits shrink a rounded supply below this many units, most of each number is rounded away.
# Solving afresh in a finer unit is then quicker.
_FEWEST_UNITS = 2**36
# Edits of more arcs skip ``_is_in_no_cut``. One search can cost half as much as finding the cut.
_MOST_SEARCHES = 8


def edited_network(
    version: Version[RoundedNetwork], capacities: Patched, arcs: Array
) -> tuple[Version[RoundedNetwork], bool] | None:
    """Solve for new ``capacities``, which differ from the version's only at these arcs.

    Returns the new version, and whether its minimum cuts are known to be the old ones. Returns
    None if the new capacities do not suit the old unit.
    """
    before = version.solved.first
    if not is_same_sort(before.table.base, capacities.base):
        return None
    (old, was_inexact), (new, is_inexact) = (
        to_units(table[arcs], before.shift, before.ceiling) for table in (before.table, capacities)
    )
    with version.snapshot.restored():
        solver = version.snapshot.solver
        assert isinstance(solver.state, ListedState)
        ends = solver.state.listed.topology.picked(arcs)
        change, supply_change = _change(solver.state, ends, arcs, old, new)
        keeps_cuts = bool(before.inexact) and _is_in_no_cut(solver, before, ends)
        if (snapshot := version.snapshot.after(change)) is None:
            return None
        state, units = snapshot.solver.state, Rounded(capacities, before.shift, before.ceiling)
        after = replace(
            before,
            table=capacities,
            units=units,
            method="auto",
            state=replace(state, problem=ListedProblem(before.topology, units)),
            inexact=before.inexact + is_inexact - was_inexact,
            supply=before.supply + supply_change,
            widest=max(before.widest, int(new.max(initial=0))),
        )
        if snapshot.stranded_change is None:
            after.stranded = state.stranded()
        else:
            after.stranded += snapshot.stranded_change
        if not _suits_unit(after, state.graph.ceiling):
            return None
        keeps_cuts = keeps_cuts and _is_in_no_cut(snapshot.solver, after, ends)
        sides = dict(version.solved.sides) if keeps_cuts else None
    return Version(Refinement(after, sides), snapshot), keeps_cuts


def _change(
    state: ListedState, ends: ArcList, arcs: Array, old: Array, new: Array
) -> tuple[Change, int]:
    """Turn the arcs' ``old`` and ``new`` units into a ``Change``, and the growth of the supply."""
    tails, heads, role = ends
    from_role, to_role, growth = role[tails], role[heads], new - old
    supplies = (from_role == SOURCE) & (to_role != SOURCE)
    fed, drained = supplies & (to_role == INNER), (from_role == INNER) & (to_role == SINK)
    inner, ceiling = (from_role | to_role == INNER) & (tails != heads), state.graph.ceiling
    change = Change(
        state.numbers_of(np.concatenate((heads[fed], tails[drained]))),
        np.concatenate((growth[fed], -growth[drained])),
        state.numbers_of(tails[inner]),
        state.numbers_of(heads[inner]),
        state.slots_of(arcs[inner]),
        np.minimum(new[inner], ceiling) - np.minimum(old[inner], ceiling),
    )
    return change, sum(growth[supplies].tolist())


def _suits_unit(solved: RoundedNetwork, inner_ceiling: int) -> bool:
    """Whether the unit is still fine enough, and no capacity that was cut down limits the flow."""
    if solved.inexact and solved.supply < _FEWEST_UNITS:
        return False
    most_flow = solved.supply - solved.stranded + solved.inexact
    is_cut_down = solved.widest > inner_ceiling
    return most_flow < (min(solved.ceiling, inner_ceiling) if is_cut_down else solved.ceiling)


def _is_in_no_cut(solver: EditableSolver, solved: RoundedNetwork, ends: ArcList) -> bool:
    """Whether these arcs are known to be in no minimum cut. With many arcs it is always False.

    An arc is in no minimum cut if its head is tied to a source, or its tail to a sink.
    """
    if len(ends.tails) > _MOST_SEARCHES:
        return False
    state, ties = solver.state, solver.ties(solved.merge_threshold())

    def is_tied(node: Array, terminal: int) -> bool:
        role = ends.role[node] or tie(ties, state.graph, int(state.numbers_of(node)))
        return bool(role == terminal)

    return all(
        is_tied(head, SOURCE) or is_tied(tail, SINK)
        for tail, head in zip(ends.tails, ends.heads, strict=True)
    )
