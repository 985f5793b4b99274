"""Reads counts, and measures such as lengths and angles, which need not be exact."""

import operator
from contextlib import suppress
from typing import Any

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.inputs.arrays import as_array
from cutwater.results import Array


def finite_floats(given: object, what: str, most_axes: int = 1) -> Array:
    array = as_array(given, what)
    try:
        floats = array.astype(float) if array.dtype.kind in "iufO" else np.array(np.nan)
    except (TypeError, ValueError, OverflowError):
        floats = np.array(np.nan)
    if floats.ndim > most_axes or not np.isfinite(floats).all():
        form = "a finite number" if not most_axes else "made of finite numbers"
        raise InputError(f"{what} must be {form}, not {shown(given)}")
    return floats


def positive_floats(given: object, what: str, most_axes: int = 1) -> Array:
    floats = finite_floats(given, what, most_axes)
    if not (floats > 0).all():
        raise InputError(f"{what} must be above 0, not {shown(given)}")
    return floats


def read_count(given: Any, what: str, least: int) -> int:
    with suppress(TypeError):
        if not isinstance(given, bool) and (count := operator.index(given)) >= least:
            return count
    raise InputError(f"{what} must be a whole number of {least} or more, not {shown(given)}")
