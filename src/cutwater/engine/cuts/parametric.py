"""Finds the best closures as a factor on the gains rises.

The closures only grow, so each solve splits the nodes into those that join sooner and later. The
nodes that join between two factors are a piece. A piece is a closure problem of its own, because
all else that it requires has joined already. The pieces of one round are solved as one network.
"""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from cutwater.engine import solution
from cutwater.engine.flow.arc_list import ArcList, among
from cutwater.engine.flow.problem import Cells
from cutwater.exact.amounts import Amounts, narrowest
from cutwater.proofs.nest import Lines, terms_of
from cutwater.results import Array


class Pieces:
    """The ``nodes`` that are still undecided, and the arcs that stay within a piece."""

    def __init__(self, topology: ArcList | Cells, lines: Lines, marks: Array) -> None:
        self.nodes = np.flatnonzero(marks)
        self.arcs, self.lines = among(topology, marks), lines.of(self.nodes)

    def split(self, over: Array, under: Array) -> Array:
        """Marks the smallest best closures, with each node at its own factor."""
        members = closure_of(self.arcs, self.lines.at(over, under)).members
        self.arcs = self.arcs.picked(self.arcs.on_one_side(members))
        return members

    def part(self, piece: Array) -> None:
        """Drop the arcs between nodes with different numbers."""
        is_within = piece[self.arcs.tails] == piece[self.arcs.heads]
        self.arcs = self.arcs.picked(np.flatnonzero(is_within))

    def keep(self, marks: Array) -> None:
        if not marks.all():
            self.nodes, self.lines = self.nodes[marks], self.lines.of(marks)
            self.arcs = among(self.arcs, marks)


def closure_of(
    topology: ArcList | Cells, weights: Array, forbidden: Array | None = None
) -> solution.ClosureSolution:
    weights = weights if weights.dtype == object else narrowest(weights)
    amounts = Amounts(weights)
    if forbidden is not None and forbidden.any():
        amounts = Amounts(np.where(forbidden, 0, weights), infinite=-forbidden.view(np.int8))
    return solution.max_closure(topology, amounts, "auto")


def shells_at(
    topology: ArcList | Cells, lines: Lines, forbidden: Array, factors: list[Fraction]
) -> Array:
    """Find by bisection, for each node, the first of the ascending factors at which it is in."""
    shell = np.full(len(forbidden), len(factors), np.int32)
    if not factors:
        return shell
    pieces = Pieces(topology, lines, _members_at(topology, lines, forbidden, factors[-1]))
    over, under = terms_of(factors)
    first, last = np.zeros((2, len(pieces.nodes)), np.int32)
    last += len(factors) - 1
    while True:
        shell[pieces.nodes], is_open = first, first < last
        if not is_open.any():
            return shell
        pieces.keep(is_open)
        first, last = first[is_open], last[is_open]
        middle = (first + last) // 2
        members = pieces.split(over[middle], under[middle])
        first, last = np.where(members, first, middle + 1), np.where(members, middle, last)


def breakpoints(
    topology: ArcList | Cells, lines: Lines, forbidden: Array
) -> tuple[list[Fraction], Array]:
    """Find all the factors at which the closure grows, and the one at which each node joins.

    Each piece is solved at the factor where it weighs nothing (Eisner and Severance). If no part
    of it weighs more than nothing, the whole piece joins there.
    """
    beyond = lines.beyond_breakpoints()
    # Between the factors at which lines cross their floors, every weight is a straight line.
    marks = [*_kinks(lines), beyond]
    stretch = shells_at(topology, lines, forbidden, marks)
    ever, always = stretch < len(marks), np.zeros(len(stretch), bool)
    if (lines.at(*terms_of([-beyond])) > 0).any():
        always = _members_at(topology, lines, forbidden, -beyond)
    over, under = (terms[np.minimum(stretch, len(marks) - 1)] for terms in terms_of(marks))
    lines, factors = lines.straight(lines.is_floored(over, under)), list[Fraction]()
    pieces, found = Pieces(topology, lines, ever & ~always), np.zeros(len(ever), np.int32)
    piece = np.unique(stretch[pieces.nodes], return_inverse=True)[1]
    pieces.part(piece)
    while len(piece):
        count = int(piece.max()) + 1
        gains, costs = pieces.lines.totals(piece, count)
        members = pieces.split(costs[piece], gains[piece])
        splits = np.bincount(piece[members], minlength=count) > 0
        found[pieces.nodes] = (len(factors) + np.cumsum(~splits) - 1)[piece]
        factors += map(Fraction, costs[~splits].tolist(), gains[~splits].tolist())
        pieces.keep(splits[piece])
        piece = (2 * (np.cumsum(splits) - 1)[piece] + members)[splits[piece]]
    order = sorted(range(len(factors)), key=factors.__getitem__)
    shell = np.full(len(ever), len(factors), np.int32)
    shell[ever & ~always], shell[always] = np.argsort(order)[found[ever & ~always]], -1
    return [factors[index] for index in order], shell


def _kinks(lines: Lines) -> list[Fraction]:
    if lines.floors is None:
        return []
    crosses = (lines.gains > 0) & lines.floors.applies
    overs = lines.costs[crosses].astype(object) + lines.floors.least[crosses]
    pairs = set(zip(overs.tolist(), lines.gains[crosses].tolist(), strict=True))
    return sorted({Fraction(over, under) for over, under in pairs})


def _members_at(
    topology: ArcList | Cells, lines: Lines, forbidden: Array, factor: Fraction
) -> Array:
    return closure_of(topology, lines.at(*terms_of([factor])), forbidden).members
