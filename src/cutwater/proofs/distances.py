"""Checks shortest distances: a forest of paths attains them, and no arc offers a shortcut."""

from typing import NamedTuple

import numpy as np

from cutwater.errors import VerificationError
from cutwater.results import Array


class Distances(NamedTuple):
    """Each node's distance in ``lengths``, and a forest of paths that attain the distances.

    ``order`` lists the nodes that can be reached, with parents first. ``via`` is the arc from each
    node's parent, or -1 for a node that has none.
    """

    lengths: Array
    via: Array
    order: Array


def check_distances(
    tails: Array, heads: Array, costs: Array, starts: Array, claim: Distances
) -> None:
    """Check the claimed cost of the cheapest path to each node from any of the ``starts``.

    Lengths and costs are Python numbers.
    """
    lengths, via, order = claim
    rank = np.full(len(lengths), len(lengths))
    rank[order] = np.arange(len(order))
    is_reached, roots, children = rank < len(lengths), order[via[order] < 0], order[via[order] >= 0]
    arcs, some = via[children], np.flatnonzero(rank[tails] < len(lengths))
    has_paths = (
        np.isin(roots, starts).all()
        and not lengths[roots].any()
        and (heads[arcs] == children).all()
        and (rank[tails[arcs]] < rank[children]).all()
        and (lengths[tails[arcs]] + costs[arcs] == lengths[children]).all()
    )
    if not has_paths:
        raise VerificationError("a marginal cost is not the cost of any path")
    if not (
        is_reached[np.append(starts, heads[some])].all()
        and (lengths[starts] <= 0).all()
        and (lengths[heads[some]] <= lengths[tails[some]] + costs[some]).all()
    ):
        raise VerificationError("a marginal cost is above the cost of some path")
