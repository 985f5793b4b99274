"""The mask of a cut on a grid or a mesh, alone or as a tint on an image."""

import numpy as np
from matplotlib.axes import Axes

from cutwater.pictures.captions import counted, total, with_slice
from cutwater.pictures.frame import Frame
from cutwater.pictures.layers import paint_colours
from cutwater.pictures.legend import Legend
from cutwater.pictures.raster import blend
from cutwater.pictures.scenes import GridScene
from cutwater.pictures.symbols import BLUE, INK, tint

INSIDE, OUTSIDE = BLUE, tint(INK, 0.1)
MAGENTA = (0.9, 0.1, 0.9)  # As a tint, it shows on most photographs, because it is rare in them.


def paint_grid(ax: Axes, scene: GridScene, legend: Legend) -> None:
    mask, view = scene.mask, scene.view
    title = f"Minimum cut: {total(scene.value)}\n"
    noun = "node" if view.mesh else "cell"
    title += f"The mask has {scene.inside:,} of {counted(scene.cells, noun)}"
    if view.image is not None:
        paint_colours(ax, view, legend, mask[..., None] * np.array([*MAGENTA, 1]), title, mask)
        return
    legend.swatch(mask.any(), "in the mask", INSIDE)
    legend.swatch(not mask.all(), "out of the mask", OUTSIDE)
    if view.mesh:
        paint_colours(ax, view, legend, np.where(mask[:, None], INSIDE, OUTSIDE), title)
        return
    frame = Frame(ax, legend, view.shape, base=0)
    frame.image(blend([(mask, INSIDE), (~mask, OUTSIDE)]))
    frame.rule()
    frame.set_title(with_slice(title, view.plane))
