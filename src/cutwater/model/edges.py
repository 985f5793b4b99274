"""Reads a table with a row for each edge."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts, infinities
from cutwater.inputs.arrays import as_list, copy_of_table, read_names
from cutwater.inputs.columns import EDGES, Advice, Choices, find_columns
from cutwater.inputs.headings import CAPACITY, COST, HEAD, LOWER, TAIL, Role, mentioned
from cutwater.inputs.labels import require_same_labels, row_labels
from cutwater.inputs.numbers import read_column, read_vector
from cutwater.inputs.tables import read_table, require_width
from cutwater.limits import MAX_ARCS, MAX_NODES, require_at_most
from cutwater.model.arcs import Arcs, Extras, Rows
from cutwater.model.names import Names, number_names
from cutwater.results import Array

_ROWS = "(tail, head, capacity)"
_CELLS = {
    CAPACITY: ("capacity", "If an empty cell means no limit, fill it with inf"),
    LOWER: ("lower bound", "If an empty cell means no lower bound, fill it with 0"),
    COST: ("cost", "Fill in the cost, or write inf to forbid the edge"),
}


class OptionAdvice(Advice):
    """Advice for a function that has an option for each role, and ``ignore``."""

    def __init__(self, function: str) -> None:
        self.function = function

    def naming(self, role: Role, heading: Hashable) -> str:
        return f"pass {role.option}={heading!r} to {self.function}"

    def ignoring(self, headings: Sequence[Hashable]) -> str:
        return f"pass ignore={list(headings)!r} to {self.function}"

    def naming_keys(self, roles: Sequence[Role]) -> str:
        return f"pass {' and '.join(f'{role.option}=' for role in roles)} to {self.function}"


class _TableAdvice(OptionAdvice):
    def naming(self, role: Role, heading: Hashable) -> str:
        if isinstance(heading, str | tuple):
            return super().naming(role, heading)
        # A number as the option would be read as the amount on every edge.
        return f"pass that whole column to {self.function} as {role.option}="


_ADVICE = _TableAdvice("Network.from_edges")


def read_edges(given: object, options: Mapping[Role, Any], ignore: object) -> Arcs:
    """Make one arc for each row of a table.

    Each of the ``options`` is a heading, the numbers themselves, False for none, or None to go by
    the headings. That for the tails or the heads may be a list of headings.
    """
    table, named, apart = read_table(given, "edges", _ROWS, 3), dict[Role, Any](), {}
    for role, option in options.items():
        is_heading = isinstance(option, str) or (type(option) is tuple and option in table.headings)
        if is_heading:
            named[role] = option
        elif option is not None and role in EDGES.keys:
            named[role] = read_names(option, role.option)
        elif option is not None:
            apart[role] = option
    choices = Choices(named, apart, read_names(ignore, "ignore"))
    require_width(
        table, (2, 3, *[len(table.columns)] * bool(named)), f"edges must be rows of {_ROWS}"
    )
    places, unread, may_be_costs, parts = find_columns(table, EDGES, choices, _ADVICE)
    labels = require_same_labels(
        {"edges": row_labels(given), **{role.option: apart[role] for role in apart}}
    )
    (tails, heads), names = _number_ends(
        [[table.columns[place] for place in parts[end]] for end in (TAIL, HEAD)]
    )
    require_at_most(len(names), MAX_NODES, "nodes")

    def row_name(row: int) -> str:
        return "row {} (from {} to {})".format(row, *map(shown, names.of([tails[row], heads[row]])))

    def amounts_for(role: Role) -> Amounts | None:
        one, gap = _CELLS[role]
        if role in places:
            heading = table.headings[places[role]]
            try:
                return read_column(table.columns[places[role]], row_name, one, role.noun, gap)
            except InputError as error:
                if not isinstance(heading, str):
                    raise
                raise InputError(
                    f"in the column {shown(heading)}, {error}. To ignore the column, pass "
                    f"{role.option}=False"
                ) from None
        if apart.get(role, False) is False:
            return None
        return read_vector(apart[role], len(tails), role.option, f"the {one} of row {{}}")

    found = {role: amounts_for(role) for role in EDGES.amounts}
    rows = None
    if (copy := copy_of_table(given)) is not None:
        read = {
            part: (table.headings[places[role]], amounts)
            for part, role in (("capacities", CAPACITY), ("costs", COST), ("lower", LOWER))
            if role in places and (amounts := found[role])
        }
        rows = Rows(copy, read)
    has_costs = COST in places or COST in apart
    extras = Extras(unread, None if has_costs else no_costs(may_be_costs, _ADVICE))
    capacities = found[CAPACITY] or infinities(len(tails))
    arcs = Arcs(
        tails, heads, capacities, len(names), names, extras=extras, labels=labels, rows=rows
    )
    return arcs.with_lookalikes().with_costs(found[LOWER], found[COST], row_name)


def _number_ends(ends: list[list[Any]]) -> tuple[Array, Names]:
    """Number the nodes in the tails' and the heads' columns. Several columns make a tuple."""
    if all(len(columns) == 1 for columns in ends):
        return number_names([column for (column,) in ends])
    parts: list[list[Any]] = [[] for _ in ends]
    for place in range(max(map(len, ends))):  # Each part must pass the checks on a whole name.
        having = [end for end, columns in enumerate(ends) if place < len(columns)]
        numbers, names = number_names([ends[end][place] for end in having])
        for end, row in zip(having, numbers, strict=True):
            parts[end].append(names.of(row))
    return number_names([list(zip(*end, strict=True)) if end[1:] else end[0] for end in parts])


def no_costs(headings: Sequence[Hashable], advice: OptionAdvice) -> str:
    """Why a call on costs refuses a network without costs, if these headings could hold them."""
    likely = next((one for one in headings if mentioned(one, (COST,))), next(iter(headings), None))
    remedy = f"Give them with {advice.function}(..., costs=...)"
    if isinstance(likely, str | tuple):
        remedy = f"If {shown(likely)} holds the costs, {advice.naming(COST, likely)}"
    return f"no costs were read. {remedy}. If there are none, pass costs=False there"


def read_ends(tails: Any, heads: Any) -> list[Any]:
    """Read the tails and the heads from two separate lists of node names."""
    require_same_labels({"tails": tails, "heads": heads})
    columns = []
    for what, given in (("tails", as_list(tails)), ("heads", as_list(heads))):
        given = np.asarray(given).tolist() if hasattr(given, "__array__") else given
        if not isinstance(given, Sequence) or isinstance(given, str | bytes):
            raise InputError(f"{what} must be a list of names, not {shown(given)}")
        require_at_most(len(given), MAX_ARCS, what)
        columns.append(list(given))
    if len(columns[0]) != len(columns[1]):
        raise InputError(
            f"there are {len(columns[0])} tails but {len(columns[1])} heads: give one of each for "
            "every arc"
        )
    return columns
