"""Reads the columns of a sheet as names or as numbers, where some cells may be empty."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection
from functools import partial
from itertools import accumulate, chain

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts, infinities
from cutwater.formats.cells import Texts
from cutwater.formats.notation import decimal_mark, is_plain, read_numbers, usual_mark
from cutwater.formats.roles import Sheet
from cutwater.formats.spreadsheet import UNLIMITED
from cutwater.formats.text import line_error
from cutwater.inputs.headings import CAPACITY, COST, HEAD, LEFTOVER_COSTS, TAIL, Role
from cutwater.model.names import Names, number_names
from cutwater.results import Array

CURRENCIES = "$€£¥₹"
_DASHES = "-", "\u2013", "\u2014"
_DASH_ADVICE = {
    CAPACITY: "could mean 0 or no limit: write 0 or inf",
    **dict.fromkeys((COST, *LEFTOVER_COSTS), "could mean free or forbidden: write 0 or inf"),
}
_MONEY = COST, *LEFTOVER_COSTS


def read_ends(sheet: Sheet) -> tuple[Array, Names]:
    """Number the nodes. Returns a row of tails and a row of heads, and the nodes' names."""
    tails, heads = sheet.names(TAIL), sheet.names(HEAD)
    if tails.texts is heads.texts:
        texts, places = Texts(tails.texts, np.append(tails.numbers, heads.numbers)).distinct()
    else:
        texts, places = Texts.of([*tails, *heads]).distinct()
    (numbers,), names = number_names([texts])
    return numbers[places].reshape(2, -1), names


def forbid(sheet: Sheet, faults: Array, cause: str) -> None:
    """Refuse the first row that has a fault."""
    if faults.any():
        raise line_error(sheet.table.lines[np.argmax(faults)], cause)


def require_filled(sheet: Sheet, role: Role, what: str, width: int | None = None) -> None:
    """Refuse an empty cell in the columns of this role, or in the first ``width`` of them."""
    places = sheet.parts.get(role, [sheet.places[role]])
    advice = "fill it in (write inf for no limit)" if role is CAPACITY else "fill it in"
    for at in places[:width]:
        part = f"column {shown(sheet.table.headings[at])} of the " * (len(places) > 1)
        cause = f"the {part}{what} is empty: {advice}, or delete the row"
        forbid(sheet, sheet.table.columns[at].is_empty(), cause)


def read_columns(
    sheet: Sheet, only_infinities: Collection[Role] = (), other_mark: str = "."
) -> tuple[Sheet, dict[Role, Amounts]]:
    """Read every column of amounts, all in one notation, which the sheet that is returned has.

    An empty capacity or cost of leftovers is infinite, and any other empty cell is 0. So is any
    cell but an infinity for the roles in ``only_infinities``. ``other_mark`` is the decimal mark of
    another file of the same problem.
    """
    roles = [role for role in sheet.table.form.amounts if role in sheet.places]
    _forbid_merges(sheet, roles)
    distinct = [sheet.cells(role).distinct() for role in roles]
    blame = partial(_blame, sheet, distinct)
    numerals = [_numerals(texts, role) for role, (texts, _) in zip(roles, distinct, strict=True)]
    mark = _decimal_mark(sheet, numerals, other_mark, blame)
    found = {CAPACITY: infinities(len(sheet.table.lines))}
    for column, (role, cells) in enumerate(zip(roles, numerals, strict=True)):
        texts, places = distinct[column]
        written = "" if cells is texts else "".join(texts)  # Plain numbers have no currency.
        if role in only_infinities:
            cells = [cell if cell == "inf" else "0" for cell in cells]
        elif "-" in cells:
            at = cells.index("-")
            raise blame(column, at, f"{shown(texts[at])} {_DASH_ADVICE[role]}")
        elif role in _MONEY and len(signs := [sign for sign in CURRENCIES if sign in written]) > 1:
            at = next(at for at, text in enumerate(texts) if signs[1] in text)
            raise blame(column, at, "the costs are in more than one currency: convert them to one")
        found[role] = read_numbers(cells, mark, partial(blame, column))[places]
    read = {role: found[role] for role in roles if role not in only_infinities}
    return sheet._replace(decimal_mark=mark, amounts=read), found


def read_floats(sheet: Sheet, places: list[int]) -> Array:
    """Read some columns as a table of floats, in which an empty cell is infinite."""
    distinct = [sheet.table.columns[at].distinct() for at in places]
    blame = partial(_blame, sheet, distinct)
    numerals = [[text or "inf" for text in texts] for texts, _ in distinct]
    mark = _decimal_mark(sheet, numerals, sheet.decimal_mark, blame)
    columns = []
    for column, (cells, (_, rows)) in enumerate(zip(numerals, distinct, strict=True)):
        numbers = read_numbers(cells, mark, partial(blame, column)).numbers().tolist()
        columns.append(np.array([n if abs(n) < 1e300 else np.inf for n in numbers], float)[rows])
    return np.column_stack(columns)


def _blame(
    sheet: Sheet, distinct: list[tuple[list[str], Array]], column: int, text: int, cause: str
) -> InputError:
    """The error for the first row that has one of the distinct texts of a column."""
    return line_error(sheet.table.lines[np.argmax(distinct[column][1] == text)], cause)


def _decimal_mark(
    sheet: Sheet,
    numerals: list[list[str]],
    other_mark: str,
    blame: Callable[[int, int, str], InputError],
) -> str:
    """Decide the decimal mark from the distinct numerals of each column."""
    cells, starts = list(chain.from_iterable(numerals)), [0, *accumulate(map(len, numerals))]

    def blame_any(index: int, cause: str) -> InputError:
        column = bisect_right(starts, index) - 1
        return blame(column, index - starts[column], cause)

    if sheet.table.rows.saved:
        # A workbook's numbers always come with a point, which says nothing about its text cells.
        mark = decimal_mark([cell * ("," in cell) for cell in cells], ".", blame_any)
        if mark == "," and any("." in cell for cell in cells):
            at = next(at for at, cell in enumerate(cells) if "," in cell)
            raise blame_any(at, f"{shown(cells[at])} is text: enter it as a number")
        return mark
    suspected = usual_mark(sheet.table.rows.delimiter)
    suspected += "," * (suspected == "." and other_mark == ",")
    return decimal_mark(cells, suspected, blame_any)


def _forbid_merges(sheet: Sheet, roles: list[Role]) -> None:
    """Refuse an amount in a merged cell, which could hold for each row or for all together."""
    table = sheet.table
    for merge in table.rows.saved.merges if table.rows.saved else ():
        for role in roles if merge.bottom + 1 >= table.lines[0] else ():
            if merge.left <= table.places[sheet.places[role]] <= merge.right:
                raise line_error(
                    merge.top + 1,
                    f"a merged cell covers the {role.noun}, so it is not clear what each row has: "
                    "unmerge it, and give each row its own number",
                )


def _numerals(texts: list[str], role: Role) -> list[str]:
    """Write cells as bare numbers. As in accounts, (5) is -5, and a dash is 0.

    A dash is kept where it could mean something else.
    """
    empty = "inf" if role in (CAPACITY, *LEFTOVER_COSTS) else "0"
    if is_plain("".join(texts), b".,-") and "-" not in texts:
        return texts if all(texts) else [text or empty for text in texts]
    unsigned = str.maketrans("", "", CURRENCIES if role in _MONEY else "")
    is_unlimited = re.compile(UNLIMITED, re.I).fullmatch

    def numeral(text: str) -> str:
        bare = text.translate(unsigned).replace("- ", "-").strip() or text
        if bare in _DASHES:
            return "-" if role in _DASH_ADVICE and bare == text else "0"
        if bare[:1] == "(":
            return re.sub(r"^\( *(\d.*?) *\)$", r"-\1", bare)
        return "inf" if is_unlimited(bare) else bare or empty

    return list(map(numeral, texts))
