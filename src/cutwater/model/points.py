"""Reads two sets of points that stand for a table of distances."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from cutwater.choices import require_choice
from cutwater.engine.points.clouds import Clouds
from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts
from cutwater.exact.combining import in_common
from cutwater.inputs.arrays import as_array
from cutwater.inputs.labels import Labels, labels_of
from cutwater.inputs.numbers import read_amounts
from cutwater.limits import MAX_DISTANCE, MAX_POINTS, require_at_most
from cutwater.results import Array, ShowsPublicParts

Metric = Literal["sqeuclidean", "euclidean", "cityblock"]
_GAP = "Leave out the points whose place is unknown"


def pairwise(x: object, y: object, metric: Metric = "sqeuclidean") -> Pairwise:
    """Stand for the table of distances between two sets of points, without building that table.

    Pass the result to ``assign`` or ``transport`` in place of ``costs``.

    - ``x``, ``y``: the points of the rows and of the columns. Each has a line for each point, and a
      column for each coordinate. A flat list holds points on a line. The index of a DataFrame
      labels its points.
    - ``metric``: ``"sqeuclidean"`` for the sum of the squared differences, ``"euclidean"`` for the
      square root of that sum, or ``"cityblock"`` for the sum of the absolute differences.

    Returns a ``Pairwise``.

    Raises ``InputError`` for a bad argument, such as a coordinate that is NaN or infinite.

    Time: linear in the points. Solving usually takes far less than a pass over all their pairs.

    >>> from cutwater import assign
    >>> best = assign(pairwise([[0, 0], [5, 5]], [[4, 5], [0, 2]]))
    >>> best.cost, best.columns.tolist()
    (5, [1, 0])
    """
    require_choice(metric, get_args(Metric), "metric")
    (one, one_labels), (other, other_labels) = _read_points(x, "x"), _read_points(y, "y")
    one, other = _shaped_like(one, other), _shaped_like(other, one)
    counts = [part.values.shape[1] for part in (one, other)]
    if counts[0] != counts[1]:
        raise InputError(
            f"x has points of dimension {counts[0]}, but y has points of dimension {counts[1]}. "
            "Both need a line for each point, and the same columns"
        )
    headings = [list(axes[1]) for axes in (one_labels, other_labels) if axes[1] is not None]
    if len(headings) == 2 and headings[0] != headings[1]:
        raise InputError(
            f"the columns of x are {shown(headings[0])}, but those of y are {shown(headings[1])}: "
            "give both the same columns in the same order, or pass arrays"
        )
    sides = in_common([one, other])
    is_whole = metric != "euclidean" and sides[0].kind is not float
    both, denominator = _as_floats(sides, is_whole)
    with np.errstate(over="ignore"):
        spans = both.max(axis=0) - both.min(axis=0) if len(both) else np.zeros(1)
        largest = float((spans if metric == "cityblock" else spans * spans).sum()) * (1 + 2.0**-30)
    if not largest <= MAX_DISTANCE:
        raise InputError(
            f"the points are so far apart that a sum in their distance could exceed "
            f"{MAX_DISTANCE}: divide the coordinates by a large number"
        )
    largest = math.sqrt(largest) if metric == "euclidean" else largest
    first, second = both[: len(one.values)], both[len(one.values) :]
    axes = one_labels[0], other_labels[0]
    points = Points(
        Clouds(first, second, metric, largest, is_whole),
        sides[0].kind if is_whole else float,
        denominator ** (2 if metric == "sqeuclidean" else 1),
        None if axes[0] is None and axes[1] is None else Labels(axes),
        (one, other),
    )
    return Pairwise(points)


class Points(NamedTuple):
    """Two sets of points. Their distances are those of the ``clouds``, over ``denominator``.

    ``kind`` is the user's type of number for a distance, and ``given`` has the user's coordinates.
    """

    clouds: Clouds
    kind: type
    denominator: int
    labels: Labels | None
    given: tuple[Amounts, Amounts]


@dataclass(frozen=True, eq=False, repr=False)
class Pairwise(metaclass=ShowsPublicParts):
    """The table of distances between two sets of points, as ``pairwise`` returns.

    >>> pairwise([0, 1, 2], [5, 6], "cityblock")
    <Pairwise cityblock distances, 3 by 2>
    """

    _points: Points

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and the number of columns."""
        return len(self._points.clouds.x), len(self._points.clouds.y)

    def __repr__(self) -> str:
        rows, cols = self.shape
        return f"<Pairwise {self._points.clouds.metric} distances, {rows} by {cols}>"


def points_of(table: Pairwise) -> Points:
    return table._points


def _read_points(given: Any, what: str) -> tuple[Amounts, tuple[Any, Any]]:
    """Return the coordinates, with the labels of the points and of the axes, if there are any."""
    array, labels = as_array(given, what, _GAP), labels_of(given)
    if array.ndim not in (1, 2) or array.shape[1:] == (0,):
        raise InputError(
            f"{what} must have a line of coordinates for each point, but its shape is {array.shape}"
            + ". For the pixels of an image, pass image.reshape(-1, channels)" * (array.ndim > 2)
        )
    require_at_most(len(array), MAX_POINTS, f"points in {what}")
    array = array if array.ndim == 2 else array[:, None]

    def name(index: int) -> str:
        return "coordinate {1} of point {0} of {2}".format(*divmod(index, array.shape[1]), what)

    amounts = read_amounts(array, what, name, _GAP)
    if amounts.infinite is not None:
        raise InputError(f"{name(int(np.argmax(amounts.infinite != 0)))} is infinite. {_GAP}")
    rows, cols = (*(labels.axes if labels else ()), None, None)[:2]
    return amounts, (rows, cols)


def _shaped_like(side: Amounts, other: Amounts) -> Amounts:
    """An empty list has no dimension of its own, so it takes that of the other side."""
    is_blank = side.values.shape == (0, 1)
    return replace(side, values=side.values.reshape(0, other.values.shape[1])) if is_blank else side


def _as_floats(sides: list[Amounts], is_whole: bool) -> tuple[Array, int]:
    """All the points in floats, and the denominator of those.

    Exact coordinates are moved so that the least on each axis is 0, and floats then hold them.
    """
    both = replace(sides[0], values=np.concatenate([side.values for side in sides]))
    if both.values.dtype.kind == "f":
        return np.ascontiguousarray(both.values, float), 1
    both = both.as_integers()
    values = both.values.astype(np.int64 if both.values.dtype == np.int32 else object)
    if len(values) and both.kind is not float:
        values = values - values.min(axis=0)
    if abs(values).max(initial=0) >= (2**53 if is_whole else 2**500 * both.denominator):
        raise InputError(
            "the points are too far apart for exact distances, as two coordinates differ by 2**53 "
            "of their smallest unit or more: pass floats"
        )
    values = values if is_whole else values / both.denominator
    return np.ascontiguousarray(values, float), both.denominator if is_whole else 1
