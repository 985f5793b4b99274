"""``cutwater flow``."""

import re
from argparse import Namespace

from cutwater.calls.costs.cost_results import MinCostFlow, exact_parts, solve_supplies
from cutwater.calls.flows.flow import Flow, exact_flows, solve_instance
from cutwater.calls.flows.scene import map_of, require_drawable, scene_of
from cutwater.cli.flow_lines import arc_lines, as_word, flow_lines, node_words, route_lines
from cutwater.cli.network_input import dead_ends, layout_of, read_file, remarks_on
from cutwater.cli.output import Output
from cutwater.errors import InfeasibleError, InputError, UnequalTotals
from cutwater.exact.amounts import number_text
from cutwater.formats.network_file import CostFile, NetworkFile
from cutwater.model.network import arcs_of
from cutwater.pictures.scenes import Scene


def run(options: Namespace, output: Output) -> str:
    if options.json and (options.cut or options.flows or options.paths):
        raise InputError("--json prints the whole solution: leave out --cut, --flows and --paths")
    if options.output:
        _require_writer(options.output)
    file = read_file(options)
    output.remarks += remarks_on(file)
    if isinstance(file, CostFile):
        return _cheapest(file, options, output)
    if options.plot or options.lesson:
        require_drawable(file.instance.arcs)
    flow = solve_instance(file.instance, options.method)
    if options.plot:
        _plot(scene_of(flow.cut), options.plot, output)
    if options.output:
        _save_plan(flow, file, options.output, output)
    if options.json:
        from cutwater.formats.solutions import save_flow

        return save_flow(flow, file, layout_of(options), options.method)
    printed = f"{number_text(flow.value)}\n"
    if options.trace:
        from cutwater.cli.tracing import trace

        printed += trace(
            file.instance, options, lambda name: as_word(str(name)), output, options.lesson
        )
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
    if options.plot and not file.places:
        require_drawable(arcs)
    try:
        best = solve_supplies(file.network, file.supplies, file.is_partial, file.leftover_costs)
    except UnequalTotals as error:
        remedy = (
            "To leave supply unused, pass --unused-cost 0"
            if file.supplies.total() > 0
            else "To put a price on a shortage, pass --unmet-cost COST"
        )
        raise InputError(
            f"{error.fact}. {remedy}. To ship as much as possible, pass --partial"
        ) from None
    except InfeasibleError as error:
        raise InputError(". The lanes have ".join([str(error), *dead_ends(file)])) from None
    if options.plot:
        _plot(map_of(best, *file.places) if file.places else scene_of(best), options.plot, output)
    if options.output:
        _save_plan(best, file, options.output, output)
    if options.json:
        from cutwater.formats.solutions import save_costs

        return save_costs(best, file)
    printed = f"{number_text(best.cost)}\n"
    if file.allows_leftovers:
        for what, left in (("unused", best.unused), ("unmet", best.unmet)):
            printed += "".join(f"{what} {as_word(str(n))} {number_text(left[n])}\n" for n in left)
    if options.flows:
        every_row = slice(None, None, arcs.per_row)
        printed += arc_lines("flow ", arcs, node_words(arcs), every_row, exact_parts(best)[0])
    if options.paths:
        printed += route_lines("path", best.paths(), arcs) + route_lines(
            "cycle", best.cycles(), arcs
        )
    return printed


def _require_writer(path: str) -> None:
    """Fail before solving if the plan cannot be saved in the format that its name asks for."""
    if re.search(r"\.(xls[mb]?|ods|parquet|json)$", path, re.I):
        raise InputError("--output needs a name that ends in .csv or .xlsx")
    if _is_workbook(path):
        __import__("cutwater.formats.plan_workbooks")


def _is_workbook(path: str) -> bool:
    return path.lower().endswith(".xlsx")


def _plot(scene: Scene, path: str, output: Output) -> None:
    from cutwater.cli import drawing

    drawing.plot(scene, path, output)


def _save_plan(
    result: Flow | MinCostFlow, file: NetworkFile | CostFile, path: str, output: Output
) -> None:
    arcs = arcs_of(file.network) if isinstance(file, CostFile) else file.instance.arcs
    flows = exact_flows(result) if isinstance(result, Flow) else exact_parts(result)[0]
    if _is_workbook(path):
        from cutwater.formats.plan_workbooks import lane_columns, site_columns, write_workbook

        sheets = {"Lanes": lane_columns(arcs, file.sheet, flows)}
        if isinstance(file, CostFile) and isinstance(result, MinCostFlow):
            sheets["Sites"] = site_columns(file, result.unused, result.unmet)
        data, remarks = write_workbook(sheets)
        output.remarks += remarks
    else:
        from cutwater.formats.plans import write_plan

        data = write_plan(arcs, file.sheet, flows)
    output.add(path, [data])
