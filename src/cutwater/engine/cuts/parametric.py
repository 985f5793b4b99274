"""Finds the best closures as a factor on the gains rises.

The closures only grow, so each solve splits the nodes into those that join sooner and later. The
nodes that join between two factors are a piece. A piece is a closure problem of its own, because
all else that it requires has joined already. The pieces of one round are solved as one network.
"""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

import numpy as np

from cutwater.arithmetic.lines import Lines, terms_of
from cutwater.engine import solution
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.listing import among
from cutwater.engine.flow.problem import Cells
from cutwater.exact.amounts import Amounts, narrowest
from cutwater.exact.combining import concatenate, products
from cutwater.results import Array


class Pieces:
    """The ``nodes`` that are still undecided, and the arcs that stay within a piece."""

    def __init__(self, topology: ArcList | Cells, lines: Lines, marks: Array) -> None:
        self.nodes = np.flatnonzero(marks)
        self.arcs, self.lines = among(topology, marks), lines.of(self.nodes)

    def split(self, over: Array, under: Array) -> Array:
        """Mark the smallest best closure of every piece, and drop the arcs that cross its border.

        Node ``i`` is weighed at the factor ``over[i] / under[i]``.
        """
        members = closure_of(self.arcs, self.lines.at(over, under)).members
        self.arcs = self.arcs.picked(self.arcs.on_one_side(members))
        return members

    def joins(self, piece: Array, size: int) -> tuple[Array, Array, Array]:
        """Split the pieces until all the nodes of each piece join at the same factor.

        ``piece`` gives each node's piece, numbered from 0 with no gaps. Each piece is solved at the
        factor where its total weight is 0 (Eisner and Severance). If no closure within it has a
        positive weight, the whole piece joins at that factor.

        Returns the final piece of each of the ``size`` original nodes, and the numerator and the
        denominator of each final piece's factor.
        """
        found, done = np.zeros(size, np.int32), 0
        overs, unders = [np.empty(0, object)], [np.empty(0, object)]
        while len(piece):
            count = int(piece.max()) + 1
            gains, costs = self.lines.totals(piece, count)
            members = self.split(costs[piece], gains[piece])
            splits = np.bincount(piece[members], minlength=count) > 0
            found[self.nodes] = (done + np.cumsum(~splits) - 1)[piece]
            overs.append(costs[~splits])
            unders.append(gains[~splits])
            done += len(overs[-1])
            self.keep(splits[piece])
            piece = (2 * (np.cumsum(splits) - 1)[piece] + members)[splits[piece]]
        return found, np.concatenate(overs), np.concatenate(unders)

    def part(self, piece: Array) -> None:
        """Drop the arcs that join different pieces."""
        is_within = piece[self.arcs.tails] == piece[self.arcs.heads]
        self.arcs = self.arcs.picked(np.flatnonzero(is_within))

    def keep(self, marks: Array) -> None:
        if not marks.all():
            self.nodes, self.lines = self.nodes[marks], self.lines.of(marks)
            self.arcs = among(self.arcs, marks)


class PricedPieces(Pieces):
    """Pieces in which an arc may leave a closure, at a price.

    Both ends of every arc must be marked in ``marks``.
    """

    def __init__(self, arcs: ArcList, prices: Amounts, lines: Lines, marks: Array) -> None:
        super().__init__(arcs, lines, marks)
        self.prices = prices

    def split(self, over: Array, under: Array) -> Array:
        (tails, heads, role), weights = self.arcs, self.lines.at(over, under)
        count, gains = len(role), np.asarray(weights > 0, bool)
        scaled = products(self.prices, Amounts(under[tails]))
        network = self.arcs.with_terminals(np.arange(count), gains)
        capacities = concatenate(
            replace(scaled, infinite=self.prices.infinite), Amounts(abs(weights))
        )
        capacities = replace(capacities, values=narrowest(capacities.values))
        members = solution.min_cut(network, capacities, "auto").smallest_side[:count]
        # A cut arc is paid for from when its tail joins until its head does. So its price becomes a
        # cost of the tail, and a refund to the head.
        cut = np.flatnonzero(members[tails] & ~members[heads])
        np.add.at(self.lines.costs, tails[cut], self.prices.values[cut])
        np.subtract.at(self.lines.costs, heads[cut], self.prices.values[cut])
        kept = self.arcs.on_one_side(members)
        self.arcs, self.prices = self.arcs.picked(kept), self.prices[kept]
        return members

    def keep(self, marks: Array) -> None:
        self.prices = self.prices[self.arcs.within(marks)]
        super().keep(marks)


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
    """For each node, find the index of the first factor at which it is in the best closure.

    The factors ascend, and are searched by bisection. A node that never joins gets
    ``len(factors)``.
    """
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
    """Find the ascending factors at which the best closure grows, and each node's index in them.

    The index is -1 for a node that is always in, and the number of factors for one that never is.
    """
    beyond = lines.beyond_breakpoints()
    # Between the factors at which lines cross their floors, every weight is a straight line.
    marks = [*_kinks(lines), beyond]
    stretch = shells_at(topology, lines, forbidden, marks)
    ever, always = stretch < len(marks), np.zeros(len(stretch), bool)
    if (lines.at(*terms_of([-beyond])) > 0).any():
        always = _members_at(topology, lines, forbidden, -beyond)
    over, under = (terms[np.minimum(stretch, len(marks) - 1)] for terms in terms_of(marks))
    pieces = Pieces(topology, lines.straight(lines.is_floored(over, under)), ever & ~always)
    piece = np.unique(stretch[pieces.nodes], return_inverse=True)[1]
    pieces.part(piece)
    found, *terms = pieces.joins(piece, len(ever))
    factors = list(map(Fraction, *(term.tolist() for term in terms)))
    order = sorted(range(len(factors)), key=factors.__getitem__)
    shell = np.full(len(ever), len(factors), np.int32)
    shell[ever & ~always], shell[always] = np.argsort(order)[found[ever & ~always]], -1
    return [factors[index] for index in order], shell


def _kinks(lines: Lines) -> list[Fraction]:
    """The ascending factors at which some node's weight rises above its floor."""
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
