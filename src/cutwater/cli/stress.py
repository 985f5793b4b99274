"""``cutwater stress``."""

import re
from argparse import Namespace
from collections.abc import Iterator

from tqdm import tqdm

from cutwater.boards import placement
from cutwater.cli import drawing
from cutwater.cli.case_options import chosen_cases
from cutwater.cli.flow_lines import flow_lines
from cutwater.cli.output import Output, exit_tidily_when_told_to
from cutwater.contest import sampling
from cutwater.contest.cases import BoardCase, Case, IcpcCase, RoomCase
from cutwater.contest.search import SHRINKING_SECONDS, Failure, Search
from cutwater.pictures.captions import counted
from cutwater.rooms import escape

_MOST_LINES, _LONGEST_LINE = 12, 200  # Of what the program printed.
_MOST_PROBLEM_LINES, _MOST_SLOWEST_LINES, _LONGEST_DRAWN_SIDE = 100, 41, 38
_MOST_DRAWN_ROOMS = 3


def run(options: Namespace, output: Output) -> str:
    cases: Iterator[Case] = chosen_cases(sampling, options)
    for path in filter(None, (options.save, options.save_slowest)):
        output.require_writable(path)
    exit_tidily_when_told_to()
    with tqdm(desc="cutwater: testing", unit=" runs", leave=False, disable=None) as bar:

        def report(is_shrinking: bool) -> None:
            if is_shrinking:
                bar.set_description_str("cutwater: shrinking", refresh=False)
            bar.update()

        search = Search(options.program, options.timeout, report)
        first = search.first_failure(cases, options.seconds)
        if first is None:
            return _agreement(search, options, output)
        failure = search.smallest(first, cases)
    output.code = 1
    if options.save:
        output.add(options.save, [failure.case.text().encode()])
    heading = f"{failure.kind} on problem {search.tried:,} of seed {options.seed}"
    limit = f" in {SHRINKING_SECONDS} s" if search.is_out_of_time() else ""
    which = "" if failure.case is first.case else f", made as small as possible{limit}"
    return f"{heading}. Here is the problem{which}:\n\n{_account(failure, options.save)}"


def _agreement(search: Search, options: Namespace, output: Output) -> str:
    assert search.slowest is not None
    (seconds, number, case), saved = search.slowest, options.save_slowest
    if saved:
        output.add(saved, [case.text().encode()])
    return (
        f"All answers agree, on {counted(search.tried, 'problem')} of seed {options.seed}.\n"
        f"The slowest run took {seconds:.3f} s, on problem {number:,}:\n\n"
        f"{_shown(case, _MOST_SLOWEST_LINES, '--save-slowest', saved)}"
    )


def _shown(case: Case, most_lines: int, option: str, saved: str | None) -> str:
    """The problem, or just its first line if it is long."""
    text = case.text()
    if text.count("\n") <= most_lines:
        return text
    rest = "all of it is in the saved file" if saved else f"for the rest, add {option} FILE"
    return f"{text.splitlines()[0]}\n... ({rest})\n"


def _account(failure: Failure, saved: str | None) -> str:
    case, run = failure.case, failure.run
    parts = [
        f"{_shown(case, _MOST_PROBLEM_LINES, '--save', saved)}\n",
        _excerpt("Right answer:", case.judge().full_answer.splitlines(), first=True),
        _excerpt("Your answer: ", run.output.decode(errors="replace").splitlines(), first=True),
        _excerpt("Its errors:  ", run.errors.decode(errors="replace").splitlines(), first=False)
        if run.errors.strip()
        else "",
        f"The fault:    {failure.reason}\n\n{_drawing(case)}",
    ]
    return "".join(parts)


def _excerpt(title: str, lines: list[str], first: bool) -> str:
    """The first or the last lines, with no control code left for a terminal."""
    if len(lines) > _MOST_LINES:
        lines = [*lines[:_MOST_LINES], "..."] if first else ["...", *lines[-_MOST_LINES:]]
    plain = (
        re.sub(r"[^ -~]", lambda found: _escaped(found[0]), line[:_LONGEST_LINE].expandtabs())
        for line in lines or ["(nothing)"]
    )
    return title + " " + f"\n{' ' * len(title)} ".join(plain) + "\n"


def _escaped(character: str) -> str:
    return character if character.isprintable() else repr(character)[1:-1]


def _drawing(case: Case) -> str:
    if isinstance(case, BoardCase):
        is_legible = case.side <= _LONGEST_DRAWN_SIDE
        return drawing.show(placement.scene_of(case.judge().best)) if is_legible else ""
    if isinstance(case, RoomCase):
        return drawing.show(escape.scene_of(escape.solve_room(case.room(), "auto"), base=1))
    if isinstance(case, IcpcCase):
        return "\n".join(map(_drawing, case.rooms)) if len(case.rooms) <= _MOST_DRAWN_ROOMS else ""
    if len(case.arcs) > _MOST_PROBLEM_LINES:
        return ""
    return "A maximum flow, and a minimum cut:\n" + flow_lines(case.flow(), cut=True, paths=True)
