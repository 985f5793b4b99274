"""Reads the network that the options of a command name."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cutwater.cli.files import ZIP, named_errors, opened, require_one_standard_input
from cutwater.cli.parser import EDGE_COLUMNS, SITE_COLUMNS, SITE_COSTS, given_options, key_of
from cutwater.errors import InputError, listing
from cutwater.exact.amounts import Amounts, infinities
from cutwater.formats.coordinates import read_coordinates
from cutwater.formats.edge_table import read_edge_table, read_lanes
from cutwater.formats.headed_table import ColumnOptions, HeadedTable, find_table, option_of
from cutwater.formats.layouts import network_layout, opens_as_judge_layout, read_numbered_network
from cutwater.formats.network_file import CostFile, NetworkFile
from cutwater.formats.numerals import exact_amounts, parse_number
from cutwater.formats.sites import is_dead_end, read_sites
from cutwater.formats.spreadsheet import read_rows
from cutwater.formats.text import LineError
from cutwater.inputs.columns import EDGES, SITES, Form
from cutwater.inputs.headings import LEFTOVER_COSTS, Role
from cutwater.model.leftovers import LeftoverCosts, PartialWithCosts, costs_in_force
from cutwater.model.network import arcs_of, network_of

if TYPE_CHECKING:
    from cutwater.formats.workbooks import Workbook

_MOST_NAMES = 20


def layout_of(options: Namespace) -> str:
    is_table = options.source or options.sink or getattr(options, "supplies", None)
    return network_layout(options.input, options.format, bool(is_table))


def read_file(options: Namespace) -> NetworkFile | CostFile:
    """Read the network. If the file itself shows its layout, that is kept in ``options.format``."""
    columns = _column_options(options)
    supplies = getattr(options, "supplies", None)
    require_one_standard_input([options.input, supplies])
    source = _Source.of(options.input, may_be_workbook="supplies" in options)
    if source.book:
        if options.format not in (None, "csv"):
            raise InputError(f"{options.input} is a workbook: leave out --format")
        options.format = "csv"
    if supplies or (source.book and not options.source and not options.sink):
        return _read_lanes_and_sites(source, options, columns)
    for option in sorted(columns.named.keys() - EDGE_COLUMNS):
        raise InputError(
            f"{option} names a column of the sites: give their file as --supplies FILE"
        )
    file = _read_edges(source, options, columns)
    if isinstance(file, CostFile):
        return _with_leftovers(file, getattr(options, "partial", False), columns, {})
    for option in given_options(options, ("--partial", *SITE_COSTS)):
        raise InputError(f"{option} is for the least cost: pass --supplies, or a `p min` file")
    return file


def _column_options(options: Namespace) -> ColumnOptions:
    named, numbers = {}, uniform_costs(options)
    for option, given in given_options(options, EDGE_COLUMNS | SITE_COLUMNS | SITE_COSTS).items():
        if option not in numbers:
            named[option] = [given] if isinstance(given, str) else given
    return ColumnOptions(named, options.ignore, numbers)


def uniform_costs(options: Namespace) -> dict[str, Amounts]:
    """The number of each option that gives all sites one cost, and does not name a column."""
    numbers = {}
    for option, given in given_options(options, SITE_COSTS).items():
        with suppress(InputError):
            numbers[option] = exact_amounts(np.array([parse_number(given)], object))
        if option in numbers and numbers[option].is_infinite(-1).any():
            raise InputError(f"{option} cannot be -inf: give a number, or inf")
    return numbers


def _with_leftovers(
    file: CostFile, is_partial: bool, columns: ColumnOptions, by_site: dict[Role, Amounts]
) -> CostFile:
    """Add the rules for what may be left over. ``by_site`` has the costs that columns gave."""
    everywhere, sides = np.zeros(len(file.supplies.values), np.intp), []
    for role in LEFTOVER_COSTS:
        uniform = columns.numbers.get(option_of(role, SITES), infinities(1))
        sides.append(by_site.get(role) or uniform[everywhere])
    try:
        costs = costs_in_force(LeftoverCosts(*sides), is_partial)
    except PartialWithCosts as error:
        role = LEFTOVER_COSTS[error.side]
        option = option_of(role, SITES)
        given = f"the sites have {role.noun}" if role in by_site else f"{option} is given"
        raise InputError(
            f"--partial ships as much as possible at any cost, but {given}: leave out --partial, "
            f"or pass {option} inf"
        ) from None
    by_key = {key_of(option): cost for option, cost in columns.numbers.items()}
    return file._replace(is_partial=is_partial, leftover_costs=costs, uniform_costs=by_key)


class _Source(NamedTuple):
    """A file, and the ``title`` of the sheet to read if it is a workbook."""

    path: str
    data: bytes
    book: Workbook | None = None
    title: str = ""

    @classmethod
    def of(cls, path: str, may_be_workbook: bool = True) -> _Source:
        with opened(path, may_be_zip=may_be_workbook) as data:
            if not data.startswith(ZIP):
                if not data and path.lower().endswith((".xlsx", ".xlsm")):
                    raise InputError("this file is empty: save the workbook again")
                return cls(path, data)
            from cutwater.formats.workbooks import Workbook

            return cls(path, data, Workbook(data))

    def sheet(self, title: str, may_be_alone: bool = True) -> _Source:
        with named_errors(self.path):
            return self._replace(title=self.book.find(title, may_be_alone)) if self.book else self

    def table(self, form: Form, columns: ColumnOptions, labels: str | None) -> HeadedTable:
        with self.blamed():
            if self.book:
                return self.book.table(self.title, form, columns, labels)
            return find_table(read_rows(self.data), form, columns, labels)

    def unread_sites(self) -> list[str]:
        return self.book.titled("Sites") if self.book else []

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Make errors in the block name the file, and in a workbook the sheet and the row."""
        with named_errors(self.path):
            try:
                yield
            except InputError as error:
                if not self.book:
                    raise
                if isinstance(error, LineError):
                    raise InputError(
                        f"sheet {self.title}, row {error.line}: {error.cause}"
                    ) from None
                raise InputError(f"sheet {self.title}: {error}") from None


def _read_edges(
    source: _Source, options: Namespace, columns: ColumnOptions
) -> NetworkFile | CostFile:
    if layout_of(options) != "csv":
        with source.blamed():
            return _read_numbered(source.data, options)
    if not options.source or not options.sink:
        raise InputError("a table of edges needs --source NAME and --sink NAME, or --supplies FILE")
    source = source.sheet("Lanes")
    table = source.table(EDGES, columns, options.labels)
    with source.blamed():
        file = read_edge_table(table, options.source, options.sink, options.undirected)
    return file._replace(unread_sheets=source.unread_sites())


def _read_numbered(data: bytes, options: Namespace) -> NetworkFile | CostFile:
    if not options.format and opens_as_judge_layout(data):
        options.format = "judge"
    layout, for_tables = layout_of(options), ("--source", "--sink", "--labels", "--ignore")
    for option in given_options(options, (*for_tables, *EDGE_COLUMNS)):
        raise InputError(f"{option} is for --format csv, not {layout}")
    return read_numbered_network(data, layout, options.undirected)


def _read_lanes_and_sites(source: _Source, options: Namespace, columns: ColumnOptions) -> CostFile:
    if layout_of(options) != "csv":
        raise InputError(f"--supplies is for --format csv, not {options.format}")
    for option in given_options(options, ("--source", "--sink")):
        raise InputError(
            f"{option} is an option for a maximum flow, not for the least cost: leave out that or "
            "--supplies"
        )
    is_apart = options.supplies not in (None, options.input) or not source.book
    if source.book and not is_apart and not source.book.titled("Sites"):
        raise InputError(
            f"{source.path} has no sheet called Sites, only {listing([*source.book.titles])}: add "
            "one, or pass --supplies FILE. For a maximum flow, pass --source and --sink"
        )
    lane_source = source.sheet("Lanes", is_apart)
    lane_table = lane_source.table(EDGES, columns, options.labels)
    site_source = (_Source.of(options.supplies) if is_apart else source).sheet("Sites")
    site_table = site_source.table(SITES, columns, options.labels)
    with lane_source.blamed():
        arcs, lanes = read_lanes(lane_table, site_table)
        arcs = arcs.undirected() if options.undirected else arcs
    with site_source.blamed():
        arcs, supplies, costs, sites = read_sites(site_table, lanes, arcs)
        assert arcs.names is not None
        places = read_coordinates(sites, arcs.names) if getattr(options, "plot", None) else None
    file = CostFile(network_of(arcs), supplies, arcs.nodes, sheet=lanes, sites=sites)
    file = _with_leftovers(file, options.partial, columns, costs)
    if file.allows_leftovers and not supplies.extremes[0] < 0 < supplies.extremes[1]:
        lacking = "a demand" if supplies.extremes[1] else "a supply"
        raise InputError(
            f"no site has {lacking}, so nothing can be shipped. Name the columns supply and "
            "demand, or write each demand as a negative supply"
        )
    return file._replace(unread_sheets=source.unread_sites() * is_apart, places=places)


def remarks_on(file: NetworkFile | CostFile) -> list[str]:
    """What the user should know of how the tables were read: a line each, for standard error."""
    sheets = {"edges": file.sheet}
    if isinstance(file, CostFile):
        sheets = {"lanes": file.sheet, "sites": file.sites}
    unread = [
        f"{listing(list(sheet.unread))} in the {what}"
        for what, sheet in sheets.items()
        if sheet and sheet.unread
    ]
    remarks = [f"the sheet {title} of the input was not read" for title in file.unread_sheets]
    remarks += [f"columns that were not read: {'; '.join(unread)}"] * bool(unread)
    return remarks + dead_ends(file)


def dead_ends(file: NetworkFile | CostFile) -> list[str]:
    """A line with the names in a table that no flow can use, if there are any."""
    if file.sheet is None:
        return []
    if isinstance(file, CostFile):
        arcs, what = arcs_of(file.network), "with no supply or demand"
        marks = is_dead_end(arcs) & (file.supplies.values == 0)
    else:
        arcs, what = file.instance.arcs, "that are no source or sink"
        marks = is_dead_end(arcs)
        marks[file.instance.sources] = marks[file.instance.sinks] = False
    assert arcs.names is not None
    nodes = marks.nonzero()[0]
    names = listing(arcs.names.of(nodes[:_MOST_NAMES]), len(nodes))
    return [f"dead ends {what}: {names}"] * bool(len(nodes))
