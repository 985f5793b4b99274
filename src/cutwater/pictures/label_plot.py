"""The labels of a grid or of a network in colours, and its denoised values in shades."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from cutwater.pictures.captions import total
from cutwater.pictures.layers import paint_colours
from cutwater.pictures.legend import Legend
from cutwater.pictures.scenes import LabelScene, LevelScene
from cutwater.pictures.symbols import YELLOW, tint
from cutwater.results import Array

FEW = 10  # With more labels than this, colours run from dark to light along a colour bar.
BEYOND = tint(YELLOW, 0.2)  # The colour of what lies outside the region.
WIDEST_BAR = 1e300  # Matplotlib overflows on a wider range of numbers.


def paint_labels(ax: Axes, scene: LabelScene, legend: Legend) -> None:
    count, labels, view = scene.choices, scene.labels, scene.view
    if count <= FEW:
        palette = colormaps["tab10"]
        for number in range(count):
            legend.swatch(True, f"label {number}", palette(number)[:3])
    else:
        palette = colormaps["viridis"].resampled(count)
        legend.colour_bar(palette, -0.5, count - 0.5, "label", MaxNLocator(integer=True))
    colours = palette(labels)
    if view.image is None:
        _mark_beyond(colours, labels < 0, legend)
    else:
        colours[labels < 0] = 0
    title = f"Labels, with the value {total(scene.value)}"
    paint_colours(ax, view, legend, colours, title, labels if count <= FEW else None)


def paint_levels(ax: Axes, scene: LevelScene, legend: Legend) -> None:
    levels, view = scene.levels, scene.view
    title = f"Denoised, with the value {total(scene.value)}"
    if levels.ndim == 1 and view.points is None:
        ax.stairs(levels, np.arange(len(levels) + 1) - 0.5, baseline=None, linewidth=1.5)
        ax.set(title=title)
        return
    is_beyond: Array = np.isnan(levels)
    known = levels[~is_beyond]
    low, high = (float(known.min()), float(known.max())) if known.size else (0, 0)
    if levels.ndim == 3:
        # Colours run to 1 or to 255. Noise may carry them up to half as far again.
        top = 1 if high <= 1.5 else 255 if high < 383 else high
        colours, is_beyond = np.clip(levels / top, 0, 1), np.isnan(levels.max(axis=2))
    else:
        shades = colormaps["gray" if view.points is None else "viridis"]
        colours = shades((levels / 2 - low / 2) / (high / 2 - low / 2 or 1))
        if 0 < high - low < WIDEST_BAR:
            legend.colour_bar(shades, low, high)
        else:
            for level, shade in {high: 1.0, low: 0.0}.items():
                legend.swatch(True, f"{level:.4g}", shades(shade)[:3])
    _mark_beyond(colours, is_beyond, legend)
    paint_colours(ax, view, legend, colours, title)


def _mark_beyond(colours: Array, is_beyond: Array, legend: Legend) -> None:
    colours[is_beyond] = (*BEYOND, 1)[: colours.shape[-1]]
    legend.swatch(is_beyond.any(), "outside the region", BEYOND)
