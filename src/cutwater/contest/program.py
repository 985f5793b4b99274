"""Runs the program under test once, and leaves none of its processes behind."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import IO, NamedTuple

from cutwater.errors import InputError, shown

MOST_OUTPUT = 16 << 20  # Bytes. The longest right answer is under a megabyte.
_POLL_SECONDS = 0.004


class Run(NamedTuple):
    code: int | None  # None if it was stopped, for its time or its output.
    output: bytes
    errors: bytes
    seconds: float


def run_program(command: list[str], given: str, limit: float) -> Run:
    # Use files, because reading a pipe would wait for every process that inherits it.
    with (
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        stdin.write(given.encode())
        stdin.seek(0)
        start, code = time.monotonic(), None
        try:
            process = subprocess.Popen(
                command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
            )
        except OSError as error:
            hint = ""
            if " " in command[0]:
                hint = ". There is no shell: pass the program and each argument as separate words"
            if os.path.isfile(command[0]):
                hint = (
                    ". Name a program in this folder as ./NAME, and put a script after its "
                    "interpreter"
                )
            raise InputError(f"cannot run {shown(command[0])}: {error.strerror}{hint}") from None
        try:
            while code is None and time.monotonic() - start < limit:
                with suppress(subprocess.TimeoutExpired):
                    code = process.wait(_POLL_SECONDS)
                if max(_length(stdout), _length(stderr)) > MOST_OUTPUT:
                    break
        finally:
            _kill(process)
        return Run(code, _read(stdout), _read(stderr), time.monotonic() - start)


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _length(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _read(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read(MOST_OUTPUT + 1)
