"""Reads lists of node numbers, as private 32-bit copies."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cutwater.errors import InputError
from cutwater.exact.amounts import SCANNED
from cutwater.inputs.arrays import as_array, plain_integers
from cutwater.inputs.labels import require_same_labels
from cutwater.inputs.numbers import read_whole_numbers
from cutwater.kernels.support.sums import copy_as_int32
from cutwater.limits import MAX_ARCS, MAX_NODES, require_at_most
from cutwater.results import Array

NAMES_HINT = "For nodes with names or ids, use Network.from_edges"


def read_arcs(tails: object, heads: object, nodes: int | None) -> tuple[Array, Array, int]:
    """32-bit copies of the ends of the arcs, and the number of nodes."""
    require_same_labels({"tails": tails, "heads": heads})
    limit = MAX_NODES if nodes is None else nodes
    tail_nodes, top_tail = read_nodes(tails, limit, "tails", "the tail of arc {}")
    head_nodes, top_head = read_nodes(heads, limit, "heads", "the head of arc {}")
    if len(tail_nodes) != len(head_nodes):
        raise InputError(
            f"there are {len(tail_nodes)} tails but {len(head_nodes)} heads: give one of each for "
            "every arc"
        )
    return tail_nodes, head_nodes, max(top_tail, top_head) + 1 if nodes is None else nodes


def read_nodes(
    given: Any, limit: int, what: str, name: str, hint: str = NAMES_HINT
) -> tuple[Array, int]:
    """A 32-bit copy of node numbers below ``limit``, and the highest of them."""
    integers = plain_integers(given)
    array = as_array(given, what) if integers is None else integers
    if array.ndim != 1:
        raise InputError(f"{what} must be a flat list, not of shape {array.shape}. {hint}")
    require_at_most(len(array), MAX_ARCS, what)
    is_scanned = array.dtype in SCANNED and array.dtype.kind == "i"
    if integers is None and not (is_scanned and array is given):
        listed = isinstance(given, Sequence) or array.dtype == object
        types = set(map(type, given if listed else array[:1]))
        if types & {bool, np.bool_}:
            raise InputError(f"{what} must hold node numbers, not booleans")
        if array.dtype.kind in "US" or types & {str, tuple}:
            raise InputError(f"{what} must hold node numbers. {hint}")
    if is_scanned:
        copy = np.empty(len(array), np.int32)
        extremes = copy_as_int32(array.ravel(), copy)
        if extremes and extremes[0] >= 0 and extremes[1] < limit:
            return copy, extremes[1] if len(copy) else -1
    valid = f"nodes are numbered from 0 to {limit - 1}" if limit else "there are no nodes"
    if limit == MAX_NODES:
        valid += f". {hint}"
    copy = read_whole_numbers(array, limit, what, name.format, valid).astype(np.int32)
    return copy, int(copy.max(initial=-1))
