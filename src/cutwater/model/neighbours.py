"""Reads the sites and the pairs of neighbours that ``label_cut`` and ``denoise_tv`` work on."""

import math
from dataclasses import replace
from operator import length_hint
from typing import Any

import numpy as np

from cutwater.engine.flow.arc_list import NOTHING
from cutwater.engine.flow.neighbourhood import GridPairs, ListedPairs, Neighbourhood
from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts, zeros
from cutwater.exact.combining import concatenate, differences, in_common
from cutwater.exact.sums import sums_by
from cutwater.inputs.tables import has_headed_ends
from cutwater.limits import MAX_ARCS, require_at_most
from cutwater.model.graphs import is_graph
from cutwater.model.links import Groups, lattice_links, linking_arcs, one_way_links
from cutwater.model.network import Network
from cutwater.model.sites import Sites
from cutwater.results import Array


def network_sites(values: Any, links: Any, axes: int) -> Sites | None:
    """The nodes of ``links``, or None if it is no network. Values for nodes have so many ``axes``.

    A dense matrix must have a row for each value. Otherwise it could be a misplaced argument, such
    as a table of distances.
    """
    is_sparse = hasattr(links, "tocoo")
    if isinstance(links, Network) or is_graph(links) or is_sparse or has_headed_ends(links):
        return Sites.of_network(linking_arcs(links), values)
    has_rows = isinstance(links, list) and links and np.iterable(links[0])
    is_matrix = has_rows or len(getattr(links, "shape", ())) == 2
    if not is_matrix or (isinstance(values, np.ndarray) and values.ndim > axes):
        return None
    sites = Sites.of_network(arcs := linking_arcs(links), values)
    if (count := length_hint(values)) > arcs.nodes:
        raise InputError(
            f"links is a matrix for {arcs.nodes} nodes, but there are {count}: give it a "
            "row and a column for each node. For a grid, give one number or a dict of offsets"
        )
    return sites


def neighbourhood(sites: Sites, groups: Groups) -> Neighbourhood:
    """Merge all the links between two sites into one pair, with a price for each direction."""
    count = math.prod(sites.own_shape)
    if not groups:
        return ListedPairs(count, NOTHING, NOTHING, zeros(0), None)
    if sites.is_lattice:
        require_at_most(count * len(groups), MAX_ARCS, "cells times links")
        return GridPairs(lattice_links(sites, groups))
    all_tails, all_heads, all_prices = zip(*one_way_links(groups), strict=True)
    require_at_most(sum(map(len, all_tails)), MAX_ARCS, "links, at one for each direction")
    some = np.concatenate(all_tails) != np.concatenate(all_heads)
    tails, heads = (np.concatenate(ends)[some] for ends in (all_tails, all_heads))
    prices = concatenate(*all_prices)[some]
    keys = np.minimum(tails, heads) * np.int64(count) + np.maximum(tails, heads)
    keys, pair = np.unique(keys, return_inverse=True)
    forward, backward = (
        _summed(prices[way], pair[way], len(keys)) for way in (tails < heads, tails > heads)
    )
    ones, others = (ends.astype(np.int32) for ends in divmod(keys, max(count, 1)))
    is_even = not differences(*in_common([forward, backward])).any()
    return ListedPairs(count, ones, others, forward, None if is_even else backward)


def _summed(prices: Amounts, pair: Array, count: int) -> Amounts:
    if np.bincount(pair).max(initial=0) <= 1:  # Floats can then stay floats.
        sums = Amounts(np.zeros(count, prices.values.dtype), prices.denominator, prices.kind)
        sums.values[pair] = prices.values
    else:
        sums = sums_by([(prices, pair)], count)
    is_infinite = np.bincount(pair[prices.is_infinite()], minlength=count) > 0
    sums.values[is_infinite] = 0
    return replace(sums, infinite=is_infinite.view(np.int8) if is_infinite.any() else None)
