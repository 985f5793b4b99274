"""A forest of paths proves distances least, if no arc offers a shorter way."""

from typing import NamedTuple

import numpy as np

from cutwater.errors import VerificationError
from cutwater.proofs.numbers import Array


class Distances(NamedTuple):
    """The nodes that can be reached, in an ``order`` in which each comes after its parent.

    ``via`` is the arc from each node's parent, or -1 for a node that has none.
    """

    lengths: Array
    via: Array
    order: Array


def check_distances(
    tails: Array, heads: Array, costs: Array, starts: Array, claim: Distances
) -> None:
    """Of the cheapest paths from any of the ``starts``. Lengths and costs are Python numbers."""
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
