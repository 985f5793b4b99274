"""Writes solution files: one JSON object a line, with its proof. Everything counts from 1."""

import json
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np

from cutwater.boards.placement import Placement, proof_of
from cutwater.calls.costs.cost_results import MinCostFlow, exact_parts, exact_tolls
from cutwater.calls.flows.flow import Flow, exact_flows
from cutwater.calls.flows.min_cut import cut_parts
from cutwater.choices import Method
from cutwater.engine.flow.arc_list import net_inflow
from cutwater.exact.amounts import Amounts, Number, has_fractions, number_text
from cutwater.exact.combining import added
from cutwater.formats.network_file import CostFile, NetworkFile
from cutwater.model.arcs import Arcs
from cutwater.model.network import arcs_of
from cutwater.results import Array
from cutwater.rooms.escape import Escape, prices_of, scene_of
from cutwater.rooms.room import Room
from cutwater.rooms.routes import list_routes

FORMAT = 1


def save_placement(best: Placement, piece: object, layout: str, method: Method) -> str:
    rows, cols = best.cells.shape
    ones, others, amounts = proof_of(best)
    columns = (_coordinates(ones, cols), _coordinates(others, cols), _exact_items(amounts))
    return _line(
        problem="knights",
        piece=piece,
        layout=layout,
        method=method,
        rows=rows,
        cols=cols,
        value=_exact(best.value),
        cells=_listed(best.cells),
        pairs=np.column_stack(columns).tolist(),
    )


def save_escape(out: Escape, room: Room, case: int, method: Method) -> str:
    scene, (rows, cols) = scene_of(out, base=1), room.shape
    prices = prices_of(out)
    return _line(
        problem="lizards",
        case=case,
        metric=room.metric,
        method=method,
        rows=rows,
        cols=cols,
        jump=_exact(Fraction(*room.jump)),
        value=out.trapped,
        escaped=out.escaped,
        routes=list_routes(scene.steps, scene.lengths, room.shape, base=1),
        staying=_listed(out.staying),
        bottleneck=_listed(scene.bottleneck),
        enclosed=_runs(scene.enclosed),
        **({} if prices is None else {"jumps": out.jumps, "prices": prices.tolist()}),
    )


def save_flow(flow: Flow, file: NetworkFile, layout: str, method: Method) -> str:
    instance, cut = file.instance, cut_parts(flow.cut)
    names = instance.arcs.names
    assert names is not None
    rules: dict[str, object] = {} if layout == "dimacs" else {"layout": layout}
    if layout == "csv":
        rules |= {"source": names.of(instance.sources), "sink": names.of(instance.sinks)}
    if instance.arcs.per_row == 2:
        rules["undirected"] = True
    return _line(
        problem="flow",
        **rules,
        method=method,
        nodes=file.nodes,
        value=_exact(flow.value),
        flows=_exact_items(exact_flows(flow)).tolist(),
        source_side=names.of(cut.source_side),
        cut=(cut.rows + 1).tolist(),
    )


def save_costs(best: MinCostFlow, file: CostFile) -> str:
    arcs, (flows, prices) = arcs_of(file.network), exact_parts(best)
    assert arcs.names is not None
    names, tolls = arcs.names.listed, exact_tolls(best)

    left = leftovers(file, flows_by_arc(arcs, flows)) if file.allows_leftovers else {}

    def by_node(amounts: Amounts) -> object:
        nodes = np.flatnonzero(amounts.values)
        return np.column_stack((names[nodes], _exact_items(amounts[nodes]))).tolist()

    return _line(
        problem="min-cost",
        **({} if file.sheet is None else {"layout": "csv"}),
        **({"undirected": True} if arcs.per_row == 2 else {}),
        **({"partial": True} if file.is_partial else {}),
        **{
            key: _exact_items(cost).tolist()[0]
            for key, cost in file.uniform_costs.items()
            if not cost.is_infinite().any()
        },
        nodes=file.nodes,
        value=_exact(best.cost),
        flows=_exact_items(flows).tolist(),
        **{key: by_node(amounts) for key, amounts in left.items()},
        prices=by_node(prices),
        **({"tolls": by_node(tolls)} if len(arcs.limited) else {}),
    )


def flows_by_arc(arcs: Arcs, flows: Amounts) -> Amounts:
    """Convert a flow for each row to one for each arc. An undirected row has an arc each way."""
    if arcs.per_row == 1:
        return flows
    return flows.arranged(lambda net: np.maximum(np.column_stack((net, -net)).ravel(), 0))


def leftovers(file: CostFile, flows: Amounts) -> dict[str, Amounts]:
    """What the flows on the arcs leave unused and unmet at each node."""
    arcs = arcs_of(file.network)
    inflow = net_inflow(arcs.nodes, arcs.tails, arcs.heads, flows.values.astype(object))
    left = added(file.supplies, replace(flows, values=inflow))
    return {"unused": left.positive_part(), "unmet": left.arranged(np.negative).positive_part()}


def _line(**fields: object) -> str:
    return json.dumps({"format": FORMAT, **fields}, check_circular=False) + "\n"


def _coordinates(cells: Array, cols: int) -> Array:
    return np.column_stack((cells // cols + 1, cells % cols + 1))


def _listed(cells: Array) -> object:
    return (np.argwhere(cells) + 1).tolist()


def _runs(cells: Array) -> object:
    """[row, first column, last column] for each stretch of marked cells."""
    rows, edges = np.nonzero(np.diff(cells, prepend=False, append=False))
    return np.column_stack((rows[::2] + 1, edges[::2] + 1, edges[1::2])).tolist()


def _exact(number: Number) -> int | float | str:
    """A JSON number if a reader that parses into doubles would print the same, else a string."""
    if isinstance(number, float):
        return number
    ratio = Fraction(number)
    if ratio.denominator == 1:
        return ratio.numerator
    if abs(ratio) < 2**53 and Decimal(repr(float(ratio))) == ratio:
        return float(ratio)
    return number_text(number)


def _exact_items(amounts: Amounts) -> Array:
    if amounts.denominator == 1 and not has_fractions(amounts.values):
        return amounts.values
    # Sums of floats are seldom floats, so they go as ratios.
    kind = Fraction if amounts.kind is float else amounts.kind
    numbers = Amounts(amounts.values, amounts.denominator, kind).numbers().tolist()
    known = {number: _exact(number) for number in set(numbers)}
    return np.array([known[number] for number in numbers], object)
