"""Marginal costs, which are the shortest distances from unused supply in the residual network."""

from __future__ import annotations

import heapq
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutwater.calls.costs.plans import Plan
from cutwater.calls.flows.readings import Model
from cutwater.engine.tables.matrix import starts_of
from cutwater.exact.amounts import Amounts, zeros
from cutwater.exact.claims import claimed, given
from cutwater.exact.combining import added, concatenate, in_common, with_changes
from cutwater.proofs.distances import Distances, check_distances
from cutwater.results import Array, collector_paused


class Margins(NamedTuple):
    """The residual arcs, and the distances along them from an extra node, the root.

    The root has an arc to each node that can spare a unit, at the cost of sparing it. A node with a
    capacity is split in two. ``costs`` and the distances are numerators over one denominator.
    ``amounts`` has the marginal cost at each of the user's nodes.
    """

    tails: Array
    heads: Array
    costs: Array
    starts: Array
    distances: Distances
    amounts: Amounts

    def check(self) -> None:
        check_distances(*self[:4], self.distances)


def margins_of(model: Model, plan: Plan, spare: Array, senders: Array) -> Margins:
    """Find the marginal cost at each node, starting from the nodes that have ``spare`` supply.

    The extra unit counts against the capacity of the node that gets it, unless that node is among
    the ``senders``. Where demand may go unmet at a cost, the unit may also be taken from another
    receiver, or go unmet itself.
    """
    assert plan.whole is not None
    arcs, supplies, leftover_costs = model
    givers, offers = spare, zeros(len(spare))
    if leftover_costs is not None:
        assert plan.sent is not None
        takers = leftover_costs.flexible(supplies)[1]
        served = takers[plan.sent.values[takers] < 0]
        givers = np.append(spare, arcs.second_halves(served))
        signs = np.repeat([-1, 1], [len(spare), len(served)])
        offers = leftover_costs.at(spare, served).arranged(lambda costs: costs * signs)
    tails, heads = arcs.split_ends()
    flows, limits = claimed(plan.whole.flows[: len(tails)]), arcs.split_capacities()
    nothing = zeros(len(arcs.limited))
    lower = None if arcs.lower is None else given(concatenate(arcs.lower, nothing))
    ahead = np.flatnonzero((flows.compare(given(limits)) < 0) | limits.is_infinite())
    back = np.flatnonzero(flows.compare(lower) > 0)
    costs = replace(concatenate(arcs.costs or zeros(len(arcs.tails)), nothing), infinite=None)
    costs, offers, prices = in_common([costs, offers, plan.whole.prices], as_floats=False)
    root = np.array([len(prices.values)])
    steps = np.concatenate((costs.values[ahead], -costs.values[back], offers.values), dtype=object)
    tails, heads = (
        np.concatenate((tails[ahead], heads[back], root.repeat(len(givers)))),
        np.concatenate((heads[ahead], tails[back], givers)),
    )
    found = _search(tails, heads, steps, np.append(prices.values, 0).astype(object))
    places = arcs.second_halves(np.arange(arcs.nodes, dtype=np.int32))
    places[senders] = senders
    infinite = np.ones(len(found.via), np.int8)
    infinite[found.order] = 0
    amounts = Amounts(found.lengths, costs.denominator, plan.prices.kind, infinite)[places]
    if leftover_costs is not None:
        unmet = leftover_costs.unmet
        nodes = np.flatnonzero((supplies.values <= 0) & ~unmet.is_infinite())
        is_dearer = added(amounts[nodes], unmet[nodes], -1).values > 0
        nodes = nodes[is_dearer | amounts[nodes].is_infinite()]
        amounts = with_changes(amounts, nodes, unmet[nodes])
    return Margins(tails, heads, steps, root, found, amounts)


def _search(tails: Array, heads: Array, costs: Array, prices: Array) -> Distances:
    """Dijkstra's search from the last node, in exact numbers.

    No arc enters that node, whose price is 0. Only its own arcs may have a negative reduced cost.
    """
    arcs, count = np.argsort(tails, kind="stable"), len(prices)
    firsts, ends = starts_of(tails, count).tolist(), heads[arcs].tolist()
    reduced = (costs + prices[tails] - prices[heads])[arcs].tolist()
    waiting, keys, via, order = [(0, count - 1)], {count - 1: 0}, [-1] * count, []
    with collector_paused():
        while waiting:
            key, node = heapq.heappop(waiting)
            if key > keys[node]:
                continue
            order.append(node)
            for place in range(firsts[node], firsts[node + 1]):
                head, further = ends[place], key + reduced[place]
                if head not in keys or further < keys[head]:
                    keys[head], via[head] = further, place
                    heapq.heappush(waiting, (further, head))
    reached, lengths = np.array(order, np.intp), np.zeros(count, object)
    lengths[reached] = np.array([keys[node] for node in order], object) + prices[reached]
    return Distances(lengths, np.append(arcs, -1)[via], reached)
