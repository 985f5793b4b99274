"""No flow exceeds any cut, so a flow and a cut of equal value prove each other best."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import Claimed, Given
from cutwater.proofs.faults import forbid, require_tight, require_value, text
from cutwater.results import Array


class FlowProblem(NamedTuple):
    tails: Array
    heads: Array
    capacities: Given
    infinite: Array  # True for each arc with no limit.
    limited: Array  # The nodes that have a capacity, ascending.
    limits: Given  # Their capacities.
    is_source: Array
    is_sink: Array
    name: Callable[[int], str]
    lower: Given | None = None
    forbidden: Array | None = None  # These arcs have both bounds at 0, and no cut lists them.

    def arc_name(self, arc: int) -> str:
        return f"the arc from {self.name(self.tails[arc])} to {self.name(self.heads[arc])}"


def check_max_flow(
    problem: FlowProblem,
    value: Fraction,
    flows: Claimed,
    source_side: Array,
    cut_arcs: Array | None,
    cut_nodes: Array,
) -> None:
    reached = _flow_value(problem, flows)
    require_value(value, reached, "the flows deliver")
    bound = _cut_value(problem, source_side, cut_arcs, cut_nodes)
    require_tight(reached, bound)


def check_bounds(problem: FlowProblem, flows: Claimed) -> tuple[Claimed, Claimed]:
    """Check each arc's flow against its bounds. Returns each node's inflow and outflow."""
    too_little = "a negative flow" if problem.lower is None else "less than its lower bound"
    forbid(
        flows.compare(problem.lower) < 0,
        lambda arc: f"{problem.arc_name(arc)} carries {too_little}",
    )
    forbid(
        (flows.compare(problem.capacities) > 0) & ~problem.infinite,
        lambda arc: f"{problem.arc_name(arc)} carries more than its capacity",
    )
    nodes = len(problem.is_source)
    return flows.totals_by(problem.heads, nodes), flows.totals_by(problem.tails, nodes)


def check_limits(problem: FlowProblem, inflow: Claimed, outflow: Claimed) -> Array:
    """Check the capacities of nodes. Returns, for each node that has one, whether it is full."""
    passing = (total[problem.limited].compare(problem.limits) for total in (inflow, outflow))
    signs: Array = np.maximum(*passing)
    forbid(
        signs > 0,
        lambda index: f"node {problem.name(problem.limited[index])} passes more than its capacity",
    )
    return np.equal(signs, 0)


def _flow_value(problem: FlowProblem, flows: Claimed) -> Fraction:
    inflow, outflow = check_bounds(problem, flows)
    gains = inflow + -outflow
    forbid(
        (gains.compare() != 0) & ~problem.is_source & ~problem.is_sink,
        lambda node: (
            f"node {problem.name(node)} receives {text(inflow.number(node))} "
            f"but sends {text(outflow.number(node))}"
        ),
    )
    check_limits(problem, inflow, outflow)
    return -gains.total(problem.is_source)


def _cut_value(
    problem: FlowProblem, source_side: Array, arcs: Array | None, nodes: Array
) -> Fraction:
    """Check that the cut separates the sources from the sinks, and return its capacity.

    A cut node counts with its own capacity, and the arcs into and out of it do not count.
    """
    is_cut, unlimited = np.zeros_like(source_side), np.ones_like(source_side)
    is_cut[nodes], unlimited[problem.limited] = True, False
    forbid(is_cut & unlimited, lambda node: f"node {problem.name(node)} has no capacity to cut")
    forbid(
        problem.is_source & ~source_side,
        lambda node: (
            f"legal but not proved best: the source {problem.name(node)} is not on the source side"
            if source_side.any()
            else "legal but not proved best: no cut is given"
        ),
    )
    forbid(
        problem.is_sink & source_side,
        lambda node: (
            f"legal but not proved best: the sink {problem.name(node)} is on the source side"
        ),
    )
    forbid(
        is_cut & ~source_side & ~problem.is_sink,
        lambda node: f"node {problem.name(node)} is cut, but is not on the source side",
    )
    crosses = (source_side & ~is_cut).take(problem.tails)
    crosses &= ~(source_side | is_cut).take(problem.heads)
    if problem.forbidden is not None:
        crosses &= ~problem.forbidden
    listed = crosses if arcs is None else np.bincount(arcs, minlength=len(crosses))
    forbid(
        listed != crosses,
        lambda arc: (
            f"legal but not proved best: {problem.arc_name(arc)} "
            + (
                "crosses the cut but is not listed once"
                if crosses[arc]
                else "does not cross the cut"
            )
        ),
    )
    forbid(
        crosses & problem.infinite,
        lambda arc: f"legal but not proved best: {problem.arc_name(arc)} is cut but has no limit",
    )
    most = problem.capacities.total(crosses) + problem.limits.total(is_cut[problem.limited])
    if problem.lower is None:
        return most
    returns = ~(source_side & ~is_cut)[problem.tails] & (source_side | is_cut)[problem.heads]
    return most - problem.lower.total(returns)
