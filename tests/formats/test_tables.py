"""CSV tables of weights and of edges, and the contest layout of a network."""

import csv
import io
import json
import random
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cutwater import InputError
from cutwater.formats.cells import read_grid

WEIGHTS = "knights --piece wazir"
FLOW = "flow --source A --sink C"


def refusal(run, command, text, name="table.csv"):
    code, out, err = run(command, text, name)
    assert (code, out, err.count("\n")) == (2, "", 1)
    return err


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2000\n3,0\n",
        "\ufeff1.5,2000\r\n3,0\r\n",
        '"1.5","2,000"\n"3","0"\n',
        '"1,5",2000\n3,0\n',
        "1,5;2000\n3;0\n",
        "1,5;2.000\n3;0\n",
        "1,5;2\xa0000\n3;0\n",
        b"1,5;2\xa0000\n3;0\n",
        "1,5\t2.000\n3\t0\n",
        'name,A,B\nnorth,1.5,2000\n"south;\neast|west",3,0\n',
        "Weights, March\n1,5;2000\n3,0;0\n",
        "sep=;\n1.5;2000\n3;0\n",
        "1.5\t2E+03\n3\t0\n",
        "1.5  2000\n  3     0\n",
        "Weights\n1.5,2000\n3,0\n",
        "Weights; March,,\nwest,east,\n1.5, 2000,\n\n3, 0,\n,,\n",
        "Weights,March,2024\n1.5,2000\n3,0\n",
        "2024 survey\ncol 1,col 2\n1.5,2000\n3,0\n",
        ",,\n,1.5,2000\n,3,0\n",
        ",0,1\n0,1.5,2000\n1,3,0\n",
        ",A,B\n17,1.5,2000\n4,3,0\n",
        '"","V1","V2"\n"1",1.5,2000\n"2",3,0\n',
        '"V1","V2"\n"1",1.5,2000\n"2",3,0\n',
        "name,A,B\nnorth,1.5,2000\nsouth,3,0\n",
        "# my weights\n1.5 2000\n3 0\n",
    ],
)
def test_weights_as_spreadsheets_save_them(run, text):
    assert run(WEIGHTS, text, "table.CSV") == (0, "2003\n", "")


def test_row_labels_are_no_weights(run):
    assert run("knights", ",A,B,C\n0,1,1,1\n1,1,1,1\n2,1,1,1\n", "table.csv").out == "5\n"


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("index", [True, False])
def test_pandas_gives_the_right_answer_or_names_the_option(run, header, index):
    rng = np.random.default_rng(0)
    labels = [["none", "rows"], ["columns", "both"]][header][index]
    for _ in range(40):
        table = rng.integers(2, 99, rng.integers(1, 6, 2))
        np.save("table.npy", table)
        expected, text = (
            run(f"{WEIGHTS} table.npy"),
            pd.DataFrame(table).to_csv(header=header, index=index),
        )
        assert run(f"{WEIGHTS} --format csv --labels {labels}", text) == expected
        found = run(WEIGHTS, text, "table.csv")
        assert found == expected or re.search("--labels|--format", found.err)


def test_savetxt(run):
    file = io.StringIO()
    np.savetxt(file, [[1.5, 2000], [3, 0]], header="weights")
    assert float(run(WEIGHTS, file.getvalue(), "w.csv").out) == 2003


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the input is empty"),
        ("a,b\n", "line 1: the input holds no numbers"),
        ("5,0\n,\n0,5\n", "line 2: this row is empty"),
        ("x,x\n1,2\n", "line 1: 'x' is not a number"),
        ("wall,wall\n1,2\n", "line 1: "),
        ("#,#\n1,2\n", "line 1: '#' is not a number"),
        ("5 kg,6 kg\n1,2\n", "line 1: '5 kg' is not a number"),
        (b"1\x81200;2\n3;4\n", "save it as CSV in UTF-8"),
        ("1,2\n3\n", "line 2: this row has 1 cell"),
        ("1,2,3\n4,,6\n", "line 2: column 2 is empty"),
        ("A,B,C\n1,2,\n4,5,\n", "line 2: column 3 is empty"),
        ("1,2\n3,#N/A\n", "line 2: '#N/A' is not a number"),
        ("#N/A,#N/A\n3,4\n", "line 1: '#N/A' is not a number"),
        ("True,False\nFalse,True\n", "line 1: 'True' is not a number"),
        ("$5,$2\n$3,$4\n", r"line 1: '\$5' is not a number"),
        ("5%,2%\n3%,4%\n", "line 1: '5%' is not a number"),
        ('1,2\n"1,234",4\n', "line 2: '1,234' can be read in two ways"),
        ("1;2\n1.234;4\n", "line 2: '1.234' can be read in two ways"),
        ("1 234\n5 678\n", "line 1: .*two ways"),
        ("1,5;2\n1.5;4\n", "line 2: .*unlike the others"),
        ("5,x,,2\n3,8,2,6\n7,1,9,3\n", "line 1: "),
        ("name,A,B\nnorth,5,1\nsouth,3,8\n,8,9\n", "first column could hold labels"),
        ("name,A,B\nnorth,5,1\nsouth,3,8\nTotal,8,9\n", "line 4: .*totals"),
        ("A,B,Total\n5,1,6\n3,8,11\n", "line 1: .*totals"),
        (",8,9\n5,1,6\n", "line 1: the first cell is empty.*--labels both"),
        ("0,1,2\n5,6,7\n", "first row could hold labels or weights.*--labels columns"),
        ("1,2,3,4,5\n5,6,7,8,9\n", "first row could hold labels"),
        ("0,5,6\n1,7,8\n", "first column could hold labels or weights.*--labels rows"),
        ("id,A,B\n0,5,6\n1,7,8\n", "first column .*--labels both"),
        ("A,B\n9,5,6\n4,7,8\n", "first column .*--labels both"),
        ("x,y\n2,3\n", "list of cells.*--format csv"),
        ("weight,row,col\n9,2,3\n", "list of cells"),
        ("3,1\n2,2\n", "list of cells"),
        ("site,2020,2021\nnorth,5,4\nsouth,3,8\n", "first column .*--labels rows .or both"),
        ("r,0,1\n0,5,4\n1,3,8\n", "first column .*--labels"),
        ("n,A,B,C\n1,5,4,9\n2,3,8,2\n", "first column .*--labels both"),
        ("year,A,B,C\n2020,5,4,9\n", "first column .*--labels both"),
        ("0.0e+00 5 4\n1.0e+00 3 8\n", "first column"),
        ("my weights\n1 4 9\n2 8 2\n", "first column"),
        (",Unnamed: 0,A,B\n0,0,5,4\n1,1,3,8\n", "line 1: .*totals or labels"),
        (",,A,B\n0,7,5,4\n1,7,3,8\n", "line 1: .*totals or labels"),
        ("name,A,B,C\nnorth,NA,-,?\nsouth,3,8,2\n", "line 2: 'NA' is not a number"),
        ("name,A,B\nnorth,,\nsouth,3,8\n", "line 2: column 2 is empty"),
        ("Row total,A,B\n6,5,1\n", "line 1: .*totals"),
        (",row,col,weight\n0,2,3,9\n", "list of cells"),
        ("1,1,5\n1,2,3\n2,2,7\n", "list of cells"),
        ("3,2\n1,1\n3,3\n", "list of cells.*--format obstacles"),
        ("1,0,0\n0,0,1\n", "--format map or --format csv"),
    ],
)
def test_doubtful_weights_are_refused(run, text, message):
    assert re.search(message, refusal(run, "knights", text))


@pytest.mark.parametrize(
    ("text", "options", "answer"),
    [
        ("3,2\n1,1\n3,3\n", "--format obstacles", 5),
        ("3,2\n1,1\n3,3\n", "--format csv", 8),
        ("1,0,0\n0,0,1\n", "--format map", 3),
        ("1,0,0\n0,0,1\n", "--format csv", 1),
        ("0,1,2\n5,6,7\n", "--labels none", 19),
        ("0,1,2\n5,6,7\n", "--labels columns", 18),
        ("0,1,2\n5,6,7\n", "--labels both", 13),
    ],
)
def test_options_settle_a_doubt(run, text, options, answer):
    assert run(f"knights {options}", text, "table.csv") == (0, f"{answer}\n", "")


@pytest.mark.parametrize(
    "text",
    [
        "A,B,5\nB,C,2.5\nA,C,1\n",
        "from,to,capacity\nA,B,5\nB,C,2.5\nA,C,1\n",
        "source,target,weight\nA,source,5\nsource,C,2.5\nA,C,1\n",
        "Pipes, March\n\nvon;nach;Menge\nA;B;5\n;;\nB;C;2,5\nA;C;1\n",
        "\ufeff A , B , 5\r\nB,C,2.5,\r\nA,C,1\r\n",
        'A,"B, Inc.",inf\n"B, Inc.",C,5/2\nA,C,1\n',
        ",u,v,c\n0,A,B,5\n1,B,C,2.5\n2,A,C,1\n",
        ",0,1,2\n0,A,B,5\n1,B,C,2.5\n2,A,C,1\n",
        "capacity,note,to,from\n5,old,B,A\n2.5,,C,B\n1,,C,A\n",
        "from,to,weight,capacity\nA,B,9,5\nB,C,9,2.5\nA,C,9,1\n",
        "To,From,cap\nB,A,5\nC,B,2.5\nC,A,1\n",
        b"A,K\xf6ln,5\nK\xf6ln,C,2.5\nA,C,1\nA,K\xe4ln,9\n",
        "A,B,unlimited\nB,C,2.5\nA,C,1\n",
        "A,B,,5\nB,C,,2.5\nA,C,,1\n",
        "A B 5\nB C 2.5\nA C 1\n",
        "A\tNew York\t5\nNew York\tC\t2.5\nA\tC\t1\n",
        "A,Zu\u0308rich,5\nZürich,C,2.5\nA,C,1\nA,m²,9\nm2,C,9\n",
    ],
)
def test_edges_as_people_save_them(run, text):
    code, out, _ = run(FLOW, text, "edges.csv")
    assert (code, out in ("3.5\n", "7/2\n")) == (0, True)


def test_edges_print_their_names(run):
    text = 'A,New York,5\nC,New York,2\n"\x1b[2J",C,1\n'
    assert run(f"{FLOW} --undirected --cut --flows --paths", text).out.splitlines() == [
        "2",
        'source-side A "New York"',
        'cut C "New York" 2',
        'flow A "New York" 2',
        'flow C "New York" -2',
        r'flow "\u001b[2J" C 0',
        'path 2: A "New York" C',
    ]


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("flow", "A,C,1\n", "needs --source NAME and --sink NAME"),
        (FLOW, "a,C,1\n", "the source 'A' is not a node"),
        (
            FLOW,
            "from,to,weight,Gbps\nA,C,1,100\n",
            "pass --capacity weight. Otherwise pass --ignore weight --ignore Gbps",
        ),
        (FLOW, "from,to,capacity\nA,C,1,500\n", "line 2: this row has 4 cells"),
        (FLOW, "A,C,1,7\n", "line 1: .*--tail '#1' --head '#2'"),
        (FLOW, "A,C,1\nA,,1\n", "line 2: the head is empty"),
        (FLOW, "A,C,1\nA,B,\n", "line 2: the capacity is empty: .*inf for no limit"),
        (FLOW, "A,C,1\nA,C,-1\n", "line 2: a capacity cannot be negative"),
        (FLOW, "A,C,five\nA,C,1\n", "line 1: .*has no capacity"),
        (FLOW, "A,C,\nA,C,1\n", "line 1: .*has no capacity"),
        (FLOW, "A,C,$5\nA,C,1\n", r"line 1: '\$5' is not a number"),
        (FLOW, "0,1,2\nA,C,1\n", "line 1: .*--labels columns.*--labels none"),
        (FLOW, "to,via,Gb/s\nA,C,1\n", "line 1: .*pass --tail via"),
        (FLOW, "from,to,capacity\nX,Y,n/a\nA,C,1\n", "line 2: 'n/a' is not a number"),
        (FLOW, "A,7,1\n7.0,C,1\n", "line 2: .*one node or two"),
        (FLOW, "A,K\ufffdln,1\nK\ufffdln,C,1\n", "line 1: .*UTF-8"),
        (f"{FLOW} --format judge", "2 1 1 2\n1 2 5", "--source is for --format csv"),
        ("flow --format judge", "2 1 1 2\n0 1 5", "line 2: .*counting starts at 1"),
        ("flow --format judge", "2 2 1 2\n1 2 5\n1 2     ", "line 3: the input ends before arc 2"),
        ("flow --format judge", "2 1 1 2\n1 2 5 9", "line 2: there is more than"),
        ("flow --format judge", "2 2 1 2\n1 2 5\n1 2 x", "line 3: 'x' is not a number"),
        ("flow --format judge", "2 1 1 1\n1 2 5", "both a source and a sink"),
        ("flow --format dimacs", "2 1 1 2\n1 2 5", "--format judge"),
    ],
)
def test_doubtful_edges_are_refused(run, command, text, message):
    assert re.search(message, refusal(run, command, text))


def test_the_three_layouts_agree_and_are_proved(run):
    rng = random.Random(0)
    for _ in range(25):
        rows = [(1, 3, 1), (3, 2, 1)]
        rows += [(rng.randint(1, 6), rng.randint(1, 6), rng.randint(0, 9) / 2) for _ in range(12)]
        lines = [" ".join(map(str, row)) for row in rows]
        way, values = rng.choice(["", "--undirected"]), set()
        for options, text in (
            ("", "\na ".join(["p max 6 14\nn 1 s\nn 2 t", *lines])),
            ("--format judge", "\n".join(["6 14 1 2", *lines])),
            ("--source 1 --sink 2", "\n".join(lines).replace(" ", ",")),
        ):
            Path("s.json").write_text(run(f"flow {options} {way} --json", text).out)
            values.add(json.loads(Path("s.json").read_text())["value"])
            assert run(f"check input.txt s.json {options} {way}").code == 0
            needed = "" if options == "--format judge" else options
            code, _, err = run("check input.txt s.json")
            assert (code, needed in err, way in err) == (bool(needed or way), True, True)
        assert len(values) == 1


@pytest.mark.parametrize("delimiter", ",; \t")
def test_cells_are_split_as_the_standard_library_splits_them(delimiter):
    rng, agreed = np.random.default_rng(1), 0
    for _ in range(1500):
        text = (
            "".join(
                rng.choice([*'ab é"\n\r', "\r\n", delimiter, '"', "abcdefghi"], rng.integers(1, 12))
            )
            + "x"
        )
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        try:
            wanted = [[cell.strip() for cell in row] or [""] for row in reader]
        except csv.Error:
            if '" ' not in text:  # We allow spaces after a closing quote.
                with pytest.raises(InputError, match="must end with one"):
                    read_grid(text, delimiter)
            continue
        grid = read_grid(text, delimiter)
        assert list(map(grid.row, range(len(grid.starts)))) == wanted
        agreed += 1
    assert agreed > 500
