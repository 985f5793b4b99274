"""Reads where each node of a network stands."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.inputs.labels import labels_of, places_in
from cutwater.model.arcs import Arcs
from cutwater.results import Array

_AXES = (("x", "y"), ("lon|lng|long|longitude", "lat|latitude"))
_INDEX_HINT = (
    "pos needs one row for each node, indexed by the node. If the nodes are in a column, pass "
    "pos.set_index(that_column)"
)


def read_positions(given: Any, arcs: Arcs) -> tuple[Array, bool]:
    """A row of (x, y) for each node, and whether those are longitudes and latitudes."""
    nodes = arcs.node_names.tolist()
    is_geographic, labels = False, labels_of(given)
    if hasattr(given, "iloc") and labels and len(labels.axes) == 2:
        axes, is_geographic = axis_headings(labels.axes[1])
        given = given[axes or labels.axes[1]]
        given = given.iloc[places_in(labels.axes[0], nodes, "pos", _INDEX_HINT)]
    elif isinstance(given, Mapping) or hasattr(given, "iloc"):
        if missing := [node for node in nodes if node not in given]:
            raise InputError(
                f"pos has no place for node {shown(missing[0])}: give every node an (x, y)"
            )
        given = [given[node] for node in nodes]
    elif arcs.names is not None:
        raise InputError(
            "where nodes have names, pos must be a dict or a DataFrame indexed by them"
        )
    try:
        points = np.array(given, float)
    except (TypeError, ValueError, OverflowError):
        points = np.empty(0)
    if points.shape != (arcs.nodes, 2):
        raise InputError(
            f"pos must hold two numbers, x and y, for each of the {arcs.nodes:,} nodes"
        )
    if not (is_placed := np.isfinite(points).all(axis=1)).all():
        raise InputError(
            f"the place of node {shown(nodes[np.argmin(is_placed)])} is not finite: give it a "
            "finite x and y in pos"
        )
    return points, is_geographic


def axis_headings(headings: Any) -> tuple[list[Any], bool]:
    """The two headings of the coordinates, if any, and whether they are longitude and latitude."""
    plane, globe = (_headings_like(headings, patterns) for patterns in _AXES)
    return plane or globe, bool(globe and not plane)


def _headings_like(headings: Any, patterns: tuple[str, str]) -> list[Any]:
    """The heading that matches each pattern, or [] unless each has exactly one match."""
    found = [
        [one for one in headings if re.fullmatch(pattern, str(one), re.I)] for pattern in patterns
    ]
    return [some[0] for some in found] if list(map(len, found)) == [1, 1] else []
