"""``cutwater flow --supplies``, on files as spreadsheets save them."""

import csv
import json
import re
from pathlib import Path

import pytest

LANES = "from,to,cost,capacity,min\nmill,depot,1,3,\nmill,=east,5.5,,1\ndepot,=east,1,,\n"
SITES = "node,supply,capacity\nmill,4,\n=east,-4,\ndepot,,2\n"
SOLVE = "flow lanes.csv --supplies sites.csv"


@pytest.fixture
def plan(run):
    def plan(options="", lanes=LANES, sites=SITES, encoding="utf-8", command=SOLVE):
        Path("lanes.csv").write_bytes(lanes.encode(encoding))
        Path("sites.csv").write_bytes(sites.encode(encoding))
        return run(f"{command} {options}")

    return plan


def test_the_plan_has_the_users_rows_and_keeps_names_as_text(plan):
    assert plan("--output plan.csv") == (0, "15\n", "")
    written = Path("plan.csv").read_text()
    assert list(csv.reader(written.splitlines())) == [
        ["from", "to", "cost", "capacity", "min", "flow"],
        ["mill", "depot", "1", "3", "", "2"],
        ["mill", "'=east", "5.5", "", "1", "2"],
        ["depot", "'=east", "1", "", "", "2"],
    ]
    assert plan("--output plan.csv", written).out == "15\n"
    assert Path("plan.csv").read_text() == written


@pytest.mark.parametrize("cell", ["=1+1", "+cmd", "-x", "@SUM(A1)", "-1+1"])
def test_no_cell_becomes_a_formula(plan, cell):
    plan("--output plan.csv", f"from,to,cost,capacity,{cell}\na,b,-1,9,{cell}x\n", "a,1\nb,-1\n")
    rows = list(csv.reader(Path("plan.csv").read_text().splitlines()))
    assert (rows[0][4], rows[1][2:]) == (f"'{cell}", ["-1", "9", f"'{cell}x", "1"])


def test_the_plan_opens_in_the_program_that_saved_the_lanes(plan):
    assert (
        plan("--output plan.csv", "from;to;cost\nKöln;b;0,5\n", "Köln;1,5\nb;-1,5\n").out
        == "0.75\n"
    )
    assert Path("plan.csv").read_bytes().decode() == "\ufefffrom;to;cost;flow\r\nKöln;b;0,5;1,5\r\n"


@pytest.mark.parametrize(
    ("lanes", "sites", "encoding"),
    [
        (LANES.replace(",", ";").replace(".", ","), SITES.replace(",", ";"), "utf-8-sig"),
        (LANES.replace(",", "\t").replace("\n", "\r\n"), SITES.replace(",", "\t"), "utf-16"),
        (f"Lanes 2026,,,,\n,,,,\n{LANES},,,,\n", f"Sites,,\n{SITES},,\n", "utf-8"),
        (LANES.replace("5.5", "$5.50").replace("t,1,", "t,$1.00,"), SITES, "utf-8"),
        (LANES.replace("from,to,cost", "Origin,Customer,Unit cost ($)"), SITES, "utf-8"),
        (LANES, SITES.replace("-4", "(4)"), "utf-8"),
        (LANES, "mill,4,\n=east,-4,\ndepot,0,2\n", "utf-8"),
        (
            LANES,
            "Demand,Capacity,Town,Supply\n,,mill,4\n4,,=east,\n,2,depot,\n",
            "utf-8",
        ),
        (
            LANES,
            ",node,supply,capacity\n0,mill,4.0,\n1,=east,-4.0,\n2,depot,,2.0\n3,shut,0,\n",
            "utf-8",
        ),
    ],
)
def test_however_the_files_were_saved(plan, lanes, sites, encoding):
    assert plan("", lanes, sites, encoding) == (0, "15\n", "")


def test_partial_supplies_are_printed_saved_and_checked(plan, run):
    lanes, sites = (
        LANES.replace("5.5,,", "5.5,1,"),
        "node,supply,capacity\nmill,9,\n=east,-4,\ndepot,,2\n",
    )
    assert "pass --partial" in plan("", lanes, sites).err
    printed = "9.5\nunused mill 6\nunmet =east 1\npath 2: mill depot =east\npath 1: mill =east\n"
    assert plan("--partial --paths --plot plan.png", lanes, sites).out == printed
    assert Path("plan.png").read_bytes().startswith(b"\x89PNG")
    saved, check = (
        json.loads(run(f"{SOLVE} --partial --json").out),
        "check lanes.csv plan.json --supplies sites.csv",
    )

    def verdict(options="--partial", **changes):
        Path("plan.json").write_text(json.dumps(saved | changes))
        code, out, error = run(f"{check} {options}")
        return f"{code} {out}{error}"

    assert verdict().startswith("0 Proved: 9.5 is the least cost of a flow that ships as much as")
    assert "pass --partial" in verdict("")
    assert verdict(
        flows=[1, 1, 1], value=7.5, tolls=[], prices=[["depot", 1], ["=east", 2]]
    ).endswith("more might be shipped\n")
    assert verdict(flows=[3, 1, 3], value=11.5).startswith("1 ")
    assert "which is not a node" in verdict(prices=[["nobody", 1]])


@pytest.mark.parametrize(
    ("lanes", "sites", "options", "message"),
    [
        ("a,b,1\n", SITES, "", "lanes.csv: line 1: .*pass --costs '#3'"),
        ("from,to,km\na,b,1\n", SITES, "", "pass --costs km"),
        ("from,to,cost,trucks\na,b,1,2\n", SITES, "", "pass --capacity trucks"),
        (LANES.replace("5.5", ""), SITES, "", "line 3: the cost is empty"),
        (LANES.replace("5.5", "€5").replace("t,1,", "t,$1,"), SITES, "", "more than one currency"),
        (LANES, SITES.replace("mill", "Mill"), "", "sites.csv: line 2: no lane .* 'Mill'"),
        (LANES.replace("mill,=", "Mill,="), SITES, "--partial", "both 'mill' and 'Mill'"),
        (LANES, SITES + "Total,0,2\n", "", "line 5: no lane"),
        (LANES, SITES + "mill,1,\n", "", "line 5: 'mill' is on line 2 too"),
        (LANES, "node,demand\nmill,-4\n=east,4\n", "", "line 2: a negative demand"),
        (LANES, "node,supply,cost\nmill,4,1\n=east,-4,0\n", "", "pass --ignore cost"),
        (LANES, "node,supply,max load\nmill,4,1\n=east,-4,0\n", "", "--node-capacity 'max load'"),
        (LANES, SITES.replace(",2", ",-2"), "", "line 4: a capacity cannot be negative"),
        (
            LANES,
            SITES.replace("mill,4,", "mill,4,3"),
            "",
            "mill' must send 4, but can pass on only 3",
        ),
        (LANES, SITES, "--source mill", "leave out that or --supplies"),
        (LANES, SITES, "--cut", "is for a maximum flow"),
        (LANES, SITES, "--output sites.csv", "is the input"),
    ],
)
def test_bad_files_leave_nothing_written(plan, lanes, sites, options, message):
    code, printed, error = plan(f"--output plan.csv {options}", lanes, sites)
    assert (code, printed, Path("plan.csv").exists()) == (2, "", False)
    assert re.search(message, error)
    assert Path("sites.csv").read_text() == sites


def test_other_networks_are_written_too(run):
    run("flow --source a --sink c --output plan.csv", "a,b,5\nb,c,3\n", "edges.csv")
    assert Path("plan.csv").read_text() == "from,to,capacity,flow\na,b,5,3\nb,c,3,3\n"
    done = run("flow --partial --output plan.csv", "p min 2 1\nn 1 3\nn 2 -5\na 1 2 0 9 4\n")
    assert (done.out, Path("plan.csv").read_text()) == ("12\nunmet 2 2\n", "from,to,flow\n1,2,3\n")


def test_a_plan_that_could_only_mislead_is_refused(plan):
    assert "no site has a demand" in plan("--partial", sites="node,supply\nmill,4\ndepot,4\n").err
    assert "ends in .csv or .xlsx" in plan("--output plan.ods").err
    assert not Path("plan.ods").exists()
