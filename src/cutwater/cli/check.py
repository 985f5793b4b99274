"""``cutwater check``. The rules come from the command's options, never from the solution file."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from cutwater.boards.moves import moves_of, piece_name
from cutwater.choices import LAYOUTS, METRICS, NETWORK_LAYOUTS
from cutwater.cli.files import ZIP, named_errors, opened, require_one_standard_input
from cutwater.cli.network_input import layout_of, read_file, remarks_on, uniform_costs
from cutwater.cli.output import Output
from cutwater.cli.parser import SITE_COSTS, foreign_option, key_of
from cutwater.errors import InputError, VerificationError, shown
from cutwater.formats import claims
from cutwater.formats.headed_table import typed
from cutwater.formats.layouts import board_layout, read_board
from cutwater.formats.network_file import CostFile
from cutwater.formats.records import Record, read_records
from cutwater.formats.rooms import read_rooms
from cutwater.formats.text import Text


def run(options: Namespace, output: Output) -> str:
    require_one_standard_input([options.input, options.solution, options.supplies])
    with opened(options.solution, may_be_zip=True) as data:
        if data.startswith(ZIP):
            raise InputError(
                "a workbook holds no proof, and nor does an archive: give a solution that was "
                "saved by --json"
            )
        records = read_records(data)
        for record in records:
            if record.problem != records[0].problem:
                raise record.error(
                    "all solutions in a file must be to one kind of problem: split the file"
                )
    problem = records[0].problem
    if option := foreign_option(options, "flow" if problem == "min-cost" else problem):
        raise VerificationError(f"the solution is for {problem}, which has no {option}")
    check = {"knights": _knights, "lizards": _lizards}.get(problem)
    statements = check(options, records) if check else _flow(options, records, output)
    return "".join(f"{statement}\n" for statement in statements)


def _knights(options: Namespace, records: list[Record]) -> Iterator[str]:
    record, piece = records[0], options.piece or "knight"
    moves, layout = moves_of(piece), board_layout(options.input, options.format)
    if layout not in LAYOUTS:
        raise VerificationError(f"the solution is for knights, which has no --format {layout}")
    with named_errors(options.solution):
        other_rules = _other_choice(record, "layout", LAYOUTS, layout, "--format")
        if "piece" in record.fields and claims.moves_claimed(record) != moves:
            saved = record.fields["piece"]
            leap = saved if isinstance(saved, str) else f"{abs(saved[0])},{abs(saved[1])}"
            other_rules.insert(0, f"--piece {leap}")
    _forbid(other_rules)
    with opened(options.input) as data:
        board = read_board(data, options.input, options.format, options.labels, piece)
    _require_one_each(records, 1)
    with named_errors(options.solution):
        proved = claims.check_knights(record, board)
    yield f"Proved: {proved} (piece: {piece_name(moves)}, input format: {layout})."


def _lizards(options: Namespace, records: list[Record]) -> Iterator[str]:
    metric = options.metric or METRICS[0]
    with named_errors(options.solution):
        for record in records:
            _forbid(_other_choice(record, "metric", METRICS, metric, "--metric"))
    with opened(options.input) as data:
        rooms, icpc = read_rooms(Text.of(data), metric)
    _require_one_each(records, len(rooms))
    for case, (record, room) in enumerate(zip(records, rooms, strict=True), 1):
        label = f"Case #{case}: " if icpc else ""
        with named_errors(options.solution), _labelled_faults(label):
            proved = claims.check_lizards(record, room, case, options.shortest)
        yield f"{label}Proved: {proved} (metric: {metric})."


def _flow(options: Namespace, records: list[Record], output: Output) -> Iterator[str]:
    record, layout = records[0], layout_of(options)
    if layout not in NETWORK_LAYOUTS:
        raise VerificationError(f"the solution is for flow, which has no --format {layout}")
    with named_errors(options.solution):
        if not options.format and layout == "dimacs" and record.fields.get("layout") == "judge":
            layout = "judge"  # No file fits both layouts, so the input itself decides.
        other_rules = _other_choice(record, "layout", NETWORK_LAYOUTS, layout, "--format")
        for end in ("source", "sink"):
            saved = record.names(end, record.items(end, required=False))
            if saved and set(saved) != set(getattr(options, end)):
                words = (shlex.quote(name) if name.isprintable() else shown(name) for name in saved)
                other_rules += [f"--{end} {word}" for word in words]
    for key in ("undirected", "partial"):
        is_given = getattr(options, key)
        if record.fields.get(key, is_given) != is_given:
            other_rules.append(f"no --{key}" if is_given else f"--{key}")
    given = uniform_costs(options)
    for option in SITE_COSTS:
        if (key := key_of(option)) in record.fields:
            with named_errors(options.solution):
                saved_cost = record.number(key)
            cost = given.get(option)
            if cost is None or cost.is_infinite().any() or cost.total() != saved_cost:
                other_rules.append(typed(option, record.fields[key]))
    _forbid(other_rules)
    file = read_file(options)
    output.remarks += remarks_on(file)
    _require_one_each(records, 1)
    with named_errors(options.solution):
        if isinstance(file, CostFile) != (record.problem == "min-cost"):
            raise VerificationError(
                f"the solution is for {record.problem}, and the input is not: check that the two "
                "files belong together"
            )
        if isinstance(file, CostFile):
            proved = claims.check_costs(record, file)
        else:
            proved = claims.check_flow(record, file)
    rules = [
        f"--{end} {shown(name)}" for end in ("source", "sink") for name in getattr(options, end)
    ]
    rules += ["--undirected"] * options.undirected + ["--partial"] * options.partial
    rules += [typed(option, getattr(options, key_of(option))) for option in given]
    yield f"Proved: {proved} ({' '.join(rules)})." if rules else f"Proved: {proved}."


def _other_choice(
    record: Record, key: str, choices: tuple[str, ...], chosen: str, option: str
) -> list[str]:
    saved = record.choice(key, choices) if key in record.fields else chosen
    return [] if saved == chosen else [f"{option} {saved}"]


def _forbid(other_rules: list[str]) -> None:
    if other_rules:
        raise VerificationError(
            "the solution was made with other options. To check it with those, pass "
            + " ".join(other_rules)
        )


def _require_one_each(records: list[Record], cases: int) -> None:
    if len(records) != cases:
        raise VerificationError(
            f"the solutions number {len(records)}, and the cases {cases}: the solution file needs "
            "one solution for each case of the input"
        )


@contextmanager
def _labelled_faults(label: str) -> Iterator[None]:
    try:
        yield
    except VerificationError as fault:
        raise VerificationError(f"{label}{fault}") from None
