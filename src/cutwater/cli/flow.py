"""``cutwater flow``."""

import json
import re
from argparse import Namespace
from typing import Any

import numpy as np

from cutwater.cli.files import Output, opened
from cutwater.errors import InfeasibleError, InputError
from cutwater.exact.amounts import Amounts, Number, number_text
from cutwater.formats.layouts import network_layout, read_network
from cutwater.formats.network_file import CostFile, NetworkFile
from cutwater.formats.problems import write_rows
from cutwater.formats.spreadsheet import Sheet
from cutwater.inputs.arcs import Arcs
from cutwater.networks.cost_results import exact_parts, solve_supplies
from cutwater.networks.flow import Flow, cut_parts, exact_flows, solve_instance
from cutwater.networks.network import arcs_of, network_of
from cutwater.networks.scene import Drawable, require_drawable, scene_of
from cutwater.results import Array

_PLAIN_NAME = re.compile(r'[^\s"]+')


def run(options: Namespace, output: Output) -> str:
    if options.json and (options.cut or options.flows or options.paths):
        raise InputError("--json prints the whole solution: leave out --cut, --flows and --paths")
    file = read_file(options)
    if isinstance(file, CostFile):
        return _cheapest(file, options, output)
    if options.plot or options.gif:
        require_drawable(file.instance.arcs)
    flow = solve_instance(file.instance, options.method)
    flows = exact_flows(flow) if options.output else None
    _write_files(flow.cut, flows, file.instance.arcs, file.sheet, options, output)
    if options.json:
        from cutwater.formats.solutions import save_flow

        return save_flow(flow, file, layout_of(options), options.method)
    printed = f"{number_text(flow.value)}\n"
    if options.trace:
        from cutwater.cli.tracing import trace

        printed += trace(file.instance, options, lambda name: _word(str(name)), output, options.gif)
    if options.cut or options.flows or options.paths:
        printed += flow_lines(flow, options.cut, options.flows, options.paths)
    return printed


def _cheapest(file: CostFile, options: Namespace, output: Output) -> str:
    given = [f"--{name}" for name in ("cut", "trace") if getattr(options, name)]
    if given or options.method != "auto":
        raise InputError(
            f"{(given or ['--method'])[0]} is for a maximum flow, not the least cost: leave it out"
        )
    arcs = arcs_of(file.network)
    if options.plot:
        require_drawable(arcs)
    try:
        best = solve_supplies(file.network, file.supplies, file.is_partial)
    except InfeasibleError as error:
        raise InputError(re.sub("partial=True$", "--partial", str(error))) from None
    _write_files(best, exact_parts(best)[0], arcs, file.sheet, options, output)
    if options.json:
        from cutwater.formats.solutions import save_costs

        return save_costs(best, file)
    printed = f"{number_text(best.cost)}\n"
    if file.is_partial:
        for what, left in (("unused", best.unused), ("unmet", best.unmet)):
            printed += "".join(f"{what} {_word(str(n))} {number_text(left[n])}\n" for n in left)
    if options.flows:
        every_row = slice(None, None, arcs.per_row)
        printed += _arc_lines("flow ", arcs, _words(arcs), every_row, exact_parts(best)[0])
    if options.paths:
        printed += _route_lines("path", best.paths(), arcs) + _route_lines(
            "cycle", best.cycles(), arcs
        )
    return printed


def _write_files(
    result: Drawable,
    flows: Amounts | None,
    arcs: Arcs,
    sheet: Sheet | None,
    options: Namespace,
    output: Output,
) -> None:
    if options.plot:
        from cutwater.cli import drawing

        drawing.plot(scene_of(result), options.plot, output)
    if flows is not None and options.output:
        if re.search(r"\.(xlsx?|ods|parquet|json)$", str(options.output), re.I):
            raise InputError("--output writes CSV: give it a name that ends in .csv")
        from cutwater.formats.plans import write_plan

        output.add(options.output, [write_plan(arcs, sheet, flows)])


def _route_lines(what: str, routes: list[tuple[list[Any], Number]], arcs: Arcs) -> str:
    assert arcs.names is not None
    word = dict(zip(arcs.names.listed.tolist(), map(str, _words(arcs).tolist()), strict=True))
    return "".join(
        f"{what} {number_text(amount)}: {' '.join([word[node] for node in nodes])}\n"
        for nodes, amount in routes
    )


def _words(arcs: Arcs) -> Array:
    assert arcs.names is not None
    names = arcs.names.listed
    return names if names.dtype != object else np.array(list(map(_word, names)), object)


def flow_lines(flow: Flow, cut: bool, flows: bool = False, paths: bool = False) -> str:
    arcs, printed = arcs_of(flow.network), []
    words = _words(arcs)
    if cut:
        side, rows, _ = cut_parts(flow.cut)
        printed.append(write_rows(words[side][None], "source-side "))
        capacities = arcs.capacities[rows * arcs.per_row]
        printed.append(_arc_lines("cut ", arcs, words, rows * arcs.per_row, capacities))
    if flows:
        every_row = slice(None, None, arcs.per_row)
        printed.append(_arc_lines("flow ", arcs, words, every_row, exact_flows(flow)))
    if paths:
        printed.append(_route_lines("path", flow.paths(), arcs))
    return "".join(printed)


def layout_of(options: Namespace) -> str:
    is_table = options.source or options.sink or getattr(options, "supplies", None)
    return network_layout(options.input, options.format, bool(is_table))


def read_file(options: Namespace) -> NetworkFile | CostFile:
    is_partial = getattr(options, "partial", False)
    if getattr(options, "supplies", None):
        return _read_lanes_and_sites(options)
    with opened(options.input) as data:
        terminals = options.source, options.sink
        file = read_network(
            data, layout_of(options), *terminals, options.undirected, options.labels
        )
    if isinstance(file, CostFile):
        return file._replace(is_partial=is_partial)
    if is_partial:
        raise InputError("--partial is for the least cost: pass --supplies, or a `p min` file")
    return file


def _read_lanes_and_sites(options: Namespace) -> CostFile:
    from cutwater.formats.edge_table import read_lanes
    from cutwater.formats.sites import read_sites

    if layout_of(options) != "csv":
        raise InputError(f"--supplies is for --format csv, not {options.format}")
    for option in ("source", "sink", "labels"):
        if getattr(options, option):
            raise InputError(
                f"--{option} is an option for a maximum flow, not for the least cost: leave "
                "out that or --supplies"
            )
    if options.input == options.supplies == "-":
        raise InputError("only one of the files can be standard input")
    with opened(options.input) as data:
        arcs, sheet = read_lanes(data)
        arcs = arcs.undirected() if options.undirected else arcs
    with opened(options.supplies) as data:
        arcs, supplies = read_sites(data, arcs)
    if options.partial and not supplies.extremes[0] < 0 < supplies.extremes[1]:
        lacking = "a demand" if supplies.extremes[1] else "a supply"
        raise InputError(
            f"no site has {lacking}, so nothing can be shipped. Name the columns supply and "
            "demand, or write each demand as a negative supply"
        )
    return CostFile(network_of(arcs), supplies, arcs.nodes, options.partial, sheet)


def _word(name: str) -> str:
    """Quote a name if it has spaces, quotes or control codes, so that it prints as one word."""
    if not name.isprintable():
        return json.dumps(name)
    return name if _PLAIN_NAME.fullmatch(name) else json.dumps(name, ensure_ascii=False)


def _arc_lines(prefix: str, arcs: Arcs, words: Array, some: Array | slice, amounts: Amounts) -> str:
    numbers = amounts.numbers()
    if numbers.dtype == object:
        numbers = np.array(list(map(number_text, numbers)), object)
    ends = words[arcs.tails[some]], words[arcs.heads[some]]
    return write_rows(np.column_stack((*ends, numbers)), prefix)
