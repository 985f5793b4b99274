"""Reads the input, and writes all of the output or none of it."""

from __future__ import annotations

import os
import stat
import sys
from contextlib import contextmanager, suppress

from cutwater.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_GZIP_MAGIC = b"\x1f\x8b"


@contextmanager
def opened(path: str) -> Iterator[bytes]:
    """The bytes of a file, or of standard input for ``-``. Errors in the block name the file."""
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read()
    except OSError as error:
        raise InputError(f"{'standard input' if path == '-' else path}: {error.strerror}") from None
    with named_errors(path):
        yield _unzipped(data) if data.startswith(_GZIP_MAGIC) else data


@contextmanager
def named_errors(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(str(error) if path == "-" else f"{path}: {error}") from None


def _unzipped(data: bytes) -> bytes:
    import gzip
    import zlib

    try:
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error):
        raise InputError("this gzip file is damaged or cut short") from None


def _exit_tidily_when_terminated() -> None:
    """By default that signal, which `timeout` sends, would leave drafts behind."""
    import signal

    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def numbered(path: str, case: int, cases: int) -> str:
    stem, suffix = os.path.splitext(path)
    return path if cases == 1 else f"{stem}-{case}{suffix}"


class Output:
    """Files are written beside their places, and moved in once everything has succeeded."""

    def __init__(self, input_path: str) -> None:
        self.input_path = input_path
        self.drafts: dict[str, str] = {}

    def __enter__(self) -> Output:
        return self

    def __exit__(self, *_: object) -> None:
        for draft in self.drafts.values():
            with suppress(FileNotFoundError):
                os.remove(draft)

    def add(self, path: str, chunks: Iterable[bytes]) -> None:
        try:
            self._write(path, chunks)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from None

    def finish(self, text: str) -> None:
        # A file object of our own leaves nothing for the interpreter to retry as it exits.
        with open(1, "w", encoding="utf-8", closefd=False) as stdout:
            stdout.write(text)
        for place, draft in self.drafts.items():
            os.replace(draft, place)

    def _write(self, path: str, chunks: Iterable[bytes]) -> None:
        old = os.stat(path) if os.path.exists(path) else None
        is_stdout = old is not None and os.path.samestat(old, os.stat(1))
        if is_stdout or (old and not stat.S_ISREG(old.st_mode)):  # These cannot be replaced.
            with open(1 if is_stdout else path, "wb", closefd=not is_stdout) as device:
                device.writelines(chunks)
            return
        if old and os.path.samestat(old, os.stat(0 if self.input_path == "-" else self.input_path)):
            raise InputError(f"{path} is the input, and would be lost: name another file")
        place = os.path.realpath(path)
        if place in self.drafts:
            raise InputError(f"{path} is named for two outputs")
        draft = os.path.join(os.path.dirname(place), f".cutwater-{os.urandom(8).hex()}")
        _exit_tidily_when_terminated()
        self.drafts[place] = draft
        with open(draft, "xb") as file:
            file.writelines(chunks)
        if old:
            os.chmod(draft, stat.S_IMODE(old.st_mode))
