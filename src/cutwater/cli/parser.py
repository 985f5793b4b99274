"""The command's arguments and help."""

from __future__ import annotations

import argparse
import os

from cutwater.choices import (
    BOARD_FAMILIES,
    LABELS,
    LAYOUTS,
    METHODS,
    METRICS,
    NETWORK_LAYOUTS,
    PICTURES,
    ROOM_FAMILIES,
)
from cutwater.version import __version__

_KNIGHTS = """\
Print the most knights that can stand on free cells with none attacking another.

The input is `n m` (or `rows cols m`), then m obstacles as `row col`, counted from 1:

  3 2
  1 1
  3 3        gives 5
"""
_LIZARDS = """\
Print the fewest lizards that cannot escape a room of crumbling pillars.

The input is `rows cols jump`, then the pillars' heights, then L for each lizard:

  3 3 1
  010
  020
  000
  .L.
  .L.
  ...        gives 1

A first line with one number counts cases in the ICPC layout, each opening `rows jump`.
"""
_FLOW = """\
Print the maximum flow of a network. In DIMACS, that is:

  p max 3 2
  n 1 s
  n 3 t
  a 1 2 5
  a 2 3 4    gives 4

With --format judge, it is `n m s t` and then m times `tail head capacity`.
With --source and --sink, it is a CSV table of tail, head and capacity, with any names.
"""
_CHECK = """\
Prove a solution saved by --json legal and best, without running a solver.
Give the options that set the rules, as for solving: the solution does not choose them.
Exits 0 if it is proved, 1 if it has a fault, and 2 if a file is malformed.
"""
_GENERATE = "Print a problem in the judges' format, the same for the same seed."
_OVERVIEW = """\
Exact maximum flow and minimum cut. For a 3x3 board with 2 obstacles:

  echo "3 2  1 1  3 3" | cutwater knights        prints 5

Each command's --help shows its own input.
"""


class _Help(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=88)  # Asking for the width would import shutil on every run.


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("cutwater", description=_OVERVIEW, formatter_class=_Help)
    parser.add_argument("--version", action="version", version=f"cutwater {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    known = {
        "knights": ("place pieces so that none attacks another", _KNIGHTS, _add_knights_options),
        "lizards": ("get lizards out of a room", _LIZARDS, _add_lizards_options),
        "flow": ("solve a network", _FLOW, _add_flow_options),
        "check": ("prove a saved solution", _CHECK, _add_check_options),
        "generate": ("print a problem", _GENERATE, _add_generate_options),
    }
    # Setting up the other commands would take longer than solving a small board.
    for name in arguments[:1] if arguments and arguments[0] in known else known:
        summary, text, add_options = known[name]
        add_options(
            commands.add_parser(name, help=summary, description=text, formatter_class=_Help)
        )
    return parser.parse_args(arguments)


def wants_only_the_value(options: argparse.Namespace) -> bool:
    return options.method == "auto" and not (
        options.show or options.json or options.plot or options.dimacs
    )


def _add_knights_options(parser: argparse.ArgumentParser) -> None:
    _add_piece(parser, "knight")
    parser.add_argument(
        "--format",
        choices=LAYOUTS,
        help="how the board is written (default: csv or npy by the file's name, else obstacles)",
    )
    _add_labels(parser)
    _add_board_options(parser)


def _add_lizards_options(parser: argparse.ArgumentParser) -> None:
    _add_metric(parser, "euclidean")
    _add_board_options(parser)


def _add_flow_options(parser: argparse.ArgumentParser) -> None:
    _add_solver_options(parser)
    parser.add_argument(
        "--format",
        choices=NETWORK_LAYOUTS,
        help="how the network is written (default: csv by name or with --source, else dimacs)",
    )
    _add_edge_options(parser)
    parser.add_argument("--cut", action="store_true", help="also print a minimum cut")
    parser.add_argument("--flows", action="store_true", help="also print the flow on each arc")
    parser.add_argument("--paths", action="store_true", help="also print the flow as paths")
    _add_json(parser)


def _add_check_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="the problem")
    parser.add_argument("solution", metavar="SOLUTION", help="its solution; - is standard input")
    _add_piece(parser, None)
    _add_metric(parser, None)
    parser.add_argument(
        "--format",
        choices=list(dict.fromkeys(LAYOUTS + NETWORK_LAYOUTS)),
        help="how INPUT is written (default: as for knights or flow)",
    )
    _add_edge_options(parser)


def _add_piece(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument(
        "--piece",
        type=_piece,
        default=default,
        metavar="NAME|A,B",
        help="knight (default), wazir, ferz, dabbaba, alfil, camel, zebra, giraffe, or a leap",
    )


def _add_metric(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument(
        "--metric",
        choices=METRICS,
        default=default,
        help="how a jump is measured (default: euclidean)",
    )


def _add_labels(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--labels", choices=LABELS, help="csv: what has labels, where the file leaves a doubt"
    )


def _add_edge_options(parser: argparse.ArgumentParser) -> None:
    for end in ("source", "sink"):
        parser.add_argument(
            f"--{end}",
            action="append",
            default=[],
            metavar="NAME",
            help=f"csv: the {end}; repeat it for several",
        )
    parser.add_argument("--undirected", action="store_true", help="edges carry flow either way")
    _add_labels(parser)


def _add_solver_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input", nargs="?", default="-", metavar="FILE", help="default: standard input"
    )
    parser.add_argument(
        "--method",
        choices=METHODS,
        default="auto",
        help="auto is fastest; the others solve the textbook network",
    )


def _add_json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--json", action="store_true", help="print the whole solution and its proof"
    )


def _add_board_options(parser: argparse.ArgumentParser) -> None:
    _add_solver_options(parser)
    printing = parser.add_mutually_exclusive_group()
    printing.add_argument("--show", action="store_true", help="draw the solution in the terminal")
    _add_json(printing)
    parser.add_argument("--plot", type=_picture, metavar="FILE", help="draw it as PNG, SVG or PDF")
    parser.add_argument(
        "--dimacs", type=_file_name, metavar="FILE", help="write the textbook network"
    )


def _add_generate_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", choices=("knights", "lizards"))
    parser.add_argument(
        "--size", type=_positive, required=True, metavar="N", help="rows and columns"
    )
    parser.add_argument("--cols", type=_positive, metavar="N", help="columns, if they differ")
    parser.add_argument("--seed", type=_whole, default=0, metavar="S", help="default: 0")
    parser.add_argument(
        "--family",
        default="random",
        metavar="NAME",
        help=f"knights: {', '.join(BOARD_FAMILIES)}; lizards: {', '.join(ROOM_FAMILIES)}",
    )
    parser.add_argument(
        "--density",
        type=_share,
        default=0.2,
        metavar="P",
        help="the share of cells with an obstacle, or of pillars with a lizard (default: 0.2)",
    )
    parser.add_argument(
        "--max-weight",
        type=_positive,
        metavar="W",
        help="knights: give cells weights up to W, to be read with --format weights",
    )
    parser.add_argument(
        "--jump", type=_whole, metavar="D", help="lizards (default: 2; metric-trap 3; pins 1)"
    )
    parser.add_argument("--max-height", type=_positive, metavar="H", help="lizards (default: 3)")


def _piece(given: str) -> str | tuple[int, ...]:
    if "," not in given:
        return given.lower()
    try:
        return tuple(map(int, given.strip("()").split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError(f"a leap is two whole numbers, not {given!r}") from None


def _file_name(path: str) -> str:
    if os.path.basename(path) in ("", "-"):
        raise argparse.ArgumentTypeError("expected the name of a file")
    return path


def _picture(path: str) -> str:
    if os.path.splitext(path)[1].lower()[1:] not in PICTURES:
        raise argparse.ArgumentTypeError("the name must end in .png, .svg or .pdf")
    return path


def _whole(given: str, least: int = 0) -> int:
    if not given.isdecimal() or len(given) > 19 or int(given) < least:
        raise argparse.ArgumentTypeError(
            f"expected a whole number from {least}, of at most 19 digits"
        )
    return int(given)


def _positive(given: str) -> int:
    return _whole(given, 1)


def _share(given: str) -> float:
    try:
        if 0 <= float(given) <= 1:
            return float(given)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("expected a number from 0 to 1")
