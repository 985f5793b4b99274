"""A series of captioned figures, as a PDF, a GIF, or a web page that steps through them."""

import gc
import io
import os
import shutil
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from cutwater.errors import needing_extra

with needing_extra("matplotlib"):
    from matplotlib.figure import Figure
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image  # Matplotlib needs Pillow too.

from cutwater.choices import SLIDE_FORMATS
from cutwater.errors import InputError, shown
from cutwater.pictures.player import PAGE, SLIDE
from cutwater.pictures.plots import UNDATED, own_style

Slides = Sequence[tuple[str, Callable[[], Figure]]]

GIF_DOTS_PER_INCH, FIGURES_PER_COLLECTION = 90, 8
# A GIF shows each slide for long enough to look at the picture and to read the caption.
LOOKING_MILLISECONDS, MILLISECONDS_PER_WORD = 1000, 150


def save_slides(path: str | os.PathLike[str], slides: Slides) -> None:
    """Write the slides in the format that the file's name ends in. A failure changes no file."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be the name of a file, not {shown(path)}")
    file_format = Path(path).suffix.lower()[1:]
    if file_format not in SLIDE_FORMATS:
        raise InputError(f"the file's name must end in .pdf, .gif or .html: {shown(str(path))}")
    place = Path(os.path.realpath(path))
    try:
        with TemporaryDirectory(prefix=".cutwater-", dir=place.parent) as folder:
            draft = Path(folder, place.name)
            draft.write_bytes(render_slides(slides, file_format))
            with suppress(FileNotFoundError):
                shutil.copymode(place, draft)
            draft.replace(place)
    except OSError as error:  # Name the user's file, and not the draft.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def render_slides(slides: Slides, file_format: str) -> bytes:
    """The slides as a "pdf", "gif" or "html" file. The same slides give the same bytes."""
    with own_style():
        return {"pdf": _pdf, "gif": _gif, "html": _page}[file_format](slides)


def player_html(slides: Slides) -> str:
    """The web page as an element for a notebook.

    An inline frame keeps the page's keys, styles and script apart from those of the notebook.
    """
    page = escape(render_slides(slides, "html").decode())
    return (
        f'<iframe title="Lesson" sandbox="allow-scripts" srcdoc="{page}" '
        'style="width: 100%; height: 720px; border: 0"></iframe>'
    )


def _drawn(slides: Slides) -> Iterator[tuple[str, Figure]]:
    """Draw one slide at a time, and free the earlier ones."""
    for number, (caption, draw) in enumerate(slides, 1):
        # A figure holds megabytes in cycles, and the command turns automatic collection off.
        if number % FIGURES_PER_COLLECTION == 0:
            gc.collect()
        yield caption, draw()


def _pdf(slides: Slides) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages

    file = io.BytesIO()
    with PdfPages(file, metadata=UNDATED["pdf"]) as pages:
        for _, figure in _drawn(slides):
            pages.savefig(figure)
    return file.getvalue()


def _gif(slides: Slides) -> bytes:
    images = (_image(figure) for _, figure in _drawn(slides))
    times = [LOOKING_MILLISECONDS + MILLISECONDS_PER_WORD * len(text.split()) for text, _ in slides]
    file = io.BytesIO()
    next(images).save(file, "gif", save_all=True, append_images=images, duration=times, loop=0)
    return file.getvalue()


def _image(figure: Figure) -> Image.Image:
    figure.set_dpi(GIF_DOTS_PER_INCH)
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombytes("RGBA", size, pixels).convert("RGB").quantize(dither=Image.Dither.NONE)


def _page(slides: Slides) -> bytes:
    parts = (
        SLIDE.substitute(caption=escape(caption), svg=_svg_in_base64(figure))
        for caption, figure in _drawn(slides)
    )
    return PAGE.substitute(slides="".join(parts)).encode(errors="xmlcharrefreplace")


def _svg_in_base64(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata=UNDATED["svg"])
    return b64encode(file.getvalue()).decode()
