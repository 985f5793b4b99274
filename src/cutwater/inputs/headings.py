"""The roles that a column can have, and the one list of headings that give it a role.

The list is closed. A heading that is not on it gives no role, so the rules in ``columns`` either
pass its column through or refuse the table. Mend a misread there, and not by adding a word here.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple


class Role(NamedTuple):
    """What a column holds. ``option`` is the argument that names it, and ``noun`` is for messages.

    The first of the ``headings`` is the one that messages suggest.
    """

    option: str
    noun: str
    headings: tuple[str, ...]


def _role(option: str, noun: str, headings: str) -> Role:
    return Role(option, noun, tuple(headings.split(", ")))


TAIL = _role("tail", "tails", "from, tail, source, src, origin, u")
HEAD = _role("head", "heads", "to, head, target, dst, dest, destination, sink, v")
CAPACITY = _role("capacity", "capacities", "capacity, cap, upper, upper bound, ub, max, maximum")
LOWER = _role(
    "lower", "lower bounds", "lower, lower bound, lb, low, lo, min, minimum, min flow, min cap"
)
COST = _role("costs", "costs", "cost, price, unit cost, unit price")
NODE = _role("node", "names", "node, site, name")
SUPPLY = _role("supply", "supplies", "supply")
DEMAND = _role("demand", "demands", "demand")
AMOUNTS = CAPACITY, LOWER, COST, SUPPLY, DEMAND
UNUSED_COST = _role("unused-cost", "costs of unused supply", "unused_cost")
UNMET_COST = _role("unmet-cost", "costs of unmet demand", "unmet_cost")
LEFTOVER_COSTS = UNUSED_COST, UNMET_COST

# These are only for tables of two columns.
LEFT, RIGHT = _role("left", "left nodes", "left"), _role("right", "right nodes", "right")
SOURCE, SINK = Role("source", "sources", TAIL.headings), Role("sink", "sinks", HEAD.headings)
NEEDING = _role("node", "nodes", "node")
REQUIRED = _role(
    "required",
    "required nodes",
    "requires, required, requirement, needs, prereq, prerequisite, predecessor, dependency, "
    "depends on, " + ", ".join(HEAD.headings),
)
NUMBER = _role("number", "numbers", "weight, value, profit, gain, score")


def role_of(heading: object, roles: Iterable[Role]) -> Role | None:
    """The one of these roles that has this heading. Case and a unit in brackets do not matter."""
    letters = _letters(_text(heading))
    return next((role for role in roles if letters in map(_letters, role.headings)), None)


def mentioned(heading: object, roles: Iterable[Role] = AMOUNTS) -> list[Role]:
    """The roles whose headings occur in this one. "Handling cost" mentions the costs.

    So does the sign of a currency. What follows "per" or a slash is a unit, so "Gb/min" mentions
    nothing.
    """
    text = _text(heading)
    words = f" {' '.join(_words(text.partition('/')[0]))} ".partition(" per ")[0] + " "
    words += "cost " * any(unicodedata.category(sign) == "Sc" for sign in text)
    return [
        role
        for role in roles
        if any(f" {' '.join(_words(known))} " in words for known in role.headings)
    ]


def is_plan(heading: object) -> bool:
    """Whether cutwater itself writes flows under this heading."""
    return isinstance(heading, str) and bool(re.fullmatch(r"flow(?: \(old(?: \d+)?\))?", heading))


def _text(heading: object) -> str:
    """A heading as text. One of several levels, as pandas has them, is joined."""
    parts = heading if isinstance(heading, tuple) else (heading,)
    return " ".join(part for part in parts if isinstance(part, str))


@lru_cache(1024)
def _letters(heading: str) -> str:
    return "".join(_words(re.sub(r"(?<=\S)\s*[(\[].*[)\]]\s*$", "", heading)))


@lru_cache(1024)
def _words(heading: str) -> tuple[str, ...]:
    """Split a heading into words in the singular: "unitCosts" and "UNIT_COST" both give two."""
    parts = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower())
    return tuple(re.sub(r"(?<=....)s$", "", re.sub("ies$", "y", word)) for word in parts)
