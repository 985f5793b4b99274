"""The mask of a grid's cut, alone or as an outline on an image."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from cutwater.pictures.captions import LONGEST_TOTAL, counted, label, with_slice
from cutwater.pictures.frame import Frame
from cutwater.pictures.legend import Legend
from cutwater.pictures.raster import blend, highlight
from cutwater.pictures.scenes import GridScene
from cutwater.pictures.symbols import BLUE, INK, YELLOW, tint
from cutwater.results import Array

INSIDE, OUTSIDE = BLUE, tint(INK, 0.1)
MOST_SEGMENTS = 100_000  # A longer outline is slow to draw as lines, so it is drawn as pixels.


def paint_grid(ax: Axes, scene: GridScene, legend: Legend) -> None:
    frame, mask = Frame(ax, legend, scene.shape, base=0), scene.mask
    if scene.image is None:
        frame.image(blend([(mask, INSIDE), (~mask, OUTSIDE)]))
        frame.rule()
        legend.swatch(mask.any(), "in the mask", INSIDE)
        legend.swatch(not mask.all(), "out of the mask", OUTSIDE)
    elif mask.size:
        frame.image(_colours(scene.image), interpolation="antialiased")
        _outline(frame, mask)
    title = f"Minimum cut: {label(scene.value, LONGEST_TOTAL)}\n"
    title += f"The mask has {scene.inside:,} of {counted(scene.cells, 'cell')}"
    frame.set_title(with_slice(title, scene.plane))


def _colours(image: Array) -> Array:
    """Convert an image to RGB or RGBA values from 0 to 1.

    Colours from 0 to 1, or from 0 to 255, keep their scale. Greys and other ranges are stretched to
    fit.
    """
    pixels = image.astype(float)
    is_finite = np.isfinite(pixels)
    low, high = (pixels[is_finite].min(), pixels[is_finite].max()) if is_finite.any() else (0, 1)
    if image.ndim == 3 and low >= 0 and high <= 255:
        low, high = 0, 1 if high <= 1 else 255
    pixels = np.nan_to_num((pixels - low) / (high - low or 1), posinf=1, neginf=0)
    return np.asarray(pixels if image.ndim == 3 else np.stack([pixels] * 3, axis=-1), np.float32)


def _outline(frame: Frame, mask: Array) -> None:
    """Draw the borders between cells in and out, in yellow on dark so that any image shows them."""
    below, beside = mask[1:] != mask[:-1], mask[:, 1:] != mask[:, :-1]
    count = np.count_nonzero(below) + np.count_nonzero(beside)
    if count > MOST_SEGMENTS:
        frame.image(highlight(below[:, :-1] | beside[:-1], YELLOW))
        return
    segments = np.concatenate(
        [
            np.argwhere(differs)[:, None, ::-1] + np.array([first_end, (0.5, 0.5)])
            for differs, first_end in ((below, (-0.5, 0.5)), (beside, (0.5, -0.5)))
        ]
    )
    for colour, width in ((INK, 2.2), (YELLOW, 1.1)):
        lines = LineCollection(list(segments), colors=[colour], linewidths=width, capstyle="round")
        frame.ax.add_collection(lines, autolim=False).set_zorder(frame.next_layer())
