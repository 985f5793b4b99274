"""The blocks that must be mined before a block can be, if a pit is to keep its slope."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple, overload

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.geometry import Shape
from cutwater.inputs.labels import as_mapping
from cutwater.inputs.measures import finite_floats, positive_floats, read_count
from cutwater.inputs.offsets import Cone
from cutwater.limits import MAX_CELLS, require_at_most
from cutwater.results import Array

_ON_THE_SLOPE = 1 + 1e-9  # A centre that lies on the cone counts as inside, despite rounding.
_MOST_STRETCH = 1e100  # Blocks that are stretched further act the same, and would overflow floats.


@overload
def slope_offsets(slope: object, block_size: object = 1, benches: None = None) -> Cone: ...
@overload
def slope_offsets(slope: object, block_size: object, benches: int) -> list[Shape]: ...
@overload
def slope_offsets(slope: object, *, benches: int) -> list[Shape]: ...
def slope_offsets(
    slope: object, block_size: object = 1, benches: int | None = None
) -> list[Shape] | Cone:
    """Make the ``offsets`` for ``max_closure`` that keep the walls of an open pit to a slope.

    A block can be mined only after every block whose centre lies in the cone above it. The axes of
    the model must point up, north and east, so bench 0 is the lowest layer of blocks. If your bench
    0 is the surface, pass ``weights[::-1]`` to the solver.

    - ``slope``: the angle of the walls in degrees from the horizontal, above 2 and at most 90. It
      may instead be a dict from azimuths, in degrees clockwise from north, to angles. The angle
      then changes linearly between those azimuths.
    - ``block_size``: one length, or the three lengths of a block in the order up, north, east. Two
      lengths give a vertical section, whose axes point up and east.
    - ``benches``: the height of the cone, in blocks. By default, the cone reaches the top of the
      model that you use it on. A lower cone is quicker to solve, but a wall that is taller than the
      cone may be steeper than ``slope``.

    Returns an object to pass as ``offsets``. If you give ``benches``, that object is a list of
    tuples. Offsets that follow from the others are left out.

    Raises ``InputError`` for a bad argument, or if ``benches`` is too low for the cone to reach the
    next column of blocks.

    Time: at most the number of blocks in the cone times the number of offsets.

    >>> slope_offsets(45, benches=2)
    [(1, -1, 0), (1, 0, -1), (1, 0, 0), (1, 0, 1), (1, 1, 0)]
    >>> len(slope_offsets({0: 40, 180: 50}, block_size=(10, 15, 15), benches=50))
    327
    """
    azimuths, angles = _read_slopes(slope)
    sizes = positive_floats(block_size, "block_size")
    if sizes.shape not in ((), (2,), (3,)):
        raise InputError(
            "block_size must be one length, three lengths (up, north, east), or two lengths "
            "(up, east) for a section"
        )
    with np.errstate(over="ignore", under="ignore"):
        widths = sizes[1:] / sizes[0] if sizes.ndim else np.ones(2)
    walls = _Walls(azimuths, angles, widths.clip(1 / _MOST_STRETCH, _MOST_STRETCH).tolist())
    if benches is None:
        return Cone(walls.offsets_in)
    require_at_most(benches := read_count(benches, "benches", 1), MAX_CELLS, "benches")
    reach = walls.reach(benches)
    require_at_most(4 * math.prod(reach) * benches, MAX_CELLS, "blocks round the cone")
    walls.require_next_columns(benches)
    return walls.offsets(benches, reach)


class _Walls(NamedTuple):
    """The slope in each direction, on blocks that are 1 high.

    ``widths`` has a block's lengths to the north and to the east. For a section, it has only the
    second.
    """

    azimuths: Array
    angles: Array
    widths: list[float]

    def offsets_in(self, shape: Shape) -> list[Shape]:
        """List the offsets that keep the slope throughout a model of this shape."""
        if len(shape) != 1 + len(self.widths):
            raise InputError(
                f"the slope is for a model with {1 + len(self.widths)} axes, but the array has "
                f"{len(shape)}. As block_size, give slope_offsets three lengths (up, north, east) "
                "for a whole model, or two (up, east) for a section"
            )
        benches = shape[0] - 1
        if benches < 1 or 0 in shape:
            return []
        return self.offsets(benches, list(map(min, self.reach(benches), shape[1:])))

    def reach(self, benches: int) -> list[int]:
        """Bound the number of columns that the cone covers along each axis, from its middle on."""
        radius = benches / math.tan(math.radians(self.angles.min())) * _ON_THE_SLOPE
        return [int(min(radius / width, MAX_CELLS)) + 2 for width in self.widths]

    def offsets(self, benches: int, reach: list[int]) -> list[Shape]:
        rows, cols = [1, *reach][-2:]
        offsets: set[Shape] = set()
        for north, east in itertools.product((1, -1), repeat=2):
            lowest = self._lowest(north * np.arange(rows)[:, None], east * np.arange(cols))[0]
            for bench, row, col in _not_implied(lowest, benches):
                offsets.add((bench, *(north * row, east * col)[-len(reach) :]))
        return sorted(offsets)

    def require_next_columns(self, benches: int) -> None:
        """Refuse a cone that is too low to give a wall its slope."""
        beside = np.array([(0, 1), (0, -1), (1, 0), (-1, 0)][: 2 * len(self.widths)])
        lowest, angles = self._lowest(*beside.T)
        if (needed := lowest[angles < 90].max(initial=0)) > benches:
            raise InputError(
                f"in {benches} benches, this slope does not reach the next column of blocks, so "
                f"the wall would be vertical: leave out benches, or pass "
                f"benches={needed:.0f} or more"
            )

    def _lowest(self, rows: Array, cols: Array) -> tuple[Array, Array]:
        """Return the lowest bench of the cone above each of these columns, and the angle there."""
        ys, xs = rows * self.widths[0], cols * self.widths[-1]
        angles = np.interp(np.degrees(np.arctan2(xs, ys)), self.azimuths, self.angles, period=360)
        return np.ceil(np.hypot(xs, ys) * np.tan(np.radians(angles)) / _ON_THE_SLOPE), angles


def _not_implied(lowest: Array, benches: int) -> list[tuple[int, int, int]]:
    """List the offsets in one quadrant of the cone that are not the sum of two others.

    ``lowest`` has the lowest bench of the cone above each column. Two offsets in one quadrant pass
    only through blocks between their ends, so they imply their sum even at the edge of a model.
    """
    (rows, cols), kept = lowest.shape, [(1, 0, 0)]
    implied = np.full(lowest.shape, np.inf)  # The first bench that two offsets reach together.
    for bench in range(1, benches + 1):
        for row, col in np.argwhere((lowest == bench) & (implied > bench)).tolist():
            kept.append((bench, row, col))
            further = np.maximum(lowest[: rows - row, : cols - col], 1) + bench
            np.minimum(implied[row:, col:], further, out=implied[row:, col:])
    return kept


def _read_slopes(given: Any) -> tuple[Array, Array]:
    given = as_mapping(given, "slope")
    table = finite_floats(list(given.items()) if isinstance(given, Mapping) else given, "slope", 2)
    table = table if table.ndim else np.array([[0, table]])
    if table.shape[1:] != (2,) or not len(table):
        raise InputError(
            "slope must be one angle, a dict from azimuths to angles, or a list of (azimuth, angle)"
        )
    azimuths, angles = np.unique(np.column_stack((table[:, 0] % 360, table[:, 1])), axis=0).T
    if not ((angles > 2) & (angles <= 90)).all():
        raise InputError(f"a slope must be in degrees, above 2 and at most 90, not {shown(given)}")
    if (is_twice := np.diff(azimuths) == 0).any():
        raise InputError(
            f"slope has two angles for the azimuth {azimuths[np.argmax(is_twice)]:g}: keep only one"
        )
    return azimuths, angles
