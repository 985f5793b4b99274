"""An expansion move as an exact binary cut, in the form of Boykov, Veksler and Zabih.

A node is in if it takes the new label. Two neighbours with different labels get a third node
between them, so that no prices are added or subtracted.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from cutwater.engine.cuts.expansion import Labelling
from cutwater.exact.amounts import Amounts, zeros
from cutwater.exact.combining import concatenate, products
from cutwater.grids.on_network import Groups, OnNetwork, costs_only
from cutwater.inputs.regions import Pairs
from cutwater.results import Array


def exact_value(problem: Labelling, labels: Array) -> Fraction:
    costs, pairs, distances = problem
    apart = np.flatnonzero(labels[pairs.ones] != labels[pairs.others])
    lengths = distances[labels[pairs.ones[apart]], labels[pairs.others[apart]]]
    own = costs[labels, np.arange(pairs.nodes)]
    return own.total() + products(pairs.prices[apart], lengths).total()


def exact_move(
    problem: Labelling, labels: Array, alpha: int, free: Array
) -> tuple[Array, OnNetwork]:
    """The nodes of the cut in which only the marked ones may change, and that cut, solved.

    The cut's further nodes are those between neighbours.
    """
    costs, pairs, distances = problem
    near = np.flatnonzero(free[pairs.ones] | free[pairs.others])
    is_node, ones, others = free.copy(), pairs.ones[near], pairs.others[near]
    is_node[ones] = is_node[others] = True
    nodes, number = np.flatnonzero(is_node), np.cumsum(is_node, dtype=np.int32) - np.int32(1)
    alike, apart = (np.flatnonzero((labels[ones] == labels[others]) == s) for s in (True, False))
    between = np.arange(len(nodes), len(nodes) + len(apart), dtype=np.int32)

    def paid(some: Array, ends: Array, label: Array | int = alpha) -> Amounts:
        return products(pairs.prices[near[some]], distances[labels[ends[some]], label])

    links: Groups = {}
    for some, ends, partners in (
        (alike, ones, number[others[alike]]),
        (apart, ones, between),
        (apart, others, between),
    ):
        prices = paid(some, ends)
        links[len(links)] = Pairs(number[ends[some]], partners, prices, prices)
    taking = costs[alpha, nodes]
    is_barred = taking.is_infinite() | ~free[nodes]
    taking = replace(taking, values=taking.values * ~is_barred, infinite=is_barred.view(np.int8))
    cost_in = concatenate(taking, zeros(len(apart)))
    cost_out = concatenate(costs[labels[nodes], nodes], paid(apart, ones, labels[others[apart]]))
    return nodes, OnNetwork.of(costs_only(cost_in, cost_out), links, int)
