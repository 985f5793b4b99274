"""States a network for the checkers, with the user's own nodes and arcs."""

from fractions import Fraction

import numpy as np

from cutwater.errors import shown
from cutwater.exact.amounts import Amounts, zeros
from cutwater.exact.claims import claimed, given
from cutwater.exact.combining import added, in_common
from cutwater.model.arcs import Arcs
from cutwater.model.leftovers import LeftoverCosts
from cutwater.proofs.costs import Leftover, check_leftovers, check_min_cost, check_most_shipped
from cutwater.proofs.flow import FlowProblem
from cutwater.results import Array


def flow_problem(
    arcs: Arcs, sources: Array | None = None, sinks: Array | None = None
) -> FlowProblem:
    is_source, is_sink = np.zeros((2, arcs.nodes), bool)
    if sources is not None:
        is_source[sources] = is_sink[sinks] = True
    return FlowProblem(
        arcs.tails,
        arcs.heads,
        given(arcs.capacities),
        arcs.capacities.is_infinite(),
        arcs.limited,
        given(arcs.limits),
        is_source,
        is_sink,
        lambda node: shown(arcs.name(node)),
        None if arcs.lower is None else given(arcs.lower),
        arcs.forbidden,
    )


def check_cheapest(
    problem: FlowProblem,
    costs: Amounts | None,
    supplies: Amounts,
    cost: Fraction,
    flows: Amounts,
    prices: Amounts,
    tolls: Amounts,
    left: Amounts | None = None,
    leftover_costs: LeftoverCosts | None = None,
) -> None:
    """Check that a flow is legal, and that the prices and tolls prove it cheapest.

    ``left`` is the part of each supply that is not shipped. If it has no ``leftover_costs``, then
    as much as possible must be shipped.
    """
    prices, tolls = in_common([prices, tolls], as_floats=False)
    stated = given(costs or zeros(len(problem.tails)))
    sent = supplies if left is None else added(supplies, left, -1)
    proof, paid = (given(prices), tolls.values), Fraction(0)
    if left is not None and leftover_costs is not None:
        unused, unmet = (Leftover(given(side), side.is_infinite()) for side in leftover_costs)
        paid = check_leftovers(problem.name, given(supplies), given(left), unused, unmet, *proof)
    check_min_cost(problem, stated, given(sent), cost, claimed(flows), *proof, paid)
    if left is not None and leftover_costs is None:
        check_most_shipped(given(supplies), claimed(left), stated, *proof)
