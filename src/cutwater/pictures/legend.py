"""A legend of just what a picture shows, which hangs below its axes."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, Normalize
from matplotlib.legend_handler import HandlerTuple
from matplotlib.patches import Patch
from matplotlib.ticker import Locator
from matplotlib.transforms import ScaledTranslation

from cutwater.pictures.captions import ROUGHLY
from cutwater.pictures.symbols import OUTLINE, Colour

WIDE_INCHES = 6  # Axes this wide have room for three columns.


class Legend:
    def __init__(self) -> None:
        self._keys: dict[str, tuple[Artist, ...]] = {}
        self._bar: tuple[ScalarMappable, str, Locator | None] | None = None

    def key(self, meaning: str, *handles: Artist) -> None:
        """Add an entry to the legend. Handles with the same meaning are drawn side by side."""
        self._keys[meaning] = self._keys.get(meaning, ()) + handles

    def once(self, meaning: str, handle: Artist) -> None:
        """Add an entry, unless the legend has one with this meaning."""
        self._keys.setdefault(meaning, (handle,))

    def swatch(self, appears: object, meaning: str, *colours: Colour) -> None:
        if appears:
            patches = (Patch(facecolor=fill, edgecolor=OUTLINE, linewidth=0.4) for fill in colours)
            self.key(meaning, *patches)

    def colour_bar(
        self,
        shades: Colormap,
        low: float,
        high: float,
        name: str = "",
        ticks: Locator | None = None,
    ) -> None:
        """Add a bar of the ``shades`` from ``low`` to ``high``, to the right of the axes."""
        self._bar = ScalarMappable(Normalize(low, high), shades), name, ticks

    def note_rounding(self) -> None:
        self._keys[f"{ROUGHLY} marks a rounded number"] = (Patch(visible=False),)

    def show(self, ax: Axes) -> None:
        if self._bar:
            scale, name, ticks = self._bar
            ax.figure.colorbar(scale, ax.inset_axes((1.03, 0, 0.03, 1)), label=name, ticks=ticks)
        if not self._keys:
            return
        under_ticks = ScaledTranslation(0, -0.3 * ax.axison, ax.figure.dpi_scale_trans)
        is_wide = ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi > WIDE_INCHES
        legend = ax.legend(
            self._keys.values(),
            [""] * len(self._keys),
            handler_map={tuple: HandlerTuple(ndivide=None, pad=0)},
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=ax.transAxes + under_ticks,
            ncols=3 if len(self._keys) == 3 or (len(self._keys) > 4 and is_wide) else 2,
            fontsize=9.5,
            handleheight=1.2,
            handlelength=2.4,
            labelspacing=0.7,
            columnspacing=1.5,
            frameon=False,
        )
        for text, meaning in zip(legend.get_texts(), self._keys, strict=True):
            text.set(text=meaning, parse_math=False, usetex=False)
