"""What pictures of masks, labels and levels share: an image, colours over it, and outlines."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from cutwater.pictures.captions import with_slice
from cutwater.pictures.frame import LITERAL, Frame
from cutwater.pictures.legend import Legend
from cutwater.pictures.mesh_plot import paint_mesh
from cutwater.pictures.raster import highlight
from cutwater.pictures.scenes import View
from cutwater.pictures.symbols import INK, YELLOW
from cutwater.results import Array

TINT = 0.4  # The opacity of a colour over an image.
MOST_SEGMENTS = 100_000  # A longer outline is slow to draw as lines, so it is drawn as pixels.


def paint_colours(
    ax: Axes, view: View, legend: Legend, colours: Array, title: str, parts: Array | None = None
) -> None:
    """Draw a colour for each cell or node.

    Over an image, the colours are RGBA tints, and the borders between ``parts`` are outlined.
    """
    if view.image is not None:
        colours[..., 3] *= TINT
    if view.points is None:
        frame = Frame(ax, legend, view.shape, base=0)
        if view.image is not None:
            frame.image(_as_colours(view.image, axes=2), interpolation="antialiased")
        frame.image(colours.astype(np.float32))
        if view.image is not None and parts is not None and parts.size:
            _outline(frame, parts)
        frame.set_title(with_slice(title, view.plane))
        return
    if view.image is not None:
        under, opacity = _as_colours(view.image, axes=1)[:, :3], colours[:, 3:]
        colours = opacity * colours[:, :3] + (1 - opacity) * under
    if view.mesh:
        paint_mesh(ax, view.points, view.mesh, colours)
    else:
        size = min(80, 40_000 / max(len(colours), 1))
        ax.scatter(view.points[:, 0], view.points[:, 1], size, colours, linewidths=0)
        ax.set_aspect("equal")
    ax.set_title(title, size=12, **LITERAL)


def _as_colours(image: Array, axes: int) -> Array:
    """Convert an image whose cells span so many ``axes`` to RGB or RGBA values from 0 to 1.

    Colours from 0 to 1, or from 0 to 255, keep their scale. Greys and other ranges are stretched to
    fit.
    """
    pixels, is_grey = image.astype(float), image.ndim == axes
    is_finite = np.isfinite(pixels)
    low, high = (pixels[is_finite].min(), pixels[is_finite].max()) if is_finite.any() else (0, 1)
    if not is_grey and low >= 0 and high <= 255:
        low, high = 0, 1 if high <= 1 else 255
    pixels = np.nan_to_num((pixels - low) / (high - low or 1), posinf=1, neginf=0)
    return np.asarray(np.stack([pixels] * 3, axis=-1) if is_grey else pixels, np.float32)


def _outline(frame: Frame, parts: Array) -> None:
    """Draw the borders between parts, in yellow on dark so that any image shows them."""
    below, beside = parts[1:] != parts[:-1], parts[:, 1:] != parts[:, :-1]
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
