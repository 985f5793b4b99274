"""``cutwater flow``."""

import json
import re
from argparse import Namespace

import numpy as np

from cutwater.cli.files import Output, opened
from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts, number_text
from cutwater.formats.layouts import network_layout, read_network
from cutwater.formats.network_file import NetworkFile
from cutwater.formats.problems import write_rows
from cutwater.networks.arcs import Arcs
from cutwater.networks.flow import cut_parts, exact_flows, solve_instance
from cutwater.results import Array

_PLAIN_NAME = re.compile(r'[^\s"]+')


def run(options: Namespace, output: Output) -> str:
    if options.json and (options.cut or options.flows or options.paths):
        raise InputError("--json prints the whole solution: leave out --cut, --flows and --paths")
    file = read_file(options)
    flow, arcs = solve_instance(file.instance, options.method), file.instance.arcs
    if options.json:
        from cutwater.formats.solutions import save_flow

        return save_flow(flow, file, layout_of(options), options.method)
    printed = [f"{number_text(flow.value)}\n"]
    if not (options.cut or options.flows or options.paths):
        return printed[0]
    assert arcs.names is not None
    names = arcs.names.listed
    words = names if names.dtype != object else np.array(list(map(_word, names)), object)
    if options.cut:
        side, rows, _ = cut_parts(flow.cut)
        printed.append(write_rows(words[side][None], "source-side "))
        capacities = arcs.capacities[rows * arcs.per_row]
        printed.append(_arc_lines("cut ", arcs, words, rows * arcs.per_row, capacities))
    if options.flows:
        every_row = slice(None, None, arcs.per_row)
        printed.append(_arc_lines("flow ", arcs, words, every_row, exact_flows(flow)))
    if options.paths:
        word = dict(zip(names.tolist(), map(str, words.tolist()), strict=True))
        for nodes, amount in flow.paths():
            printed.append(f"path {number_text(amount)}: {' '.join([word[n] for n in nodes])}\n")
    return "".join(printed)


def layout_of(options: Namespace) -> str:
    return network_layout(options.input, options.format, bool(options.source or options.sink))


def read_file(options: Namespace) -> NetworkFile:
    with opened(options.input) as data:
        return read_network(
            data,
            layout_of(options),
            options.source,
            options.sink,
            options.undirected,
            options.labels,
        )


def _word(name: str) -> str:
    """A name stays one word of its line, and sends no control code to a terminal."""
    if not name.isprintable():
        return json.dumps(name)
    return name if _PLAIN_NAME.fullmatch(name) else json.dumps(name, ensure_ascii=False)


def _arc_lines(prefix: str, arcs: Arcs, words: Array, some: Array | slice, amounts: Amounts) -> str:
    numbers = amounts.numbers()
    if numbers.dtype == object:
        numbers = np.array(list(map(number_text, numbers)), object)
    ends = words[arcs.tails[some]], words[arcs.heads[some]]
    return write_rows(np.column_stack((*ends, numbers)), prefix)
