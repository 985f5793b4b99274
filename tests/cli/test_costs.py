import gzip
import json

import networkx as nx
import numpy as np
import pytest

from cutwater import InputError, escape

COSTS = "c tolls\np min 4 3\nn 1 4\nn 3 -4\na 1 2 0 3 1\na 1 3 2 inf 2.5\na 2 3 0 9 -1\n"


def test_the_cost_and_the_flows(run):
    assert run("flow --flows", COSTS).out == "5\nflow 1 2 2\nflow 1 3 2\nflow 2 3 2\n"
    assert run("flow", COSTS.upper().replace("\n", "\r\n")).out == "5\n"
    assert run("flow", COSTS.replace("min 4", "min 400000000")).out == "5\n"
    assert run("flow --undirected", "p min 2 1\nn 1 -2\nn 2 2\na 1 2 0 5 3\n").out == "6\n"


@pytest.mark.parametrize(
    ("name", "cost"),
    [("road_flow_01_DC_a", 96472800), ("goto_8_12a", 6084261902), ("netgen_8_10a", 369269289)],
)
def test_public_files(run, data, tmp_path, name, cost):
    problem = gzip.decompress((data / "min-cost" / f"{name}.min.gz").read_bytes())
    (tmp_path / "best.json").write_text(run("flow --json", problem).out)
    assert run("check best.json", problem).out.startswith(f"Proved: {cost} is the least cost")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"value": 4}, "the flows cost 5"),
        ({"flows": [3, 1, 3], "value": 2.5}, "less than its lower bound"),
        ({"flows": [4, 2, 4]}, "more than its capacity"),
        ({"flows": [2, 2, 1], "value": 6}, "node 2 sends -1 on balance"),
        ({"flows": [0, 4, 0], "value": 10}, "not proved best: the arc from 1 to 3 loses"),
        ({"flows": [0, 4, 0], "value": 10, "prices": [[3, 2.5]]}, "gains, and has room"),
        ({"prices": []}, "not proved best"),
        ({"prices": [[1, 0], [1, 0]]}, "twice"),
        ({"problem": "flow"}, "the input is not"),
    ],
)
def test_a_forged_solution(run, tmp_path, changes, message):
    (tmp_path / "best.json").write_text(
        json.dumps(json.loads(run("flow --json", COSTS).out) | changes)
    )
    code, _, error = run("check best.json", COSTS)
    assert (code, message in error) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("n 3 -4", "n 3 -5", "add up to -1"),
        ("n 3 -4", "n 1 -4", "line 4: node 1 has a supply already"),
        ("n 3 -4", "n 3 t", "line 4"),
        ("n 3 -4", "n 3 -inf", "must be finite"),
        ("0 3 1", "3 1", "line 5: expected `a TAIL HEAD LOWER"),
        ("0 3 1", "0 -1 1", "from 1 to 2 is 0, which is above its capacity, -1"),
        ("0 3 1", "4 3 1", "lower bound of the arc from 1 to 2"),
        ("0 9 -1", "0 9 x", "line 7"),
        ("2 inf", "0 0", "can pass on only"),
        ("a 2 3 0 9 -1", "a 3 1 0 inf -3", "unbounded"),
    ],
)
def test_bad_files(run, old, new, message):
    code, printed, error = run("flow", COSTS.replace(old, new))
    assert (code, printed, message in error) == (2, "", True)


def test_options_of_maximum_flow_are_refused_and_judge_knows_costs(run, tmp_path):
    assert "--cut is for a maximum flow" in run("flow --cut", COSTS).err
    (tmp_path / "answer").write_text("5.0")
    assert run("judge flow input.txt answer").out == "Accepted: 5\n"


def test_shortest_routes_agree_with_networkx():
    rng = np.random.default_rng(0)
    for number in range(60):
        heights, lizards = rng.integers(0, 3, (7, 8)), rng.random((7, 8)) < 0.4
        exits = rng.random((7, 8)) < 0.1 if number % 2 else None
        out = escape(heights, lizards, 1 + number % 3 / 2, exits=exits, shortest=True)
        net, graph = out.network, nx.DiGraph()
        graph.add_nodes_from(range(net.nodes))
        for tail, head, most in zip(
            net.tails.tolist(), net.heads.tolist(), net.capacities, strict=True
        ):
            graph.add_edge(tail, head, capacity=min(most, 99), weight=int(most == np.inf))
        flows = nx.max_flow_min_cost(graph, net.nodes - 2, net.nodes - 1)
        assert out.jumps == sum(map(len, out.routes)) == nx.cost_of_flow(graph, flows)
        assert (out.escaped, out.verify()) == (sum(flows[net.nodes - 2].values()), None)
    with pytest.raises(InputError, match="no shortest"):
        escape([[1]], [[1]], 1, method="dinic", shortest=True)


def test_shortest_routes_are_saved_and_proved(run, tmp_path):
    room = (
        "5 5 1\n"
        + "00000\n" * 2
        + "12221\n"
        + "00000\n" * 2
        + ".....\n" * 2
        + "...L.\n"
        + ".....\n" * 2
    )
    assert run("lizards --shortest", room).out == "0\njumps 2\n"
    saved = json.loads(run("lizards --shortest --json", room).out)
    longer = {"routes": [[[3, 4], [3, 3], [3, 2], [3, 1]]], "jumps": 4}
    for changes, code in (
        ({}, 0),
        (longer, 1),
        ({"prices": []}, 1),
        (longer | {"prices": [0] * 11 + [4]}, 1),
    ):
        (tmp_path / "best.json").write_text(json.dumps(saved | changes))
        assert (
            run("check best.json", room).code,
            run("check best.json --shortest", room).code,
        ) == (0, code)
