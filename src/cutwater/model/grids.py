"""Checks the shapes of a grid's arrays, and stores its numbers in one dtype."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from cutwater.engine.flow.links import Link, Links
from cutwater.engine.rounding.grid_numbers import GridNumbers
from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts
from cutwater.exact.combining import in_common
from cutwater.geometry import Shape
from cutwater.inputs.arrays import as_array
from cutwater.limits import MAX_CELLS, require_at_most
from cutwater.results import Array

# Larger numbers are made Python integers, so that a difference or a sum of them cannot overflow.
_LARGEST_INTEGER, _LARGEST_FLOAT = 2**61, 2.0**960


def as_table(given: Any, what: str) -> Array:
    """As ``as_array``, but a masked array keeps its mask, as those entries may never be read."""
    if type(given) is np.ndarray:
        return as_array(given, what)
    is_masked = isinstance(given, np.ndarray) and hasattr(given, "mask") and not given.dtype.names
    array = as_array(np.asarray(given) if is_masked else given, what)
    return np.ma.array(array, mask=given.mask) if is_masked else array


def has_colours(shape: Shape) -> bool:
    """Whether the last axis of an image could run over RGB or RGBA."""
    return len(shape) > 2 and shape[-1] in (3, 4)


def broadcast_shape(**arrays: Array) -> Shape:
    try:
        return np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        shapes = " and ".join(f"{what} has shape {array.shape}" for what, array in arrays.items())
        raise InputError(
            f"{shapes}, which do not broadcast: give the arrays the same shape"
        ) from None


def require_given_shape(shape: Shape, tables: list[Any], what: str) -> None:
    """Refuse a grid that is larger than every table. A stray axis of length 1 would make one."""
    if math.prod(shape) > max(as_table(table, what).size for table in tables):
        raise InputError(
            f"{what} broadcast to the shape {shape}, which is larger than any array given. Remove "
            "a stray axis with np.squeeze, or if you mean this shape, use np.broadcast_to"
        )


def require_grid(shape: Shape, what: str) -> None:
    if not shape:
        raise InputError(
            f"{what} must be an array, whose shape is the grid's, such as np.zeros(shape)"
        )
    require_at_most(max(math.prod(shape), *shape), MAX_CELLS, "cells")


def grid_numbers(costs: list[Amounts], grid: Links) -> GridNumbers:
    """Convert the costs and the links to one dtype. A link's two directions may share a table."""
    tables = {id(table): table for table in (*costs, *grid.prices())}
    stored = dict(zip(tables, alike(list(tables.values())), strict=True))
    listed = [Link(offset, stored[id(one)], stored[id(other)]) for offset, one, other in grid.links]
    return GridNumbers.of(stored[id(costs[0])], stored[id(costs[1])], grid._replace(links=listed))


def alike(parts: list[Amounts]) -> list[Amounts]:
    """Convert the amounts to one dtype: Python integers if machine numbers could overflow."""
    parts = in_common(parts)
    is_float = parts[0].values.dtype.kind == "f"
    if not all(map(is_moderate, parts)):
        if is_float:
            parts = in_common([part.as_integers() for part in parts], as_floats=False)
        return [replace(part, values=part.values.astype(object)) for part in parts]
    return parts


def is_moderate(part: Amounts) -> bool:
    """Whether these are machine numbers whose differences cannot overflow."""
    if (dtype := part.values.dtype).hasobject or dtype.itemsize == 4:
        return not dtype.hasobject
    limit = _LARGEST_FLOAT if dtype.kind == "f" else _LARGEST_INTEGER
    return bool(max(map(abs, part.extremes)) < limit)
