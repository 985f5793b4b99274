"""Reads the numbers in a CSV file, which have either a decimal point or a decimal comma."""

import re

import numpy as np

from cutwater.errors import shown
from cutwater.exact.amounts import Amounts
from cutwater.formats.numerals import Blame, amounts_of
from cutwater.formats.text import Text, normalised
from cutwater.kernels.support.scanner import Scanner

_NOTATION = r"[+-]?(?:[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|\d*)(?:[{point}]\d*)?(?:e[+-]?\d+)?"
_FITS = {
    point: re.compile(_NOTATION.format(group=group, point=point) + r"|[^.,'\s;]+", re.I).fullmatch
    for point, group in (".,", ",.")
}


def decimal_mark(cells: list[str], suspected: str, blame: Blame) -> str:
    """Decide the decimal mark of a file, from all the cells that it has for numbers.

    A cell such as 1,234 fits both marks. If no other cell decides, it is read with a decimal mark
    only if that is the one mark that is ``suspected``.
    """
    doubt, written = None, "".join(cells)
    if "," not in written and (suspected == "." or "." not in written):
        return suspected[0]
    for index, cell in enumerate(cells):
        if "," in cell or "." in cell:
            marks = [mark for mark, fits in _FITS.items() if fits(normalised(cell))]
            if len(marks) == 1:
                return marks[0]
            if marks and doubt is None and suspected not in cell:
                doubt = index
    if doubt is not None:
        raise blame(
            doubt,
            f"{shown(cells[doubt])} can be read in two ways, with decimals or with thousands: "
            "save the table with no thousands separators, or with two or four decimals",
        )
    return suspected[0]


def usual_mark(delimiter: str) -> str:
    """The decimal mark that spreadsheets write beside this separator."""
    return "," if delimiter == ";" else "."


def is_plain(written: str, marks: bytes) -> bool:
    """Whether the text has only digits and these marks."""
    return not written.encode().translate(None, b"0123456789" + marks)


def read_numbers(cells: list[str], mark: str, blame: Blame) -> Amounts:
    """Parse cells as numbers with this decimal mark. No cell may be empty."""
    written = "\t".join(cells)
    if not is_plain(written, b"\t-" if mark == "," else b"\t.eE+-"):
        cells = list(map(normalised, cells))
        for cell in dict.fromkeys(cells):
            if not _FITS[mark](cell):
                raise blame(
                    cells.index(cell),
                    f"{shown(cell)} is not a number, or is written unlike the others: use one "
                    "decimal mark and one thousands separator throughout",
                )
        dropped = ".,' ".replace(mark, "")
        written = "\t".join(cells).translate(str.maketrans(mark, ".", dropped))
    text = Text(written)
    values, places = np.empty(len(cells), np.int64), np.empty(len(cells), np.uint8)
    if Scanner(text.data, 0).read_row(values, places, 0) != len(cells):
        index = next(i for i, cell in enumerate(cells) if "\t" in cell or not cell.strip(",.' "))
        raise blame(index, f"{shown(cells[index])} is not a number")
    return amounts_of(values, places, text, blame)
