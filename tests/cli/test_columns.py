"""How the command gives roles to the columns of CSV files, and what it says about them."""

import csv
import io
import random
import re
import shlex
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from cutwater import InputError, Network, max_flow, min_cost_flow

LANES = "from,to,cost\nA,B,2\n"
SITES = "node,supply\nA,4\nB,-4\n"
SOLVE = "flow lanes.csv --supplies sites.csv"
MOST = "flow lanes.csv --source A --sink B"


@pytest.fixture
def plan(run):
    def plan(lanes=LANES, sites=SITES, options="", command=SOLVE):
        for name, text in (("lanes.csv", lanes), ("sites.csv", sites)):
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return run(shlex.split(f"{command} {options}"))

    return plan


def advice(error):
    """Each set of options that a refusal says to pass."""
    return re.findall(r"pass (--.*?)(?=\. [A-Z]| if |$)", error.rstrip("\n"))


def written(encoding="utf-8-sig", delimiter=","):
    with open("plan.csv", encoding=encoding, newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def as_csv(rows, delimiter=","):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize(
    ("lanes", "sites", "answers"),
    [
        ("from,to,weight,cost,note\nA,B,3,1,x\nA,B,20,5,y\n", "A,10\nB,-10\n", [38, 10]),
        ("from,to,weight,cost\nA,B,3,1\nA,B,20,5\n", "A,10\nB,-10\n", [38, 10]),
        ("from,to,cost,trucks\nA,B,9,\nA,B,1,1\n", SITES, [28, 4]),
        ("from,to,cost,trucks\nA,B,1,1\nA,B,9,\n", SITES, [28, 4]),
        ("from,to,expense\nA,B,2\n", SITES, [8]),
        ("from,to,handling cost,note\nA,B,2,x\n", SITES, [8]),
        ("A,B,2\n", SITES, [8]),
        ("from,to,cost,capacity,handling cost\nA,B,2,9,1\n", SITES, [8]),
        ("from,to,cost,cost\nA,B,2,3\n", SITES, [8]),
        ("from,to,cost,\nA,B,1,1\nA,B,9,\n", SITES, [28, 4]),
        ("from,to,cost,capacity,demand\nA,B,2,9,1\n", "node,supply,demand\nA,4,\nB,,4\n", [8]),
        ("to_node,from_node,cost\nB,A,2\n", SITES, [8]),
        ("Plant,Shop,cost,capacity\nA,B,2,9\n", SITES, [8]),
        ("from,to,-rate\nA,B,2\n", SITES, [8]),
        ('from,to,"Bob\'s\n$(rate) \x1b[2J"\nA,B,2\n', SITES, [8]),
        (LANES, "node,supply,weekly demand\nA,4,\nB,-4,0\n", [8, 8]),
        (LANES, "node,supply,penalty\nA,4,\nB,-4,0\n", [8, 8, 8, 8]),
        (LANES, "node,supply,cost\nA,4,1\nB,-4,1\n", [8, 8, 8]),
        (LANES, "node,supply,demand,trucks\nA,4,,9\nB,,4,\n", [8, 8, 8, 8]),
        (LANES, "Town,supply,note\nA,4,x\nB,-4,y\n", [8]),
    ],
)
def test_typing_the_advice_gets_past_a_refusal(plan, lanes, sites, answers):
    code, out, error = plan(lanes, sites)
    assert (code, out, error[:-1].isprintable()) == (2, "", True)
    assert [int(plan(lanes, sites, options).out) for options in advice(error)] == answers


def test_the_sign_of_an_unknown_column_is_asked_for(plan):
    sites = "Node,Imbalance\nA,4\nB,-4\n"
    assert advice(plan(sites=sites).err) == ["--supply Imbalance", "--demand Imbalance"]
    assert plan(sites=sites, options="--supply Imbalance") == (0, "8\n", "")


@pytest.mark.parametrize(
    ("edges", "answer"),
    [
        ("from,to,cost\nA,B,5\n", 5),
        (",,cost\nA,B,5\n", 5),
        ("7,A,B,5\n8,A,B,1\n", None),
        ("to,from,2024\nB,A,5\n", 5),
        ("0,1,2\nA,B,5\n0,B,9\nA,1,9\n", 5),
        ("Pipes,March,draft\n0,1,2\nA,B,5\n0,B,9\nA,1,9\n", 5),
        ("to,Plant,\nB,A,5\n", 5),
        ("A,B,five\nA,B,1\n", 1),
    ],
)
def test_a_row_that_could_be_headings_or_data_is_asked_about(plan, edges, answer):
    code, _, error = plan(edges, command=MOST)
    assert code == 2
    if answer:
        options = advice(error)[0]
        options += "".join(f" {more}" for more in advice(plan(edges, SITES, options, MOST).err)[:1])
        assert plan(edges, SITES, options, MOST).out == f"{answer}\n"
    else:
        options = "--tail '#2' --head '#3' --capacity '#4' --ignore '#1'"
        assert plan(edges, options=options, command=MOST) == (0, "6\n", "")


@pytest.mark.parametrize(
    ("lanes", "sites"),
    [
        ("A,B,\nfrom,to,cost\nA,B,2\n", SITES),
        ("A,B,1\nfrom,to,cost\nA,B,2\n", SITES),
        (LANES, "A,four\nB,-4\n"),
        (LANES, "A,1\nnode,supply\nA,4\nB,-4\n"),
        (LANES, "Town,Imbalance,\nA,4,9\nB,-4,9\n"),
        (LANES, "Town,2024\nA,4\nB,-4\n"),
        ("from\tto\tcost\nA\tB\t1,50\n", "A\t1.200\nB\t-1.200\n"),
        ("from;to;cost;capacity\nA;B;1,50;9.5\n", SITES),
        ("from;to;cost;capacity;note\nA;B;1;1.200;1,50\n", SITES),
        ("from,to,cost,capacity\nA,B,2, -   \nA,B,3,\n", SITES),
        ("from,to,cost\nA,B,-\n", SITES),
    ],
)
def test_what_has_two_readings_is_refused(plan, lanes, sites):
    code, out, error = plan(lanes, sites)
    assert (code, out, error.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    ("lanes", "cost"),
    [
        ("from\tto\tcost\tcapacity\nA\tB\t1,50\t1.200\nA\tB\t9\t\n", 6),
        ("from;to;cost;capacity\nA;B;1,50;1.200\n", 6),
        ("from\tto\tcost\tcapacity\tnote\nA\tB\t1\t1.500\t1,50\nA\tB\t3\t\t\n", 9),
        ("from,to,cost,note\nA,B,2,x;y\n", 8),
        ("from,to,cost,note\nA,B,2,x|y\tz\n", 8),
        ('from,to,cost,note\r\nA,B,2,"x\r\ny;z"\r\n', 8),
        ("Lanes; draft\nfrom,to,cost,note\nA,B,3,x;y\nA,B,2,x;y\n", 8),
        ("Lanes, draft\nfrom;to;cost;note\nA;B;3;x, y\nA;B;2;x, y\n", 8),
        ("Lanes,March,2024\nfrom,to,cost\nA,B,2\n", 8),
        ("from,to,cost,capacity,2024\nA,B,2,9,7\n", 8),
        ("from,to,cost,capacity\nA,B, $-   ,1\nA,B, $2.00 ,\nA,B, $(1.00),1\n", 3),
        ("from;to;cost;lower\nA;B; -   € ; -   \n", 0),
        ("from,,to,,cost\nA,,B,,2\n", 8),
        ("from,to,cost,capacity\nA,B,2,Unlimited\n", 8),
        ("from,to,cost\nA,Köln,1\nKöln,B,1\nA,Käln,0\n".encode("cp1252"), 8),
        ("from,to,cost,flow\nA,B,2,1\n", 8),
    ],
)
def test_ordinary_lanes_are_read(plan, lanes, cost):
    assert plan(lanes, options="--output plan.csv")[:2] == (0, f"{cost}\n")
    assert plan(Path("plan.csv").read_bytes())[:2] == (0, f"{cost}\n")


def test_costs_settle_the_notation_of_a_maximum_flow_too(plan):
    edges = "from\tto\tcost\tcapacity\nA\tB\t1,50\t1.200\n"
    assert plan(edges, command=MOST) == (0, "1200\n", "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_tiny_files_keep_their_text(plan, encoding):
    rng = random.Random(0)
    letters = "aé ñ€ß½\xa0°Š" + "東Ж😀Ã\u0301" * (encoding != "cp1252")
    for _ in range(40):
        note = "".join(rng.choices(letters, k=rng.randint(1, 4)))
        lanes = f"{note}x,from,to,cost\n{note},A,B,2\n".encode(encoding)
        assert plan(lanes, options="--output plan.csv").out == "8\n"
        rows = written("cp1252" if encoding == "cp1252" else "utf-8-sig")
        assert [row[0] for row in rows] == [f"{note}x", note]


def test_cells_come_out_as_they_went_in(plan):
    notes = [
        "cafe\u0301",
        "1\xa0kg",
        " x ",
        "a\r\nb",
        "a\nb",
        '5" pipe',
        "a\u200bb",
        "m²",
        "-",
        " ",
    ]
    rows = [
        ["from", "to", "cost", "cap", " my\nnote"],
        *(["A", "B", "2", "9", note] for note in notes),
    ]
    plan(as_csv(rows), options="--output plan.csv")
    assert [row[:-1] for row in written()] == rows


def test_remarks_name_unread_columns_and_dead_ends(plan):
    lanes = "from,to,cost,note,\x1b[2J,id,flow\nA,B,2,x,,7,4\nA,\x1bb,1,,,8,0\nC,B,1,,,9,0\n"
    assert plan(lanes, "node,supply,boss\nA,4,Al\nB,-4,\n", "--ignore id") == (
        0,
        "8\n",
        "cutwater: columns that were not read: 'note', '[2J' in the lanes; 'boss' in the sites\n"
        "cutwater: dead ends with no supply or demand: '\\x1bb', 'C'\n",
    )
    assert "no supply or demand: 'C'" in plan("from,to,cost\nA,C,1\nB,A,1\n").err
    remark = "cutwater: dead ends that are no source or sink: 'A.'\n"
    assert plan("A,B,1\nA.,B,2\n", command=MOST) == (0, "1\n", remark)


def test_check_and_judge_take_the_same_options(plan):
    files = "a,b,c,d,e,f\nA,B,2,9,1,0\n", "g,h,i,j\nA,4,,5\nB,,4,\n"
    edges = "--tail a --head b --costs c --capacity d --lower e --ignore f"
    options = f"{edges} --node g --supply h --demand i --node-capacity j"
    Path("s.json").write_text(plan(*files, f"{options} --json").out)
    code, out, error = plan(*files, options, "check lanes.csv s.json --supplies sites.csv")
    assert (code, out[:9], error) == (0, "Proved: 8", "")
    Path("answer").write_text("9")
    assert plan(*files, edges, "judge flow lanes.csv answer --source A --sink B").code == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"{SOLVE} --ignore note", "no column 'note' to ignore"),
        (f"{SOLVE} --capacity trucks", "no column 'trucks'"),
        ("flow lanes.csv --supply sites.csv", "as --supplies FILE"),
        ("flow lanes.csv --format dimacs --tail from", "--tail is for --format csv"),
        ("judge knights lanes.csv sites.csv --ignore x", "--ignore is not for knights"),
    ],
)
def test_misplaced_options_are_refused(plan, command, message):
    assert message in plan(command=command).err


@pytest.mark.parametrize(
    ("old", "kept"),
    [
        ({"flow": [1, 3]}, ["flow"]),
        ({"flow": [0.1 + 0.2, 3.7]}, ["flow"]),
        ({"flow": [1, 2]}, ["flow (old)", "flow"]),
        ({"flow": [1.0, 3.000001]}, ["flow (old)", "flow"]),
        ({"flow": ["east", "west"]}, ["flow (old)", "flow"]),
        ({"flow": [4, None]}, ["flow (old)", "flow"]),
        ({"Flow": [1, 3]}, ["Flow", "flow"]),
        ({"flow (old)": [7, 7], "flow": [1, 2]}, ["flow (old)", "flow (old 2)", "flow"]),
    ],
)
def test_only_a_plan_for_the_same_problem_is_replaced(plan, old, kept):
    lanes = {"from": ["A", "A"], "to": ["B", "B"], "cost": [1, 2], "capacity": [9, 9], **old}
    plan(pl.DataFrame(lanes).write_csv(), options="--output plan.csv")
    results = [pl.read_csv("plan.csv")]
    for make in (pl.DataFrame, pa.table, lambda columns: pd.DataFrame(columns, dtype=object)):
        frame = min_cost_flow(make(lanes), {"A": 4, "B": -4}).to_frame()
        results.append(pl.DataFrame(frame.to_dict("list") if hasattr(frame, "iloc") else frame))
    for result in results:
        assert result.columns[4:] == kept
        *others, flows = (result[name].to_list() for name in kept)
        assert (others, flows) == ([*old.values()][: len(others)], [4, 0])


def test_capacities_headed_flow_are_kept(plan):
    plan("from,to,flow\nA,B,5\n", options="--output plan.csv", command=MOST)
    assert written() == [["from", "to", "flow (old)", "flow"], ["A", "B", "5", "5"]]
    flow = max_flow(pd.read_csv("lanes.csv"), "A", "B")
    assert list(flow.to_frame().columns) == written()[0]
    assert flow.update([0], [3]).to_frame().values.tolist() == [["A", "B", 3, 3]]


EXTRAS = "note", "id", "km", "Flow", "weight", "handling cost", "weekly demand", "penalty", "2024"
TEXTS = "", "x", "a;b", "a, b", "a|b", "two\nlines", "1,50", "1.200", "low", "from", "7"


def changed(rng, table):
    """The table after some changes that must not alter the answer, and a heading that was lost."""
    table, lost = dict(table), None
    size = len(next(iter(table.values())))
    if rng.random() < 0.3:
        lost = rng.choice(list(table))
        table = {"zork" if name == lost else name: cells for name, cells in table.items()}
    for name in rng.sample(EXTRAS, rng.choice([0, 1, 1, 2])):
        choices = rng.choice([TEXTS, TEXTS[:6], ("1", "20"), ("", "", "", "3")])
        table[name] = rng.choices(choices, k=size)
    names = rng.sample(list(table), len(table))
    rows = [[table[name][row] for name in names] for row in rng.sample(range(size), size)]
    return [names, *rows], lost


def test_changes_give_the_same_answer_or_a_refusal(plan):
    rng, answered = random.Random(0), 0
    for _ in range(250):
        ends = ["AC", "CB", "AB", *("".join(rng.sample("ABCD", 2)) for _ in range(3))]
        lanes = {"from": [e[0] for e in ends], "to": [e[1] for e in ends]}
        lanes["cost"] = [rng.randint(1, 9) for _ in ends]
        lanes["capacity"] = [rng.randint(2, 4) for _ in ends]
        if rng.random() < 0.3:
            lanes["lower"] = [0, 0, 2, 0, 0, 0]
        sites = {"node": ["A", "B", "C"], "supply": [4, 0, 0], "demand": [0, 4, 0]}
        if rng.random() < 0.3:
            sites["capacity"] = [9, 9, 2]
        limits = {"C": 2} if "capacity" in sites else None
        supplies = {"A": 4, "B": -4}
        wanted = min_cost_flow(Network.from_edges(lanes, node_capacities=limits), supplies).cost

        (rows, lost), (site_rows, _) = changed(rng, lanes), changed(rng, sites)
        delimiter = rng.choice(",;\t|")
        code, out, error = plan(as_csv(rows, delimiter), as_csv(site_rows, delimiter))
        if code:
            assert (code, out, bool(advice(error))) == (2, "", True)
        elif lost == "lower":
            assert "'zork'" in error
        else:
            assert out == f"{wanted}\n"
            answered += 1

        code, out, _ = plan(as_csv(rows, delimiter))
        try:
            frame = Network.from_edges(pd.read_csv("lanes.csv", sep=delimiter))
            assert out == f"{min_cost_flow(frame, supplies).cost}\n"
        except InputError:
            assert code == 2
    assert answered > 50
