"""Decides which column of a table has which role, for DataFrames and for CSV files alike.

The rules are closed, so that an unknown heading cannot give a wrong answer:

1. A column has a role because the user named it, or because its heading is on the list. The
   exceptions are small tables, which ``_find_keys`` and ``_find_third`` read.
2. A guarded role never takes its default while an unread column holds a number.
3. An unread column of numbers is refused if its heading mentions a role.
4. Any other column is passed through.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from cutwater.errors import InputError, listing, shown
from cutwater.inputs.headings import (
    CAPACITY,
    COST,
    DEMAND,
    HEAD,
    LEFTOVER_COSTS,
    LOWER,
    NODE,
    SUPPLY,
    TAIL,
    Role,
    is_plan,
    mentioned,
    role_of,
)
from cutwater.results import Array

_NUMERAL = re.compile(r"\W*(?:\d|inf(?:inity)?$)", re.I)  # As in 5, -1.5, $5 and 5 kg.


class Table(NamedTuple):
    """The ``columns`` of a table, with a heading for each. A table with none has 0, 1 and so on.

    The last ``levels`` columns are those of a pandas index. If not ``is_ordered``, the place of a
    column says nothing about its role.
    """

    headings: Sequence[Any]
    columns: Sequence[Any]
    levels: int = 0
    is_ordered: bool = True


class Form(NamedTuple):
    """The roles in one kind of table.

    The ``keys`` are required, and the ``amounts`` are optional. Rule 2 holds for the ``guarded``
    roles. ``third`` is the role of a lone column beside the keys.
    """

    keys: tuple[Role, ...]
    amounts: tuple[Role, ...] = ()
    guarded: tuple[Role, ...] = ()
    third: Role | None = None


# Costs are guarded only by the calls that use them, which look at ``Columns.may_be_costs``.
EDGES = Form((TAIL, HEAD), (CAPACITY, LOWER, COST), (CAPACITY,), CAPACITY)
SITES = Form((NODE,), (SUPPLY, DEMAND, CAPACITY, *LEFTOVER_COSTS), (SUPPLY, DEMAND, CAPACITY))


class Choices(NamedTuple):
    """What the user has said about a table's columns.

    ``named`` has the heading of each role that was named, or a list of them for a key that spans
    several columns. A role is in ``apart`` if the user gave its numbers separately, or said that
    there are none.
    """

    named: Mapping[Role, Hashable | list[Any]] = {}
    apart: Collection[Role] = ()
    ignored: Sequence[Hashable] = ()


class Advice:
    """Says what to type to get past a refusal. This base is for calls that have no such options."""

    def naming(self, role: Role, heading: Hashable) -> str:
        """How to give a role to the column with this heading."""
        return f"rename it to {role.headings[0]!r}"

    def ignoring(self, headings: Sequence[Hashable]) -> str:
        """How to ignore the columns with these headings."""
        return f"drop the {_titles(headings)}"

    def naming_keys(self, roles: Sequence[Role]) -> str:
        """How to name the required columns."""
        return f"head them {' and '.join(repr(role.headings[0]) for role in roles)}"


class Columns(NamedTuple):
    """The place of each role's column, and the headings of the columns that are passed through.

    If there are no costs, ``may_be_costs`` has the headings of the numbers that could be them.
    ``parts`` has the places of all the columns of each key, of which ``places`` has the first.
    """

    places: dict[Role, int]
    unread: tuple[Hashable, ...]
    may_be_costs: tuple[Hashable, ...]
    parts: dict[Role, list[int]]


def find_columns(table: Table, form: Form, choices: Choices, advice: Advice) -> Columns:
    """Give the columns their roles, or raise ``InputError`` if the table could be misread."""
    headings = table.headings
    named = {role: _named_places(role, name, headings) for role, name in choices.named.items()}
    places, free = _by_headings(table, form, named, choices, advice)
    _find_keys(table, form, places, free, advice)
    parts = {key: named.get(key, [places[key]]) for key in form.keys}
    settled = {*places, *choices.apart}
    third = None if form.third in settled else _find_third(table, form, places, free)
    free = [place for place in free if place != third and not is_plan(headings[place])]
    lacks_costs = COST in form.amounts and COST not in settled
    refusal = _Refusal(table, form, choices, advice)

    if form.third and third is not None:
        if hints := [role for role in mentioned(headings[third]) if role is not form.third]:
            fault = f"the column {shown(headings[third])} is headed like the {hints[0].noun}, but "
            raise refusal(f"{fault}stands where the {form.third.noun} go", form.third, [third])
        places[form.third] = third
    # Choosing a role answers any doubt about it. On an edge, a demand could only be a lower bound.
    excused = {*choices.named, *choices.apart, *[COST] * lacks_costs}
    excused |= {SUPPLY, DEMAND} if LOWER in excused else set()
    for place in free:
        hints = [role for role in mentioned(headings[place]) if role not in excused]
        if hints and has_numbers(table.columns[place]):
            fault = f"the column {shown(headings[place])} is not read, but is headed like the "
            raise refusal(fault + hints[0].noun, None if hints[0] in places else hints[0], [place])

    lacking = next((role for role in form.guarded if role not in {*places, *settled}), None)
    is_strict = lacking or not form.amounts
    numeric = [at for at in free if (is_strict or lacks_costs) and has_numbers(table.columns[at])]
    if numeric and is_strict:
        fault = f"the numbers in {_titles([headings[at] for at in numeric])} are not read"
        start = f"no column is headed {lacking.headings[0]!r}, and " if lacking else ""
        raise refusal(start + fault, lacking, numeric, may_be_costs=True)
    read = {*places.values(), *chain.from_iterable(parts.values())}
    unread = (name for at, name in enumerate(headings) if at not in read)
    return Columns(
        places,
        tuple(name for name in unread if name not in choices.ignored and not is_plan(name)),
        tuple(headings[at] for at in ([] if third is None else [third]) + numeric),
        parts,
    )


class _Refusal(NamedTuple):
    table: Table
    form: Form
    choices: Choices
    advice: Advice

    def __call__(
        self, fault: str, role: Role | None, places: list[int], may_be_costs: bool = False
    ) -> InputError:
        """The error for columns that are in doubt. The first of them might have this role.

        If ``may_be_costs``, it might instead hold the costs of what is left over.
        """
        headings = [self.table.headings[place] for place in places]
        ignoring = self.advice.ignoring([*self.choices.ignored, *headings])
        remedies = [
            f"If {shown(headings[0])} holds the {one.noun}, {self.advice.naming(one, headings[0])}"
            for one in self.form.amounts
            if one is role or ((may_be_costs or role is COST) and one in LEFTOVER_COSTS)
        ]
        last = f"Otherwise {ignoring}" if remedies else f"If that is right, {ignoring}"
        return InputError(". ".join([fault, *remedies, last]))


def _titles(headings: Sequence[Hashable]) -> str:
    return f"column{'s' * (len(headings) > 1)} {listing(list(headings))}"


def _by_headings(
    table: Table, form: Form, named: dict[Role, list[int]], choices: Choices, advice: Advice
) -> tuple[dict[Role, int], list[int]]:
    """Find the columns that are named or are on the list. Also returns those with no role.

    If the user has chosen a role, a column that is headed like it is set aside.
    """
    headings, free = table.headings, []
    places = {role: some[0] for role, some in named.items()}
    ignored = {place for name in choices.ignored for place in _places_of(name, headings)}
    keys = [tuple(named[key]) for key in form.keys if key in named]
    amounts = [place for role, place in places.items() if role not in form.keys]
    # Keys of several columns may share some, as the two ends of a lane may share a week.
    uses = [*set(chain.from_iterable(keys)), *amounts, *ignored]
    if len(taken := set(uses)) < len(uses) or len(set(keys)) < len(keys):
        raise InputError("one column is named twice: give each column one role, or ignore it")
    for place, heading in enumerate(headings):
        role = role_of(heading, (*form.keys, *form.amounts))
        if place in taken or role in choices.named or role in choices.apart:
            continue
        if role is None:
            free.append(place)
        elif places.setdefault(role, place) != place:
            first = headings[places[role]]
            raise InputError(
                f"the columns {shown(first)} and {shown(heading)} could each hold the {role.noun}: "
                + (
                    "rename one"
                    if first == heading
                    else f"for example, {advice.ignoring([*choices.ignored, heading])}"
                )
            )
    return places, free


def _find_keys(
    table: Table, form: Form, places: dict[Role, int], free: list[int], advice: Advice
) -> None:
    """Find the keys that have no heading, and take their columns out of ``free``.

    If one key and one column are left, they belong together. Otherwise the keys come first, but
    only in a table with no other columns, or with one for an amount.
    """
    headings, missing = table.headings, [role for role in form.keys if role not in places]
    left = [place for place in free if not is_plan(headings[place])]
    found: dict[Role, int] = {}
    width = len(form.keys) + bool(form.amounts)
    if len(missing) == len(left) == 1:
        found = {missing[0]: left[0]}
    elif table.is_ordered and sum(not is_plan(name) for name in headings) <= width:
        in_order = {role: place for place, role in enumerate(form.keys)}
        if all(at in left if key in missing else places[key] == at for key, at in in_order.items()):
            found = {role: in_order[role] for role in missing}
    for role in missing:
        if role not in found or {*mentioned(headings[found[role]], form.keys)} - {role}:
            nouns = " and the ".join(key.noun for key in missing)
            raise InputError(
                f"the headings {listing(list(headings))} do not show where the {nouns} are: "
                + advice.naming_keys(missing)
            )
        places[role] = found[role]
        free.remove(found[role])


def _find_third(table: Table, form: Form, places: dict[Role, int], free: list[int]) -> int | None:
    """The only column beside the keys, if it has no role. A plan counts only if it is alone."""
    keys = [places[role] for role in form.keys]
    others = [at for at in range(len(table.headings) - table.levels) if at not in keys]
    others = [at for at in others if not is_plan(table.headings[at])] or others
    return others[0] if form.third and len(others) == 1 and others[0] in free else None


def _places_of(heading: Hashable, headings: Sequence[Any]) -> list[int]:
    is_hashable = isinstance(heading, Hashable)
    if not (places := [at for at, one in enumerate(headings) if is_hashable and one == heading]):
        raise InputError(
            f"the table has no column {shown(heading)}: its columns are {listing(list(headings))}"
        )
    return places


def _named_places(role: Role, name: Hashable | list[Any], headings: Sequence[Any]) -> list[int]:
    places = [_place_of(one, headings) for one in (name if isinstance(name, list) else [name])]
    if not places or len(set(places)) < len(places):
        raise InputError(f"list one or more columns for the {role.noun}, and each only once")
    return places


def _place_of(heading: Hashable, headings: Sequence[Any]) -> int:
    place, *more = _places_of(heading, headings)
    if more:
        raise InputError(f"the table has more than one column {shown(heading)}: rename the others")
    return place


def has_numbers(column: Array | Iterable[Any]) -> bool:
    """Whether any cell is a number, or is text that starts like one. NaN is an empty cell."""
    if isinstance(column, np.ndarray) and column.dtype.kind not in "OU":
        return column.dtype.kind in "iuf" and bool((column == column).any())
    return any(map(_is_number, column))


def _is_number(cell: object) -> bool:
    if isinstance(cell, str):
        return _NUMERAL.match(cell) is not None
    return isinstance(cell, Number) and not isinstance(cell, bool) and cell == cell
