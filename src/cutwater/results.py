"""What all results share: they are immutable, derive their parts on first use, and pickle."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import Signature
from threading import RLock
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Part = TypeVar("Part")

# The types of a result's parts, which depend on whether its nodes have names.
if TYPE_CHECKING:
    import typing_extensions

    PerArc = typing_extensions.TypeVar("PerArc", covariant=True, default=Any)
    Marks = typing_extensions.TypeVar("Marks", covariant=True, default=Any)
    SomeArcs = typing_extensions.TypeVar("SomeArcs", covariant=True, default=Any)
    SomeNodes = typing_extensions.TypeVar("SomeNodes", covariant=True, default=Any)
else:
    PerArc, Marks, SomeArcs, SomeNodes = map(TypeVar, ("PerArc", "Marks", "SomeArcs", "SomeNodes"))


class lazy(Generic[Part]):
    """A cached property that is computed under a lock, because solvers are not thread-safe.

    Each instance has one lock, which all its lazy properties share.
    """

    def __init__(self, derive: Callable[[Any], Part]) -> None:
        self.derive = derive
        self.name = derive.__name__
        self.__doc__ = derive.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Part:
        if instance is None:
            return self  # type: ignore[return-value]
        parts = instance.__dict__
        if (name := self.name) not in parts:
            with parts.get("_lock") or parts.setdefault("_lock", RLock()):
                if name not in parts:
                    parts[name] = self.derive(instance)
        part: Part = parts[name]
        return part

    def __set__(self, instance: object, part: Part) -> None:
        """Refuse assignment. This method also makes ``help`` list the part as a property."""
        raise AttributeError(f"{self.name} cannot be set")


class cached(Generic[Part]):
    """A cached property with no lock, for a part that is safe to compute twice.

    Before Python 3.12, ``functools.cached_property`` takes a lock that all instances share.
    """

    def __init__(self, derive: Callable[[Any], Part]) -> None:
        self.derive, self.__doc__ = derive, derive.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Part:
        if instance is None:
            return self  # type: ignore[return-value]
        part = instance.__dict__[self.derive.__name__] = self.derive(instance)
        return part


class ShowsPublicParts(type):
    """A metaclass that hides a result's constructor and private names from ``help``."""

    def __dir__(cls) -> list[str]:
        return [name for name in super().__dir__() if not name.startswith("_")]

    @property
    def __signature__(cls) -> Signature:
        return Signature()


class Result(metaclass=ShowsPublicParts):
    """Base of frozen dataclasses whose ``_solver`` field holds working memory.

    A pickle carries the parts named in ``_pickled`` in place of the solver.
    """

    _pickled: ClassVar[tuple[str, ...]] = ()
    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __getstate__(self) -> dict[str, Any]:
        names = [name for name in self.__dataclass_fields__ if name != "_solver"]
        return {name: getattr(self, name) for name in (*names, *self._pickled)}


def is_read(result: Result, part: str) -> bool:
    """Whether a lazy part has been computed. ``verify`` skips large parts that nobody has read."""
    return part in vars(result)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would otherwise run often while many lists are built."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def frozen(array: Array) -> Array:
    """A read-only view that cannot be made writable again."""
    if array.dtype.kind in "biuf" and array.size:  # Five times as fast as as_strided.
        return np.asarray(array.data.toreadonly())
    return np.lib.stride_tricks.as_strided(array, writeable=False)
