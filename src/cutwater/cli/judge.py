"""``cutwater judge``: on its own, as a testlib checker, or as an ICPC output or input validator."""

import os
from argparse import Namespace
from html import escape

from cutwater.calls.costs.cost_results import solve_supplies
from cutwater.calls.flows.flow import solve_instance
from cutwater.choices import LAYOUTS, NETWORK_LAYOUTS, require_choice
from cutwater.cli.case_options import limits_of
from cutwater.cli.files import opened, require_one_standard_input
from cutwater.cli.network_input import read_file
from cutwater.cli.output import Output, print_error
from cutwater.cli.parser import LIMITS, given_options
from cutwater.contest.validator import fault_in_test
from cutwater.contest.verdicts import BoardJudge, FlowJudge, Judge, RoomJudge, Unreadable
from cutwater.errors import InputError, VerificationError
from cutwater.formats.layouts import read_board
from cutwater.formats.network_file import CostFile
from cutwater.formats.rooms import read_rooms
from cutwater.formats.text import Text

# Testlib's verdicts: the exit code, the words before the message, and the outcome in XML.
_ACCEPTED, _WRONG = (0, "ok", "accepted"), (1, "wrong answer", "wrong-answer")
_UNREADABLE, _FAILED = (2, "wrong output format", "presentation-error"), (3, "FAIL", "fail")
_ICPC_ACCEPTED, _ICPC_WRONG = 42, 43


def run(options: Namespace, output: Output) -> str:
    files = options.files
    if (options.testset, options.group) != (None, None) and not options.testlib:
        raise InputError("--testset and --group are for a testlib checker: add --testlib")
    if options.appes and not (options.testlib and len(files) == 4):
        raise InputError("-appes goes after the REPORT file of --testlib")
    if options.input_validator:
        return _as_input_validator(options, output)
    for option in given_options(options, LIMITS):
        raise InputError(f"{option} limits a test: it is for --input-validator")
    if options.testlib:
        return _as_checker(options, files, output)
    if options.icpc_validator:
        return _as_validator(options, files, output)
    if len(files) != 2:
        raise InputError(
            "judge takes two files, INPUT and OUTPUT, unless it is given --testlib, "
            "--icpc-validator or --input-validator"
        )
    require_one_standard_input(files)
    judge = _judge(options)
    if fault := _fault_in(files[1], judge):
        raise fault
    return f"Accepted: {judge.answer}\n"


def _as_checker(options: Namespace, files: list[str], output: Output) -> str:
    if len(files) not in (3, 4):
        raise InputError("a testlib checker takes INPUT OUTPUT ANSWER [REPORT [-appes]]")
    require_one_standard_input(files)
    try:
        judge = _trusted_judge(options, files[2])
        fault = _fault_in(files[1], judge)
        verdict = _UNREADABLE if isinstance(fault, Unreadable) else _WRONG if fault else _ACCEPTED
        message = str(fault or judge.answer)
    except InputError as error:
        verdict, message = _FAILED, str(error)
    output.code, words, outcome = verdict
    if options.appes:
        report = f'<?xml version="1.0" encoding="utf-8"?><result outcome="{outcome}">'
        legal = "".join(mark if mark.isprintable() else " " for mark in message)
        output.add(files[3], [f"{report}{escape(legal, quote=False)}</result>\n".encode()])
    elif len(files) == 4:
        output.add(files[3], [f"{message}\n".encode(errors="backslashreplace")])
    print_error(f"{words} {message}\n")
    return ""


def _as_validator(options: Namespace, files: list[str], output: Output) -> str:
    files, flags = files[:3], files[3:]
    if len(files) != 3 or not os.path.isdir(files[2]):
        raise InputError("a validator takes INPUT ANSWER FEEDBACK_DIR, and that folder must exist")
    require_one_standard_input([*files, "-"])
    judge = _trusted_judge(options, files[1], flags)
    fault = _fault_in("-", judge, flags)
    output.code, message = (_ICPC_WRONG, fault) if fault else (_ICPC_ACCEPTED, judge.answer)
    feedback = f"{'rejected' if fault else 'accepted'}: {message}\n"
    output.add(os.path.join(files[2], "judgemessage.txt"), [feedback.encode()])
    return ""


def _as_input_validator(options: Namespace, output: Output) -> str:
    if options.files:
        raise InputError("--input-validator reads the test from standard input: write < FILE")
    if options.undirected or options.source or options.sink:
        raise InputError("--input-validator checks numbered, directed networks: give only limits")
    limits = limits_of(options)
    with opened("-", unpack=False) as data:
        fault = fault_in_test(data, limits)
    output.code = _ICPC_WRONG if fault else _ICPC_ACCEPTED
    if fault:
        print_error(f"cutwater: invalid test: {fault}\n")
    return ""


def _trusted_judge(options: Namespace, answer: str, flags: list[str] | None = None) -> Judge:
    """Build the judge, and check the jury's answer. A wrong one is not the contestant's fault."""
    judge = _judge(options)
    if fault := _fault_in(answer, judge, flags, unpack=True):
        raise InputError(f"the jury's answer is wrong: {fault}")
    return judge


def _fault_in(
    path: str, judge: Judge, flags: list[str] | None = None, unpack: bool = False
) -> VerificationError | None:
    """The first fault in an answer. ``flags`` are the further arguments of an ICPC validator.

    Only the jury's answer is unpacked, as a contestant's few bytes could unpack to gigabytes.
    """
    try:
        with opened(path, unpack) as answer:
            if flags is not None and isinstance(judge, RoomJudge) and judge.icpc:
                judge.judge_words(answer, flags)
            else:
                judge.judge(answer)
    except InputError as error:
        return Unreadable(str(error))
    except VerificationError as fault:
        return fault
    return None


def _judge(options: Namespace) -> Judge:
    if options.format:
        layouts = NETWORK_LAYOUTS if options.problem == "flow" else LAYOUTS
        require_choice(options.format, layouts, "--format")
    if options.problem == "flow":
        file = read_file(options)
        if isinstance(file, CostFile):
            return FlowJudge(solve_supplies(file.network, file.supplies, file.is_partial))
        return FlowJudge(solve_instance(file.instance, options.method))
    with opened(options.input) as data:
        if options.problem == "lizards":
            rooms, icpc = read_rooms(Text.of(data), options.metric or "euclidean")
            return RoomJudge(rooms, icpc, options.method)
        piece = options.piece or "knight"
        board = read_board(data, options.input, options.format, options.labels, piece)
    return BoardJudge(board, options.method)
