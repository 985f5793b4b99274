"""Reads the faces of a mesh, and finds its edges."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from cutwater.errors import InputError
from cutwater.geometry import Faces
from cutwater.inputs.arrays import as_array
from cutwater.inputs.node_numbers import read_nodes
from cutwater.model.arcs import Arcs
from cutwater.results import Array

_RAGGED = "If faces differ in size, pass a list of lists, with no padding"
_NUMBERS = "A face lists the numbers of its vertices, and not their coordinates or names"


@dataclass(eq=False, kw_only=True)
class MeshArcs(Arcs):
    """The edges of a mesh. Its faces are kept for drawing."""

    faces: Faces


def read_faces(given: Any, limit: int) -> tuple[Faces, int]:
    """Read faces whose vertices are below ``limit``. Also returns the highest vertex."""
    if isinstance(given, np.ndarray) and given.dtype == object:
        given = given.tolist()
    if isinstance(given, list | tuple) and all(map(_is_row, given)):
        corners: Any = list(chain.from_iterable(given))
        sizes = np.fromiter(map(len, given), np.intp, len(given))
    else:
        table = as_array(given, "faces", _RAGGED)
        if table.ndim != 2:
            raise InputError(
                f"faces has shape {table.shape}: give a row of vertex numbers for each face, such "
                "as [[0, 1, 2], [2, 1, 3]]"
            )
        corners, sizes = table.ravel(), np.full(len(table), table.shape[1])
    if sizes.min(initial=3) < 3:
        raise InputError(
            f"face {sizes.argmin()} has fewer than 3 corners: leave it out. For a list of edges, "
            "use Network.from_edges"
        )
    vertices, highest = _read_vertices(corners, sizes, limit)
    return Faces(vertices, sizes), highest


def _is_row(item: object) -> bool:
    return isinstance(item, list | tuple) or (isinstance(item, np.ndarray) and item.ndim == 1)


def _read_vertices(corners: Any, sizes: Array, limit: int) -> tuple[Array, int]:
    array = as_array(corners, "faces", _RAGGED)
    if array.ndim != 1 or array.dtype.kind not in "iufO":
        raise InputError("each face must be a flat list of vertex numbers, such as [0, 1, 2]")
    if array.dtype.kind == "i" and len(array) and array.min() < 0:
        face = sizes.cumsum().searchsorted(array.argmin(), "right")
        raise InputError(
            f"face {face} has the vertex {array.min()}, but vertices count from 0. {_RAGGED}"
        )
    return read_nodes(array, limit, "faces", "a vertex in faces", _NUMBERS)
