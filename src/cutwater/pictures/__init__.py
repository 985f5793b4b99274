"""Drawings of solutions, made from plain arrays."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing_extra(name: str) -> Iterator[None]:
    """Turn a failed import of the package ``name`` into advice to install the plot extra."""
    try:
        yield
    except ImportError as error:
        raise ImportError(
            f'this plot needs {name}: run pip install "cutwater[plot]", '
            'or pip install ".[plot]" in a clone',
            name=name,
        ) from error
