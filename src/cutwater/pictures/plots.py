"""Pictures of solutions, on matplotlib axes or as the bytes of a file."""

import io

try:
    import matplotlib.style
except ImportError as error:
    raise ImportError(
        'plots need matplotlib: run pip install "cutwater[plot]", '
        'or pip install ".[plot]" in a clone',
        name="matplotlib",
    ) from error
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from cutwater.errors import InputError
from cutwater.pictures.board_plot import paint_board
from cutwater.pictures.frame import board_axes, fit_figure
from cutwater.pictures.room_plot import paint_room
from cutwater.pictures.scenes import BoardScene, RoomScene

DOTS_PER_INCH = 160

# For each format, the metadata that would differ from one run to the next.
UNDATED: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}


def plot_board(scene: BoardScene, ax: Axes | None = None) -> Axes:
    """Draw a placement on ``ax``, or on a new pyplot figure, and return the axes."""
    return _plot(scene, ax)


def plot_room(scene: RoomScene, ax: Axes | None = None) -> Axes:
    """Draw an escape on ``ax``, or on a new pyplot figure, and return the axes."""
    return _plot(scene, ax)


def render(scene: BoardScene | RoomScene, file_format: str) -> bytes:
    """The picture as a "png", "svg" or "pdf" file. The same scene gives the same bytes."""
    if file_format not in UNDATED:
        raise InputError(f"there is no format {file_format!r}: name one of {', '.join(UNDATED)}")
    file = io.BytesIO()
    # Without a salt, the identifiers in an SVG are random.
    with matplotlib.style.context(["default", {"svg.hashsalt": "cutwater"}]):
        figure = Figure(dpi=DOTS_PER_INCH)
        FigureCanvasAgg(figure)
        _fill(figure, scene)
        figure.savefig(file, format=file_format, metadata=UNDATED[file_format])
    return file.getvalue()


def _plot(scene: BoardScene | RoomScene, ax: Axes | None) -> Axes:
    if ax is None:
        # Only a new window needs pyplot, which chooses a backend.
        from matplotlib import pyplot

        return _fill(pyplot.figure(layout="none"), scene)
    _paint(ax, scene)
    return ax


def _fill(figure: Figure, scene: BoardScene | RoomScene) -> Axes:
    table = scene.free if isinstance(scene, BoardScene) else scene.heights
    ax = board_axes(figure, table.shape)
    _paint(ax, scene)
    fit_figure(figure, ax)
    return ax


def _paint(ax: Axes, scene: BoardScene | RoomScene) -> None:
    if isinstance(scene, BoardScene):
        paint_board(ax, scene)
    else:
        paint_room(ax, scene)
