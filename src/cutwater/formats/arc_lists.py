"""Reads networks of numbered nodes: DIMACS files, and the layout of programming contests."""

import re
from collections.abc import Callable
from itertools import islice

import numpy as np

from cutwater.errors import InputError
from cutwater.formats.network_file import NetworkFile
from cutwater.formats.numerals import amounts_of
from cutwater.formats.text import FIELD, Text, fields_of, quoted
from cutwater.kernels.support.scanner import Scanner
from cutwater.limits import MAX_ARCS, MAX_NODES
from cutwater.networks.arcs import Arcs
from cutwater.networks.names import Names


class _ArcList:
    """Room for the arcs that a file declares, which the scanner fills."""

    def __init__(self, text: Text, nodes: int, count: int) -> None:
        text.require_at_most(nodes, MAX_NODES, "nodes")
        text.require_at_most(count, MAX_ARCS, "arcs")
        if len("1 2 3\n") * count > text.remaining() + 1:
            raise text.ends_early(f"all of the {count:,} arcs that it declares")
        self.text, self.nodes, self.count, self.read = text, nodes, count, 0
        self.ends = np.empty((2, count), np.int32)
        self.values, self.places = np.empty(count, np.int64), np.empty(count, np.uint8)

    def scan(self, as_dimacs: bool) -> None:
        """Read on for as long as there are plain arcs."""
        scanner = Scanner(self.text.data, self.text.position)
        self.read = scanner.read_arcs(
            self.ends, self.values, self.places, self.nodes, self.read, as_dimacs
        )
        self.text.position = scanner.position

    def finish(self, terminals: list[int], position_of: Callable[[int], int]) -> Arcs:
        """The nodes are named by the file's numbers."""
        if self.read < self.count:
            raise self.text.ends_early(
                f"arc {self.read + 1:,} of the {self.count:,} that it declares"
            )

        def error(arc: int, cause: str) -> InputError:
            return self.text.error(cause, position_of(arc))

        capacities = amounts_of(self.values, self.places, self.text, error)
        if (negative := capacities.first_negative()) is not None:
            raise error(negative, "a capacity cannot be negative")
        ends = self.ends
        if self.nodes > 2 * ends.size + 1000:
            # Most nodes are on no arc, and get no memory.
            used = np.union1d(ends, np.array(terminals) - 1)
            ends = np.searchsorted(used, ends).astype(np.int32)
        else:
            used = np.arange(self.nodes)
        return Arcs(ends[0], ends[1], capacities, len(used), Names(used + 1))


def read_judge(text: Text, undirected: bool) -> NetworkFile:
    """``n m s t``, then m triples. Line breaks mean nothing."""
    text.first_line()
    text.position = text.start
    nodes = text.count(text.field("the number of nodes"), "the number of nodes", least=2)
    count = text.count(text.field("the number of arcs"), "the number of arcs")
    source, sink = (_read_node(text, text.field(f"the {end}"), nodes) for end in ("source", "sink"))
    arcs, body = _ArcList(text, nodes, count), text.position
    arcs.scan(as_dimacs=False)
    if arcs.read < count:
        wanted = f"arc {arcs.read + 1:,} of the {count:,} that it declares"
        fields = [text.field(wanted) for _ in range(3)]
        _explain_arc(text, fields, nodes)
        raise text.error(f"expected `TAIL HEAD CAPACITY`, not {quoted(b' '.join(fields))}")
    text.require_end(f"the {count:,} arcs declared, of three numbers each")

    def position_of(arc: int) -> int:
        return next(islice(re.compile(FIELD).finditer(text.data, body), 3 * arc + 2, None)).start()

    return NetworkFile.of(
        arcs.finish([source, sink], position_of), [source], [sink], nodes, undirected
    )


def read_dimacs(text: Text, undirected: bool) -> NetworkFile:
    arcs, body = _ArcList(text, *_read_problem_line(text)), text.position
    terminals: dict[int, bytes] = {}
    arcs.scan(as_dimacs=True)
    for line in text.lines():
        if line[:1] not in b"cC":
            _read_other_line(arcs, fields_of(line.lower()), terminals)
        arcs.scan(as_dimacs=True)
    sources, sinks = (
        [node for node in terminals if terminals[node] == end] for end in (b"s", b"t")
    )
    if arcs.read == arcs.count and not (sources and sinks):
        mark, role = ("t", "sink") if sources else ("s", "source")
        raise text.ends_early(f"a line `n NODE {mark}` names the {role}")

    def position_of(arc: int) -> int:
        lines = re.compile(rb"(?im)^[ \t,;]*a").finditer(text.data, body)
        return next(islice(lines, arc, None)).start()

    return NetworkFile.of(
        arcs.finish([*terminals], position_of), sources, sinks, arcs.nodes, undirected
    )


def _read_problem_line(text: Text) -> tuple[int, int]:
    line = text.first_line()
    while line[:1] in b"cC":
        line = text.line("the line `p max NODES ARCS`")
    fields = fields_of(line.lower())
    if len(fields) != 4 or fields[:2] != [b"p", b"max"]:
        raise text.error(
            f"a DIMACS network opens with `p max NODES ARCS`, not {quoted(line)} (for `n m s t`, "
            "pass --format judge; for a table of edges, pass --source and --sink)"
        )
    return text.count(fields[2], "NODES", least=2), text.count(fields[3], "ARCS")


def _read_other_line(arcs: _ArcList, fields: list[bytes], terminals: dict[int, bytes]) -> None:
    """Take a source or a sink, or explain why the scanner stopped at this line."""
    text = arcs.text
    if fields[0] == b"n" and len(fields) == 3 and fields[2] in (b"s", b"t"):
        node = _read_node(text, fields[1], arcs.nodes)
        if terminals.setdefault(node, fields[2]) != fields[2]:
            raise text.error(f"node {node} is both a source and a sink")
        return
    if fields[0] == b"a" and arcs.read == arcs.count:
        raise text.error("there are more arcs than the file declares")
    if fields[0] == b"a" and len(fields) == 4:
        _explain_arc(text, fields[1:], arcs.nodes)
    line = quoted(b" ".join(fields))
    raise text.error(f"expected `a TAIL HEAD CAPACITY`, `n NODE s` or `n NODE t`, not {line}")


def _explain_arc(text: Text, fields: list[bytes], nodes: int) -> None:
    for field in fields[:2]:
        _read_node(text, field, nodes)
    if fields[2].startswith(b"-"):
        raise text.error("a capacity cannot be negative")


def _read_node(text: Text, field: bytes, nodes: int) -> int:
    node = text.count(field, "a node")
    if not 1 <= node <= nodes:
        rule = f"only {nodes} are declared" if node else "counting starts at 1"
        raise text.error(f"here is node {node}, but {rule}")
    return node
