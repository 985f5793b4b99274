"""``cutwater flow``."""

from argparse import Namespace

import numpy as np

from cutwater.cli.files import Output, opened
from cutwater.errors import InputError, UnboundedError
from cutwater.formats.dimacs import Dimacs, read_dimacs
from cutwater.formats.problems import write_rows
from cutwater.formats.text import Text
from cutwater.networks.amounts import number_text
from cutwater.networks.flow import Flow, solve_instance
from cutwater.networks.solution import unbounded
from cutwater.results import Array


def run(options: Namespace, output: Output) -> str:
    if options.json and (options.cut or options.flows or options.paths):
        raise InputError("--json prints the whole solution: leave out --cut, --flows and --paths")
    with opened(options.input) as data:
        file = read_dimacs(Text(data))
    del data
    try:
        flow = solve_instance(file.instance, options.method)
    except UnboundedError as error:
        raise unbounded(file.labels[np.array(error.path)].tolist()) from None
    if options.json:
        from cutwater.formats.solutions import save_flow

        return save_flow(flow, file, options.method)
    printed = [f"{number_text(flow.value)}\n"]
    if options.cut:
        arcs = flow.cut.arcs
        printed.append(write_rows(file.labels[flow.cut.source_side][None], "source-side "))
        capacities = flow.network._capacities[arcs].numbers()
        printed.append(_arc_lines("cut ", flow, file, arcs, capacities))
    if options.flows:
        printed.append(_arc_lines("flow ", flow, file, slice(None), flow.flows))
    if options.paths:
        labels = list(map(str, file.labels.tolist()))
        for nodes, amount in flow.paths():
            printed.append(f"path {number_text(amount)}: {' '.join([labels[n] for n in nodes])}\n")
    return "".join(printed)


def _arc_lines(prefix: str, flow: Flow, file: Dimacs, arcs: Array | slice, amounts: Array) -> str:
    if amounts.dtype == object:
        amounts = np.array(list(map(number_text, amounts)), object)
    ends = file.labels[flow.network.tails[arcs]], file.labels[flow.network.heads[arcs]]
    return write_rows(np.column_stack((*ends, amounts)), prefix)
