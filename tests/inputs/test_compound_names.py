"""Nodes whose names span several columns, in the library and in the command."""

import json
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

from cutwater import InputError, Network, min_cost_flow

LANES = {
    "from": ["mill", "mill", "mill"],
    "leaves": [1, 1, 2],
    "to": ["shop", "mill", "shop"],
    "arrives": [2, 2, 2],
    "cost": [9, 1, 5],
}
ENDS = {"tail": ["from", "leaves"], "head": ["to", "arrives"]}
SITES = "site,week,supply\nmill,1,4\nshop,2,-4\n"
OPTIONS = "--tail from --tail leaves --head to --head arrives"
FILES = f"lanes.csv --supplies sites.csv {OPTIONS} --node site --node week"


@pytest.mark.parametrize("container", [dict, pd.DataFrame, pl.DataFrame])
def test_a_node_is_the_tuple_of_its_cells(container):
    net = Network.from_edges(container(LANES), **ENDS)
    assert set(net.names) == {("mill", 1), ("mill", 2), ("shop", 2)}
    assert "not read" not in repr(net)
    supplies = pd.Series({("mill", 1): 4, ("shop", 2): -4})
    best = min_cost_flow(net, supplies)
    best.verify()
    assert (best.cost, list(best.to_frame()["flow"])) == (24, [0, 4, 4])


def test_the_ends_may_share_a_column_or_differ_in_length():
    net = Network.from_edges(
        LANES, tail=("from", "leaves"), head=["to", "leaves"], ignore="arrives"
    )
    assert set(net.names) == {("mill", 1), ("mill", 2), ("shop", 1), ("shop", 2)}
    net = Network.from_edges(LANES, tail=["from", "leaves"], head=["to"], ignore="arrives")
    assert set(net.names) == {("mill", 1), ("mill", 2), "shop", "mill"}


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({"leaves": [1, float("nan"), 2]}, {}, "row 1 .* missing"),
        ({"leaves": ["1", "1", "2"]}, {}, "one node or two"),
        ({"trucks": [1, 2, 3]}, {}, "'trucks' are not read"),
        ({}, {"tail": []}, "one or more columns"),
        ({}, {"tail": ["from", "from"]}, "only once"),
        ({}, {"tail": ["from", "day"]}, "no column 'day'"),
        ({}, {"tail": ["to", "arrives"]}, "named twice"),
        ({}, {"capacity": "leaves"}, "named twice"),
    ],
)
def test_doubtful_tables_are_refused(change, options, cause):
    with pytest.raises(InputError, match=cause):
        Network.from_edges(LANES | change, **ENDS | options)


@pytest.mark.parametrize(
    "arrange",
    [
        lambda sites: sites,
        lambda sites: pl.DataFrame(sites.to_dict("list")),
        lambda sites: sites.to_dict("records"),
        lambda sites: sites.set_index(["site", "week"]),
        lambda sites: sites.rename(columns={"site": "place"}),
        lambda sites: sites.assign(week=["first", "second"]),
    ],
)
def test_a_table_of_supplies_is_told_to_become_a_series(arrange):
    net = Network.from_edges(LANES, **ENDS)
    sites = pd.DataFrame({"site": ["mill", "shop"], "week": [1, 2], "supply": [4, -4]})
    with pytest.raises(InputError, match=r"\('mill', 1\).*a Series whose index has the same parts"):
        min_cost_flow(net, arrange(sites))
    assert min_cost_flow(net, sites.set_index(["site", "week"])["supply"]).cost == 24


def test_a_first_part_that_is_also_a_name_is_not_taken_for_the_whole():
    ends = {"from": ["mill", ("mill", "a"), "yard"], "to": ["shop", ("shop", "a"), "shop"]}
    sites = pd.DataFrame({"site": ["mill", "shop"], "part": ["a", "a"], "supply": [2, -2]})
    net = Network.from_edges(ends | {"cost": [5, 1, 1]})
    with pytest.raises(InputError, match="have several parts"):
        min_cost_flow(net, sites)
    assert min_cost_flow(net, {"mill": 2, "shop": -2, "yard": 0}).cost == 10


@pytest.fixture
def files(run):
    pd.DataFrame(LANES).to_csv("lanes.csv", index=False)
    Path("sites.csv").write_text(SITES)


@pytest.mark.usefixtures("files")
def test_the_command_writes_a_plan_that_it_can_read_and_check(run):
    ran = run(f"flow {FILES} --paths --output plan.csv")
    assert ran == (0, "24\npath 4: mill,1 mill,2 shop,2\n", "")
    assert pd.read_csv("plan.csv").to_dict("list") == LANES | {"flow": [0, 4, 4]}
    Path("plan.csv").replace("lanes.csv")
    Path("best.json").write_text(run(f"flow {FILES} --json").out)
    assert json.loads(Path("best.json").read_text())["flows"] == [0, 4, 4]
    assert run(f"check {FILES} best.json").out.startswith("Proved: 24")
    assert (
        run(f"flow lanes.csv {OPTIONS} --capacity cost --source mill,1 --sink shop,2").out == "10\n"
    )


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("options", "sites", "cause"),
    [
        (FILES.partition(" --node")[0], SITES, "pass --node once for each column"),
        (FILES, SITES.replace("shop,2", "shop,"), "line 3: the column 'week' of the node is empty"),
        (FILES, SITES.replace("shop,2", "shop,3"), "no lane starts or ends at 'shop,3'"),
        (FILES, f"mill,2,\n{SITES}", "line 1: this row names the node 'mill,2'"),
        ("lanes.csv --supplies sites.csv --tail from,leaves", SITES, "repeat --tail"),
    ],
)
def test_the_command_refuses_names_that_do_not_match(run, options, sites, cause):
    Path("sites.csv").write_text(sites)
    assert cause in run(f"flow {options}").err


def test_commas_in_cells_do_not_join_two_nodes(run):
    lanes = 'a,b,c,d,capacity\ns,1,"x,y",z,5\nx,"y,z",t,1,5\n'
    options = "--tail a --tail b --head c --head d --source s,1 --sink t,1"
    assert run(f"flow {options}", lanes).out == "0\n"


def test_shorter_names_leave_their_last_cells_empty(run):
    Path("sites.csv").write_text("site,week,supply\nmill,1,4\nshop,,-4\n")
    options = "--supplies sites.csv --tail from --tail week --node site --node week"
    assert run(f"flow {options}", "from,week,to,cost\nmill,1,shop,3\n").out == "12\n"


def test_a_plan_from_a_table_with_no_headings_can_be_read_back(run):
    options = "--tail #1 --tail #2 --head #3 --head #2 --source s,1 --sink t,1"
    assert run(f"flow {options} --capacity #4 --output plan.csv", "s,1,t,5\ns,1,t,2\n").out == "7\n"
    again = [word.replace("#", "column ") for word in options.split()]
    assert run(["flow", "plan.csv", *again]).out == "7\n"
