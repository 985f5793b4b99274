"""Titles that could pass for a part of the problem."""

import pytest

from cutwater import InputError
from cutwater.formats.layouts import read_board


def shape_of(text, layout=None, labels=None):
    return read_board(text.encode(), "board", layout, labels, "knight").shape


def test_a_title_that_names_a_larger_board():
    assert shape_of("3x3 board\n3 1\n2 2\n") == (3, 3)
    with pytest.raises(InputError, match=r"a title or give a size: .* n = 3"):
        shape_of("8x8 board\n3 1\n2 2\n")


def test_spaced_words_above_numbered_columns():
    assert shape_of("a b c\n4 2 3\n5 6 9\n", "csv", "columns") == (2, 3)
    with pytest.raises(InputError, match="could be the headings"):
        shape_of("my nice board\n1 2 3\n5 6 9\n", "csv", "columns")
