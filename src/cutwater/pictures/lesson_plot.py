"""A frame of a lesson: one picture or two side by side, under their captions."""

import io
import textwrap
from typing import Any

from cutwater.errors import needing_extra

with needing_extra("matplotlib"):
    from matplotlib.axes import Axes
import numpy as np
from matplotlib.figure import Figure

from cutwater.errors import InputError
from cutwater.pictures.frame import LITERAL
from cutwater.pictures.plots import plot, scene_inches
from cutwater.pictures.scenes import BoardScene, NetworkScene, RoomScene, Slide
from cutwater.pictures.step_plot import floor_inches
from cutwater.pictures.symbols import INK

# In inches: the room round each picture for its ticks, its legend, its title and its caption.
SIDES, LEGEND, TITLE, CAPTION, LEAST_WIDTH = 0.45, 2.1, 0.45, 1.15, 7.4
NETWORK_LEGEND = 1.2
CAPTION_POINTS, CAPTION_LINES, LETTERS_PER_INCH = 12.5, 4, 10.6


def plot_slide(slide: Slide, ax: Any, legend: bool) -> Any:
    """Draw on ``ax``, or with the captions on a new pyplot figure. Returns the axes."""
    if ax is None:
        from matplotlib import pyplot

        axes = _lay_out(pyplot.figure(), slide)
    else:
        axes = list(ax) if isinstance(ax, list | tuple | np.ndarray) else [ax]
        if len(axes) != len(slide.scenes):
            wanted = (
                "one matplotlib axes" if len(slide.scenes) == 1 else "a pair of matplotlib axes"
            )
            raise InputError(f"ax must be {wanted}, as this frame has a picture for each method")
    for one, scene, title in zip(axes, slide.scenes, slide.titles, strict=True):
        plot(scene, one, legend).set_title(title, size=12, weight="bold", pad=10, **LITERAL)
    return axes[0] if len(axes) == 1 else tuple(axes)


def slide_figure(slide: Slide) -> Figure:
    figure = Figure()
    plot_slide(slide, _lay_out(figure, slide), legend=True)
    return figure


def slide_png(slide: Slide) -> bytes:
    file = io.BytesIO()
    slide_figure(slide).savefig(file, format="png", dpi=90)
    return file.getvalue()


def _lay_out(figure: Figure, slide: Slide) -> list[Axes]:
    """Size the figure, write the captions, and add axes for each picture."""
    scene, count = slide.scenes[0], len(slide.scenes)
    if isinstance(scene, BoardScene | RoomScene):  # An answer is as large as the steps before it.
        inches = floor_inches(scene.shape, isinstance(scene, RoomScene))
    else:
        inches = scene_inches(scene)
    column = max(inches[0] + 2 * SIDES, LEAST_WIDTH)
    below = NETWORK_LEGEND if isinstance(scene, NetworkScene) else LEGEND
    size = np.array([count * column, below + inches[1] + TITLE + CAPTION])
    figure.set_size_inches(*size)
    figure.set_layout_engine("none")
    share = size[0] / len(slide.captions)
    for index, caption in enumerate(slide.captions):
        letters, points = (min(share, 13) - 2 * SIDES) * LETTERS_PER_INCH, CAPTION_POINTS
        while len(lines := textwrap.wrap(caption, int(letters))) * points > (
            CAPTION_LINES * CAPTION_POINTS
        ):
            letters, points = letters * 1.1, points / 1.1
        x, y = np.array([(index + 0.5) * share, size[1] - CAPTION / 2 - 0.05]) / size
        style = {"ha": "center", "va": "center", "linespacing": 1.3, **LITERAL}
        figure.text(x, y, "\n".join(lines), size=points, color=INK, **style)
    lefts = (np.arange(count) + 0.5) * column - inches[0] / 2
    return [figure.add_axes((left / size[0], below / size[1], *inches / size)) for left in lefts]
