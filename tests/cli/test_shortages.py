"""``cutwater flow`` and ``cutwater check``, with costs for unused supply and unmet demand."""

import json
import random
from pathlib import Path

import networkx as nx
import pytest

LANES = "from,to,cost,capacity\nmill,depot,1,3\nmill,shop,5,\ndepot,shop,1,\n"
SITES = "site,supply\nmill,9\nshop,-4\n"
PRICED = "site,supply,Unused cost ($),unmet_cost\nmill,9,$0.00,\nshop,-4,,$4.00\n"
SHORT = "10\nunused mill 6\nunmet shop 1\n"
FILES = "lanes.csv --supplies sites.csv"


@pytest.fixture
def plan(run):
    def plan(options="", sites=SITES, lanes=LANES):
        Path("lanes.csv").write_text(lanes)
        Path("sites.csv").write_text(sites)
        return run(f"flow {FILES} {options}")

    return plan


@pytest.mark.parametrize(
    ("options", "sites", "out"),
    [
        ("--unused-cost 0", SITES, "11\nunused mill 5\n"),
        ("--unused-cost -0.5", SITES, "8.5\nunused mill 5\n"),
        ("--unused-cost 1/3", SITES, "38/3\nunused mill 5\n"),
        ("--unused-cost 0 --unmet-cost 4", SITES, SHORT),
        ("--unused-cost 0 --unmet-cost 4 --undirected", SITES, SHORT),
        ("", PRICED, SHORT),
        ("--unmet-cost fine", PRICED.replace("unmet_cost", "fine"), SHORT),
        ("--unmet-cost inf", PRICED, "11\nunused mill 5\n"),
        ("--unmet-cost inf --unused-cost inf --partial", PRICED, "11\nunused mill 5\n"),
    ],
)
def test_the_total_includes_what_is_left_and_can_be_checked(plan, run, options, sites, out):
    assert plan(f"{options} --output plan.xlsx", sites).out == out
    assert run(f"flow plan.xlsx {options}").out == out
    Path("best.json").write_text(plan(f"{options} --json", sites).out)
    for files in (FILES, "plan.xlsx"):
        assert run(f"check {files} best.json {options}").out.startswith(
            f"Proved: {out.split()[0]} "
        )


@pytest.mark.parametrize("seed", range(15))
def test_the_cost_is_that_of_a_network_with_a_node_for_leftovers(plan, run, seed):
    rng, graph = random.Random(seed), nx.MultiDiGraph()
    lanes, sites, total = "from,to,cost,capacity\n", "site,supply,unused_cost,unmet_cost\n", 0
    for node in range(6):
        supply, costs = rng.randint(1, 9) * (-1) ** node, [rng.randint(-2, 9) for _ in "ab"]
        sites += f"{node},{supply},{costs[0]},{costs[1]}\n"
        graph.add_node(node, demand=-supply)
        ends = (node, "rest") if supply > 0 else ("rest", node)
        graph.add_edge(*ends, weight=costs[supply < 0], capacity=abs(supply))
        total += supply
        for head in rng.sample(range(6), 2):
            cost, capacity = rng.randint(0, 6), rng.randint(1, 6)
            lanes += f"{node},{head},{cost},{capacity}\n"
            graph.add_edge(node, head, weight=cost, capacity=capacity)
    graph.nodes["rest"]["demand"] = total
    Path("best.json").write_text(saved := plan("--json", sites, lanes).out)
    assert json.loads(saved)["value"] == nx.min_cost_flow_cost(graph)
    assert run(f"check {FILES} best.json").code == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"value": 6}, "6"),
        ({"unmet": []}, '"unmet" is not what the flows leave unmet'),
        ({"flows": [3, 1, 3], "value": 11}, "not proved best"),
        ({"unmet_cost": 3}, "pass --unmet-cost 3"),
    ],
)
def test_a_forged_solution_is_refuted(plan, run, change, cause):
    saved = json.loads(plan("--json", PRICED).out)
    assert (saved["unused"], saved["unmet"]) == ([["mill", 6]], [["shop", 1]])
    Path("forged.json").write_text(json.dumps(saved | change))
    code, _, err = run(f"check {FILES} forged.json")
    assert (code, cause in err) == (1, True)


@pytest.mark.parametrize(
    ("options", "sites", "cause"),
    [
        ("", SITES, "pass --unused-cost 0"),
        ("", SITES.replace("9", "1"), "pass --unmet-cost COST"),
        ("--unused-cost 0", SITES.replace("9", "1"), "'shop' must receive 4, but can get only 1"),
        ("--unused-cost 0", SITES.replace("-", ""), "no site has a demand"),
        ("--unused-cost 0 --partial", SITES, "--unused-cost is given: leave out --partial"),
        ("--partial", PRICED, "the sites have costs of unused supply: leave out --partial"),
        ("--unused-cost=-inf", SITES, "--unused-cost cannot be -inf"),
        ("--unused-cost free", SITES, "no column 'free'"),
        ("", PRICED.replace("$4.00", "-inf"), "line 3: a cost cannot be -inf"),
        ("", PRICED.replace("$4.00", "-"), "line 3: '-' could mean free or forbidden"),
        ("", PRICED.replace("unmet_cost", "lost sale cost"), "pass --unmet-cost 'lost sale cost'"),
    ],
)
def test_errors_name_the_commands_options(plan, options, sites, cause):
    code, _, err = plan(options, sites)
    assert (code, cause in err, "=" in err) == (2, True, False)


def test_a_number_replaces_a_column_with_a_remark(plan):
    assert "not read: 'unmet_cost' in the sites" in plan("--unmet-cost 9", PRICED).err


def test_dimacs_files_take_a_number(run):
    problem = "p min 2 1\nn 1 5\nn 2 -3\na 1 2 0 9 4\n"
    assert run("flow --unused-cost 1", problem).out == "14\nunused 1 2\n"
    Path("best.json").write_text(run("flow --unused-cost 1 --json", problem).out)
    assert run("check best.json --unused-cost 1.0", problem).code == 0
    assert "pass --unused-cost 1" in run("check best.json", problem).err
    most = "p max 2 1\nn 1 s\nn 2 t\na 1 2 5\n"
    assert "--unused-cost is for the least cost" in run("flow --unused-cost 1", most).err
