"""Reads the command's input files, which may be compressed."""

from __future__ import annotations

from contextlib import contextmanager

from cutwater.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

ZIP = b"PK\3\4"  # An .xlsx workbook is a zip archive too.
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\0": "lzma"}


@contextmanager
def opened(path: str, unpack: bool = True, may_be_zip: bool = False) -> Iterator[bytes]:
    """The bytes of a file, or of standard input for ``-``. Errors in the block name the file."""
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read()
    except OSError as error:
        raise InputError(f"{'standard input' if path == '-' else path}: {error.strerror}") from None
    with named_errors(path):
        yield _unpacked(data, may_be_zip) if unpack else data


@contextmanager
def named_errors(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(str(error) if path == "-" else f"{path}: {error}") from None


def require_one_standard_input(paths: Sequence[str | None]) -> None:
    if paths.count("-") > 1:
        raise InputError("only one of the files can be standard input")


def _unpacked(data: bytes, may_be_zip: bool) -> bytes:
    for magic, module in _COMPRESSORS.items():
        if data.startswith(magic):
            import lzma
            import zlib

            try:
                data = __import__(module).decompress(data)
            except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError):
                raise InputError("this compressed file is damaged or cut short") from None
    if data.startswith(_OFFICE_CONTAINER):
        raise InputError(
            "this is an .xls workbook, or a workbook with a password: save it as "
            + (".xlsx, with no password" if may_be_zip else "CSV")
        )
    if data.startswith(ZIP) and not may_be_zip:
        raise InputError("this is a zip archive: unpack it, or if it is a workbook, save it as CSV")
    if data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:257]:
        raise InputError("this is a tar archive: unpack it")
    return data
