"""``cutwater check``."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from cutwater.boards.moves import piece_name
from cutwater.choices import LAYOUTS, METRICS
from cutwater.cli.files import Output, named_errors, opened
from cutwater.errors import InputError, VerificationError
from cutwater.formats import claims
from cutwater.formats.dimacs import read_dimacs
from cutwater.formats.layouts import default_layout, read_board
from cutwater.formats.records import Record, read_records
from cutwater.formats.rooms import read_rooms
from cutwater.formats.text import Text


def run(options: Namespace, output: Output) -> str:
    if options.input == options.solution == "-":
        raise InputError("only one of the two files can be standard input")
    with opened(options.solution) as data:
        records = read_records(data)
        for record in records:
            if record.problem != records[0].problem:
                raise record.error("all solutions in a file must be to one kind of problem")
    check = {"knights": _knights, "lizards": _lizards, "flow": _flow}[records[0].problem]
    return "".join(f"{statement}\n" for statement in check(options, records))


def _knights(options: Namespace, records: list[Record]) -> Iterator[str]:
    with named_errors(options.solution):
        layout = records[0].choice("layout", LAYOUTS, default_layout(options.input))
        piece = claims.piece_of(records[0])
    with opened(options.input) as data:
        board = read_board(data, layout, piece)
    _require_one_each(records, 1)
    with named_errors(options.solution):
        proved = claims.check_knights(records[0], board)
    yield f"Proved: {proved} (piece: {piece_name(board.moves)}, input format: {layout})."


def _lizards(options: Namespace, records: list[Record]) -> Iterator[str]:
    with opened(options.input) as data:
        rooms, icpc = read_rooms(Text(data), METRICS[0])
    _require_one_each(records, len(rooms))
    for case, (record, room) in enumerate(zip(records, rooms, strict=True), 1):
        label = f"Case #{case}: " if icpc else ""
        with named_errors(options.solution), _labelled_faults(label):
            room.metric = record.choice("metric", METRICS, METRICS[0])
            proved = claims.check_lizards(record, room, case)
        yield f"{label}Proved: {proved} (metric: {room.metric})."


def _flow(options: Namespace, records: list[Record]) -> Iterator[str]:
    with opened(options.input) as data:
        file = read_dimacs(Text(data))
    _require_one_each(records, 1)
    with named_errors(options.solution):
        proved = claims.check_flow(records[0], file)
    yield f"Proved: {proved}."


def _require_one_each(records: list[Record], cases: int) -> None:
    if len(records) != cases:
        raise VerificationError(f"the solutions number {len(records)}, and the cases {cases}")


@contextmanager
def _labelled_faults(label: str) -> Iterator[None]:
    try:
        yield
    except VerificationError as fault:
        raise VerificationError(f"{label}{fault}") from None
