"""Takes apart a table with a row for each edge: a list of rows, an array or a DataFrame."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from operator import length_hint
from typing import Any

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.arguments import as_array
from cutwater.exact.labels import is_frame, is_series
from cutwater.kernels.support.numbering import columns_of
from cutwater.limits import MAX_ARCS, require_at_most

EDGE = ("tail", "head", "capacity")
PAIR = ("left", "right")

_HEADINGS = {
    "tail": "tail tails from source src origin start u",
    "head": "head heads to target dst dest destination sink end v",
    "capacity": "capacity capacities cap weight c w",
}
_MEANINGS = {word: part for part, words in _HEADINGS.items() for word in words.split()}


def meaning(heading: object) -> str | None:
    """The part of an edge that a usual heading stands for."""
    return _MEANINGS.get(re.sub(r"[ _](?:node|id)$", "", str(heading).lower()))


def require_order(headings: Sequence[object]) -> None:
    for heading, part in zip(headings, EDGE, strict=False):
        if meaning(heading) not in (None, part):
            raise InputError(
                f"the column {shown(heading)} is the {meaning(heading)} by its heading, but the "
                f"{part} by its place: order the columns as {', '.join(EDGE)}, or rename them"
            )


def read_columns(table: Any, parts: tuple[str, ...], what: str) -> list[Any]:
    """A list, an array or a Series for each of the ``parts`` of a row."""
    rule = f"{what} must be rows of ({', '.join(parts)})"
    if isinstance(table, str | bytes | dict) or hasattr(table, "is_multigraph"):
        raise InputError(f"{rule}, not a {type(table).__name__}")
    if hasattr(table, "tocoo"):
        raise InputError(f"{rule}, not a sparse matrix")
    require_at_most(length_hint(table), MAX_ARCS, what)
    if is_frame(table):
        columns = [column for _, column in table.items()]
    elif is_series(table) or not hasattr(table, "__array__"):
        return _split_rows(table, len(parts), rule)
    else:
        array = as_array(table, what)
        if array.ndim == 1 and not array.dtype.names:
            return _split_rows(array, len(parts), rule)
        if array.ndim != (1 if array.dtype.names else 2):
            raise InputError(f"{rule}, but the shape is {array.shape}")
        columns = [array[name] for name in array.dtype.names or ()] or list(array.T)
    if len(columns) != len(parts):
        raise InputError(f"{rule}, but there are {len(columns)} columns: pick {len(parts)}")
    if parts == EDGE:
        named = getattr(getattr(table, "dtype", None), "names", None)
        require_order(getattr(table, "column_names", getattr(table, "columns", named or ())))
    return columns


def _split_rows(table: object, width: int, rule: str) -> list[list[Any]]:
    if not isinstance(table, Iterable):
        raise InputError(f"{rule}, not a {type(table).__name__}")
    rows = table if type(table) is list else list(islice(table, MAX_ARCS + 1))
    require_at_most(len(rows), MAX_ARCS, "rows")
    if rows and isinstance(rows[0], np.ndarray):
        rows = [row.tolist() if isinstance(row, np.ndarray) else row for row in rows]
    if rows and width == len(EDGE):
        require_order(getattr(rows[0], "_fields", ()))
    columns = columns_of(rows, width)
    if len(columns[0]) < len(rows):
        raise InputError(f"{rule}, but row {len(columns[0])} is {shown(rows[len(columns[0])])}")
    return columns
