"""The command's arguments and help."""

from __future__ import annotations

import argparse

from cutwater.choices import (
    BOARD_FAMILIES,
    LABELS,
    LAYOUTS,
    METHODS,
    METRICS,
    NETWORK_FAMILIES,
    NETWORK_LAYOUTS,
    PICTURES,
    PROBLEMS,
    ROOM_FAMILIES,
    SLIDE_FORMATS,
)
from cutwater.cli import descriptions, values
from cutwater.errors import InputError
from cutwater.version import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# The options that name a column of a CSV file, and what that column holds.
EDGE_COLUMNS = {
    "--tail": "the node at which each edge starts",
    "--head": "the node at which each edge ends",
    "--capacity": "the capacity of each edge",
    "--lower": "the least that each edge must carry",
    "--costs": "the cost of one unit on each edge",
}
SITE_COLUMNS = {
    "--node": "the name of each site",
    "--supply": "the supply of each site",
    "--demand": "the demand of each site",
    "--node-capacity": "the most that may pass through each site",
}
# These options take one number for all sites, or name a column.
SITE_COSTS = {
    "--unused-cost": "supply that is not shipped; with 0, supplies are upper limits",
    "--unmet-cost": "demand that is not met",
}
_NAME_COLUMNS = ("--tail", "--head", "--node")
# The limits that a setter can put on tests: each option's letter, and its meaning.
LIMITS = {
    "--size": (
        "N",
        "the longest side of a grid, or the most nodes (default: 200, but 20 for lizards)",
    ),
    "--max-obstacles": ("M", "knights: the most obstacles (default: all cells but one)"),
    "--max-weight": ("W", "knights: use the layout weights, with weights up to W"),
    "--cols": ("N", "lizards: the most columns (default: the same as --size)"),
    "--jump": ("D", "lizards: the longest jump (default: 4)"),
    "--max-height": ("H", "lizards: the greatest height of a pillar, up to 9 (default: 3)"),
    "--rooms": ("K", "lizards: the most rooms, with --format icpc (default: 25)"),
    "--max-arcs": ("M", "flow: the most arcs (default: 5000)"),
    "--max-capacity": ("C", "flow: the greatest capacity of an arc (default: 2147483647)"),
}
# Where one command serves several problems, these options are for some of them only.
_PROBLEMS_BY_OPTION: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("--piece", "--max-weight", "--max-obstacles"), ("knights",)),
    **dict.fromkeys(("--metric", "--jump", "--max-height", "--shortest", "--rooms"), ("lizards",)),
    **dict.fromkeys(("--source", "--sink", "--undirected", "--supplies", "--partial"), ("flow",)),
    **dict.fromkeys((*EDGE_COLUMNS, *SITE_COLUMNS, *SITE_COSTS, "--ignore"), ("flow",)),
    **dict.fromkeys(("--degree", "--max-capacity", "--max-arcs"), ("flow",)),
    **dict.fromkeys(("--cols", "--density"), ("knights", "lizards")),
    "--labels": ("knights", "flow"),
}


class _Help(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=88)  # Asking for the width would import shutil on every run.


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "cutwater", description=descriptions.OVERVIEW, formatter_class=_Help
    )
    parser.add_argument("--version", action="version", version=f"cutwater {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    known = {
        "knights": (
            "place pieces so that none attacks another",
            descriptions.KNIGHTS,
            _add_knights_options,
        ),
        "lizards": ("get lizards out of a room", descriptions.LIZARDS, _add_lizards_options),
        "flow": ("find a maximum flow, or the cheapest flow", descriptions.FLOW, _add_flow_options),
        "check": ("check a saved solution and its proof", descriptions.CHECK, _add_check_options),
        "judge": ("judge a program's answer", descriptions.JUDGE, _add_judge_options),
        "stress": (
            "find a problem on which your program fails",
            descriptions.STRESS,
            _add_stress_options,
        ),
        "generate": (
            "make a random problem, or a set of tests",
            descriptions.GENERATE,
            _add_generate_options,
        ),
    }
    # Setting up the other commands would take longer than solving a small board.
    for name in arguments[:1] if arguments and arguments[0] in known else known:
        summary, text, add_options = known[name]
        add_options(
            commands.add_parser(name, help=summary, description=text, formatter_class=_Help)
        )
    end = arguments.index("--") if arguments[:1] == ["stress"] and "--" in arguments else None
    program = [] if end is None else arguments[end + 1 :]
    if arguments[:1] == ["stress"] and not program:
        parser.parse_known_args(arguments[:end])  # This gives the help, if it is asked for.
        raise InputError("give your program's command after --, as in: -- python3 solve.py")
    if arguments[:1] == ["judge"]:
        # Judging systems put options among the files, and give a validator arguments of their own.
        options, unknown = commands.choices["judge"].parse_known_intermixed_args(arguments[1:])
        options.command, options.input = "judge", next(iter(options.files), "-")
        if options.icpc_validator and len(options.files) >= 3:
            options.files, unknown = options.files + unknown, []
    else:
        options, unknown = parser.parse_known_args(arguments[:end])
    if unknown:
        is_file = arguments[0] == "flow" and not unknown[0].startswith("-")
        hint = " (for a file of supplies, write --supplies FILE)" if is_file else ""
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{hint}")
    options.program = program
    options.lesson = None
    if "trace" in options:
        _settle_tracing(options)
    if getattr(options, "marks", False) and not options.plot:
        raise InputError("--marks is for --plot, with a picture of the solution and not a lesson")
    if "problem" in options and (option := foreign_option(options, options.problem)):
        raise InputError(f"{option} is not for {options.problem}")
    return options


def _settle_tracing(options: argparse.Namespace) -> None:
    """Set ``lesson`` to the file for a lesson, if any, and ``traced`` to the method to show."""
    ending = (options.plot or "").rpartition(".")[2].lower()
    if not options.trace:
        if options.method == "both":
            raise InputError("--method both compares the steps of two methods: add --trace")
        if ending and ending not in PICTURES:
            raise InputError(
                f"a .{ending} file shows the steps of --trace: add that, or name a .png file"
            )
        return
    if options.json:
        raise InputError("--json prints the whole solution: leave out --trace")
    if getattr(options, "shortest", False):
        raise InputError("--trace shows a textbook method, which finds no --shortest routes")
    options.traced = "dinic" if options.method == "auto" else options.method
    if options.method == "both":
        options.method = "dinic"
    if ending in SLIDE_FORMATS:
        options.lesson, options.plot = options.plot, None


def key_of(option: str) -> str:
    """The name under which an option such as ``--max-arcs`` is stored: ``max_arcs``."""
    return option.removeprefix("--").replace("-", "_")


def given_options(options: argparse.Namespace, among: Iterable[str]) -> dict[str, Any]:
    """The value of each of these options that the user typed."""
    found = {option: getattr(options, key_of(option), None) for option in among}
    return {
        o: value for o, value in found.items() if value not in (None, []) and value is not False
    }


def foreign_option(options: argparse.Namespace, problem: str) -> str | None:
    """The first option that was given but is for another problem."""
    for option in given_options(options, _PROBLEMS_BY_OPTION):
        if problem not in _PROBLEMS_BY_OPTION[option]:
            return option
    if not options.format or getattr(options, "input_validator", False):
        return None  # Every problem has layouts to validate.
    if options.command in ("generate", "stress"):
        owner = "lizards" if options.format == "icpc" else "flow"
        return None if problem == owner else f"--format {options.format}"
    return "--format" if problem == "lizards" else None


def is_testlib_checker(arguments: list[str]) -> bool:
    """Whether ``--testlib`` is given, even in part, and even if the other arguments are bad."""
    is_named = any(len(word) > 2 and "--testlib".startswith(word) for word in arguments)
    return is_named and arguments[0] == "judge"


def wants_only_the_value(options: argparse.Namespace) -> bool:
    return options.method == "auto" and not (
        options.show or options.json or options.plot or options.dimacs or options.trace
    )


def _add_knights_options(parser: argparse.ArgumentParser) -> None:
    _add_piece(parser, "knight")
    parser.add_argument(
        "--format",
        choices=LAYOUTS,
        help="the layout of the board (default: csv for a .csv or .tsv file, npy for a .npy "
        "file, otherwise obstacles)",
    )
    _add_labels(parser)
    _add_board_options(parser)


def _add_lizards_options(parser: argparse.ArgumentParser) -> None:
    _add_metric(parser, "euclidean")
    parser.add_argument(
        "--shortest",
        action="store_true",
        help="find the routes with the fewest jumps in total, and also print that total",
    )
    _add_board_options(parser)


def _add_flow_options(parser: argparse.ArgumentParser) -> None:
    _add_solver_options(parser)
    parser.add_argument(
        "--format",
        choices=NETWORK_LAYOUTS,
        help="the layout of the network (default: csv for a .csv, .tsv or .xlsx file, or with "
        "--source, --sink or --supplies; judge if the file opens with four integers; "
        "otherwise dimacs)",
    )
    _add_edge_options(parser)
    _add_supply_options(parser)
    parser.add_argument(
        "--output",
        metavar="FILE",
        help="save each edge and its flow as CSV, or as a workbook if FILE ends in .xlsx",
    )
    parser.add_argument("--cut", action="store_true", help="also print a minimum cut")
    parser.add_argument("--flows", action="store_true", help="also print the flow on each arc")
    parser.add_argument(
        "--paths", action="store_true", help="also print the flow, split into paths"
    )
    _add_plot(parser)
    _add_json(parser)


def _add_check_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="the file with the problem")
    parser.add_argument(
        "solution", metavar="SOLUTION", help="the file saved by --json, or - for standard input"
    )
    _add_rules(parser)
    _add_supply_options(parser)
    parser.add_argument(
        "--shortest",
        action="store_true",
        help="lizards: also check that the routes have the fewest jumps",
    )


def _add_judge_options(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s {knights,lizards,flow} [options] INPUT OUTPUT"
    parser.add_argument("problem", choices=PROBLEMS)
    parser.add_argument(
        "files",
        nargs="*",
        default=[],
        metavar="INPUT OUTPUT",
        help="the files with the problem and with the program's answer; - is standard input",
    )
    conventions = parser.add_mutually_exclusive_group()
    conventions.add_argument("--testlib", action="store_true", help="act as a testlib checker")
    conventions.add_argument(
        "--icpc-validator", action="store_true", help="act as an ICPC output validator"
    )
    conventions.add_argument(
        "--input-validator", action="store_true", help="check the test on standard input"
    )
    parser.add_argument("-appes", "-APPES", action="store_true", help=argparse.SUPPRESS)
    for option in ("--testset", "--group"):
        parser.add_argument(option, metavar="NAME", help="with --testlib: accepted and ignored")
    _add_rules(parser, "icpc")
    _add_method(parser)
    _add_limits(parser, "limits for --input-validator", *LIMITS)


def _add_limits(parser: argparse.ArgumentParser, title: str, *options: str) -> None:
    group = parser.add_argument_group(title)
    for option in options:
        _add_count(group, option, LIMITS[option][1])


def _add_count(parser: argparse._ActionsContainer, option: str, meaning: str) -> None:
    kind = values.whole if option == "--max-obstacles" else values.positive
    parser.add_argument(option, type=kind, metavar=LIMITS[option][0], help=meaning)


def _add_stress_options(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s {knights,lizards,flow} [options] -- COMMAND..."
    parser.add_argument("problem", choices=PROBLEMS)
    for option, default, meaning in (
        ("--seconds", 20, "how many seconds to search for a failure"),
        ("--timeout", 5, "how many seconds your program may take on each problem"),
    ):
        parser.add_argument(
            option,
            type=values.seconds,
            default=default,
            metavar="S",
            help=f"{meaning} (default: {default})",
        )
    _add_seed(parser)
    parser.add_argument(
        "--save", type=values.file_name, metavar="FILE", help="save the shrunk failing problem"
    )
    parser.add_argument(
        "--save-slowest",
        type=values.file_name,
        metavar="FILE",
        help="if every answer is right, save the problem that took longest",
    )
    _add_piece(parser, None)
    _add_metric(parser, None)
    _add_written_layout(parser, "judge")
    _add_limits(parser, "limits on the problems", *LIMITS)


def _add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=values.whole, default=0, metavar="S", help="the random seed (default: 0)"
    )


def _add_written_layout(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--format",
        choices=("dimacs", "judge", "icpc"),
        help=f"the layout of the problems. For flow, choose dimacs or judge (default: {default}). "
        "For lizards, choose icpc to put several rooms in one input",
    )


def _add_rules(parser: argparse.ArgumentParser, *more_layouts: str) -> None:
    _add_piece(parser, None)
    _add_metric(parser, None)
    parser.add_argument(
        "--format",
        choices=list(dict.fromkeys(LAYOUTS + NETWORK_LAYOUTS + more_layouts)),
        help="the layout of INPUT (default: the same as for `cutwater knights` or `cutwater flow`)",
    )
    _add_edge_options(parser)


def _add_piece(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument(
        "--piece",
        type=values.piece,
        default=default,
        metavar="NAME|A,B",
        help="the piece to place: knight (default), wazir, ferz, dabbaba, alfil, camel, zebra, "
        "giraffe, or a leap such as 2,5",
    )


def _add_metric(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument(
        "--metric",
        choices=METRICS,
        default=default,
        help="how the length of a jump is measured (default: euclidean)",
    )


def _add_labels(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--labels",
        choices=LABELS,
        help="csv: say whether the rows or the columns have labels, if the file is ambiguous",
    )


def _add_edge_options(parser: argparse.ArgumentParser) -> None:
    for end in ("source", "sink"):
        parser.add_argument(
            f"--{end}",
            action="append",
            default=[],
            metavar="NAME",
            help=f"csv: the name of the {end}; repeat the option for several {end}s",
        )
    parser.add_argument(
        "--undirected", action="store_true", help="let each edge carry flow in either direction"
    )
    _add_labels(parser)
    _add_columns(parser, EDGE_COLUMNS)
    parser.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="HEADING",
        help="csv: a column that has no bearing on the problem; repeat the option for several",
    )


def _add_columns(parser: argparse.ArgumentParser, columns: dict[str, str]) -> None:
    for option, meaning in columns.items():
        may_repeat = option in _NAME_COLUMNS
        parser.add_argument(
            option,
            action="append" if may_repeat else "store",
            metavar="HEADING",
            help=f"csv: the column with {meaning}"
            + "; repeat the option if a name spans several columns" * may_repeat,
        )


def _add_supply_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--supplies",
        metavar="FILE",
        help="csv: find the cheapest flow that meets the supplies and demands in FILE",
    )
    parser.add_argument(
        "--partial",
        action="store_true",
        help="treat supplies and demands as upper limits, and ship as much as possible",
    )
    for option, meaning in SITE_COSTS.items():
        parser.add_argument(
            option,
            metavar="COST",
            help=f"the cost of each unit of {meaning}. Give one number for all sites, or the "
            "heading of a column (default: inf)",
        )
    _add_columns(parser, SITE_COLUMNS)


def _add_solver_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input",
        nargs="?",
        default="-",
        metavar="FILE",
        help="the file with the problem (default: standard input)",
    )
    _add_method(parser, "both")
    parser.add_argument(
        "--trace",
        action="store_true",
        help="also print each search and each augmenting path of Dinic's algorithm, or of the "
        "chosen --method; --method both compares Dinic with Edmonds-Karp",
    )


def _add_plot(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plot",
        type=values.picture,
        metavar="FILE",
        help="draw the solution in a PNG, SVG or PDF file; with --trace, a PDF, GIF or HTML "
        "file gets a lesson that shows each step",
    )


def _add_method(parser: argparse.ArgumentParser, *more_choices: str) -> None:
    parser.add_argument(
        "--method",
        choices=METHODS + more_choices,
        default="auto",
        help="the algorithm: auto (default) is fastest; dinic and edmonds-karp run on the "
        "textbook flow network",
    )


def _add_json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--json", action="store_true", help="print the whole solution and its proof as JSON"
    )


def _add_board_options(parser: argparse.ArgumentParser) -> None:
    _add_solver_options(parser)
    printing = parser.add_mutually_exclusive_group()
    printing.add_argument("--show", action="store_true", help="draw the solution in the terminal")
    _add_json(printing)
    _add_plot(parser)
    parser.add_argument(
        "--marks",
        action="store_true",
        help="with --plot: on a board, mark the cells that every best placement uses, and the "
        "cells that none uses; in a room, mark where one more unit of height frees a lizard",
    )
    parser.add_argument(
        "--dimacs",
        type=values.file_name,
        metavar="FILE",
        help="save the puzzle's textbook flow network in the DIMACS layout",
    )


def _add_generate_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", choices=PROBLEMS)
    parser.add_argument(
        "--suite", metavar="DIR", help="write a set of tests and their answers to DIR"
    )
    _add_count(parser, "--size", "the number of rows and of columns; for flow, the number of nodes")
    _add_count(parser, "--cols", "the number of columns (default: the same as --size)")
    _add_seed(parser)
    parser.add_argument(
        "--family",
        metavar="NAME",
        help=f"the kind of problem (default: random). For knights: {', '.join(BOARD_FAMILIES)}. "
        f"For lizards: {', '.join(ROOM_FAMILIES)}. For flow: {', '.join(NETWORK_FAMILIES)}",
    )
    parser.add_argument(
        "--density",
        type=values.share,
        metavar="P",
        help="the share of cells with an obstacle, or of pillars with a lizard (default: 0.2)",
    )
    _add_count(
        parser,
        "--max-weight",
        "knights: give the cells weights from 1 to W; solve the board with --format weights",
    )
    parser.add_argument(
        "--jump",
        type=values.whole,
        metavar="D",
        help="lizards: the longest jump (default: 3 for the families metric-trap and tight, "
        "1 for pins, otherwise 2)",
    )
    _add_count(parser, "--max-height", "lizards: the greatest height of a pillar (default: 3)")
    parser.add_argument(
        "--degree",
        type=values.positive,
        metavar="D",
        help="flow: the number of arcs out of a node (default: 3)",
    )
    _add_count(parser, "--max-capacity", "flow: the greatest capacity of an arc (default: 100)")
    _add_count(parser, "--rooms", "lizards: the number of rooms, with --format icpc (default: 1)")
    _add_written_layout(parser, "judge with --suite, otherwise dimacs")
    _add_limits(parser, "further limits for --suite", "--max-obstacles", "--max-arcs")
    _add_piece(parser, None)
    _add_metric(parser, None)
