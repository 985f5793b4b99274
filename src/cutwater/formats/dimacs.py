"""Reads and writes DIMACS maximum-flow files."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np

from cutwater.boards.textbook import Textbook
from cutwater.errors import InputError
from cutwater.formats.numerals import amounts_of
from cutwater.formats.text import Text, fields_of, quoted
from cutwater.kernels.scanner import Scanner
from cutwater.limits import MAX_ARCS, MAX_NODES
from cutwater.networks.amounts import Amounts, exact_sum, number_text
from cutwater.networks.instance import Instance
from cutwater.networks.network import Network
from cutwater.results import Array

_SHORTEST_ARC_LINE = len("a 1 2 3\n")
_ARCS_AT_ONCE = 100_000


class Dimacs(NamedTuple):
    instance: Instance
    labels: Array  # The file's number for each node of the network, ascending.
    nodes: int  # As declared.


def read_dimacs(text: Text) -> Dimacs:
    nodes, count = _read_problem_line(text)
    if _SHORTEST_ARC_LINE * count > text.remaining() + 1:
        raise text.ends_early(f"all of the {count:,} arcs that it declares")
    ends = np.empty((2, count), np.int32)
    values, places = np.empty(count, np.int64), np.empty(count, np.uint8)
    terminals: dict[int, bytes] = {}
    scanner, read, body = Scanner(text.data, 0), 0, text.position
    while True:
        scanner.position = text.position
        read = scanner.read_arcs(ends, values, places, nodes, read)
        text.position = scanner.position
        line = next(text.lines(), None)
        if line is None:
            break
        if line[:1] not in b"cC":
            _read_other_line(text, fields_of(line.lower()), nodes, terminals, read == count)
    if read < count:
        raise text.ends_early(f"arc {read + 1:,} of the {count:,} that it declares")

    def error(arc: int, cause: str) -> InputError:
        lines = re.compile(rb"(?im)^[ \t,;]*a").finditer(text.data, body)
        return text.error(cause, next(islice(lines, arc, None)).start())

    capacities = amounts_of(values, places, text, error)
    negative = capacities.first_negative()
    if negative is not None:
        raise error(negative, "a capacity cannot be negative")
    sources, sinks = (
        [node for node in terminals if terminals[node] == role] for role in (b"s", b"t")
    )
    if not sources or not sinks:
        mark, role = ("t", "sink") if sources else ("s", "source")
        raise text.ends_early(f"a line `n NODE {mark}` names the {role}")
    return _assemble(ends, capacities, nodes, sources, sinks)


def _read_problem_line(text: Text) -> tuple[int, int]:
    line = text.first_line()
    while line[:1] in b"cC":
        line = text.line("the line `p max NODES ARCS`")
    fields = fields_of(line.lower())
    if len(fields) != 4 or fields[:2] != [b"p", b"max"]:
        raise text.error(f"a DIMACS network opens with `p max NODES ARCS`, not {quoted(line)}")
    nodes, arcs = text.count(fields[2], "NODES", least=2), text.count(fields[3], "ARCS")
    text.require_at_most(nodes, MAX_NODES, "nodes")
    text.require_at_most(arcs, MAX_ARCS, "arcs")
    return nodes, arcs


def _read_other_line(
    text: Text, fields: list[bytes], nodes: int, terminals: dict[int, bytes], arcs_done: bool
) -> None:
    """Take a source or a sink, or explain why the scanner stopped at this line."""
    if fields[0] == b"n" and len(fields) == 3 and fields[2] in (b"s", b"t"):
        node = _read_node(text, fields[1], nodes)
        if terminals.setdefault(node, fields[2]) != fields[2]:
            raise text.error(f"node {node + 1} is both a source and a sink")
        return
    if fields[0] == b"a" and arcs_done:
        raise text.error("there are more arcs than the file declares")
    if fields[0] == b"a" and len(fields) == 4:
        for field in fields[1:3]:
            _read_node(text, field, nodes)
        if fields[3].startswith(b"-"):
            raise text.error("a capacity cannot be negative")
    line = quoted(b" ".join(fields))
    raise text.error(f"expected `a TAIL HEAD CAPACITY`, `n NODE s` or `n NODE t`, not {line}")


def _read_node(text: Text, field: bytes, nodes: int) -> int:
    node = text.count(field, "a node")
    if not 1 <= node <= nodes:
        rule = f"only {nodes} are declared" if node else "counting starts at 1"
        raise text.error(f"here is node {node}, but {rule}")
    return node - 1


def _assemble(
    ends: Array, capacities: Amounts, nodes: int, sources: list[int], sinks: list[int]
) -> Dimacs:
    if nodes > 2 * ends.size + 1000:
        # Most nodes are on no arc, and get no memory.
        used = np.unique(np.concatenate((ends.ravel(), sources, sinks)))
        ends = np.searchsorted(used, ends)
    else:
        used = np.arange(nodes)
    network = Network(ends[0], ends[1], capacities, len(used))
    terminals = np.searchsorted(used, sources), np.searchsorted(used, sinks)
    return Dimacs(Instance.of(network, *terminals), used + 1, nodes)


def write_dimacs(network: Textbook, total: int | Fraction) -> Iterator[bytes]:
    """The answer is ``total`` less the flow. Capacities are scaled to integers."""
    tails, heads, role = network.graph
    capacities = network.capacities.as_integers()
    scale = capacities.denominator
    # The least that serves as infinite, as other solvers may have only 32 bits.
    plenty = int(exact_sum(capacities.values[tails == len(role) - 2])) + 1
    answer = f"{number_text(total * scale)} - flow"
    yield (
        f"c answer = {answer if scale == 1 else f'({answer}) / {number_text(scale)}'}\n"
        f"p max {len(role)} {len(tails)}\nn {len(role) - 1} s\nn {len(role)} t\n"
    ).encode()
    infinite = capacities.is_infinite()
    for start in range(0, len(tails), _ARCS_AT_ONCE):
        some = slice(start, start + _ARCS_AT_ONCE)
        amounts = capacities.values[some].astype(object)
        amounts[infinite[some]] = plenty
        columns = np.column_stack((tails[some] + 1, heads[some] + 1, amounts))
        yield ("a %d %d %d\n" * len(columns) % tuple(columns.flat)).encode()
