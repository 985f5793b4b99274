"""Colours from the Okabe-Ito palette, and shapes that fit a unit square round the origin."""

from typing import NamedTuple

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

Colour = tuple[float, float, float]

BLUE, SKY, GREEN = to_rgb("#0072B2"), to_rgb("#56B4E9"), to_rgb("#009E73")
ORANGE, VERMILION, YELLOW = to_rgb("#E69F00"), to_rgb("#D55E00"), to_rgb("#F0E442")
INK, WHITE = to_rgb("#222222"), to_rgb("#FFFFFF")


class Symbol(NamedTuple):
    shape: Path
    size: float  # In cells.
    fill: Colour
    edge: Colour | None = None


def tint(colour: Colour, strength: float) -> Colour:
    red, green, blue = (1 - strength * (1 - part) for part in colour)
    return red, green, blue


OUTLINE = tint(INK, 0.6)


def _character(text: str) -> Path:
    """The outline of ``text``, in a font that comes with matplotlib."""
    return _centred(TextPath((0, 0), text, prop=FontProperties(family="DejaVu Sans")))


def _centred(shape: Path) -> Path:
    box = shape.get_extents()
    to_origin = Affine2D().translate(-(box.x0 + box.x1) / 2, -(box.y0 + box.y1) / 2)
    return shape.transformed(to_origin.scale(1 / max(box.width, box.height)))


def _polygon(corners: ArrayLike) -> Path:
    points = np.asarray(corners, float)
    return Path(np.vstack([points, points[:1]]), closed=True)


def _lizard() -> Path:
    """The outline of a lizard. One flank is mirrored, and the whole is smoothed and bent."""
    head = [(0.3, 20), (1.5, 18.4), (2.1, 16.2), (1.2, 14.6)]
    foreleg = [(1.6, 13.8), (3.5, 13.5), (4.3, 16.4), (6.3, 16), (4.7, 11.9), (2, 12)]
    hind_leg = [(2.5, 9.6), (2, 7.4), (4.9, 7.6), (6.3, 3.2), (4.3, 2.8), (3.6, 5.8), (1.5, 5.2)]
    tail = [(1.1, 3), (0.9, 1), (0.7, -1), (0.5, -3), (0.1, -6)]
    flank = np.array(head + foreleg + hind_leg + tail)
    outline = np.vstack([flank, flank[::-1] * (-1, 1)])
    for _ in range(2):
        side = np.roll(outline, -1, axis=0) - outline
        outline = np.hstack([outline + side / 4, outline + 3 * side / 4]).reshape(-1, 2)
    along = outline[:, 1]
    outline[:, 0] += 0.7 * np.sin(along / 3) + 0.075 * np.minimum(along - 3, 0) ** 2
    return _centred(_polygon(outline).transformed(Affine2D().rotate_deg(-68)))


DISC = Path.circle(radius=0.5)
SQUARE = _centred(Path.unit_rectangle())
# The inner square runs the other way round, which makes it a hole.
HOLLOW_SQUARE = Path.make_compound_path(SQUARE, SQUARE.transformed(Affine2D().scale(0.6, -0.6)))
FRAME = Path.make_compound_path(SQUARE, SQUARE.transformed(Affine2D().scale(0.84, -0.84)))
TRIANGLE = _centred(Path.unit_regular_polygon(3))
DIAMOND = _centred(Path.unit_regular_polygon(4))
CROSS = _centred(
    _polygon(
        np.vstack(
            [
                Affine2D().rotate_deg(angle).transform([(1, 1), (1, 4), (-1, 4)])
                for angle in (45, 135, 225, 315)
            ]
        )
    )
)
LIZARD = _lizard()
KNIGHT = _character("\N{BLACK CHESS KNIGHT}")
BADGE = _character("\N{DINGBAT NEGATIVE CIRCLED DIGIT ONE}")
ARROW = _character("\N{LONG RIGHTWARDS ARROW}")
