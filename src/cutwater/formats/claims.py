"""Checks saved solutions with the same checkers as ``verify``, and says what they prove."""

from fractions import Fraction
from itertools import chain

import numpy as np

from cutwater.boards.board import Board
from cutwater.boards.moves import Move, moves_of
from cutwater.calls.flows.statements import check_cheapest, flow_problem
from cutwater.errors import InputError, VerificationError, WrongPrices, shown
from cutwater.exact.amounts import Amounts, has_fractions, number_text, zeros
from cutwater.exact.claims import claimed as as_claimed
from cutwater.exact.combining import added, with_changes
from cutwater.formats.network_file import CostFile, NetworkFile
from cutwater.formats.records import Record
from cutwater.formats.solutions import flows_by_arc, leftovers
from cutwater.model.arcs import Arcs
from cutwater.model.names import Names
from cutwater.model.network import arcs_of
from cutwater.proofs.escape import check_escape
from cutwater.proofs.placement import check_placement, forbid_overcharges
from cutwater.results import Array
from cutwater.rooms.arguments import statement
from cutwater.rooms.room import Room
from cutwater.rooms.shortest import check_fewest_jumps


def moves_claimed(record: Record) -> list[Move]:
    piece = record.fields["piece"]
    is_leap = isinstance(piece, list) and [type(step) for step in piece] == [int, int]
    if not is_leap and not isinstance(piece, str):
        raise record.error('"piece" must be a name or a leap [a, b]')
    try:
        return moves_of(piece)
    except InputError as error:
        raise record.error(str(error)) from None


def check_knights(record: Record, board: Board) -> str:
    shape = rows, cols = board.shape
    record.confirm(rows=rows, cols=cols)
    claimed, cells = record.number("value"), record.marked("cells", shape)
    flat = record.flattened("pairs", record.items("pairs", required=False), 5)
    ones = record.cells("pairs", flat[0::5], flat[1::5], shape)
    others = record.cells("pairs", flat[2::5], flat[3::5], shape)
    worth = board.worth
    exact = worth[cells.ravel()].total()
    value = worth.number(exact)
    # Float weights are printed as the nearest float to their exact sum.
    if isinstance(value, float) and claimed == Fraction(repr(value)):
        claimed = exact
    problem, amounts = board.statement(), as_claimed(record.amounts("pairs", flat[4::5]))
    check_placement(problem, claimed, cells, ones, others, amounts)
    forbid_overcharges(problem, ones, others, amounts)
    measure = (
        "the most pieces that fit" if board.weights is None else "the greatest weight that fits"
    )
    return f"{number_text(value)} is {measure} on this {rows}x{cols} board"


def check_lizards(record: Record, room: Room, case: int, shortest: bool) -> str:
    problem, shape = statement(room, base=1), room.shape
    routes = [record.as_list("routes", route) for route in record.items("routes")]
    record.confirm(case=case, rows=shape[0], cols=shape[1], jump=problem.jump)
    steps = record.listed_cells("routes", list(chain.from_iterable(routes)), shape)
    value = record.number("value")
    check_escape(
        problem,
        value,
        record.marked("staying", shape) if "staying" in record.fields else None,
        steps,
        lengths := np.array([len(route) for route in routes], np.int64),
        record.marked("bottleneck", shape, required=False),
        _enclosed(record, shape),
    )
    record.confirm(escaped=len(routes), jumps=len(steps))
    proved = f"{len(routes)} can escape and no more, which leaves {value} behind"
    if not shortest:
        return proved
    prices = record.amounts("prices", record.items("prices", required=False))
    count = 2 * int(np.count_nonzero(problem.heights)) + 2
    if len(prices.values) != count or prices.denominator > 1 or has_fractions(prices.values):
        raise VerificationError(f'legal but not proved shortest: it takes {count} whole "prices"')
    check_fewest_jumps(room, lengths, prices.values)
    return f"{proved}, by {len(steps)} jumps and no fewer"


def _enclosed(record: Record, shape: tuple[int, int]) -> Array:
    flat = record.flattened("enclosed", record.items("enclosed", required=False), 3)
    firsts = record.cells("enclosed", flat[0::3], flat[1::3], shape)
    lasts = record.cells("enclosed", flat[0::3], flat[2::3], shape)
    if (firsts > lasts).any():
        raise VerificationError('a stretch of "enclosed" ends before it starts')
    edges = shape[0] * shape[1] + 1
    depth = np.cumsum(
        np.bincount(firsts, minlength=edges) - np.bincount(lasts + 1, minlength=edges)
    )
    if depth.max() > 1:
        raise VerificationError('stretches of "enclosed" overlap')
    return depth[:-1].reshape(shape) > 0


def check_flow(record: Record, file: NetworkFile) -> str:
    arcs = file.instance.arcs
    record.confirm(nodes=file.nodes)
    value, flows = record.number("value"), _flows(record, arcs)
    cut = None
    if "cut" in record.fields:
        cut = record.indices("cut", record.items("cut"), arcs.row_count, "arc")
    file.instance.check(
        value, as_claimed(flows), _source_side(record, file), cut, np.empty(0, np.int32)
    )
    return f"{record.fields['value']} is the maximum flow, and the capacity of a minimum cut"


def check_costs(record: Record, file: CostFile) -> str:
    arcs = arcs_of(file.network)
    assert arcs.names is not None
    record.confirm(nodes=file.nodes)
    value, flows = record.number("value"), _flows(record, arcs)
    prices, tolls = (_by_node(record, key, file) for key in ("prices", "tolls"))
    found = leftovers(file, flows) if file.allows_leftovers else {}
    left = added(found["unused"], found["unmet"], -1) if found else None
    try:
        check_cheapest(
            flow_problem(arcs),
            arcs.costs,
            file.supplies,
            value,
            flows,
            prices,
            tolls,
            left,
            file.leftover_costs,
        )
    except WrongPrices:
        if "prices" in record.fields:
            raise
        raise WrongPrices('no "prices" are given') from None
    for key in filter(record.fields.__contains__, ("unused", "unmet")):
        if added(_by_node(record, key, file), found.get(key, zeros(arcs.nodes)), -1).values.any():
            raise VerificationError(f'"{key}" is not what the flows leave {key}')
    if file.leftover_costs:
        return f"{record.fields['value']} is the least cost, with that of what is unused or unmet"
    goal = "ships as much as possible" if file.is_partial else "meets the supplies"
    return f"{record.fields['value']} is the least cost of a flow that {goal}"


def _by_node(record: Record, key: str, file: CostFile) -> Amounts:
    """Read a list of ``[node, number]`` as a number for each node. Nodes left out get 0."""
    arcs, flat = arcs_of(file.network), record.flattened(key, record.items(key, required=False), 2)
    assert arcs.names is not None
    if arcs.names.listed.dtype == object:
        names = nodes = _named_nodes(record, key, flat[0::2], arcs.names)
        known = np.ones(len(nodes), bool)
    else:
        names = record.indices(key, flat[0::2], file.nodes, "node") + 1
        known = np.isin(names, arcs.names.listed)  # The others are on no arc.
        nodes = np.searchsorted(arcs.names.listed, names[known])
    if len(np.unique(names)) < len(names):
        raise VerificationError(f'"{key}" lists a node twice')
    return with_changes(zeros(arcs.nodes), nodes, record.amounts(key, flat[1::2])[known])


def _named_nodes(record: Record, key: str, written: list[object], names: Names) -> Array:
    listed = record.names(key, written)
    if None in (numbers := list(map(names.number, listed))):
        raise VerificationError(
            f'"{key}" has {shown(listed[numbers.index(None)])}, which is not a node'
        )
    return np.array(numbers, np.intp)


def _flows(record: Record, arcs: Arcs) -> Amounts:
    flows, rows = record.amounts("flows", record.items("flows")), arcs.row_count
    if len(flows.values) != rows:
        raise VerificationError(f"there are {len(flows.values)} flows for {rows} arcs")
    return flows_by_arc(arcs, flows)


def _source_side(record: Record, file: NetworkFile) -> Array:
    names, listed = file.instance.arcs.names, record.items("source_side", required=False)
    assert names is not None
    if names.listed.dtype != object:
        side = np.isin(names.listed, record.indices("source_side", listed, file.nodes, "node") + 1)
    else:
        listed = _named_nodes(record, "source_side", listed, names).tolist()
        side = np.zeros(len(names), bool)
        side[listed] = True
    if len(set(listed)) < len(listed):
        raise VerificationError('"source_side" lists a node twice')
    return side
