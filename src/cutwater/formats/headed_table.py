"""Finds the headings and the columns of a CSV table of edges or of sites.

Known headings help to find the row of headings, but no answer depends on that. A row that is not
read as data is refused if it names a node, and a row that names none cannot bear on any flow.
"""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts
from cutwater.formats.cells import Texts, cleaned, joined_name, unquoted
from cutwater.formats.spreadsheet import NUMERIC, Row, Rows, is_word, joined_from
from cutwater.formats.text import line_error
from cutwater.inputs.columns import SITES, Form
from cutwater.inputs.headings import CAPACITY, NODE, SUPPLY, Role, role_of
from cutwater.model.names import Names
from cutwater.results import Array

_MOST_TITLES = 100


class ColumnOptions(NamedTuple):
    """What the command's options say about columns. ``named`` has headings for some options.

    The options in ``numbers`` give one number for all rows, in place of a column.
    """

    named: Mapping[str, list[str]]
    ignored: Sequence[str]
    numbers: Mapping[str, Amounts]


class HeadedTable(NamedTuple):
    """The columns of a CSV file that have a heading or a cell.

    Each has a heading of its own. If the fourth column of the file has none, it is called "#4". If
    it repeats the heading "cost", it is called "cost (#4)".
    """

    form: Form
    headings: list[str]
    columns: list[Texts]
    places: list[int]  # Of the columns in the file.
    rows: Rows
    top: int  # The index in ``rows`` of the first row of data.
    heading_row: int | None
    originals: list[str]  # The headings as the file wrote them, if it has any.
    named: dict[Role, list[str]]
    ignored: list[str]
    numbers: dict[Role, Amounts]  # For the roles that an option gives one number.
    labels: str | None
    has_row_labels: bool = False

    @property
    def lines(self) -> Array:
        return self.rows.lines[self.top :]

    @property
    def named_headings(self) -> list[str]:
        return list(chain.from_iterable(self.named.values()))

    @property
    def key_widths(self) -> list[int]:
        """How many columns each key spans."""
        return [len(self.named.get(key, ())) or 1 for key in self.form.keys]

    def original_cells(self, column: int) -> Texts:
        """The cells of a column as the file wrote them."""
        grid = self.rows.grid
        cells: Texts = grid.originals[grid.starts[self.top :] + self.places[column]]
        return cells

    def error(self, cause: str) -> InputError:
        """An error about the columns."""
        row = self.top if self.heading_row is None else self.heading_row
        return line_error(self.rows.lines[row], cause)

    def usual_roles(self) -> dict[str, Role]:
        """The roles that columns have if no option says otherwise, by heading."""
        if self.heading_row is None and self.form is SITES and len(self.headings) <= 3:
            return dict(zip(self.headings, (NODE, SUPPLY, CAPACITY), strict=False))
        roles = (*self.form.keys, *self.form.amounts)
        return {name: role for name in self.headings if (role := role_of(name, roles))}

    def forbid_skipped_data(
        self, places: Mapping[Role, int], parts: Mapping[Role, list[int]], names: Names
    ) -> None:
        """Refuse a title or a row of headings that names a node, as it could be a faulty row."""
        keys = {key: [self.places[at] for at in some] for key, some in parts.items()}
        is_sure = (self.form is not SITES and self.labels in ("columns", "both")) or any(
            self.headings[place] in (*self.usual_roles(), *self.named_headings)
            for role, place in places.items()
            if role in self.form.amounts
        )
        join = joined_name if max(self.key_widths) > 1 else "".join
        for index, (line, cells) in enumerate(map(self.rows.row, range(self.top))):
            found = {key: [cells[at] for at in keys[key] if at < len(cells)] for key in keys}
            written = {key: join(some) for key, some in found.items()}
            nodes = [key for key in keys if written[key] in names.listed]
            if index == self.heading_row and len(nodes) < len(keys):
                nodes = [key for key in nodes if not role_of(written[key], [key])]
            if nodes and sum(map(bool, cells)) > 1 and not (index == self.heading_row and is_sure):
                role = self.form.third or SUPPLY
                last = self.headings[places.get(role, -1)]
                raise line_error(
                    line,
                    f"this row names the node {shown(written[nodes[0]])} but has no "
                    f"{role.headings[0]}: give it one, or "
                    + (
                        f"if these are headings, pass {typed(option_of(role, self.form), last)}"
                        if index == self.heading_row
                        else "if it is a title, delete it"
                    ),
                )


def option_of(role: Role, form: Form) -> str:
    """The command's option that names the column with this role."""
    return "--node-capacity" if form is SITES and role is CAPACITY else f"--{role.option}"


def typed(option: str, heading: object) -> str:
    """An option and its heading, as they are typed in a shell."""
    return f"{option}{'=' if str(heading).startswith('-') else ' '}{shlex.quote(str(heading))}"


def plain_heading(cell: str) -> str:
    """A heading as it can be typed: on one line, with single spaces and no control codes."""
    return " ".join("".join(c if c.isprintable() else " " for c in cleaned(cell)).split())


def find_table(rows: Rows, form: Form, options: ColumnOptions, labels: str | None) -> HeadedTable:
    """Find the table among the rows. ``labels`` is none, rows, columns, both or None."""
    roles = {option_of(role, form): role for role in (*form.keys, *form.amounts)}
    named = {roles[o]: [*map(plain_heading, h)] for o, h in options.named.items() if o in roles}
    written = [_originals(rows, index) for index in range(min(len(rows.lines), _MOST_TITLES))]
    start = [Row(rows.lines[at], list(map(plain_heading, row))) for at, row in enumerate(written)]
    heading_row, top = _Search(rows, start, form, named, labels).headings_and_data()
    if top == len(rows.lines):
        raise line_error(rows.lines[-1], "there are no rows below the headings")

    originals = [] if heading_row is None else written[heading_row]
    width, has_labels = (
        int(rows.filled[top:].max()),
        form is not SITES and labels in ("rows", "both"),
    )
    if originals and len(originals) < width:
        if not (has_labels and len(originals) + 1 == width):
            raise line_error(
                rows.lines[top + rows.filled[top:].argmax()],
                f"this row has {width} cells, but the headings have {len(originals)}: give each "
                "column a heading, or pass --labels both if the first column holds labels",
            )
        originals = ["", *originals]
    cells = list(map(plain_heading, originals))
    width = max([width, *(place + 1 for place, cell in enumerate(cells) if cell)])
    columns, cells = rows.columns(top, width), cells or [""] * width
    places = [at for at in range(width) if cells[at] or columns[at].numbers.any()]
    headings = [
        f"{cells[at]} (#{at + 1})" if cells[at] in cells[:at] else cells[at] for at in range(width)
    ]
    headings = [headings[at] if cells[at] else f"#{at + 1}" for at in places]
    columns, originals = (
        [columns[at] for at in places],
        originals and [originals[at] for at in places],
    )
    numbers = {roles[o]: number for o, number in options.numbers.items() if o in roles}
    choices = named, list(map(plain_heading, options.ignored)), numbers, labels
    table = HeadedTable(
        form, headings, columns, places, rows, top, heading_row, originals, *choices
    )
    is_bare = heading_row is not None and not cells[places[0]] and labels != "none"
    has_labels = has_labels or (is_bare and _is_index(table))
    return table._replace(has_row_labels=has_labels and headings[0] not in table.named_headings)


def _originals(rows: Rows, index: int) -> list[str]:
    grid = rows.grid
    cells = unquoted(list(grid.originals[grid.starts[index] :][: grid.lengths[index]]))
    return joined_from(cells, grid.lengths[-1] - 1) if rows.delimiter == " " else cells


def _is_index(table: HeadedTable) -> bool:
    """Whether a first column with no heading holds the labels of the rows, and not nodes."""
    roles = {*table.usual_roles().values(), *table.named}
    missing, spare = {*table.form.keys} - roles, len(table.headings) - 1 - len(roles)
    spare -= len(set(table.named_headings)) - len(table.named)
    return not missing or (spare >= len(missing) and all(map(str.isdigit, table.columns[0])))


class _Search(NamedTuple):
    """Looks for the headings among the rows at the ``start`` of a file."""

    rows: Rows
    start: list[Row]
    form: Form
    named: dict[Role, list[str]]
    labels: str | None

    def headings_and_data(self) -> tuple[int | None, int]:
        """The index of the row of headings, if there is one, and that of the first row of data."""
        keys, counts = len(self.form.keys), [self._roles(row.cells) for row in self.start]
        if max(counts) > keys:
            index = next(at for at, count in enumerate(counts) if count > keys)
            return index, index + 1
        top = next((at for at, row in enumerate(self.start) if self._is_data(row.cells)), None)
        if top is None and not any(counts):
            raise self.rows.without_numbers()
        first = self.start[-1 if top is None else top].cells
        above = [
            at
            for at, row in enumerate(self.start[:top])
            if counts[at] > 1 or self._covers(row.cells, first)
        ]
        best = max(reversed(above), key=counts.__getitem__, default=None)
        usual = (None, top or 0) if best is None else (best, best + 1)
        if best is not None and counts[best]:
            return usual
        if top is None:
            raise self.rows.without_numbers()
        if (doubt := self._doubt(top, counts, best is None)) is None:
            is_told = self.form is not SITES and self.labels in ("columns", "both")
            return (top, top + 1) if is_told and best is None else usual
        if self.labels in ("none", "rows"):
            return usual
        if self.labels or self.start[doubt].cells[:2] == ["", "0"]:  # As pandas heads an index.
            return doubt, doubt + 1
        raise line_error(
            self.start[doubt].line,
            "it is not clear whether this row holds the headings: pass --labels columns if it "
            "does, or --labels none if it does not",
        )

    def _roles(self, cells: list[str]) -> int:
        """How many different roles these cells would give as headings."""
        named = {
            role
            for role, headings in self.named.items()
            if any(name in cells and not NUMERIC.fullmatch(name) for name in headings)
        }
        listed = {role_of(cell, (*self.form.keys, *self.form.amounts)) for cell in cells}
        return len((listed | named) - {None})

    def _is_data(self, cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        is_plain = not any(map(NUMERIC.fullmatch, filled[1:])) and is_word(
            filled[-1] if filled else ""
        )
        return len(filled) > len(self.form.keys) and not is_plain

    def _doubt(self, top: int, counts: list[int], is_headless: bool) -> int | None:
        """The row that could hold the headings, in a file where no row clearly does."""
        first = next(place for place, cell in enumerate(self.start[top].cells) if cell)
        may_matter = is_headless and (self.form is SITES or counts[top - 1])
        if top and may_matter and any(self.start[top - 1].cells[first + 1 :]):
            return top - 1  # It could be a title, or headings with a gap.
        cells = [cell for cell in self.start[top].cells if cell]
        below = {cell for row in self.start[top + 1 :] for cell in row.cells}
        is_apart = below and below.isdisjoint(cells[: len(self.form.keys)])
        is_count = cells == list(map(str, range(len(cells))))  # As pandas writes them.
        return top if is_count or (counts[top] and is_apart) else None

    def _covers(self, cells: list[str], data: list[str]) -> bool:
        """Whether there is a cell above each cell of a row of data, except perhaps its nodes."""
        filled = [place for place, cell in enumerate(data) if cell][len(self.form.keys) :]
        return bool(filled) and all(at < len(cells) and cells[at] for at in filled)
