"""Reads a matrix as a network or as a bipartite graph, unless it could be a list of edges."""

from dataclasses import replace
from operator import length_hint
from typing import Any

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts
from cutwater.inputs.arrays import as_array
from cutwater.inputs.headings import HEAD, TAIL, role_of
from cutwater.inputs.labels import BY_POSITION, Labels, labels_of
from cutwater.inputs.matrices import Entries, read_dense, read_sparse
from cutwater.inputs.numbers import forbid_negative, read_amounts
from cutwater.model.arcs import Arcs, Extras
from cutwater.model.names import distinct_names, number_names
from cutwater.results import Array

_EDGES = "For rows of (tail, head, capacity), use Network.from_edges"
_PAIRS = "For rows of (left, right), pass pairs=..."
_GAP = "Where there is no edge, write 0, as .fillna(0) does"
_NO_COSTS = Extras(
    refusal_of_costs="a matrix holds capacities, and no costs: use Network(tails, heads, "
    "capacities, costs=...). If there are no costs, pass costs=0 there"
)


def read_capacity_matrix(matrix: Any) -> Arcs:
    what, labels = "the network", None
    if hasattr(matrix, "tocoo"):
        entries = _without_padding(matrix, what)
        shape, tails, heads, values = entries
        if values.dtype == bool:  # Repeats add up, and True and True make True.
            stored = np.flatnonzero(values)
            values = np.zeros(len(values), bool)
            values[stored[np.unique(entries.places()[stored], return_index=True)[1]]] = True
        amounts = read_amounts(values, what, entries.name)
    else:
        array, labels = read_dense(matrix, what, _EDGES, _GAP)
        shape, (tails, heads, amounts) = (len(array), array.shape[1]), _nonzero(array, what)
    arcs = Arcs(tails, heads, amounts, shape[0], extras=_NO_COSTS, is_counted=True)
    if labels and _has_nodes(labels):
        arcs = _by_labels(arcs, *map(list, labels.axes))
    elif shape[0] != shape[1]:
        raise InputError(f"a matrix of capacities must be square, not {shape}. {_EDGES}")
    forbid_negative(
        amounts,
        lambda i: f"arc {i} (from {arcs.name(arcs.tails[i])!r} to {arcs.name(arcs.heads[i])!r})",
    )
    return arcs


def _nonzero(array: Array, what: str) -> tuple[Array, Array, Amounts]:
    amounts = read_amounts(array, what, lambda at: f"entry {divmod(at, array.shape[1])}", _GAP)
    stored = amounts.values != 0
    rows, cols = np.nonzero(
        stored if amounts.infinite is None else stored | (amounts.infinite != 0)
    )
    return rows.astype(np.int32), cols.astype(np.int32), amounts[rows, cols]


def _without_padding(matrix: Any, what: str) -> Entries:
    """The stored entries, less the zeros that fill up blocks and diagonals."""
    shape, *parts = read_sparse(matrix, what)
    kept = parts[2] != 0 if matrix.format in ("bsr", "dia") else slice(None)
    return Entries(shape, *(part[kept] for part in parts))


def _has_nodes(labels: Labels) -> bool:
    """Whether the labels of a matrix name its nodes. If not, the nodes go by position."""
    rows, cols = labels.axes
    titles = labels.dims or [getattr(axis, "name", None) for axis in labels.axes]
    if [role_of(title, (TAIL, HEAD)) for title in titles] == [HEAD, TAIL]:
        raise InputError(
            f"arcs lead from a row to a column, but the rows are named {shown(titles[0])} and the "
            f"columns {shown(titles[1])}: transpose the matrix, or {BY_POSITION}"
        )
    # A pivot's axes have names. Without any, pandas' own numbering is no more than position.
    if all(
        axis is None or (getattr(axis, "name", None) is None and [*axis] == [*range(len(axis))])
        for axis in labels.axes
    ):
        return False
    if rows is None or cols is None:
        fault = "only one axis of this table has labels"
    elif set(rows).isdisjoint(cols):
        fault = (
            "the row and column labels of this table have nothing in common (they start "
            f"{shown(list(rows[:1]))} and {shown(list(cols[:1]))})"
        )
    else:
        return True
    raise InputError(
        f"a table is read here as a matrix of capacities, but {fault}, so they cannot be its "
        f"nodes. {_EDGES}; for a matrix, {BY_POSITION}"
    )


def _by_labels(arcs: Arcs, rows: list[Any], cols: list[Any]) -> Arcs:
    for axis in (rows, cols):
        distinct_names(axis, "the matrix")
    (numbers,), names = number_names([rows + cols])
    are_numbers = set(names.listed.tolist()) == set(range(len(names)))
    if are_numbers:
        numbers = names.listed.astype(np.int32)[numbers]
    arcs = replace(
        arcs,
        tails=numbers[arcs.tails],
        heads=numbers[len(rows) + arcs.heads],
        nodes=len(names),
        names=None if are_numbers else names,
    )
    return arcs if are_numbers else arcs.with_lookalikes()


def forbid_triples(net: Any) -> None:
    """Refuse a table of three columns that could be a list of (tail, head, capacity).

    Few networks have loops, so a 3x3 table is a matrix if its diagonal is zero, unless its rows are
    tuples.
    """
    if (labels := labels_of(net)) and labels.axes and (cols := labels.axes[-1]) is not None:
        if getattr(cols, "name", None) is not None or list(cols) != [0, 1, 2]:
            return
    elif hasattr(net, "tocoo") or length_hint(net) != 3:
        return
    try:
        table = as_array(net, "the network")
    except InputError:
        return
    if table.shape[1:] != (3,) or not _could_be_nodes(table[:, :2]):
        return
    if len(table) != 3 or _has_tuples(net) or table.diagonal().any():
        raise InputError(
            "this table could be a list of edges or a matrix of capacities. "
            f"{_EDGES}; for a matrix, use Network.from_matrix"
        )


def read_biadjacency(matrix: Any) -> tuple[tuple[int, int], Array, Array, Labels | None]:
    """Read a bipartite graph from a matrix. Returns its shape, its edges' ends and its labels."""
    what = "biadjacency"
    if not hasattr(matrix, "tocoo"):
        array, labels = read_dense(matrix, what, _PAIRS, _GAP)
        (height, width), (rows, cols, amounts) = array.shape, _nonzero(array, what)
        records, beyond_one = _has_tuples(matrix), amounts.values.max(initial=0) > 1
        listed = width == 2 or (height == 2 and not labels) or (width == 3 and records)
        if (
            listed
            and (beyond_one or (records and width == 2))
            and _could_be_nodes(amounts.numbers())
        ):
            raise InputError(
                "these whole numbers could be a list of pairs or a matrix. "
                f"{_PAIRS}; for a matrix, pass an array of booleans, such as matrix != 0"
            )
        return (height, width), rows, cols, labels
    entries = _without_padding(matrix, what)
    values = entries.values
    if values.dtype.kind == "f" and np.isnan(values).any():
        raise InputError(f"{entries.name(int(np.argmax(np.isnan(values))))} is NaN. {_GAP}")
    if values.dtype.kind in "if" and values.min(initial=0) < 0:  # Repeats may cancel.
        repeats = np.unique(entries.places(), return_inverse=True)[1]
        values = np.bincount(repeats, values)[repeats]
    if not values.all():
        raise InputError(
            f"{entries.name(int(np.argmin(values != 0)))} is stored but is zero, so it could be an "
            "edge or none. To drop such entries, pass matrix != 0; to keep them, set "
            "matrix.data[:] = 1"
        )
    return *entries[:3], None


def _has_tuples(table: object) -> bool:
    return isinstance(table, list | tuple) and bool(table) and isinstance(table[0], tuple)


def _could_be_nodes(table: Array) -> bool:
    try:
        return all(item >= 0 and item % 1 == 0 for item in table.ravel().tolist())
    except (TypeError, ArithmeticError):
        return False
