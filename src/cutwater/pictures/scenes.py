"""What a drawing shows. Tables are shaped like the board, and labels count from ``base``."""

from collections.abc import Callable
from enum import IntFlag, auto
from typing import Any, NamedTuple

import numpy as np

from cutwater.geometry import Faces
from cutwater.results import Array


class PairsProof(NamedTuple):
    """Pairs of flat cells that attack each other, and what each pair costs any placement."""

    ones: Array
    others: Array
    charges: Array
    total: str  # The number of free cells, or their weight.
    charged: str  # The sum of the charges.


class BoardScene(NamedTuple):
    free: Array
    weights: Array | None  # The caller's own kind of number, and 0 on obstacles.
    cells: Array
    piece: str  # Such as "knight", "(2, 4) leaper" or "piece".
    value: str
    base: int
    always_and_never: tuple[Array, Array] | None = None
    proof: PairsProof | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self.free.shape


class RoomScene(NamedTuple):
    heights: Array
    occupied: Array
    staying: Array
    way_out: Array  # True where a lizard can leave the room.
    by_rim: bool  # False if the caller gave the exits.
    bottleneck: Array
    enclosed: Array  # The pillars that the bottleneck cuts off from every way out.
    steps: Array  # The flat cells of all routes, end to end and in order.
    lengths: Array  # How many cells each route has.
    jump: str
    metric: str
    base: int
    worth_raising: Array | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self.heights.shape

    def as_drawn(self) -> "RoomScene":
        """The scene to draw, which omits the bottleneck if every lizard escapes."""
        if self.staying.any():
            return self
        nothing = np.zeros(self.shape, bool)
        return self._replace(bottleneck=nothing, enclosed=nothing)


class View(NamedTuple):
    """Where a mask, labels or levels are drawn: on one plane of a grid, or at ``points``."""

    shape: tuple[int, ...]  # The rows and columns of the plane, or else the picture's proportions.
    image: Array | None = None  # What lies under them, with one more axis if it is in colour.
    plane: str = ""  # Which plane of a volume this is, such as "12, :, :".
    points: Array | None = None  # The vertices of a mesh may have three coordinates.
    mesh: Faces | None = None

    @property
    def is_solid(self) -> bool:
        return self.points is not None and self.points.shape[1] == 3


class GridScene(NamedTuple):
    mask: Array
    view: View
    inside: int  # These two count the cells of the whole grid.
    cells: int
    value: object


class LabelScene(NamedTuple):
    labels: Array
    view: View
    choices: int
    value: object


class LevelScene(NamedTuple):
    levels: Array  # A line, a plane, a colour image, or a level for each point.
    view: View
    value: object


ViewScene = GridScene | LabelScene | LevelScene


class Role(IntFlag):
    """What an arc, or its reverse, is to a step of a textbook method."""

    ROOM = auto()  # It is in the residual network.
    LEVEL = auto()  # It is in the level graph.
    PATH = auto()
    UNDOES = auto()  # It is on the path, and takes flow back.
    FILLED = auto()  # It was the narrowest arc of a path.
    CUT = auto()


class Overlay(NamedTuple):
    """What a step of a textbook method adds to the drawing of a flow.

    The nodes and arcs of the drawing come first. Each node with a capacity then adds its second
    half, and the arc that leads there.
    """

    title: str
    levels: Array | None  # Each node's level, or -1 if the search did not reach it.
    roles: Array  # A ``Role`` for each arc in row 0, and for its reverse in row 1.
    source_side: Array | None = None


class NetworkScene(NamedTuple):
    """A network with its flow or cut.

    A field is None or empty if the result has no such part. A global cut, for example, has no flows
    or sources.
    """

    title: str  # The name of the value, such as "Global minimum cut".
    value: object
    names: list[str]
    limits: dict[int, object]  # The capacities of those nodes that have one.
    supplies: list[Any] | None
    sources: Array
    sinks: Array
    source_side: Array | None
    cut_nodes: Array
    tails: Array
    heads: Array
    flows: list[object] | None  # No flow is negative.
    lower: list[Any]
    capacities: list[object]
    costs: list[object] | None
    is_cut: Array
    is_two_way: Array
    overlay: Overlay | None = None
    short: Array | None = None  # The nodes whose demand is not fully met.


class MapScene(NamedTuple):
    """A network drawn at ``points``, which are longitudes and latitudes if ``is_geographic``."""

    network: NetworkScene
    points: Array
    is_geographic: bool


class Cloud(NamedTuple):
    """Points in the plane, with the legend's words for them and for those that are left out."""

    points: Array
    is_left: Array
    names: list[object] | None
    meaning: str
    left_meaning: str


class PointsScene(NamedTuple):
    """Shipments from the points of the rows to the points of the columns."""

    clouds: list[Cloud]
    rows: Array
    cols: Array
    amounts: Array | None  # The caller's own kind of number, or None for an assignment.
    value: object


class Floor(NamedTuple):
    """The board or the room whose cells are the nodes of a textbook network.

    A board has a node for each ``present`` cell, in reading order. A room has two nodes for each
    pillar: first all the nodes for entering, and then all those for leaving. The source and the
    sink come last.
    """

    present: Array
    numbers: Array | None  # The weights or the heights.
    base: int
    occupied: Array | None = None  # These two are for a room.
    way_out: Array | None = None
    # Reads the puzzle's answer from a maximum flow, the source side of its cut, and a ``base``.
    answer: Callable[[Array, Array, int], BoardScene | RoomScene] | None = None


class StepScene(NamedTuple):
    """A step of a textbook method on a board or a room. Nodes are numbered as in ``Floor``."""

    floor: Floor
    tails: Array
    heads: Array
    flows: Array
    overlay: Overlay

    @property
    def shape(self) -> tuple[int, ...]:
        return self.floor.present.shape


Scene = BoardScene | RoomScene | ViewScene | NetworkScene | MapScene | PointsScene | StepScene


class Slide(NamedTuple):
    """A frame of a lesson, with a title and a scene for each method. They may share a caption."""

    captions: list[str]
    titles: list[str]
    scenes: list[Scene]
