"""Builds the table that ``to_frame`` returns, and keeps the user's own column ``flow``."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, count
from typing import Any

import numpy as np

from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts
from cutwater.exact.combining import added
from cutwater.exact.sums import sums_by
from cutwater.inputs.numbers import read_vector
from cutwater.inputs.tables import read_table
from cutwater.model.arcs import Arcs, Rows
from cutwater.model.network import Network, arcs_of
from cutwater.results import Array

_SPREADSHEET_DIGITS = 15  # Spreadsheets round to these, which loses more than any double does.


def frame_of(network: Network, flows: Array) -> Any:
    """Return a table of the arcs and their flows. It is a copy of the user's table, if any.

    Bounds and costs that an update has changed replace those in the copy.
    """
    arcs = arcs_of(network)
    if arcs.rows is None:
        return _new_frame(network, arcs, flows)
    table, columns = arcs.rows.table, dict[Hashable, Array]()
    moved = _displaced_in_frame(arcs, arcs.rows, flows)
    for part, (heading, read) in arcs.rows.read.items():
        if not np.array_equal(now := getattr(network, part), read.numbers()):
            columns[next(iter(moved.values())) if heading == "flow" else heading] = now
    columns["flow"] = flows
    if not hasattr(table, "iloc"):
        import narwhals.stable.v2 as narwhals

        frame = narwhals.from_native(table, eager_only=True)
        frame = frame.rename({frame.columns[place]: new for place, new in moved.items()})
        if not any(isinstance(item, Fraction) for part in columns.values() for item in part[:1]):
            backend = frame.implementation
            return frame.with_columns(
                narwhals.new_series(str(name), part.tolist(), backend=backend)
                for name, part in columns.items()
            ).to_native()
        table = frame.to_pandas()  # No other library holds fractions.
    table = table.copy()
    if moved:
        headings = [moved.get(place, heading) for place, heading in enumerate(table.columns)]
        table = table.set_axis(headings, axis=1).rename_axis(columns=table.columns.name)
    for heading, numbers in columns.items():
        table[heading] = numbers.copy()
    return table


def _displaced_in_frame(arcs: Arcs, rows: Rows, flows: Array) -> dict[int, str]:
    """The new heading for each column ``flow`` of the user's frame that must be kept."""
    if "flow" not in list(getattr(rows.table, "column_names", None) or rows.table.columns):
        return {}
    table = read_table(rows.table, "edges", "edges", 3)
    is_read = any(heading == "flow" for heading, _ in rows.read.values())

    def read(place: int) -> Amounts | None:
        return None if is_read else read_vector(table.columns[place], None, "flow", "a flow")

    headings = table.headings[: len(table.headings) - table.levels]
    moved = displaced_flows(headings, read, arcs, read_vector(flows, None, "flows", "a flow"))
    return {place: heading for place, heading in moved.items() if heading}


def displaced_flows(
    headings: Sequence[object], read: Callable[[int], Amounts | None], arcs: Arcs, flows: Amounts
) -> dict[int, str | None]:
    """Make room for a new column ``flow``. Returns a new heading for each column that has that one.

    The heading is None if the column is a plan for the same problem, which ``flows`` replaces.
    ``read`` gives the numbers in a column, or None if the problem was read from it.
    """
    names = chain(["flow (old)"], (f"flow (old {number})" for number in count(2)))
    unused = (name for name in names if name not in headings)
    moved: dict[int, str | None] = {}
    for place in (
        at for at, name in enumerate(headings) if isinstance(name, str) and name == "flow"
    ):
        try:
            old = None if moved else read(place)
        except InputError:
            old = None
        moved[place] = None if old and _ship_alike(arcs, old, flows) else next(unused)
    return moved


def _ship_alike(arcs: Arcs, old: Amounts, new: Amounts) -> bool:
    """Whether two flows have the same net amount at each node, but for rounding."""
    if old.infinite is not None:
        return False
    tails, heads = arcs.tails[:: arcs.per_row], arcs.heads[:: arcs.per_row]

    def at_nodes(amounts: Amounts, sign: int) -> Amounts:
        sent, received = (sums_by([(amounts, ends)], arcs.nodes) for ends in (tails, heads))
        return added(sent, received, sign)

    misses = at_nodes(added(old, new, -1), -1)
    if old.kind is int and new.kind is int:
        return not misses.values.any()
    sizes = at_nodes(replace(new, values=abs(new.values)), 1)
    digits = min(np.finfo(old.float_type).precision, _SPREADSHEET_DIGITS) - 1
    scaled = abs(misses.values.astype(object)) * sizes.denominator * 10**digits
    return bool((scaled <= sizes.values.astype(object) * misses.denominator).all())


def _new_frame(network: Network, arcs: Arcs, flows: Array) -> Any:
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_frame needs pandas: run pip install pandas", name="pandas") from error
    columns = {"tail": arcs.node_names[network.tails], "head": arcs.node_names[network.heads]}
    if arcs.edges and len(arcs.edges[0]) > 2:
        columns["key"] = np.fromiter((edge[2] for edge in arcs.edges), object)
    if arcs.as_stated().lower is not None:
        columns["lower"] = network.lower
    columns["capacity"] = network.capacities
    if arcs.costs is not None:
        columns["cost"] = network.costs
    index = arcs.labels.axes[0] if arcs.labels else None
    return pandas.DataFrame({**columns, "flow": flows}, index).infer_objects()
