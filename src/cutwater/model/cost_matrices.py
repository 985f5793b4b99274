"""Reads a dense, sparse or labelled matrix of costs, and the numbers of its rows and columns."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import BLOCK, Given
from cutwater.engine.points.clouds import Clouds
from cutwater.engine.tables.matrix import CostMatrix, record, starts_of
from cutwater.engine.tables.numbers import exact_objects
from cutwater.errors import InputError, shortened, shown
from cutwater.exact.amounts import Amounts, zeros
from cutwater.exact.combining import common_kind, in_common
from cutwater.inputs.headings import AMOUNTS, DEMAND, SUPPLY, role_of
from cutwater.inputs.labels import Labels, labels_of, require_along
from cutwater.inputs.matrices import Entries, read_dense, read_sparse
from cutwater.inputs.numbers import read_amounts
from cutwater.limits import MAX_ARCS, MAX_DISTANCE
from cutwater.model.arcs import Arcs
from cutwater.model.nodes import Nodes
from cutwater.model.points import Pairwise, Points, points_of
from cutwater.model.two_sided import is_network, read_two_sided
from cutwater.proofs.points import Distances
from cutwater.proofs.shipping import Table
from cutwater.results import Array

LINES = "row", "column"
_RECORDS = "For rows of (row, column, cost), pass Network.from_edges(table, costs=...)"
_READ_IN_PLACE = {
    np.dtype(name): float if "f" in name else int for name in ("f4", "f8", "i4", "i8")
}

# A dense table is quicker than a search tree if one side is thin, if both have few points, or if
# they have more than a few dimensions. It has at most _MOST_BUILT entries, to bound the memory.
_THIN_SIDE, _FEW_POINTS, _FEW_DIMENSIONS, _MOST_BUILT = 100, 500, 3, 16_000_000


class Costs(NamedTuple):
    """A matrix of costs, equal to ``matrix / denominator``.

    ``kind`` is the user's number type, and ``container`` the type of the user's table. If
    ``is_borrowed``, the values are still the user's own array. Floats may hold NaN.

    If the costs came from a network, ``arcs`` holds it, and ``arc_of_entry`` is the arc behind each
    stored entry.

    If the costs are distances, ``points`` holds the points. The matrix then has all the entries, or
    is sparse. A sparse one is empty until it has been solved, and then has the entries in use.
    """

    matrix: CostMatrix
    kind: type
    is_borrowed: bool = False
    denominator: int = 1
    labels: Labels | None = None
    container: type = np.ndarray
    arcs: Arcs | None = None
    arc_of_entry: Array | None = None
    points: Points | None = None

    @property
    def unbuilt(self) -> Clouds | None:
        """The points, if they must stand in for the matrix."""
        return None if self.points is None or self.matrix.starts is None else self.points.clouds

    def owned(self) -> Costs:
        """Copy the values if they are borrowed.

        Call this after solving, when the solver's own tables have been freed.
        """
        if not self.is_borrowed:
            return self
        return Costs(
            CostMatrix(self.matrix.values.copy(), *self.matrix[1:]), self.kind, False, *self[3:]
        )

    def count(self, axis: int) -> int:
        return self.matrix.cols if axis else self.matrix.height

    def lines(self, axis: int) -> Nodes:
        """The rows or the columns, as nodes."""
        labels = self.labels and self.labels.axes[axis]
        nodes = Nodes.labelled(labels, self.count(axis), "costs", LINES[axis])
        return nodes if self.arcs is None else replace(nodes, is_ordered=self.arcs.names is None)

    def names(self, axis: int) -> list[Any]:
        """The labels of the rows or of the columns, or else their numbers."""
        labels = self.labels and self.labels.axes[axis]
        if labels is None:
            return list(range(self.count(axis)))
        return labels if isinstance(labels, list) else list(labels.tolist())

    def names_at(self, axis: int, lines: Array) -> list[Any]:
        return list(map(self.names(axis).__getitem__, lines.tolist()))

    def named_pairs(self, pairs: Array) -> Array | list[tuple[Any, Any]]:
        """Pairs of a row and a column as a result shows them, which is by label if possible."""
        if self.labels is None:
            return pairs
        return list(zip(*map(self.names_at, (0, 1), pairs.T), strict=True))

    def claimed_pairs(self, handed: Any) -> list[Array]:
        """Take back what ``named_pairs`` gave, as the rows and the columns."""
        ends = handed.T if self.labels is None else ([pair[at] for pair in handed] for at in (0, 1))
        return [self.lines(axis).claimed_numbers(some, "pairs") for axis, some in enumerate(ends)]

    def entry_name(self, index: int) -> str:
        matrix = self.matrix
        if matrix.columns is None:
            row, col = divmod(index, matrix.cols)
        else:
            row, col = matrix.entry_rows()[index], matrix.columns[index]
        return f"the cost at ({shown(self.names(0)[row])}, {shown(self.names(1)[col])})"

    def forbid_bad_entries(self) -> None:
        values, sign = self.matrix.values, self.matrix.sign
        if values.dtype.kind != "f":
            return
        best = values.min(initial=0) if sign > 0 else values.max(initial=0)
        if not math.isfinite(best):
            index = int(np.argmax(np.isnan(values) if math.isnan(best) else values == best))
            raise InputError(f"{self.entry_name(index)} is {_bad_cost(best, sign)}")

    def for_checker(self) -> Table:
        matrix, places = self.matrix, None
        if self.points is not None:
            clouds, costs = self.points.clouds, Given(matrix.values[:0], self.denominator)
            distances = Distances(clouds.x, clouds.y, clouds.metric, clouds.dtype)
            return Table(costs, *matrix[1:4], None, None, matrix.outside, distances)
        if matrix.columns is not None:
            places = matrix.entry_rows().astype(np.int64) * matrix.cols + matrix.columns
        costs = Given(matrix.values, self.denominator)
        return Table(costs, *matrix[1:4], places, matrix.forbidden, matrix.outside)


def _bad_cost(cost: float, sign: int) -> str:
    fault = "NaN" if math.isnan(cost) else f"{cost}, which is an infinite gain"
    return f"{fault}. {_forbidding(sign)}"


def _forbidding(sign: int) -> str:
    return "To forbid a pair, write inf" if sign > 0 else "With maximize, -inf forbids a pair"


def read_costs(given: Any, sign: int = 1) -> Costs:
    """Read a matrix or a network of costs. ``sign`` is 1 to minimise, and -1 to maximise."""
    array, labels = given, None
    kind = _READ_IN_PLACE.get(given.dtype) if type(given) is np.ndarray else None
    if kind is None or given.ndim != 2 or not 0 < given.size <= MAX_ARCS:
        if isinstance(given, Pairwise):
            return _read_points(points_of(given), sign)
        if hasattr(given, "tocoo"):
            return _read_sparse(given, sign)
        if (type(given) is not np.ndarray or given.dtype.names) and is_network(given):
            return _read_network(given, sign)
        (array, labels), kind = read_dense(given, "costs", _RECORDS, _forbidding(sign)), None
    height, cols = array.shape
    # Putting off the copy lowers the peak of memory, which matters only for a large table.
    is_borrowed = height * cols > BLOCK and array.flags.c_contiguous and array.flags.aligned
    values = array.ravel() if is_borrowed else array.flatten()
    matrix = record(CostMatrix, (values, height, cols, sign, None, None, None, None))
    costs = record(
        Costs, (matrix, kind or float, is_borrowed, 1, labels, type(given), None, None, None)
    )
    if labels:
        _check_labels(costs)
    return costs if kind else _with_values(costs)


def _check_labels(costs: Costs) -> None:
    """Refuse labels that are missing or repeated, and a line that is labelled as other numbers."""
    for axis, roles in enumerate(((SUPPLY, DEMAND), AMOUNTS)):
        for label in costs.lines(axis).keys() or ():
            if role := role_of(label, roles):
                raise InputError(
                    f"the {LINES[axis]} {shown(label)} of costs could hold {role.noun} of its own: "
                    f"leave it out if it does, and otherwise rename it. {_RECORDS}"
                )


def _with_values(costs: Costs) -> Costs:
    """Put the values in a form that the engine takes."""
    matrix = costs.matrix
    values, sort = matrix.values, matrix.values.dtype.kind
    if values.dtype in _READ_IN_PLACE:
        return costs if sort == "f" else Costs(matrix, int, *costs[2:])
    costs = costs._replace(is_borrowed=False, kind=float if sort == "f" else int)
    if sort in "biuf" and values.itemsize < 4:
        return costs._replace(
            matrix=matrix._replace(values=values.astype("f4" if sort == "f" else "i4"))
        )
    return _with_amounts(
        costs, read_amounts(values, "costs", costs.entry_name, _forbidding(matrix.sign))
    )


def _with_amounts(costs: Costs, amounts: Amounts) -> Costs:
    matrix = costs.matrix
    values, forbidden = amounts.values, None
    if amounts.infinite is not None:
        if (gains := amounts.is_infinite(-matrix.sign)).any():
            name = costs.entry_name(int(np.argmax(gains)))
            raise InputError(f"{name} is {_bad_cost(-matrix.sign * math.inf, matrix.sign)}")
        forbidden = amounts.infinite != 0
        if values.dtype.kind == "f":
            values[forbidden], forbidden = matrix.sign * math.inf, None
    matrix = matrix._replace(values=values, forbidden=forbidden)
    return costs._replace(matrix=matrix, kind=amounts.kind, denominator=amounts.denominator)


def fits_in_table(clouds: Clouds) -> bool:
    """Whether the whole table of distances can be built exactly, and in bounded memory."""
    return len(clouds.x) * len(clouds.y) <= _MOST_BUILT and clouds.floats_hold


def _read_points(points: Points, sign: int) -> Costs:
    """Build the table of distances only if it is small, and a search tree would not pay."""
    clouds, (short, long) = points.clouds, sorted(map(len, points.clouds[:2]))
    is_quicker = short <= _THIN_SIDE or long <= _FEW_POINTS or clouds.x.shape[1] > _FEW_DIMENSIONS
    if not short or (is_quicker and fits_in_table(clouds)):
        matrix = clouds.dense(sign)
    else:
        matrix = clouds.sparse(np.zeros(0, np.int64), sign, None)
    costs = Costs(matrix, points.kind, False, points.denominator, points.labels, points=points)
    for axis in (0, 1) if costs.labels else ():
        costs.lines(axis).keys()
    return costs


def _read_sparse(given: Any, sign: int) -> Costs:
    entries = read_sparse(given, "costs")
    if given.format == "bsr" and not entries.values.all():
        raise InputError(
            "a block of costs has a zero, which could be a free pair or only fill the block: pass "
            "costs.tocsr(), after its eliminate_zeros() if such pairs are forbidden"
        )
    matrix, order, repeat = _in_rows(entries, sign)
    if repeat is not None:
        raise InputError(
            f"{entries.name(repeat)} of costs is stored twice, so its cost could be either or "
            "their sum: keep one, or add them with costs.sum_duplicates()"
        )
    matrix = matrix._replace(values=entries.values[order].copy())
    return _with_values(Costs(matrix, float, container=type(given)))


def _in_rows(entries: Entries, sign: int) -> tuple[CostMatrix, Array | slice, int | None]:
    """Sort the entries by row. Returns a matrix without values, that order, and any repeat."""
    (height, width), rows, cols, values = entries
    places = entries.places()
    order = np.argsort(places, kind="stable") if (places[1:] <= places[:-1]).any() else slice(None)
    repeats = np.arange(len(places))[order][1:][places[order][1:] == places[order][:-1]]
    matrix = CostMatrix(values[:0], height, width, sign, starts_of(rows, height), cols[order])
    return matrix, order, int(repeats[0]) if len(repeats) else None


def _read_network(given: Any, sign: int) -> Costs:
    arcs, entries, labels = read_two_sided(given)
    matrix, order, repeat = _in_rows(entries, sign)
    if repeat is not None:
        title = arcs.title(entries.values[repeat])
        raise InputError(f"{title} is given twice: keep one cost for each pair")
    costs = Costs(matrix, float, labels=labels, arcs=arcs, arc_of_entry=entries.values[order])
    return _with_amounts(costs, (arcs.costs or zeros(0))[costs.arc_of_entry])


def forbid_tight_arcs(costs: Costs, supplies: Amounts, demands: Amounts) -> None:
    """Refuse a network in which an arc's capacity is below what its two ends would allow."""
    if costs.arcs is None or costs.arc_of_entry is None:
        return
    rows, cols = costs.matrix.entry_rows(), costs.matrix.columns
    room, *ends = in_common(
        [costs.arcs.capacities[costs.arc_of_entry], supplies[rows], demands[cols]]
    )
    is_tight = (room.values < np.minimum(ends[0].values, ends[1].values)) & ~room.is_infinite()
    if is_tight.any():
        raise InputError(
            f"the capacity of {costs.arcs.title(costs.arc_of_entry[np.argmax(is_tight)])} could "
            "limit the answer, and this call takes no such limits: use min_cost_flow"
        )


def read_per_line(given: Any, costs: Costs, axis: int, one: str, what: str) -> Amounts:
    """A number for each row or each column: one for all, a list, or numbers by label."""
    require_for_lines(given, costs, axis, what)
    return costs.lines(axis).read(given, what, one)


def require_for_lines(given: Any, costs: Costs, axis: int, what: str) -> None:
    """Refuse numbers whose labels show that they are part of the costs, or for the other axis."""
    labels = labels_of(given)
    if labels and costs.labels and (other := costs.labels.axes[1 - axis]) is not None:
        name = getattr(given, "name", None)
        if isinstance(name, str) and name in other and name not in costs.names(axis):
            raise InputError(
                f"{what} is the {LINES[1 - axis]} {shown(name)} of costs, so that would count as "
                "costs too: leave it out of the costs, or rename the Series"
            )
    require_along(costs.labels, axis, "costs", given, what)


def read_limits(given: Any, costs: Costs, axis: int, one: str, what: str) -> Amounts:
    """As ``read_per_line``, but none may be negative."""
    amounts = read_per_line(given, costs, axis, one, what)
    if (at := amounts.first_negative()) is not None:
        name = f"{LINES[axis]} {shown(costs.names(axis)[at])}"
        raise InputError(
            f"the {one} of {name} is negative: {shortened(amounts.text(at))}. It must be 0 or more"
        )
    return amounts


def with_outside(costs: Costs, unassigned: object) -> Costs:
    """Allow each row to stay unassigned, at the cost ``unassigned``."""
    sign = costs.matrix.sign
    amounts = read_per_line(unassigned, costs, 0, "cost of staying out", "unassigned")
    if amounts.infinite is not None and amounts.is_infinite(-sign).any():
        row = shown(costs.names(0)[int(np.argmax(amounts.is_infinite(-sign)))])
        raise InputError(
            f"unassigned is {-sign * math.inf} for row {row}, which is an infinite gain: give a "
            "finite number"
        )
    if costs.points is not None:
        require_within_reach(amounts, "unassigned")
    matrix = costs.matrix._replace(outside=on_scale_of(costs, amounts))
    return costs._replace(matrix=matrix, kind=common_kind({costs.kind, amounts.kind}))


def require_within_reach(amounts: Amounts, what: str) -> None:
    """Refuse a cost that is too large to compare with the distances between points."""
    if max(map(abs, amounts.extremes)) > MAX_DISTANCE * amounts.denominator:
        raise InputError(f"{what} may be at most {MAX_DISTANCE} for points, or else infinite")


def on_scale_of(costs: Costs, amounts: Amounts) -> Array:
    """Convert other costs to the matrix's sign and denominator, as floats or Python numbers."""
    sign = costs.matrix.sign
    floats = in_common([amounts, Amounts(np.empty(0), kind=float)])[0].values
    if floats.dtype == float and costs.denominator == 1:
        scaled = sign * floats
    else:
        scale = Fraction(sign * costs.denominator, amounts.denominator)
        scaled = exact_objects(Fraction(value) * scale for value in amounts.values.tolist())
    if amounts.infinite is not None:
        scaled[amounts.infinite != 0] = math.inf
    return scaled
