"""Turns a file's bytes into plain lines, and makes errors that give the line number."""

from __future__ import annotations

import io
import re
from contextlib import contextmanager
from json import detect_encoding

from cutwater.errors import InputError
from cutwater.limits import require_at_most

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import TypeVar

    Problem = TypeVar("Problem")

BLANKS = b" \t,;"
_TO_SPACES = bytes.maketrans(BLANKS, b" " * len(BLANKS))
_MOST_TITLE_LINES = 3
FIELD = rb"[^\s,;]+"


def decode(data: bytes) -> str:
    """Decode a file, and drop what surrounds its text and what cannot be seen in it."""
    # Invalid bytes are replaced. They do no harm in a title, and are refused later on other lines.
    text = io.TextIOWrapper(io.BytesIO(data), detect_encoding(data), "replace").read()
    return visible(unwrapped(text))


def unwrapped(text: str) -> str:
    """Drop code fences, byte-order marks and a DOS end-of-file mark."""
    if "`" in text:
        text = re.sub(r"(?m)^```\w*(?=\r?$)", "", text)
    # These end lines only in a file that has no ordinary line ends. Elsewhere they are pasted.
    if not text.isascii() and not re.search(r"[\r\n]", text.strip()):
        text = re.sub("[\x85\u2028\u2029]", "\n", text)
    return text.lstrip("\ufeff").rstrip("\x1a")


def visible(text: str) -> str:
    """Drop the invisible characters that come with pasted text."""
    if text.isascii():
        return text
    return re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", re.sub("[\x85\u2028\u2029]", " ", text))


def normalised(text: str) -> str:
    """Replace typographic digits, spaces and signs with their ASCII forms."""
    if text.isascii():
        return text
    import unicodedata

    # Normalising would turn a power such as 10⁹ into 109.
    text = re.sub("[²³¹⁰-₉]+", lambda found: f"^{found[0]}", re.sub("[\u200c\u200d]", "", text))
    return unicodedata.normalize("NFKC", text).replace("\u2212", "-")


class LineError(InputError):
    """A fault on one line of a file."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


def line_error(line: int, cause: str, near: str = "") -> InputError:
    hint = " (the file is not text in UTF-8: save it as UTF-8)" if "\ufffd" in near + cause else ""
    return LineError(line, cause + hint)


def fields_of(line: bytes) -> list[bytes]:
    return line.translate(_TO_SPACES).split()


def quoted(found: bytes) -> str:
    shown = found.decode(errors="replace")
    return repr(shown if len(shown) <= 40 else shown[:37] + "...")


class Text:
    """A cursor over the lines of a file, as UTF-8 bytes. It skips blank lines."""

    def __init__(self, text: str) -> None:
        self.data = text.encode()
        self.start = 0  # Of the line read last.
        self.position = 0  # Of the next line.
        self.wordy_line = 0  # The number of the first line that is no title, if it has a word.
        self.titles: list[tuple[int, bytes]] = []  # Each skipped line, and where it starts.

    @classmethod
    def of(cls, data: bytes) -> Text:
        return cls(normalised(decode(data)))

    def error(self, cause: str, position: int | None = None) -> InputError:
        position = self.start if position is None else position
        line = self.data.count(b"\n", 0, position) + 1
        if line == self.wordy_line:
            cause += " (this line could be data, so it is not skipped: delete it if it is a title)"
        return line_error(
            line,
            cause,
            self.data[position : position + 80].partition(b"\n")[0].decode(errors="ignore"),
        )

    def ends_early(self, missing: str) -> InputError:
        return self.error(f"the input ends before {missing}", len(self.data.rstrip()))

    def remaining(self) -> int:
        return len(self.data) - self.position

    def lines(self) -> Iterator[bytes]:
        while self.position < len(self.data):
            end = self.data.find(b"\n", self.position)
            end = len(self.data) if end < 0 else end
            line = self.data[self.position : end].strip(BLANKS + b"\f\v")
            start, self.position = self.position, end + 1
            if line:
                self.start = start
                yield line

    def line(self, wanted: str) -> bytes:
        for line in self.lines():
            return line
        raise self.ends_early(wanted)

    def field(self, wanted: str) -> bytes:
        """The next field, on whichever line."""
        found = re.compile(FIELD).search(self.data, self.position)
        if not found:
            raise self.ends_early(wanted)
        self.start, self.position = found.span()
        return found[0]

    def first_line(self, marks: bytes = b"") -> bytes:
        """Skip the titles, and return the next line. A line made of ``marks`` is never a title."""
        for number, line in enumerate(self.lines()):
            if (
                number == _MOST_TITLE_LINES
                or not _is_title(line)
                or not line.translate(None, BLANKS + marks)
            ):
                if line.lower() != line.upper() and re.search(rb"[A-Za-z]{4}", line):
                    self.wordy_line = self.data.count(b"\n", 0, self.start) + 1
                return line
            self.titles.append((self.start, line))
        if self.data.strip():
            raise self.error("the input holds words but no problem: every line looks like a title")
        raise self.error("the input is empty")

    def field_at(self, position: int) -> bytes:
        found = re.compile(rb"[^ \t,;\n]*").match(self.data, position)
        return found[0] if found else b""

    def count(self, field: bytes, what: str, least: int = 0) -> int:
        if not field.isdigit() or len(field) > 100 or int(field) < least:
            raise self.error(
                f"{what} must be a whole number of {least} or more, not {quoted(field)}"
            )
        return int(field)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Add the number of the line read last to any ``InputError`` in the block."""
        try:
            yield
        except InputError as error:
            raise self.error(str(error)) from None

    def require_at_most(self, count: int, limit: int, what: str) -> None:
        with self.blamed():
            require_at_most(count, limit, what)

    def require_end(self, declared: str) -> None:
        for line in self.lines():
            raise self.error(f"there is more than {declared}: {quoted(line)}")

    @contextmanager
    def not_a_network(self) -> Iterator[None]:
        """If the block fails and the input is a DIMACS network, report that as the cause."""
        try:
            yield
        except InputError:
            if found := re.search(rb"(?m)^p\s+max\s", self.data):
                cause = "this is a DIMACS network: use `cutwater flow`, with no --format"
                raise self.error(cause, found.start()) from None
            raise


def read_below_titles(text: Text, read: Callable[[Text], Problem]) -> Problem:
    """Read a problem, and refuse it if a skipped title could have been its header.

    A title could be the header if the file is also valid with the title's numbers in front.
    """
    problem = read(text)
    numbers = [
        re.findall(r"(?<![^\Wx])(?<!\.)\d+(?![^\Wx])", title.decode(), re.A)
        for _, title in text.titles
    ]
    for index, (start, title) in enumerate(text.titles):
        header = " ".join(number for found in numbers[index:] for number in found)
        if numbers[index] and " " in header:  # Every header has two numbers or more.
            body = text.data[text.titles[-1][0] :].partition(b"\n")[2]
            try:
                read(Text(f"{header}\n{body.decode()}"))
            except InputError:
                continue
            raise text.error(
                f"{quoted(title)} could be a title or give a size: delete the line if it is a "
                "title, or keep only its numbers if they are the size",
                start,
            )
    return problem


def _is_title(line: bytes) -> bool:
    """Whether a line is a title: it has a word, and no numbers as in `8 3` or `Size: 8`."""
    if not line.translate(None, BLANKS + b"0123456789."):  # This spares compiling the patterns.
        return False
    written = line.decode()
    if re.search(
        r"(?<!\w)\d+[\s,;\ufffd]+\d|(?:[^\d\s]\s*[:=]|\bsize)\s*\d+(?![^\s,;])|^p\s",
        written,
        re.I | re.A,
    ):
        return False
    unreadable_word = "" if written[0] in "0123456789.#" else r"|\ufffd.?\ufffd"
    word = rf"[^\W\d_]{{2}}|[^\W\x00-\x7f]|^[A-Z]+\d{{3}}{unreadable_word}"
    return re.search(rf"{word}|^[-=*]{{3,}}$|^#+ +\d+$", written) is not None
