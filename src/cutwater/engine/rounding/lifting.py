"""Turns the flow of a rounded network into an exact one, in linear time and with no solve.

Two kinds of arc change. An arc from the merged source to the merged sink gets back what rounding
took from it. An arc at an undecided node gets the flow that the later stages found for it.

That leaves small imbalances at the merged nodes. The search that merged them is a forest whose
arcs have room for any such amount, so each imbalance is passed along it to a terminal.

A closure needs less, because its proof may leave an excess at any member and a deficit at any
other node. A node that rounding has left on the wrong side of zero is sent one whole unit.
"""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from cutwater.arithmetic.numbers import Claimed, Given
from cutwater.engine.flow.arc_list import NOTHING, ArcList
from cutwater.engine.flow.decomposition import settle
from cutwater.engine.flow.listing import ListedProblem
from cutwater.engine.flow.problem import Cells
from cutwater.engine.rounding.rounded_network import RoundedNetwork
from cutwater.kernels.searches.lifting import drain_trees, find_tree_arcs
from cutwater.kernels.topologies.exact_flows import ExactFlows
from cutwater.kernels.topologies.neighbours import INNER, LEFT, NONE, SINK, SOURCE
from cutwater.results import Array


def lift(
    stage: RoundedNetwork, merged: Array, corrected: Array, corrections: Array, scale: int
) -> tuple[ArcList, Claimed]:
    """Return the stage's arcs, and an exact flow on them.

    ``merged`` has each node's role after merging. The later stages add ``corrections`` to the arcs
    with the indices ``corrected``. Like all amounts here, the corrections are multiplied by
    ``scale``.
    """
    unit: int | Fraction = Fraction(2) ** stage.shift * scale
    unit = unit.numerator if unit.denominator == 1 else unit
    found_from, order = _search_forest(stage) if stage.inexact else (NOTHING, NOTHING)
    arcs, flows = _listed_flows(stage, merged, found_from)
    excess = stage.state.excess()
    if stage.is_weighted and stage.inexact:
        excess = excess + _rounding_against(stage, merged)
    is_mixed = len(corrected) if stage.is_weighted else stage.inexact
    exact = ExactFlows(*arcs, flows, excess, unit if is_mixed else None)
    del flows, excess
    if stage.inexact:
        capacities = NOTHING if stage.is_weighted else np.asarray(stage.units)
        tree = find_tree_arcs(exact, capacities, merged, found_from, stage.max_correction())
        del capacities
        if not stage.is_weighted:
            stage.state.listed.drop_capacities()
            _send_rests(stage, exact, arcs.between(merged == SOURCE, merged == SINK), scale)
        exact.send_each(corrected, corrections.tolist())
        drain_trees(exact, merged, found_from, tree, order)
    if not stage.is_weighted:
        settle(arcs, exact)
    whole = exact.wholes[: len(arcs.tails)]
    return arcs, Claimed(whole, scale * stage.table.base.denominator, unit, *exact.fine_flows())


def _send_rests(stage: RoundedNetwork, exact: ExactFlows, cut: Array, scale: int) -> None:
    """Give each arc of the ``cut`` back what rounding took from it."""
    rests = stage.rest(cut)
    left = np.flatnonzero(rests)
    exact.send_each(cut[left], Given(rests).times(scale, left).tolist())


def _rounding_against(stage: RoundedNetwork, merged: Array) -> Array:
    """The change to each node's excess that covers the rounding of its weight in a closure.

    It is -1 for a member whose weight was rounded up, and 1 for an excluded node whose weight was
    rounded down.
    """
    values, change = stage.numbers.values, np.zeros(len(merged), np.int8)
    for terminal, sign, is_against in ((SOURCE, -1, values < 0), (SINK, 1, values > 0)):
        nodes = np.flatnonzero(is_against & (merged == terminal))
        change[nodes[stage.rest(nodes) != 0]] = sign
    return change


def _search_forest(stage: RoundedNetwork) -> tuple[Array, Array]:
    """The parent of each merged node, and a list of the merged nodes with parents first."""
    found_from = np.full(len(stage.role), NONE, np.int32)
    orders = [
        stage.state.search(forward, stage.merge_threshold(), found_from)
        for forward in (True, False)
    ]
    return found_from, np.concatenate(orders)


def _listed_flows(stage: RoundedNetwork, merged: Array, found_from: Array) -> tuple[ArcList, Array]:
    state = stage.state
    if isinstance(state.problem, ListedProblem):
        return state.problem.topology._replace(role=stage.role), state.flows()
    tails, heads, flows = _grid_flows(stage, merged, found_from)
    return ArcList(tails, heads, stage.role), flows


def _grid_flows(
    stage: RoundedNetwork, merged: Array, found_from: Array
) -> tuple[Array, Array, Array]:
    """List the tails, heads and flows of just those arcs of a grid that lifting needs.

    The arcs at undecided cells come first, in the remainder's order. The other arcs with flow
    follow, and then the arcs of the search.
    """
    tails, heads, flows = stage.state.used_arcs()
    if not stage.inexact:
        return tails, heads, flows
    assert isinstance(stage.topology, Cells)
    undecided, is_left = merged == INNER, np.asarray(stage.topology.side) == LEFT
    near, _, near_flows = stage.flows_near(undecided)
    far = ~undecided[tails] & ~undecided[heads]
    # The search follows arcs forward on the source's side, and backward on the sink's. Any step
    # that is not along such an arc undoes flow, so its arc is already listed.
    found = np.flatnonzero(found_from != NONE).astype(np.int32)
    is_fed = merged[found] == SOURCE
    starts = np.where(is_fed, found_from[found], found)
    ends = np.where(is_fed, found, found_from[found])
    is_arc = is_left[starts] & np.isin(ends - starts, stage.topology.offsets)
    return (
        np.concatenate((near.tails, tails[far], starts[is_arc])),
        np.concatenate((near.heads, heads[far], ends[is_arc])),
        np.concatenate((near_flows, flows[far], np.zeros(np.count_nonzero(is_arc), np.int64))),
    )
