"""Gives the columns of a CSV table their roles, and words each refusal in the command's options."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cutwater.errors import InputError, listing, shown
from cutwater.exact.amounts import Amounts
from cutwater.formats.cells import Texts, joined_name
from cutwater.formats.headed_table import HeadedTable, option_of, typed
from cutwater.inputs.columns import SITES, Advice, Choices, Table, find_columns, has_numbers
from cutwater.inputs.headings import Role, is_plan, mentioned
from cutwater.model.positions import axis_headings

LEFTOVERS = "unused", "unmet"  # The headings that a plan adds to the sites.


class Sheet(NamedTuple):
    """A table, with the place of each role's column and the headings that are passed through.

    ``parts`` has the places of all the columns of each key. ``coordinates`` has the headings of
    the two axes, if any, and whether they are longitude and latitude. ``amounts`` has the numbers
    of each role, once they are read.
    """

    table: HeadedTable
    places: dict[Role, int]
    parts: dict[Role, list[int]]
    unread: tuple[Hashable, ...]
    coordinates: tuple[list[str], bool]
    decimal_mark: str = "."
    amounts: Mapping[Role, Amounts] = {}

    def cells(self, role: Role) -> Texts:
        return self.table.columns[self.places[role]]

    def names(self, key: Role) -> Texts:
        """The node that each row names in the columns of this key."""
        if max(self.table.key_widths) == 1:
            return self.cells(key)
        rows = list(zip(*(self.table.columns[at] for at in self.parts[key]), strict=True))
        joined = {row: joined_name(row) for row in set(rows)}
        return Texts.of([joined[row] for row in rows])


class _Distinct:
    """The distinct texts of a column, which are found only if they are needed."""

    def __init__(self, cells: Texts) -> None:
        self.cells = cells

    def __iter__(self) -> Iterator[str]:
        return iter(self.cells.distinct()[0])


class CommandAdvice(Advice):
    """Advice in the command's options. ``other`` is the command's other table, if it has two."""

    def __init__(self, table: HeadedTable, other: HeadedTable | None, choices: Choices) -> None:
        self.table, self.other, self.choices = table, other, choices

    def naming(self, role: Role, heading: Hashable) -> str:
        return f"pass {typed(option_of(role, self.table.form), heading)}"

    def ignoring(self, headings: Sequence[Hashable]) -> str:
        new = [heading for heading in headings if heading not in self.choices.ignored]
        words = [typed("--ignore", heading) for heading in new]
        if other := self.other:  # --ignore covers both tables, except where a column is named.
            words += [
                typed(option_of(role, other.form), heading)
                for heading, role in other.usual_roles().items()
                if heading in new and role not in other.named
            ]
        return f"pass {' '.join(words)}"

    def naming_keys(self, roles: Sequence[Role]) -> str:
        free, words = _free_headings(self.table, self.choices), []
        for role in roles:  # A heading such as "from_node" comes first for the tails.
            heading = next((one for one in free if mentioned(one, [role])), [*free, "HEADING"][0])
            free = [one for one in free if one != heading]
            words.append(typed(option_of(role, self.table.form), heading))
        return f"name them. For example, pass {' '.join(words)}"


def _free_headings(table: HeadedTable, choices: Choices) -> list[str]:
    """The headings of the columns that no option and no heading accounts for."""
    taken = {*table.usual_roles(), *table.named_headings, *choices.ignored}
    headings = table.headings[table.has_row_labels :]
    return [heading for heading in headings if heading not in taken and not is_plan(heading)]


def give_roles(table: HeadedTable, other: HeadedTable | None, needs: Sequence[Role]) -> Sheet:
    """Find the column of each role. One of the roles in ``needs`` must have a column."""
    skipped = int(table.has_row_labels)
    headings, named, usual = table.headings[skipped:], dict(table.named), table.usual_roles()
    for name in table.ignored:
        if name not in (known := [*table.headings, *(other.headings if other else ())]):
            raise InputError(
                f"there is no column {shown(name)} to ignore: the columns are {listing([*known])}"
            )
    chosen = table.named_headings
    for name in chosen:
        if name not in headings and {part.strip() for part in name.split(",")} <= {*headings}:
            raise table.error(
                f"there is no column {shown(name)}: for a name that spans several columns, repeat "
                "--tail, --head or --node for each of them"
            )
    ignored = [name for name in table.ignored if name in headings and name not in chosen]
    usual = {name: r for name, r in usual.items() if name not in (*ignored, *chosen)}
    if table.heading_row is None:
        named = {role: [name] for name, role in usual.items()} | named
    # Coordinates, and what a plan left at the sites, have no bearing on the problem.
    free = [name for name in headings if table.form is SITES and name not in (*ignored, *chosen)]
    coordinates = axis_headings(free)
    ignored += [n for n in free if n in coordinates[0] or n.removesuffix(" (old)") in LEFTOVERS]
    choices = Choices(named, table.numbers, ignored)
    advice = CommandAdvice(table, other, choices)
    columns = Table(headings, list(map(_Distinct, table.columns[skipped:])))
    # A lone third column would be read as the capacities, and any other role must be asked for.
    if table.form.third not in needs and {*named, *usual.values()}.isdisjoint(needs):
        raise _lacking(table, needs, _free_headings(table, choices), advice)
    try:
        places, unread, _, parts = find_columns(columns, table.form, choices, advice)
    except InputError as error:
        raise table.error(str(error)) from None
    if places.keys().isdisjoint(needs):
        keys = [headings[at] for some in parts.values() for at in some]
        others = [heading for heading in headings if heading not in (*keys, *ignored)]
        raise _lacking(table, needs, others, advice)
    parts = {key: [at + skipped for at in some] for key, some in parts.items()}
    places = {role: at + skipped for role, at in places.items()}
    return Sheet(table, places, parts, unread, coordinates)


def _lacking(
    table: HeadedTable, roles: Sequence[Role], headings: list[str], advice: Advice
) -> InputError:
    """The error for a table with none of these roles. One of ``headings`` may be meant for one."""
    columns = dict(zip(table.headings, table.columns, strict=True))
    numeric = [heading for heading in headings if has_numbers(_Distinct(columns[heading]))]
    fault = f"no column is headed {' or '.join(repr(role.headings[0]) for role in roles)}"
    if not numeric:
        return table.error(f"{fault}, and no other column could hold the {roles[0].noun}: add one")
    # Nodes may be numbers too, and they usually come first.
    likely = next((heading for heading in numeric if mentioned(heading, roles)), numeric[-1])
    remedies = (
        f"If {shown(likely)} holds the {role.noun}, {advice.naming(role, likely)}"
        for role in mentioned(likely, roles) or roles
    )
    return table.error(". ".join([fault, *remedies]))
