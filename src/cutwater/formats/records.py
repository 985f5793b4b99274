"""Reads the JSON objects of a solution file.

A value of the wrong type raises ``InputError``. A cell or a node that is out of range makes the
solution wrong, and raises ``VerificationError``.
"""

import json
import re
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from cutwater.errors import InputError, VerificationError, shown
from cutwater.exact.amounts import Amounts, narrowest
from cutwater.formats.numerals import exact_amounts, parse_number
from cutwater.formats.solutions import FORMAT
from cutwater.formats.text import decode
from cutwater.results import Array

_PROBLEMS = ("knights", "lizards", "flow", "min-cost")
_NEXT_OBJECT = re.compile(r"\S")


class Record:
    def __init__(self, fields: object, line: int) -> None:
        self.line = line
        if not isinstance(fields, dict):
            raise self.error(
                "a solution is a JSON object. Check the order of the files: the problem comes "
                "first, then the solution"
            )
        self.fields: dict[str, Any] = fields
        version = self.required("format")
        if type(version) is not int or version != FORMAT:
            raise self.error(f"this release reads format {FORMAT}, not format {shown(version)}")
        self.problem = self.choice("problem", _PROBLEMS)

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.line}: {cause}")

    def required(self, key: str) -> Any:
        if key not in self.fields:
            raise self.error(f'the solution has no "{key}"')
        return self.fields[key]

    def choice(self, key: str, choices: tuple[str, ...]) -> str:
        chosen = self.required(key)
        if chosen not in choices:
            raise self.error(f'"{key}" must be one of {", ".join(choices)}')
        return str(chosen)

    def number(self, key: str) -> Fraction:
        return self.amounts(key, [self.required(key)]).total()

    def confirm(self, **facts: int | Fraction) -> None:
        """Check that each of these keys, if the solution has it, holds the given value."""
        for key, fact in facts.items():
            if key in self.fields and self.number(key) != fact:
                raise VerificationError(
                    f'"{key}" is {self.fields[key]!s:.40}, but should be {fact}'
                )

    def items(self, key: str, required: bool = True) -> list[Any]:
        return self.as_list(key, self.required(key) if required else self.fields.get(key, []))

    def as_list(self, key: str, found: object) -> list[Any]:
        if not isinstance(found, list):
            raise self.error(f'"{key}" must hold a list, not {shown(found)}')
        return found

    def names(self, key: str, written: list[Any]) -> list[str]:
        """Read a list of node names as text. A name may be written as a JSON integer."""
        if set(map(type, written)) - {int, str}:
            raise self.error(f'"{key}" must hold names')
        return list(map(str, written))

    def flattened(self, key: str, rows: list[Any], width: int) -> list[Any]:
        if set(map(type, rows)) - {list} or set(map(len, rows)) - {width}:
            raise self.error(f'each item of "{key}" must be a list of {width} numbers')
        return list(chain.from_iterable(rows))

    def amounts(self, key: str, written: list[Any]) -> Amounts:
        types = set(map(type, written))
        if types - {int, str}:
            raise self.error(f'"{key}" must hold numbers')
        if str not in types:
            return Amounts(narrowest(np.array(written, object)))
        try:
            parsed = [item if type(item) is int else parse_number(item) for item in written]
            amounts = exact_amounts(np.array(parsed, object))
        except InputError as error:
            raise self.error(f'in "{key}", {error}') from None
        if amounts.infinite is not None:
            raise self.error(f'"{key}" must hold finite numbers')
        return amounts

    def indices(self, key: str, written: list[Any], limit: int, what: str) -> Array:
        """Check numbers that count from 1 to ``limit``, and return them counted from 0."""
        if set(map(type, written)) - {int}:
            raise self.error(f'each {what} in "{key}" must be a whole number')
        for extreme in (min(written), max(written)) if written else ():
            if not 1 <= extreme <= limit:
                raise VerificationError(f'"{key}" has {what} {extreme!s:.40}, outside 1 to {limit}')
        return np.array(written, np.int64) - 1

    def cells(self, key: str, rows: list[Any], cols: list[Any], shape: tuple[int, int]) -> Array:
        """Convert rows and columns that count from 1 to flat indices."""
        row, col = (
            self.indices(key, rows, shape[0], "row"),
            self.indices(key, cols, shape[1], "column"),
        )
        flat: Array = row * shape[1] + col
        return flat

    def listed_cells(self, key: str, pairs: list[Any], shape: tuple[int, int]) -> Array:
        flat = self.flattened(key, pairs, 2)
        return self.cells(key, flat[::2], flat[1::2], shape)

    def marked(self, key: str, shape: tuple[int, int], required: bool = True) -> Array:
        """A table that is True at the listed cells."""
        cells = self.listed_cells(key, self.items(key, required), shape)
        counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
        if counts.max() > 1:
            row, col = np.argwhere(counts > 1)[0] + 1
            raise VerificationError(f'"{key}" lists ({row}, {col}) twice')
        return counts > 0


def read_records(data: bytes) -> list[Record]:
    """Read every JSON object in the file. An object may span several lines."""
    text, records = decode(data), []
    # Decimals stay strings until they are read exactly.
    decoder = json.JSONDecoder(parse_float=str, parse_constant=str)
    end, line = 0, 1
    while found := _NEXT_OBJECT.search(text, end):
        start = found.start()
        line += text.count("\n", end, start)
        try:
            fields, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"line {error.lineno}: this is not JSON at column {error.colno}"
            ) from None
        except (ValueError, RecursionError):
            raise InputError(f"line {line}: a number is too long, or lists are too deep") from None
        records.append(Record(fields, line))
        line += text.count("\n", start, end)
    if not records:
        raise InputError("line 1: the solution file is empty")
    return records
