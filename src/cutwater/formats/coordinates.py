"""Reads where each site stands, for a map."""

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.formats.columns import read_floats
from cutwater.formats.headed_table import typed
from cutwater.formats.roles import Sheet
from cutwater.inputs.headings import NODE
from cutwater.model.names import Names
from cutwater.results import Array


def read_coordinates(sites: Sheet, names: Names) -> tuple[Array, bool] | None:
    """A row of (x, y) for each node, and whether those are longitudes and latitudes.

    Returns None if the sites have no coordinates.
    """
    headings, is_geographic = sites.coordinates
    if not headings:
        return None
    points = read_floats(sites, [sites.table.headings.index(heading) for heading in headings])
    row_of = {name: row for row, name in enumerate(sites.names(NODE))}
    rows = [row_of.get(name, len(points)) for name in names.listed.tolist()]
    points = np.vstack((points, [np.nan, np.nan]))[rows]
    if not (is_placed := np.isfinite(points).all(axis=1)).all():
        raise InputError(
            f"the map has no place for {shown(names.listed[np.argmin(is_placed)])}: give it a row "
            f"with a number for {' and '.join(map(shown, headings))}. To draw without a map, pass "
            + " ".join(typed("--ignore", heading) for heading in headings)
        )
    return points, is_geographic
