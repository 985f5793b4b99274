"""Writes all of a command's output, or none of it."""

from __future__ import annotations

import os
import sys
from contextlib import contextmanager, suppress

from cutwater.errors import InputError

TYPE_CHECKING = False

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import BinaryIO


def exit_tidily_when_told_to() -> None:
    """Turn SIGTERM and SIGHUP into a normal exit, so that temporary files are removed."""
    import signal

    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))


def _is_same_file(path: str, other: str | int) -> bool:
    found = os.stat(path)
    if found.st_ino:
        return os.path.samestat(found, os.stat(other))
    # Some Windows drives number every file 0.
    return isinstance(other, str) and os.path.realpath(path) == os.path.realpath(other)


def print_out(text: str) -> None:
    # A file object of our own leaves nothing for the interpreter to retry as it exits.
    with open(1, "w", encoding="utf-8", closefd=False) as stdout:
        stdout.write(text)


def print_error(text: str) -> None:
    with suppress(OSError), open(2, "w", errors="backslashreplace", closefd=False) as stderr:
        stderr.write(text)


def numbered(path: str, case: int, cases: int) -> str:
    stem, suffix = os.path.splitext(path)
    return path if cases == 1 else f"{stem}-{case}{suffix}"


class _Draft:
    """A temporary file that will replace ``path``. If the command fails, the old file is kept."""

    def __init__(self, path: str) -> None:
        self.path, self.place = path, os.path.realpath(path)
        self.new = os.path.join(os.path.dirname(self.place), f".cutwater-{os.urandom(8).hex()}")
        self.old = f"{self.new}-old"
        self.moving = False

    def move_in(self) -> None:
        import shutil

        if os.path.exists(self.place):
            shutil.copymode(self.place, self.new)
            shutil.copy2(self.place, self.old)
        self.moving = True
        os.replace(self.new, self.place)

    def tidy(self, succeeded: bool) -> None:
        if self.moving and not succeeded and not os.path.exists(self.new):
            if os.path.exists(self.old):
                os.replace(self.old, self.place)
            else:
                os.remove(self.place)
        for path in (self.new, self.old):
            with suppress(FileNotFoundError, NotADirectoryError):
                os.remove(path)


class Output:
    """Collects a command's files and text, and writes all of them or none."""

    def __init__(self, *inputs: str | None) -> None:
        self.inputs: list[str | int] = [0 if path == "-" else path for path in inputs if path]
        self.drafts: list[_Draft] = []
        self.new_folders: list[str] = []
        self.remarks: list[str] = []  # Lines for standard error.
        self.succeeded = False
        self.code = 0  # The exit code, for a command whose text reports a verdict.

    def __enter__(self) -> Output:
        return self

    def __exit__(self, *_: object) -> None:
        for draft in self.drafts:
            with _blamed(draft.path):
                draft.tidy(self.succeeded)
        for folder in () if self.succeeded else reversed(self.new_folders):
            with suppress(OSError):
                os.rmdir(folder)

    def add_folder(self, path: str) -> None:
        """Make the folder and its parents, where they are missing."""
        if not os.path.exists(path):
            self.add_folder(os.path.dirname(os.path.abspath(path)))
            exit_tidily_when_told_to()
            os.mkdir(path)
            self.new_folders.append(path)

    def add(self, path: str, chunks: Iterable[bytes]) -> None:
        with _blamed(path), self._open(path) as file:
            file.writelines(chunks)

    def require_writable(self, path: str) -> None:
        """Fail now if ``path`` cannot be written, rather than after a long run."""
        if os.path.isdir(path):
            raise InputError(f"{path} is a folder: name a file")
        if not os.path.exists(path) or os.path.isfile(path):
            with Output("-") as trial:
                trial.add(path, [])

    def finish(self, text: str) -> None:
        for draft in self.drafts:
            with _blamed(draft.path):
                draft.move_in()
        if self.remarks:
            print_error("".join(f"cutwater: {remark}\n" for remark in self.remarks))
        print_out(text)
        self.succeeded = True

    def _open(self, path: str) -> BinaryIO:
        if os.path.exists(path):
            # Standard output and devices cannot be replaced.
            if _is_same_file(path, 1):
                return open(1, "wb", closefd=False)
            if not os.path.isfile(path):
                return open(path, "wb")
            if any(_is_same_file(path, other) for other in self.inputs):
                raise InputError(f"{path} is the input, and would be lost: name another file")
        draft = _Draft(path)
        if any(other.place == draft.place for other in self.drafts):
            raise InputError(f"{path} is named for two outputs: give each output a file of its own")
        exit_tidily_when_told_to()
        self.drafts.append(draft)
        return open(draft.new, "xb")


@contextmanager
def _blamed(path: str) -> Iterator[None]:
    """Make an ``OSError`` in the block name the user's file, and not the temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
