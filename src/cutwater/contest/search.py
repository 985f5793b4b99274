"""Tries a program on problem after problem, and shrinks one on which it fails."""

from __future__ import annotations

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from cutwater.contest.cases import Case
from cutwater.contest.program import MOST_OUTPUT, Run, run_program
from cutwater.errors import VerificationError

WRONG, CRASH, TIME_OUT = "Wrong answer", "Crash", "Time-out"

SHRINKING_SECONDS = 60
# A wrong answer can get stuck at a large problem, so up to this many more problems are tried in
# the hope of one that shrinks further.
_MORE_PROBLEMS = 150
# While shrinking a time-out, the limit is _SLOWDOWN times the quickest run, or _LEAST_SECONDS.
_SLOWDOWN, _LEAST_SECONDS = 10, 0.5


class Failure(NamedTuple):
    kind: str
    reason: str
    case: Case
    run: Run


class Timed(NamedTuple):
    seconds: float
    number: int  # Of the problem, from 1.
    case: Case


class Search:
    """Runs a program on problems. ``report(is_shrinking)`` is called before each run."""

    def __init__(self, command: list[str], limit: float, report: Callable[[bool], object]) -> None:
        self.command, self.limit, self.report = command, limit, report
        self.tried, self.shortest = 0, limit
        self.deadline = 0.0  # For shrinking.
        self.slowest: Timed | None = None  # Of the runs so far.

    def first_failure(self, cases: Iterator[Case], seconds: float) -> Failure | None:
        end = time.monotonic() + seconds
        while not self.tried or time.monotonic() < end:
            self.tried += 1
            self.report(False)
            if failure := self._attempt(next(cases), self.limit):
                return failure
        return None

    def smallest(self, first: Failure, cases: Iterator[Case]) -> Failure:
        """Shrink a failure until no simpler variant fails in the same way, or time runs out."""
        self.deadline = time.monotonic() + SHRINKING_SECONDS
        if first.kind == TIME_OUT:
            quick = _SLOWDOWN * self.shortest if self.tried > 1 else 0
            case = self._shrunk(first, min(max(quick, _LEAST_SECONDS), self.limit)).case
            again = None if case is first.case else self._attempt(case, self.limit)
            if again and again.kind == TIME_OUT:
                return again
        best = self._shrunk(first, self.limit)
        for case in islice(cases, _MORE_PROBLEMS):
            if first.kind != WRONG or best.case.is_small() or self.is_out_of_time():
                break
            self.report(True)
            if (other := self._attempt(case, self.limit)) and other.kind == WRONG:
                best = min(best, self._shrunk(other, self.limit), key=lambda one: one.case.size())
        return best

    def is_out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    def _shrunk(self, failure: Failure, limit: float) -> Failure:
        seen, place = {failure.case.text()}, 0
        while True:
            # Variants like those that have just passed are likely to pass again, so they go last.
            later, earlier = (enumerate[Case](failure.case.simpler()) for _ in range(2))
            for index, case in chain(islice(later, place, None), islice(earlier, place)):
                if self.is_out_of_time():
                    return failure
                if (text := case.text()) not in seen:
                    seen.add(text)
                    self.report(True)
                    if (found := self._attempt(case, limit)) and found.kind == failure.kind:
                        failure, place = found, index
                        break
            else:
                return failure

    def _attempt(self, case: Case, limit: float) -> Failure | None:
        run = run_program(self.command, case.text(), limit)
        self.shortest = min(self.shortest, run.seconds)
        if self.slowest is None or run.seconds > self.slowest.seconds:
            self.slowest = Timed(run.seconds, self.tried, case)
        if max(len(run.output), len(run.errors)) > MOST_OUTPUT:
            return Failure(TIME_OUT, f"it printed over {MOST_OUTPUT >> 20} MB", case, run)
        if run.code is None:
            return Failure(TIME_OUT, f"it was still running after {limit:g} s", case, run)
        if run.code:
            return Failure(CRASH, _ending(run.code), case, run)
        judge = case.judge()
        try:
            judge.judge(run.output)
        except VerificationError as fault:
            return Failure(WRONG, str(fault), case, run)
        return None


def _ending(code: int) -> str:
    with suppress(ValueError):
        return f"it was killed by {signal.Signals(-code).name}"
    return f"it exited with code {code}"
