"""Reads the links between sites, which are given by offsets or as a network."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from cutwater.engine.flow.links import Link, Links
from cutwater.errors import InputError, shortened
from cutwater.exact.amounts import Amounts, zeros
from cutwater.exact.combining import with_changes
from cutwater.geometry import Shape, fits, flat_offset, windows
from cutwater.inputs.labels import Labels, labels_of, require_same_labels
from cutwater.inputs.numbers import forbid_negative, read_vector
from cutwater.inputs.offsets import read_offsets
from cutwater.limits import MAX_PAIRS, require_at_most
from cutwater.model.arcs import Arcs
from cutwater.model.graphs import is_graph
from cutwater.model.grids import as_table
from cutwater.model.network import arcs_of, as_network
from cutwater.model.sites import Box, Sites
from cutwater.results import Array


class Pairs(NamedTuple):
    """Links between sites. ``ones`` and ``others`` are lists of sites, or windows of a lattice.

    ``forward`` is paid where a site of ``ones`` is in and its partner in ``others`` is out.
    ``backward`` is paid in the opposite case, which is free if it is None.
    """

    ones: Any
    others: Any
    forward: Amounts
    backward: Amounts | None


Groups = dict[Any, Pairs]  # By offsets that lead to later cells. A network has one, under None.
Outline = dict[Shape, list[Array]]  # For each offset, one table of prices or one for each way.


def linking_arcs(net: object) -> Arcs:
    """The arcs of a network whose capacities are to be links."""
    arcs = arcs_of(as_network(net))
    if arcs.costs is not None or arcs.lower is not None or len(arcs.limited):
        raise InputError(
            "the links of a cut are the capacities: give the network no costs, no lower bounds "
            "and no node capacities"
        )
    is_undirected_graph = is_graph(net) and arcs.has_both_ways
    if is_undirected_graph and len(arcs.tails) and arcs.capacities.is_infinite().all():
        raise InputError("the links of a cut are the capacities: give each edge a capacity")
    return arcs


def read_links(sites: Sites, given: object) -> Groups:
    if sites.arcs:
        return network_links(sites, given)
    return grid_links(sites, outline_links(given, sites.shape, sites.labels)[0])


def network_links(sites: Sites, given: object = None) -> Groups:
    """The links of a network: its capacities, or else one number for all or one for each row."""
    arcs = sites.arcs
    assert arcs is not None
    prices = arcs.capacities
    if given is not None:
        require_same_labels({"the network": arcs.labels, "links": given})
        prices = read_vector(given, arcs.row_count, "links", "link {}")
        forbid_negative(prices, lambda row: f"link {row}")
        prices = prices.repeat(arcs.per_row)
    kept, tails, heads = arcs_within(sites, arcs)
    return {None: Pairs(tails, heads, prices[kept], None)}


def arcs_within(sites: Sites, arcs: Arcs) -> tuple[Any, Array, Array]:
    """Return an index that picks the arcs within the region, and the sites at their two ends."""
    if sites.cells is None:
        return slice(None), arcs.tails, arcs.heads
    site_of = sites.whole(np.arange(len(sites.cells), dtype=np.int32), -1)
    tails, heads = site_of[arcs.tails], site_of[arcs.heads]
    kept = np.flatnonzero((tails >= 0) & (heads >= 0))
    return kept, tails[kept], heads[kept]


def outline_links(
    given: object, shape: Shape, labels: Labels | None
) -> tuple[Outline, Labels | None]:
    """Check the offsets, shapes and labels of a grid's links. Also returns the grid's labels."""
    links = _by_offset(given, shape)
    pairs = math.prod(shape) * sum(fits(shape, offset) for offset in links)
    require_at_most(pairs, MAX_PAIRS, "cells times links")
    outline: Outline = {}
    for offset, prices in links.items():
        what, outline[offset] = f"the link by {offset}", []
        for side in prices if isinstance(prices, tuple) and len(prices) == 2 else (prices,):
            table, inner = as_table(side, what), _inner_shape(shape, offset)
            choices = zip(table.shape[::-1], shape[::-1], inner[::-1], strict=False)
            if table.ndim > len(shape) or any(own not in (1, *ends) for own, *ends in choices):
                raise InputError(
                    f"{what} has shape {table.shape}, but should broadcast to the shape of the "
                    f"grid, {shape}, or to {inner}. For two ways, give a tuple (forward, backward)"
                )
            if labels_of(side) and table.shape == shape[-table.ndim :]:
                labels = require_same_labels({"the grid": labels, what: side})
            elif labels and labels_of(side) and fits(shape, offset):
                _require_labels_of_one_end(labels, windows(shape, offset), what, side)
            outline[offset].append(table)
    return outline, labels


def grid_links(sites: Sites, outline: Outline) -> Groups:
    """Read the prices of the links that join two sites."""
    shape, groups = sites.shape, {}
    for offset, tables in outline.items():
        if not fits(sites.own_shape if sites.box else shape, offset):
            continue
        (starts, ones, others), what = _pairs_at(sites, offset), f"the link by {offset}"
        ways = [starts.read(_trimmed(table, shape, offset), what) for table in tables]
        for prices in ways:
            if (at := prices.first_negative()) is not None:
                raise InputError(
                    f"{what} at {starts.name(at, prices.values.shape)} is negative: "
                    f"{shortened(prices.ravel().text(at))}. A link must cost 0 or more"
                )
        if flat_offset(shape, offset) > 0:
            groups[offset] = Pairs(ones, others, ways[0], ways[-1])
        else:
            groups[tuple(-step for step in offset)] = Pairs(others, ones, ways[-1], ways[0])
    return groups


def lattice_links(sites: Sites, groups: Groups) -> Links:
    shape = sites.own_shape
    links = [Link(offset, one, other or one) for offset, (_, _, one, other) in groups.items()]
    links.sort(key=lambda link: flat_offset(shape, link.offset))
    return Links(shape, links, sites.box.corner if sites.box else 0)


def with_links(old: Groups, new: Groups, shape: Shape, sites: Array | None) -> Groups:
    """Replace some groups of links. If flat ``sites`` are given, only the links at those change."""
    if sites is None:
        return old | new
    merged, marks = dict(old), np.zeros(shape, bool)
    marks.reshape(-1)[sites] = True
    for key, (ones, others, forward, backward) in new.items():
        touched = marks[ones] | marks[others]
        before = old.get(key, Pairs(ones, others, zeros(1), zeros(1)))
        forward = _changed(before.forward, touched, forward)
        backward = backward and before.backward and _changed(before.backward, touched, backward)
        merged[key] = Pairs(ones, others, forward, backward)
    return merged


def one_way_links(groups: Groups) -> list[tuple[Array, Array, Amounts]]:
    """The tails, the heads and the prices of listed links, for each group and direction."""
    ways = [(ones, others, forward) for ones, others, forward, _ in groups.values()]
    return ways + [(others, ones, back) for ones, others, _, back in groups.values() if back]


def _changed(old: Amounts, marks: Array, new: Amounts) -> Amounts:
    return with_changes(old.broadcast(marks.shape), marks, new.broadcast(marks.shape)[marks])


def _inner_shape(shape: Shape, offset: Shape) -> Shape:
    """The shape of the cells that have a neighbour at this offset."""
    return tuple(max(length - abs(step), 0) for length, step in zip(shape, offset, strict=True))


def _trimmed(table: Array, shape: Shape, offset: Shape) -> Array:
    """Drop the entries of a table of prices whose neighbour would lie outside the grid."""
    axes = zip(table.shape[::-1], shape[::-1], windows(shape, offset)[0][::-1], strict=False)
    window = [part if length == whole > 1 else slice(None) for length, whole, part in axes]
    return table[tuple(window[::-1])] if window else table


def _pairs_at(sites: Sites, offset: Shape) -> tuple[Sites, Any, Any]:
    """Find the pairs of sites at an offset.

    Returns the sites of a trimmed table that hold their prices, and the two ends of the pairs.
    """
    inner, origin = _inner_shape(sites.shape, offset), tuple(max(-step, 0) for step in offset)
    if sites.cells is None or sites.box:
        here, there = windows(sites.own_shape, offset)
        box = sites.box and Box(sites.box.corner, sites.box.inside[here] & sites.box.inside[there])
        return Sites(inner, box=box, origin=origin), here, there
    ones, others = sites.find(sites.cells + flat_offset(sites.shape, offset))
    places, is_pair = np.zeros(len(ones), np.intp), np.ones(len(ones), bool)
    axes = np.unravel_index(sites.cells[ones], sites.shape)
    for axis, start, length in zip(axes, origin, inner, strict=True):
        is_pair &= (axis >= start) & (axis < start + length)  # A flat offset wraps at the edges.
        places = places * length + (axis - start)
    ones, others = (ends[is_pair].astype(np.int32) for ends in (ones, others))
    return Sites(inner, cells=places[is_pair], origin=origin), ones, others


def _require_labels_of_one_end(labels: Labels, ends: Any, what: str, table: object) -> None:
    here, there = (labels.picked(window[-len(labels.axes) :]) for window in ends)
    try:
        require_same_labels({"the grid": here, what: table})
    except InputError:
        require_same_labels({"the grid": there, what: table})


def _by_offset(links: Any, shape: Shape) -> dict[Shape, object]:
    if not isinstance(links, Mapping):
        if isinstance(links, tuple) or as_table(links, "links").ndim:
            step = (0,) * (len(shape) - 1) + (1,) if len(shape) > 1 else 1
            raise InputError(
                "links must be one number, or a mapping from offsets to numbers or arrays. For "
                f"prices along the last axis, write {{{step}: prices}}; for a price each way, "
                f"{{{step}: (forward, backward)}}. For links from an image, pass "
                "contrast_links(image)"
            )
        return dict.fromkeys(map(tuple, np.eye(len(shape), dtype=int).tolist()), links)
    given: dict[Shape, object] = {}
    for offset, prices in zip(read_offsets(links, shape, "links"), links.values(), strict=True):
        opposite = tuple(-step for step in offset)
        if not any(offset):
            raise InputError(f"the offset {offset} would link a cell to itself: leave it out")
        if offset in given:
            raise InputError(f"links has the offset {offset} twice: keep one of the two")
        if opposite in given:
            raise InputError(
                f"the offsets {opposite} and {offset} name the same pairs of cells: give one of "
                "them, with a pair (forward, backward) if the two ways differ"
            )
        given[offset] = prices
    return given
