"""``Nodes``: the index that reads a user's values for nodes, and hands values back."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutwater.errors import InputError, listing, shown
from cutwater.exact.amounts import Amounts
from cutwater.exact.combining import with_changes
from cutwater.inputs.arrays import as_array, columns_of_table, without_first_column
from cutwater.inputs.headings import DEMAND, NODE, NUMBER, SUPPLY, role_of
from cutwater.inputs.labels import BY_POSITION, index_of, labels_of
from cutwater.inputs.node_numbers import read_nodes
from cutwater.inputs.numbers import read_column, read_vector
from cutwater.inputs.tables import headings_of, read_pairs
from cutwater.model.names import Names, distinct_names
from cutwater.proofs.handed import claimed_indices, claimed_marks
from cutwater.results import Array, frozen

_BY_WHOLE_NAME = (
    "pass a dict whose keys are the whole names, or a Series whose index has the same parts, as in "
    'table.set_index(["site", "week"])["amount"]'
)


@dataclass(eq=False)
class Nodes:
    """``count`` nodes, which go by their ``names`` or else by their numbers.

    ``noun`` is what messages call one of them. If ``is_ordered``, the user knows the order of the
    names, as with the labels of a table, and so may give values as a plain list.
    """

    count: int
    names: Names | None = None
    noun: str = "node"
    is_ordered: bool = False

    @classmethod
    def labelled(cls, labels: Any, count: int, what: str, noun: str) -> Nodes:
        """The rows or the columns of the matrix ``what``. ``labels`` is None if it has none."""
        if labels is None:
            return cls(count, None, noun)
        keys = labels if isinstance(labels, list) else labels.tolist()
        return cls(count, distinct_names(keys, what), noun, is_ordered=True)

    @classmethod
    def keys_of(cls, given: object, what: str) -> Nodes:
        """The nodes that are the keys of ``given``."""
        if (pairs := keyed(given, what)) is None:
            raise _needs_names(what, "node")
        return cls(len(pairs[0]), distinct_names(pairs[0], what))

    def name(self, node: int) -> Any:
        return int(node) if self.names is None else self.names.of([node])[0]

    def title(self, node: int) -> str:
        return f"{self.noun} {shown(self.name(node))}"

    def keys(self) -> list[Any] | None:
        """The names in order, or None if the nodes go by number."""
        return None if self.names is None else list(self.names.listed.tolist())

    def numbers(self, keys: Sequence[Any], what: str) -> Array:
        """The numbers of the nodes with these keys. In errors, ``what`` describes one key."""
        if self.names is None:
            return read_nodes(keys, self.count, what, what)[0]
        return self.names.numbers(keys, what, self.noun)

    def numbers_of(self, names: Names, what: str) -> Array:
        """Renumber another list of names. ``what`` is the argument whose keys these nodes are."""
        assert self.names is not None
        listed = names.listed.tolist()
        places = list(map(self.names.number, listed))
        if None in places:
            missing = shown(listed[places.index(None)])
            raise InputError(f"{missing} is missing from {what}: give each node a number there")
        return np.array(places, np.int32)

    def read(self, given: object, what: str, one: str, default: Amounts | None = None) -> Amounts:
        """Read a number for each node: one for all, a list, or numbers by key.

        With a ``default``, numbers by key may leave nodes out. In errors, ``what`` names the
        argument, and ``one`` names one of its numbers.
        """
        if isinstance(given, Amounts):
            return given
        if (pairs := self.keyed(given, what)) is None:
            if self.names is not None and np.iterable(given):
                self.require_ordered(what)
            return read_vector(given, self.count, what, lambda at: f"the {one} of {self.title(at)}")
        nodes = self.places(pairs[0], what, index_of(given) is not None, default is None)
        amounts = read_column(pairs[1], lambda at: self.title(nodes[at]), one, what)
        if default is None:
            return amounts[nodes.argsort()]
        return replace(with_changes(default, nodes, amounts), float_type=amounts.float_type)

    def keyed(self, given: object, what: str) -> tuple[list[Any], Any] | None:
        """The keys and the values of ``given``, or None if it does not go by key."""
        is_wide = not isinstance(given, Mapping) and len(headings_of(given)) > 2
        if not is_wide or not (compound := _first_tuple(self.keys() or ())):
            return keyed(given, what, self.names is not None)
        with suppress(InputError):  # Unless one column holds whole names, others may hold parts.
            if (pairs := keyed(given, what, True)) is None or _first_tuple(pairs[0]):
                return pairs
        raise InputError(
            f"names such as {shown(compound)} have several parts, and the table of {what} does "
            f"not show which columns hold them: {_BY_WHOLE_NAME}"
        )

    def require_ordered(self, what: str) -> None:
        """Refuse a plain list if the user cannot know the order of the nodes."""
        if self.names is not None and not self.is_ordered:
            raise _needs_names(what, self.noun)

    def places(self, keys: Sequence[Any], what: str, has_index: bool, is_whole: bool) -> Array:
        """The nodes with these keys, of which none may repeat, and with ``is_whole`` none lack."""
        if self.names is not None and len(keys) == self.count and _are_same(keys, self.keys()):
            return np.arange(self.count, dtype=np.int32)
        hint = f", or {BY_POSITION}" * (has_index and (self.names is None or self.is_ordered))
        try:
            nodes = self.numbers(keys, f"in {what}, the key")
        except InputError as error:
            lacks_parts = _first_tuple(self.keys() or ()) and not _first_tuple(keys)
            remedy = _BY_WHOLE_NAME if lacks_parts else "correct that key"
            raise InputError(f"{error}: {remedy}{hint}") from None
        counts = np.bincount(nodes, minlength=self.count)
        if counts.max(initial=0) > 1:
            title = self.title(int(counts.argmax()))
            raise InputError(f"{what} has {title} twice: keep one entry, or add them up{hint}")
        if is_whole and len(nodes) < self.count:
            title = self.title(int(counts.argmin()))
            raise InputError(f"{what} has no entry for {title}: add one{hint}")
        return nodes

    def marked(self, marks: Array) -> Array | frozenset[Any]:
        """A set of nodes as a result shows it: a read-only mask, or a frozenset of names."""
        return frozen(marks) if self.names is None else frozenset(self.names.of(marks))

    def listed(self, nodes: Array) -> Array | list[Any]:
        """A list of nodes as a result shows it: a read-only array, or a list of names."""
        return frozen(nodes) if self.names is None else self.names.of(nodes)

    def claimed_marks(self, handed: Any, what: str) -> Array:
        """Take back what ``marked`` gave, so that it can be checked."""
        if self.names is None:
            return claimed_marks(handed, (self.count,), what)
        marks = np.zeros(self.count, bool)
        marks[self.claimed_numbers(handed, what)] = True
        return marks

    def claimed_numbers(self, handed: Any, what: str) -> Array:
        """Take back what ``listed`` gave, so that it can be checked."""
        if (names := self.names) is not None:
            handed = [-1 if (number := names.number(name)) is None else number for name in handed]
        return claimed_indices(handed, self.count, what)


def _first_tuple(names: Sequence[Any]) -> tuple[Any, ...] | None:
    return next((name for name in names if isinstance(name, tuple)), None)


def _are_same(keys: Sequence[Any], names: Any) -> bool:
    return all(map(operator.is_, keys, names))


def _needs_names(what: str, noun: str) -> InputError:
    return InputError(
        f"the {noun}s have names, so {what} must map names to numbers: pass a dict, a Series "
        "indexed by the names, or rows of (name, number)"
    )


def keyed(given: Any, what: str, takes_rows: bool = True) -> tuple[list[Any], Any] | None:
    """The keys and the values of a mapping, a labelled column or a table of (name, number).

    Returns None for anything else. Unless ``takes_rows``, a table needs headings.
    """
    if given is None or (type(given) is np.ndarray and given.ndim < 2):
        return None
    if isinstance(given, Mapping):
        return list(given), list(given.values())
    if (index := index_of(given)) is not None:
        return index.tolist(), as_array(given, what)
    if isinstance(given, list | tuple):
        is_table = bool(given) and isinstance(given[0], list | tuple | Mapping)
    else:
        is_table = (
            len(getattr(given, "shape", ())) == 2
            and max(given.shape[1], len(headings_of(given))) > 1
        )
    if not is_table or not (takes_rows or labels_of(given)):
        return None
    # A supply and a demand differ only in sign, so another heading could mean either.
    role, headings = role_of(what, (SUPPLY, DEMAND)), headings_of(given)
    is_headed = any(isinstance(heading, str) for heading in headings)
    if role and is_headed and not any(role_of(heading, [role]) for heading in headings):
        raise InputError(
            f"{what} is a table with the headings {listing(list(headings))}: rename the column of "
            f"{what} to {role.headings[0]!r}"
        )
    keys, values = read_pairs(given, (NODE, role or NUMBER), what)
    return keys if isinstance(keys, list) else keys.tolist(), values


def keyed_rows(given: Any, what: str, takes_rows: bool) -> tuple[list[Any], Any] | None:
    """As ``keyed``, but each key has a row of numbers.

    A table's keys are in its first column if that holds text or is headed as the nodes. Otherwise
    they are the labels of its rows.
    """
    labels = labels_of(given)
    if not labels or len(labels.axes) != 2:
        pairs = keyed(given, what, takes_rows)
        if pairs and any(isinstance(row, Mapping) for row in pairs[1]):
            raise InputError(
                f"{what} holds a dict for each node: give lists, or pass "
                f'pd.DataFrame.from_dict({what}, orient="index")'
            )
        return pairs
    index, headings = labels.axes
    if columns := columns_of_table(given, what):
        keys, are_nodes = columns[0], [role_of(heading, (NODE,)) for heading in headings]
        if are_nodes[0] or (len(keys) and isinstance(keys[0], str)):
            rows = columns[1] if len(columns) == 2 else without_first_column(given)
            return keys if isinstance(keys, list) else keys.tolist(), rows
        if index is None or any(are_nodes):
            raise InputError(
                f"it is not clear which node each row of {what} is for: put the nodes in the first "
                f"column and head it 'node', or {BY_POSITION}"
            )
    return None if index is None else (index.tolist(), given)
