"""For each rule of each checker, a claim that breaks that rule and no other."""

from fractions import Fraction

import numpy as np
import pytest

from cutwater import VerificationError
from cutwater.arithmetic.numbers import Claimed, Given
from cutwater.proofs.escape import EscapeProblem, check_escape
from cutwater.proofs.flow import FlowProblem, check_max_flow
from cutwater.proofs.placement import PlacementProblem, check_placement
from cutwater.proofs.selection import (
    check_closure_value,
    check_independent_set,
    check_matching,
    check_needs,
)


def ints(items, *shape):
    return np.array(items, np.int64).reshape(shape or -1)


def marks(count, chosen):
    return np.isin(np.arange(count), list(chosen))


def flow(
    capacities=(2, 1, 1),
    flows=(1, 1, 0),
    value=1,
    side=(0, 1),
    cut=None,
    limits=None,
    cut_nodes=(),
    infinite=(),
):
    """Arcs 0>1, 1>2 and 2>0, from the source 0 to the sink 2."""
    limits = limits or {}
    problem = FlowProblem(
        ints([0, 1, 2]),
        ints([1, 2, 0]),
        Given(ints(capacities)),
        marks(3, infinite),
        ints(list(limits)),
        Given(ints(list(limits.values()))),
        marks(3, [0]),
        marks(3, [2]),
        str,
    )
    listed = None if cut is None else ints(cut)
    check_max_flow(
        problem, Fraction(value), Claimed(ints(flows)), marks(3, side), listed, ints(cut_nodes)
    )


def matching(edges=((0, 0), (1, 1)), pairs=((0, 0), (1, 1)), size=2, left=(0, 1), right=()):
    check_matching(*ints(edges, -1, 2).T, size, ints(pairs, -1, 2), marks(2, left), marks(2, right))


def independent(weights=(1, 2, 0), edges=((0, 1),), chosen=(1,), amounts=(1,), value=2):
    ends, chosen = tuple(ints(edges, -1, 2).T), marks(len(weights), chosen)
    charges = np.arange(len(amounts)), Claimed(ints(amounts))
    check_independent_set(Given(ints(weights)), ends, Fraction(value), chosen, *charges, str)


def closure(weights=(3, -1), members=(0, 1), flows=(1,), value=2, forbidden=()):
    """Node 0 requires node 1."""
    arcs, members = (ints([0]), ints([1])), marks(2, members)
    check_needs(arcs, ~members, "node {}".format)
    numbers, barred = Given(ints(weights)), marks(2, forbidden)
    check_closure_value(numbers, barred, Fraction(value), members, *arcs, Claimed(ints(flows)))


def placement(weights=(1, 1, 0, 1), cells=(0, 3), pairs=((0, 1, 1),), value=2):
    """Wazirs on one row."""
    problem = PlacementProblem(Given(ints(weights, 1, -1)), [(0, -1), (0, 1)], 0)
    chosen = marks(len(weights), cells)[None]
    ones, others, amounts = ints(pairs, -1, 3).T
    check_placement(problem, Fraction(value), chosen, ones, others, Claimed(amounts))


def escape(
    heights=(1, 2, 1, 0),
    lizards=(1, 2),
    routes=((1, 0),),
    trapped=1,
    staying=None,
    bottleneck=(0,),
    enclosed=(1, 2),
):
    """One row, with jumps of 1 and the exit at its left end."""

    def row(cells):
        return marks(4, cells)[None]

    check_escape(
        EscapeProblem(ints(heights, 1, 4), row(lizards), row([0]), Fraction(1), "euclidean", 0),
        trapped,
        None if staying is None else row(staying),
        ints([cell for route in routes for cell in route]),
        ints([len(route) for route in routes]),
        row(bottleneck),
        row(enclosed),
    )


@pytest.mark.parametrize("checker", [flow, matching, independent, closure, placement, escape])
def test_the_honest_claims_pass(checker):
    assert checker() is None


NO_FLOW = {"flows": (0, 0, 0), "value": 0}
NO_ROUTE = {"routes": (), "trapped": 2}
FORGED = [
    (flow, {"flows": (0, 0, -1)}, "negative flow"),
    (flow, {"capacities": (0, 1, 1)}, "from 0 to 1 carries more than"),
    (flow, {"flows": (1, 0, 0)}, "node 1 receives 1 but sends 0"),
    (flow, {"limits": {1: 0}}, "node 1 passes more than"),
    (flow, {"limits": {0: 0}}, "node 0 passes more than"),
    (flow, {"limits": {2: 0}}, "node 2 passes more than"),
    (flow, {"value": 2}, "the flows deliver 1"),
    (flow, {**NO_FLOW, "cut_nodes": [1]}, "node 1 has no capacity to cut"),
    (flow, {**NO_FLOW, "side": []}, "no cut is given"),
    (flow, {"side": [1]}, "the source 0 is not on the source side"),
    (flow, {**NO_FLOW, "side": [0, 1, 2]}, "the sink 2 is on the source side"),
    (flow, {"cut": []}, "crosses the cut but is not listed"),
    (flow, {"cut": [0, 1]}, "does not cross the cut"),
    (flow, {**NO_FLOW, "capacities": (2, 0, 1), "infinite": [1]}, "is cut but has no limit"),
    (flow, NO_FLOW, "reaches 0, and the proof allows up to 1"),
    (matching, {"edges": [(0, 0), (0, 1)], "pairs": [(0, 0), (0, 1)]}, "row 0 is matched twice"),
    (matching, {"edges": [(0, 0), (1, 0)], "pairs": [(0, 0), (1, 0)]}, "column 0 is matched twice"),
    (matching, {"edges": [(0, 0)]}, "no edge joins row 1"),
    (matching, {"size": 3}, "the pairs number 2"),
    (matching, {"pairs": [(0, 0)], "size": 1, "left": [0]}, r"edge \(1, 1\) is uncovered"),
    (matching, {"pairs": [(0, 0)], "size": 1}, "reaches 1, and the proof allows up to 2"),
    (independent, {"chosen": [0, 1], "amounts": [0], "value": 3}, "both are chosen"),
    (independent, {"chosen": [1, 2]}, "2 is chosen but weighs nothing"),
    (independent, {"value": 3}, "the chosen nodes weigh 2"),
    (independent, {"edges": [(0, 1), (0, 1)], "amounts": [2, -1]}, "below zero"),
    (independent, {"chosen": [0], "amounts": [2], "value": 1}, "the proof allows up to 2"),
    (independent, {"chosen": [0], "value": 1}, "reaches 1, and the proof allows up to 2"),
    (closure, {"weights": (3, 0), "forbidden": [1], "flows": [0], "value": 3}, "minus infinity"),
    (closure, {"members": [0], "flows": [0], "value": 3}, "chosen without node 1"),
    (closure, {"value": 3}, "the members weigh 2"),
    (closure, {"weights": (-1, 1), "members": [], "flows": [-1], "value": 0}, "against an arc"),
    (closure, {"members": [], "value": 0}, "reaches 0, and the proof allows up to 2"),
    (placement, {"weights": (1, 1, 0, 0), "value": 1}, "stands on an obstacle"),
    (placement, {"cells": [0, 1, 3], "pairs": [], "value": 3}, "attack each other"),
    (placement, {"value": 3}, "the pieces come to 2"),
    (placement, {"pairs": [(0, 3, 1)]}, "which it does not attack"),
    (placement, {"cells": [0], "pairs": [(0, 1, 2)], "value": 1}, "the proof allows up to 3"),
    (placement, {"cells": [0], "value": 1}, "reaches 1, and the proof allows up to 2"),
    (escape, {"staying": [1]}, "disagree"),
    (escape, {"trapped": 0}, "the routes leave 1 behind"),
    (escape, NO_ROUTE, "0 escape, and the proof allows up to 1"),
    (escape, {"heights": (2, 2, 1, 0), "routes": [(), (1, 0)]}, "route 0 is empty"),
    (escape, {"routes": [(0,)], "trapped": 2}, "no lizard stands"),
    (escape, {"routes": [(2, 0)]}, "is too long"),
    (escape, {"routes": [(1, 1, 0)]}, "twice running"),
    (escape, {"routes": [(1,)]}, "no way out"),
    (escape, {"routes": [(2, 1, 0)]}, "another lizard still stands"),
    (escape, {"heights": (1, 1, 1, 0), "lizards": [1, 3], "routes": [(1, 2, 1, 0)]}, "is gone"),
    (escape, {"bottleneck": [0, 3]}, "no pillar stands at"),
    (escape, {"enclosed": [1, 2, 3]}, "is no pillar inside the bottleneck"),
    (escape, {**NO_ROUTE, "bottleneck": [], "enclosed": [0, 1, 2]}, "has a way out"),
    (escape, {**NO_ROUTE, "bottleneck": []}, "a jump passes the bottleneck"),
]


@pytest.mark.parametrize(
    ("checker", "claim", "message"), FORGED, ids=[f"{c.__name__}: {m}" for c, _, m in FORGED]
)
def test_a_forged_claim_is_refused(checker, claim, message):
    with pytest.raises(VerificationError, match=message):
        checker(**claim)
