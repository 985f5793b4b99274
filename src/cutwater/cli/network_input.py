"""Reads the network that the options of a command name."""

from argparse import Namespace

from cutwater.cli.files import named_errors, opened, require_one_standard_input
from cutwater.cli.parser import EDGE_COLUMNS, SITE_COLUMNS
from cutwater.errors import InputError, listing
from cutwater.formats.edge_table import read_lanes
from cutwater.formats.headed_table import ColumnOptions, find_table
from cutwater.formats.layouts import network_layout, opens_as_judge_layout, read_network
from cutwater.formats.network_file import CostFile, NetworkFile
from cutwater.formats.sites import is_dead_end, read_sites
from cutwater.inputs.columns import EDGES, SITES
from cutwater.model.network import arcs_of, network_of

_MOST_NAMES = 20


def layout_of(options: Namespace) -> str:
    is_table = options.source or options.sink or getattr(options, "supplies", None)
    return network_layout(options.input, options.format, bool(is_table))


def read_file(options: Namespace) -> NetworkFile | CostFile:
    """Read the network. If the file itself shows its layout, that is kept in ``options.format``."""
    is_partial = getattr(options, "partial", False)
    given = {
        o: getattr(options, o[2:].replace("-", "_"), None) for o in EDGE_COLUMNS | SITE_COLUMNS
    }
    named = {o: [h] if isinstance(h, str) else h for o, h in given.items() if h is not None}
    columns = ColumnOptions(named, options.ignore)
    if getattr(options, "supplies", None):
        return _read_lanes_and_sites(options, columns)
    for option in sorted(named.keys() & SITE_COLUMNS):
        raise InputError(
            f"{option} names a column of the sites: give their file as --supplies FILE"
        )
    with opened(options.input) as data:
        if not options.format and layout_of(options) == "dimacs" and opens_as_judge_layout(data):
            options.format = "judge"
        terminals = options.source, options.sink
        file = read_network(
            data, layout_of(options), *terminals, options.undirected, options.labels, columns
        )
    if isinstance(file, CostFile):
        return file._replace(is_partial=is_partial)
    if is_partial:
        raise InputError("--partial is for the least cost: pass --supplies, or a `p min` file")
    return file


def _read_lanes_and_sites(options: Namespace, columns: ColumnOptions) -> CostFile:
    if layout_of(options) != "csv":
        raise InputError(f"--supplies is for --format csv, not {options.format}")
    for option in ("source", "sink"):
        if getattr(options, option):
            raise InputError(
                f"--{option} is an option for a maximum flow, not for the least cost: leave "
                "out that or --supplies"
            )
    require_one_standard_input([options.input, options.supplies])
    with opened(options.input) as data:
        lane_table = find_table(data, EDGES, columns, options.labels)
    with opened(options.supplies) as data:
        site_table = find_table(data, SITES, columns, options.labels)
    with named_errors(options.input):
        arcs, lanes = read_lanes(lane_table, columns.ignored, site_table)
        arcs = arcs.undirected() if options.undirected else arcs
    with named_errors(options.supplies):
        arcs, supplies, sites = read_sites(site_table, columns.ignored, lanes, arcs)
    if options.partial and not supplies.extremes[0] < 0 < supplies.extremes[1]:
        lacking = "a demand" if supplies.extremes[1] else "a supply"
        raise InputError(
            f"no site has {lacking}, so nothing can be shipped. Name the columns supply and "
            "demand, or write each demand as a negative supply"
        )
    return CostFile(network_of(arcs), supplies, arcs.nodes, options.partial, lanes, sites)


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
    return [f"columns that were not read: {'; '.join(unread)}"] * bool(unread) + dead_ends(file)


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
