"""Pictures of solutions, on matplotlib axes or as the bytes of a file."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from warnings import catch_warnings, filterwarnings

from cutwater.errors import needing_extra

with needing_extra("matplotlib"):
    import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cutwater.errors import InputError
from cutwater.pictures.board_plot import paint_board
from cutwater.pictures.frame import board_inches
from cutwater.pictures.grid_plot import paint_grid
from cutwater.pictures.label_plot import paint_labels, paint_levels
from cutwater.pictures.legend import Legend
from cutwater.pictures.map_plot import map_inches, paint_map
from cutwater.pictures.points_plot import paint_points, points_inches
from cutwater.pictures.room_plot import paint_room
from cutwater.pictures.scenes import (
    BoardScene,
    GridScene,
    LabelScene,
    LevelScene,
    MapScene,
    NetworkScene,
    PointsScene,
    RoomScene,
    Scene,
    StepScene,
    ViewScene,
)
from cutwater.pictures.step_plot import floor_inches, paint_step
from cutwater.results import Array

# In inches: the room beside the axes for their ticks, below for a legend, and above for a title.
SIDES, BELOW, ABOVE, LEAST_WIDTH = 0.6, 1.7, 0.8, 6.5

# For each format, the metadata that would differ from one run to the next.
UNDATED: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}


def plot(scene: Scene, ax: Axes | None = None, legend: bool = True, routes: bool = True) -> Axes:
    """Draw on ``ax``, or on a new pyplot figure, and return the axes."""
    if ax is None:
        # Only a new window needs pyplot, which chooses a backend.
        from matplotlib import pyplot

        ax = _new_axes(pyplot.figure(layout="tight"), scene, legend)
    elif not isinstance(ax, Axes):
        raise InputError(f"ax must be matplotlib axes, not {type(ax).__name__}")
    keys = Legend()
    if isinstance(scene, BoardScene):
        paint_board(ax, scene, keys)
    elif isinstance(scene, RoomScene):
        paint_room(ax, scene.as_drawn(), keys, routes)
    elif isinstance(scene, StepScene):
        paint_step(ax, scene, keys)
    elif isinstance(scene, GridScene):
        paint_grid(ax, scene, keys)
    elif isinstance(scene, LabelScene):
        paint_labels(ax, scene, keys)
    elif isinstance(scene, LevelScene):
        paint_levels(ax, scene, keys)
    elif isinstance(scene, MapScene):
        paint_map(ax, scene, keys)
    elif isinstance(scene, PointsScene):
        paint_points(ax, scene, keys)
    else:
        from cutwater.pictures.network_plot import paint_network

        paint_network(ax, scene, keys)
    if legend:
        keys.show(ax)
    return ax


def render(scene: Scene, file_format: str, dots_per_inch: int = 160) -> bytes:
    """The picture as a "png", "svg" or "pdf" file. The same scene gives the same bytes."""
    file = io.BytesIO()
    with own_style():
        figure = Figure(dpi=dots_per_inch)
        plot(scene, _new_axes(figure, scene, legend=True))
        figure.savefig(file, format=file_format, metadata=UNDATED[file_format], bbox_inches="tight")
    return file.getvalue()


@contextmanager
def own_style() -> Iterator[None]:
    """Draw and save in a style that does not depend on the user's settings."""
    # Without a salt, the identifiers in an SVG are random.
    with matplotlib.style.context(["default", {"svg.hashsalt": "cutwater"}]), catch_warnings():
        filterwarnings("ignore", "Glyph .* missing from font")  # Names may be in any script.
        yield


def scene_inches(scene: Scene) -> Array:
    """The width and height of axes that suit the scene."""
    if isinstance(scene, NetworkScene):
        from cutwater.pictures.network_plot import network_inches  # NetworkX is slow to import.

        return network_inches(scene)
    if isinstance(scene, StepScene):
        return floor_inches(scene.shape, scene.floor.occupied is not None)
    if isinstance(scene, PointsScene):
        return points_inches(scene)
    if isinstance(scene, ViewScene):
        return board_inches(scene.view.shape)
    return map_inches(scene) if isinstance(scene, MapScene) else board_inches(scene.shape)


def _new_axes(figure: Figure, scene: Scene, legend: bool) -> Axes:
    inches = scene_inches(scene)
    below = BELOW if legend else SIDES
    size = np.array([max(inches[0] + 2 * SIDES, LEAST_WIDTH), below + inches[1] + ABOVE])
    figure.set_size_inches(*size)
    (left, bottom), (width, height) = ((size[0] - inches[0]) / 2, below) / size, inches / size
    figure.subplotpars.update(left, bottom, left + width, bottom + height)
    is_solid = isinstance(scene, ViewScene) and scene.view.is_solid
    return figure.add_subplot(projection="3d" if is_solid else None)
