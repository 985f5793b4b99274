"""How many lizards can leave a room of crumbling pillars, by which routes, and why no more."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from cutwater.choices import METHODS, Method, Metric, require_choice
from cutwater.errors import InputError, VerificationError
from cutwater.inputs.arrays import require_flag
from cutwater.pictures.preview import LONGEST_SIDE, preview
from cutwater.pictures.scenes import Floor, RoomScene
from cutwater.proofs.escape import check_escape
from cutwater.proofs.handed import claimed_cells, claimed_marks
from cutwater.results import Array, Result, frozen, is_read, lazy
from cutwater.rooms.arguments import read_room, statement
from cutwater.rooms.methods import ByTextbook, OnGrid
from cutwater.rooms.raising import worth_raising
from cutwater.rooms.room import Room
from cutwater.rooms.routes import left_behind, list_routes, walkable_routes
from cutwater.rooms.shortest import ByFewestJumps, check_fewest_jumps
from cutwater.rooms.textbook import escape_network, room_scene

if TYPE_CHECKING:
    from cutwater.model.network import NamedNetwork


def escape(
    heights: object,
    occupied: object,
    jump: object,
    metric: Metric = "euclidean",
    exits: object = None,
    method: Method = "auto",
    *,
    shortest: bool = False,
) -> Escape:
    """Get as many lizards as possible out of a room of crumbling pillars.

    A lizard can jump to any pillar at most ``jump`` away. It can jump out of the room if a cell
    outside is that near. Each time a lizard leaves a pillar, the pillar's height falls by 1. No two
    lizards may stand on one pillar at the same time.

    - ``heights``: a table of whole numbers, with the height of each pillar. A height of 0 means no
      pillar, and a lizard there is trapped.
    - ``occupied``: a table of the same shape, with True where a lizard stands. Both tables may
      instead be rows of text: a digit for each height, and ``L`` or ``.`` for each cell.
    - ``jump``: the longest jump, as any number of 0 or more.
    - ``metric``: how a jump is measured. ``"euclidean"`` is the straight line, ``"manhattan"`` is
      the rows plus the columns crossed, and ``"chebyshev"`` is the larger of those two counts.
    - ``exits``: a table with True for each pillar from which a lizard can leave the room. If you
      give it, these pillars are the only ways out.
    - ``method``: ``"auto"`` picks the fastest solver. ``"dinic"`` and ``"edmonds-karp"`` run those
      textbook methods.
    - ``shortest``: if True, the most lizards get out by the fewest jumps in total. This takes far
      more time and memory, and needs ``method="auto"``.

    Returns an ``Escape``.

    Raises ``InputError`` for a bad argument.

    Time: usually near linear in the number of cells times the number of jumps from each cell.

    >>> heights = [[0, 1, 0], [0, 2, 0], [0, 0, 0]]
    >>> out = escape(heights, [[0, 0, 0], [0, 1, 0], [0, 0, 0]], jump=1)
    >>> out.escaped, out.trapped, out.routes
    (1, 0, [[(1, 1), (0, 1)]])
    """
    require_choice(method, METHODS, "method")
    require_flag(shortest, "shortest")
    return solve_room(read_room(heights, occupied, jump, metric, exits), method, shortest)


def solve_room(room: Room, method: Method, shortest: bool = False) -> Escape:
    if shortest and method != "auto":
        raise InputError(f"the method {method} finds no shortest routes: use the method auto")
    on_grid = ByFewestJumps if shortest else OnGrid
    solver = on_grid(room) if method == "auto" else ByTextbook(room, method)
    prices = solver.prices if isinstance(solver, ByFewestJumps) else None
    lizards = int(np.count_nonzero(np.asarray(room.lizards)))
    return Escape(solver.escaped, solver.escaped, lizards - solver.escaped, room, prices, solver)


@dataclass(frozen=True, eq=False, repr=False)
class Escape(Result):
    """A best way for lizards to leave a room, as ``escape`` returns.

    ``escaped`` and ``trapped`` count the lizards. ``routes`` says how they get out, and
    ``bottleneck`` proves that no more can.

    >>> out = escape([[1, 0]], [[1, 1]], jump=1)
    >>> out.escaped, out.trapped, out.worth_raising.tolist()
    (1, 1, [[False, True]])
    """

    escaped: int
    """The number of lizards that get out."""
    value: int
    """The same number as ``escaped``."""
    trapped: int
    """The number of lizards that are left behind."""
    _room: Room
    _prices: Array | None  # If the jumps are the fewest, the proof of that.
    _solver: OnGrid | ByTextbook
    _pickled = ("_steps", "_cut")

    @lazy
    def routes(self) -> list[list[tuple[int, int]]]:
        """A route for each lizard that gets out, as a list of the ``(row, col)`` pillars it visits.

        Each route starts where its lizard stands. If the lizards leave one at a time in this order,
        no two ever share a pillar.
        """
        return list_routes(*self._steps, self._room.shape, base=0)

    @lazy
    def jumps(self) -> int:
        """The total number of jumps in all routes, including the jumps out of the room."""
        return len(self._steps[0])

    @lazy
    def staying(self) -> Array:
        """A boolean array with True for each lizard that is left behind and never moves."""
        return frozen(left_behind(self._room, *self._steps))

    @lazy
    def bottleneck(self) -> Array:
        """A boolean array with True for the pillars of a minimum cut, which limit the escape.

        Add the heights of these pillars to the number of lizards that have a way out without using
        them. The sum equals ``escaped``, which proves that no more lizards can get out.

        Raising one of these pillars does not always free a lizard. For the cells where it does, use
        ``worth_raising``.
        """
        return frozen(self._cut[0])

    @lazy
    def worth_raising(self) -> Array:
        """A boolean array with True wherever adding 1 to the height frees one more lizard.

        Cells of height 0 are included.
        """
        return frozen(worth_raising(self._room, *self._steps, self.staying))

    @lazy
    def network(self) -> NamedNetwork:
        """The textbook ``Network`` for this room, to pass to ``max_flow`` or ``augmenting_paths``.

        Each pillar is an arc from the node ``(row, col, "in")`` to the node ``(row, col, "out")``.
        The maximum flow from ``"source"`` to ``"sink"`` equals ``escaped``.
        """
        room = statement(self._room, base=0)
        floor = Floor(room.heights > 0, room.heights, 0, room.occupied, room.way_out())
        return cast("NamedNetwork", escape_network(self._room, tallest=2**64 - 1).named(floor))

    def verify(self) -> None:
        """Check that the routes are legal, and that ``bottleneck`` proves that no more can get out.

        After ``shortest=True``, it also checks that the jumps are the fewest. Raises
        ``VerificationError`` if the check fails.
        """
        (steps, lengths), shape = self._steps, self._room.shape
        if is_read(self, "routes"):
            steps = claimed_cells(chain.from_iterable(self.routes), shape, "routes")
            lengths = np.fromiter(map(len, self.routes), np.int64)
        for escaped in (self.escaped, self.value):
            if escaped != len(lengths):
                raise VerificationError(f"{escaped} are said to escape, by {len(lengths)} routes")
        staying = claimed_marks(self.staying, shape, "staying")
        bottleneck = claimed_marks(self.bottleneck, shape, "bottleneck")
        problem = statement(self._room, base=0)
        check_escape(problem, self.trapped, staying, steps, lengths, bottleneck, self._cut[1])
        if self.jumps != len(steps):
            raise VerificationError(f"the routes have {len(steps)} jumps, and not {self.jumps}")
        if self._prices is not None:
            check_fewest_jumps(self._room, lengths, self._prices)

    def plot(
        self, ax: Any = None, legend: bool = True, routes: bool = True, marks: bool = False
    ) -> Any:
        """Draw the room and its lizards, and return the matplotlib axes.

        - ``ax``: the axes to draw on. By default, a new figure is made.
        - ``legend``: whether to add a legend.
        - ``routes``: whether to draw the routes.
        - ``marks``: whether to mark the cells in ``worth_raising``.

        Drawing needs the ``plot`` extra.
        """
        from cutwater.pictures.plots import plot

        return plot(scene_of(self, 0, marks), ax, legend, routes)

    def _repr_png_(self) -> bytes | None:
        return preview(scene_of(self, base=0)) if max(self._room.shape) <= LONGEST_SIDE else None

    def __repr__(self) -> str:
        return f"<Escape of {self.escaped} lizards, with {self.trapped} trapped>"

    @lazy
    def _steps(self) -> tuple[Array, Array]:
        heights = np.asarray(self._room.heights)
        lizards = np.flatnonzero((np.asarray(self._room.lizards) > 0) & (heights > 0))
        return walkable_routes(self._solver.traffic(), lizards, len(heights))

    @lazy
    def _cut(self) -> tuple[Array, Array]:
        return self._solver.cut()


def prices_of(out: Escape) -> Array | None:
    return out._prices


def scene_of(out: Escape, base: int, marks: bool = False) -> RoomScene:
    scene = room_scene(out._room, out._cut, out._steps, base)
    return scene._replace(worth_raising=out.worth_raising) if marks else scene
