"""Validates and copies the costs, the links and the offsets of a grid."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from cutwater.engine.grid_stage import GridNumbers
from cutwater.engine.links import Link, Links
from cutwater.engine.repricing import Repriced, Stroke
from cutwater.errors import InputError, UnboundedError, shortened, shown
from cutwater.exact.amounts import Amounts
from cutwater.exact.arguments import as_array, read_amounts
from cutwater.exact.combining import common_kind, in_common, is_same_sort, with_changes
from cutwater.exact.labels import Labels, require_same_labels
from cutwater.exact.rounding import largest_size
from cutwater.limits import MAX_CELLS, MAX_OFFSETS, MAX_PAIRS, require_at_most
from cutwater.proofs.grid import Shape, cell_at, fits, flat_offset, windows
from cutwater.results import Array

# Larger numbers are made Python integers, so that a difference or a sum of them cannot overflow.
_LARGEST_INTEGER, _LARGEST_FLOAT = 2**61, 2.0**960

_Costs = tuple[Amounts | None, Amounts | None]


def read_grid(cost_in: object, cost_out: object, links: object) -> GridNumbers:
    require_same_labels(cost_in=cost_in, cost_out=cost_out)
    arrays = as_array(cost_in, "cost_in"), as_array(cost_out, "cost_out")
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
    except ValueError:
        raise InputError(
            f"cost_in has shape {arrays[0].shape} and cost_out {arrays[1].shape}, "
            "which do not broadcast"
        ) from None
    require_grid(shape, "cost_in or cost_out")
    given = _by_offset(links, shape)
    tables = {f"the link by {offset}": part for offset in given for part in _sides(given[offset])}
    _require_aligned(shape, cost_in=cost_in, cost_out=cost_out, **tables)
    pairs = math.prod(shape) * sum(fits(shape, offset) for offset in given)
    require_at_most(pairs, MAX_PAIRS, "cells times links")
    parts = [read_costs(arrays[0], shape, "cost_in"), read_costs(arrays[1], shape, "cost_out")]
    places = []  # For each link: its offset, and where its two prices are among the parts.
    for offset, prices in given.items():
        first = len(parts)
        parts += _read_link(prices, shape, offset)
        if fits(shape, offset) and flat_offset(shape, offset) > 0:
            places.append((offset, first, len(parts) - 1))
        elif fits(shape, offset):
            places.append((tuple(-step for step in offset), len(parts) - 1, first))
    places.sort(key=lambda place: flat_offset(shape, place[0]))
    parts = alike(parts)
    listed = [Link(offset, parts[forward], parts[backward]) for offset, forward, backward in places]
    return GridNumbers(parts[0], parts[1], Links(shape, listed))


def edited_grid(earlier: Repriced, where: Any, cost_in: object, cost_out: object) -> Repriced:
    shape = earlier.base.grid.shape
    if cost_in is None and cost_out is None:
        raise InputError("give cost_in, cost_out or both")
    _require_one_reading(where, shape)
    require_same_labels(cost_in=cost_in, cost_out=cost_out)
    try:
        target = np.broadcast_to(False, shape)[where].shape
    except (IndexError, TypeError, ValueError, OverflowError) as error:
        raise InputError(f"where must be an index into a grid of shape {shape}: {error}") from None
    costs = _new_costs(cost_in, target, "cost_in"), _new_costs(cost_out, target, "cost_out")
    # Measuring all the numbers again would take longer than a small edit does.
    keeps_sort = all(new is None or _keeps_sort(earlier.base.cost_in, new) for new in costs)
    if keeps_sort and earlier.is_small(math.prod(target)):
        return earlier.after(_stroke(shape, where, target, costs))
    return Repriced(_with_costs(earlier.whole, where, costs, keeps_sort))


def _new_costs(given: object, target: Shape, what: str) -> Amounts | None:
    if given is None:
        return None
    array = as_array(given, what)
    try:
        np.broadcast_to(array, target)
    except ValueError:
        raise InputError(
            f"{what} has shape {array.shape}, but where picks cells of shape {target}"
        ) from None
    return read_costs(array, array.shape or (1,), what)


def _keeps_sort(old: Amounts, new: Amounts) -> bool:
    if old.values.dtype.kind == "f":
        new = in_common([old.arranged(lambda table: table.flat[:0]), new])[1]
    is_alike = is_same_sort(old, new) and common_kind({old.kind, new.kind}) is old.kind
    return is_alike and _is_moderate(new, old.values.dtype.kind == "f")


def _stroke(shape: Shape, where: Any, target: Shape, costs: _Costs) -> Stroke:
    places = [np.broadcast_to(axis, shape)[where] for axis in np.indices(shape, sparse=True)]
    # As in NumPy, the last cost counts for a cell that is given twice.
    cells, last = np.unique(np.ravel(np.ravel_multi_index(places, shape))[::-1], return_index=True)
    cost_in, cost_out = (
        new and new.arranged(lambda table: np.broadcast_to(table, target or 1).ravel()[~last])
        for new in costs
    )
    return Stroke(cells, (cost_in, cost_out))


def _with_costs(numbers: GridNumbers, where: Any, costs: _Costs, keeps_sort: bool) -> GridNumbers:
    shape, links = numbers.grid
    parts = [*numbers[:2], *(prices for link in links for prices in link[1:])]
    for place, new in enumerate(costs):
        if new is not None:
            whole = parts[place].arranged(partial(np.broadcast_to, shape=shape))
            parts[place] = with_changes(whole, where, new)
    parts = parts if keeps_sort else alike(parts)
    pairs = zip(links, parts[2::2], parts[3::2], strict=True)
    listed = [
        Link(link.offset, forward, forward if link.backward is link.forward else backward)
        for link, forward, backward in pairs
    ]
    return GridNumbers(parts[0], parts[1], Links(shape, listed))


def _require_aligned(shape: Shape, **tables: object) -> None:
    require_same_labels(
        **{what: t for what, t in tables.items() if getattr(t, "shape", 0) == shape}
    )


def require_own_labels(labels: Labels | None, shape: Shape, **tables: object) -> None:
    for what, table in tables.items():
        if getattr(table, "shape", 0) == shape:
            require_same_labels(**{"the grid": labels, what: table})


def _require_one_reading(where: Any, shape: Shape) -> None:
    """NumPy would take a mask of 0 and 1, or a list of cells, for a list of rows."""
    if isinstance(where, list) or hasattr(where, "__array__"):
        array = as_array(where, "where")
        is_mask_like = array.shape == shape and array.size > 2 and np.isin(array, (0, 1)).all()
        if array.dtype.kind in "iu" and (array.ndim > 1 or is_mask_like):
            raise InputError(
                "where holds integers, which NumPy reads as places along the first axis: for a "
                "mask, pass where != 0, and for a list of cells, tuple(np.transpose(where))"
            )


def require_grid(shape: Shape, what: str) -> None:
    if not shape:
        raise InputError(f"{what} must be an array, whose shape is the grid's")
    require_at_most(max(math.prod(shape), *shape), MAX_CELLS, "cells")


def read_costs(array: Array, shape: Shape, what: str) -> Amounts:
    costs = _read_prices(array, (0,) * len(shape), what)
    if costs.infinite is not None and costs.is_infinite(-1).any():
        cell = cell_at(costs.values.shape, int(np.argmax(costs.is_infinite(-1))))
        raise UnboundedError(
            f"{what} at {cell} is minus infinity, so there is no finite answer: "
            "to force a choice, make the other one cost infinity",
            [cell],
        )
    return costs


def alike(parts: list[Amounts]) -> list[Amounts]:
    """The same numbers, all of one sort."""
    parts = in_common(parts)
    is_float = parts[0].values.dtype.kind == "f"
    if not all(part.values.dtype == np.int32 or _is_moderate(part, is_float) for part in parts):
        if is_float:
            parts = in_common([part.as_integers() for part in parts], as_floats=False)
        return [replace(part, values=part.values.astype(object)) for part in parts]
    return parts


def read_offsets(given: Any, dimensions: int, what: str) -> list[Shape]:
    if not isinstance(given, Iterable) or isinstance(given, str) or getattr(given, "ndim", 1) == 0:
        raise InputError(f"{what} must be a list of offsets, not {shown(given)}")
    listed = list(islice(np.asarray(given) if hasattr(given, "iloc") else given, MAX_OFFSETS + 1))
    require_at_most(len(listed), MAX_OFFSETS, "offsets")
    return [_read_offset(offset, dimensions) for offset in listed]


def _read_offset(given: Any, dimensions: int) -> Shape:
    try:
        steps = tuple(given) if isinstance(given, tuple | list | np.ndarray) else (given,)
        if len(steps) == dimensions and not any(isinstance(step, bool) for step in steps):
            return tuple(map(operator.index, steps))
    except TypeError:
        pass
    example = (0,) * (dimensions - 1) + (1,)
    raise InputError(
        f"an offset has a whole number for each axis of the grid, as in {example}, "
        f"but here is {shown(given)}"
    )


def _by_offset(links: Any, shape: Shape) -> dict[Shape, object]:
    if not isinstance(links, Mapping):
        if any(as_array(prices, "links").ndim for prices in _sides(links)):
            raise InputError(
                "links must be one number, or a mapping from offsets to numbers or arrays, "
                "as in {(0, 1): across, (1, 0): down}"
            )
        return dict.fromkeys(map(tuple, np.eye(len(shape), dtype=int).tolist()), links)
    given: dict[Shape, object] = {}
    for offset, prices in zip(
        read_offsets(links, len(shape), "links"), links.values(), strict=True
    ):
        opposite = tuple(-step for step in offset)
        if not any(offset):
            raise InputError(f"the offset {offset} would link a cell to itself")
        if offset in given:
            raise InputError(f"links has the offset {offset} twice")
        if opposite in given:
            raise InputError(
                f"the offsets {opposite} and {offset} name the same pairs of cells: give one of "
                "them, with a pair (forward, backward) if the two ways differ"
            )
        given[offset] = prices
    return given


def _sides(prices: object) -> tuple[object, ...]:
    return prices if isinstance(prices, tuple) and len(prices) == 2 else (prices,)


def _read_link(given: object, shape: Shape, offset: Shape) -> list[Amounts]:
    """One or two sets of prices, for just the pairs that lie in the grid."""
    what, sides = f"the link by {offset}", []
    inside = tuple(max(length - abs(step), 0) for length, step in zip(shape, offset, strict=True))
    here = windows(shape, offset)[0] if fits(shape, offset) else (slice(0, 0),) * len(shape)
    for prices in _sides(given):
        array = as_array(prices, what)
        lengths = (1,) * (len(shape) - array.ndim) + array.shape
        if array.ndim > len(shape) or any(
            length not in (1, *choices)
            for length, *choices in zip(lengths, shape, inside, strict=True)
        ):
            raise InputError(
                f"{what} has shape {array.shape}, but should broadcast to the shape of the costs, "
                f"{shape}, or to {inside}. For two ways, give a tuple (forward, backward)"
            )
        window = tuple(
            part if length == whole > 1 else slice(None)
            for part, length, whole in zip(here, lengths, shape, strict=True)
        )
        corner = tuple(part.start for part in here)
        sides.append(_read_prices(array.reshape(lengths)[window], corner, what))
        if (index := sides[-1].first_negative()) is not None:
            cell = _cell(sides[-1].values.shape, corner, index)
            found = shortened(sides[-1].ravel().text(index))
            raise InputError(f"{what} at {cell} is negative: {found}")
    return sides


def _read_prices(array: Array, corner: Shape, what: str) -> Amounts:
    """With an axis for each of the grid's. One along which it only repeats has length 1."""
    array = array.reshape((1,) * (len(corner) - array.ndim) + array.shape)
    array = array[tuple(slice(None if stride else 1) for stride in array.strides)]
    return read_amounts(array, what, lambda index: f"{what} at {_cell(array.shape, corner, index)}")


def _cell(shape: Shape, corner: Shape, index: int) -> Shape:
    return tuple(map(operator.add, cell_at(shape, index), corner))


def _is_moderate(part: Amounts, is_float: bool) -> bool:
    if part.values.dtype == object:
        return False
    return largest_size(part.extremes) < (_LARGEST_FLOAT if is_float else _LARGEST_INTEGER)
