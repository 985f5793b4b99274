"""``cutwater flow`` on Excel workbooks, which openpyxl writes and reads back independently."""

import gzip
import io
import random
import re
import sys
import zipfile
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

LANES = [
    ["from", "to", "cost", "capacity"],
    ["mill", "depot", 0.1, 3],
    ["mill", "shop", 5, None],
    ["depot", "shop", 0.2, None],
]
SITES = [["site", "supply"], ["mill", 4], ["shop", -4]]
SHEET = "xl/worksheets/sheet1.xml"


def save(path="model.xlsx", edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in (sheets or {"Lanes": LANES, "Sites": SITES}).items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    book.save(path)


def load(path="plan.xlsx"):
    return {sheet.title: list(map(list, sheet.values)) for sheet in openpyxl.load_workbook(path)}


def rewrite(part, old, new):
    with zipfile.ZipFile("model.xlsx") as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    parts[part], count = re.subn(old, new, parts[part])
    assert count
    with zipfile.ZipFile("model.xlsx", "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)


def with_cell(name, value):
    save(edit=lambda book: book["Lanes"].__setitem__(name, value))


def test_a_plan_has_the_lanes_and_the_sites_and_can_be_solved_again(run):
    sites = [["site", "supply"], ["mill", 9], ["shop", -4], ["spare", 0]]
    save(Notes=[["x", "=1/0"]], SITES=sites, lanes=LANES)
    assert run("flow model.xlsx --partial --output plan.xlsx") == (0, "5.9\nunused mill 5\n", "")
    assert load() == {
        "Lanes": [[*row, flow] for row, flow in zip(LANES, ["flow", 3, 1, 3], strict=True)],
        "Sites": [
            ["site", "supply", "unused", "unmet"],
            ["mill", 9, 5, 0],
            ["shop", -4, 0, 0],
            ["spare", 0, 0, 0],
        ],
    }
    assert run("flow plan.xlsx --partial --output again.XLSX") == (0, "5.9\nunused mill 5\n", "")
    assert load("again.XLSX") == load()
    Path("best.json").write_text(run("flow model.xlsx --partial --json").out)
    assert run("check plan.xlsx best.json --partial").out.startswith("Proved: 5.9")
    assert "saved by --json" in run("check model.xlsx plan.xlsx").err


def test_the_users_own_column_of_leftovers_is_kept(run):
    save(Lanes=LANES, Sites=[["site", "supply", "unused"], ["mill", 4, 7], ["shop", -4, 8]])
    run("flow model.xlsx --output plan.xlsx")
    assert load()["Sites"][:2] == [
        ["site", "supply", "unused (old)", "unused", "unmet"],
        ["mill", 4, 7, 0, 0],
    ]


@pytest.mark.parametrize("seed", range(5))
def test_a_workbook_gives_the_same_solution_as_csv(run, seed):
    rng = random.Random(seed)
    lanes = pd.DataFrame(
        [(f"p{p}", c, rng.randrange(10**9) / 10**6) for p in range(4) for c in range(5)],
        columns=["from", "to", "cost"],
    )
    sites = pd.DataFrame({"site": ["p0", "p1", 2, 3], "supply": [1.1, 2.2, -0.3, -3]})
    with pd.ExcelWriter("model.xlsx", engine=["openpyxl", "xlsxwriter"][seed % 2]) as book:
        for title, frame in {"Lanes": lanes, "Sites": sites}.items():
            frame.to_excel(book, sheet_name=title, index=seed > 2)
            frame.to_csv(f"{title}.csv", index=False)
    expected = run("flow Lanes.csv --supplies Sites.csv --flows").out
    assert expected.count("\n") == 21
    assert sorted(run("flow model.xlsx --flows").out.split("\n")) == sorted(expected.split("\n"))


@pytest.mark.parametrize(
    "name", ["=SUM(1)", "007", "7", "1e3", "{=A1}", "http://a.b", 'a,"b"', "<r>x</r>", "_x0041_"]
)
def test_names_stay_text(run, name):
    pd.DataFrame({"from": [name], "to": "b", "cost": 2}).to_csv("lanes.csv", index=False)
    pd.DataFrame({"site": [name, "b"], "supply": [3, -3]}).to_csv("sites.csv", index=False)
    expected = run("flow lanes.csv --supplies sites.csv --flows --output first.xlsx").out
    assert run("flow first.xlsx --flows --output plan.xlsx").out == expected
    book = openpyxl.load_workbook("plan.xlsx")
    assert [(sheet["A2"].value, sheet["A2"].data_type) for sheet in book] == [(name, "s")] * 2


def test_dates_numbers_and_truths_keep_their_types(run):
    day, later = datetime(2027, 1, 4), datetime(2027, 1, 5, 6, 30)
    lanes = [["from", "to", "cost", "open"], [day, 1, 1, True], [1, later, 0, False]]
    save(Lanes=lanes, Sites=[["site", "supply"], ["2027-01-04", 2], [later, -2]])
    ran = run("flow model.xlsx --paths --output plan.xlsx")
    assert ran.out == '2\npath 2: 2027-01-04 1 "2027-01-05 06:30:00"\n'
    assert repr([row[:-1] for row in load()["Lanes"]]) == repr(lanes)


def test_names_of_several_columns_may_be_merged_as_pandas_saves_them(run):
    lanes = pd.DataFrame({"from": "a", "week": [1, 2], "to": "b", "cost": [2, 3]})
    sites = pd.DataFrame({"site": [*"aabb"], "week": [1, 2, 1, 2], "supply": [1, 2, -1, -2]})
    with pd.ExcelWriter("model.xlsx") as book:
        lanes.set_index(["from", "week"]).to_excel(book, sheet_name="Lanes", merge_cells=True)
        sites.set_index(["site", "week"]).to_excel(book, sheet_name="Sites", merge_cells=True)
    options = "--tail from --tail week --head to --head week --node site --node week"
    assert run(f"flow model.xlsx {options} --output plan.xlsx") == (0, "8\n", "")
    assert load()["Sites"][2] == ["a", 2, 2, 0, 0]


def test_titles_gaps_hidden_rows_and_a_wrong_dimension_change_nothing(run):
    def edit(book):
        book["Lanes"].merge_cells("B1:E1")
        book["Lanes"].merge_cells("B9:E9")
        book["Lanes"].row_dimensions[6].hidden = True
        book["Lanes"].column_dimensions["E"].hidden = True

    lanes = [[None, *row] for row in [["Lanes for May"], [], *LANES[:2], [], *LANES[2:]]]
    save(edit=edit, Lanes=lanes, Sites=SITES)
    rewrite(SHEET, '<dimension ref="[^"]*"', '<dimension ref="A1:B2"')
    assert run("flow model.xlsx") == (0, "5.9\n", "")


@pytest.mark.parametrize("cells", ["D2:D3", "C2:D2"])
def test_a_merged_amount_is_refused(run, cells):
    save(edit=lambda book: book["Lanes"].merge_cells(cells))
    assert "sheet Lanes, row 2: a merged cell covers the" in run("flow model.xlsx").err


@pytest.mark.parametrize(
    ("cell", "value", "cause"),
    [
        ("D3", "=1+1", "sheet Lanes: cell D3 has a formula with no saved value"),
        ("F9", "=1+1", "cell F9 has a formula with no saved value"),
        ("D3", "#N/A", "cell D3 has the error #N/A"),
        ("B2", "#REF!", "cell B2 has the error #REF!"),
        ("D3", 2**60 + 1, "cell D3 has a number of over 15 digits"),
        ("D3", True, "row 3: 'TRUE' is not a number"),
        ("D3", date(2027, 1, 4), "row 3: '2027-01-04' is not a number"),
        ("D3", "1,5", "row 3: '1,5' is text"),
        ("D3", "1,234", "row 3: '1,234' can be read in two ways"),
        ("C3", None, "row 3: the cost is empty"),
        ("XFD1048576", 1, "stray cells"),
    ],
)
def test_a_cell_with_no_clear_value_is_refused(run, cell, value, cause):
    with_cell(cell, value)
    code, _, err = run("flow model.xlsx --output plan.xlsx")
    assert (code, cause in err, Path("plan.xlsx").exists()) == (2, True, False)


def test_a_formula_with_no_value_is_found_under_a_namespace_prefix(run):
    with_cell("D3", "=1+1")
    rewrite(SHEET, "<(/?)(?=[a-z])", r"<\1x:")
    rewrite(SHEET, "xmlns=", "xmlns:x=")
    assert "cell D3 has a formula with no saved value" in run("flow model.xlsx").err


def test_an_ignored_column_may_have_errors(run):
    notes = ["note", "#N/A", "=A1", "#DIV/0!"]
    save(Lanes=[[*row, note] for row, note in zip(LANES, notes, strict=True)], Sites=SITES)
    assert "cell E2" in run("flow model.xlsx").err
    assert run("flow model.xlsx --ignore note") == (0, "5.9\n", "")


def test_only_the_very_column_that_is_ignored_may_have_errors(run):
    def with_column(*cells):
        save(Lanes=[[*row, cell] for row, cell in zip(LANES, cells, strict=True)], Sites=SITES)

    with_column("capacity", "=1+1", None, None)
    refusal = run(["flow", "model.xlsx", "--ignore", "capacity", "--capacity", "capacity (#5)"]).err
    assert "cell E2 has a formula with no saved value" in refusal
    assert run(["flow", "model.xlsx", "--ignore", "capacity (#5)"]) == (0, "5.9\n", "")
    with_column(None, "#N/A", None, None)
    assert run("flow model.xlsx --ignore #5") == (0, "5.9\n", "")


@pytest.mark.parametrize(
    ("cell", "out"),
    [
        ("><f>1+1</f><v>2</v>", "10.6\n"),
        ("><f>0.1*3</f><v>0.30000000000000004</v>", "18.59\n"),
        ("><f>1-1</f><v>0</v>", "20\n"),
        (' t="str"><f>""</f><v></v>', "1.2\n"),
        ('><f t="shared" si="0"/>', ""),
        (' t="str"><f>A1</f>', ""),
    ],
)
def test_a_formula_is_read_by_its_saved_value(run, cell, out):
    save()
    rewrite("xl/workbook.xml", ' fullCalcOnLoad="1"', "")
    rewrite(SHEET, '<c r="D2".*?</c>', f'<c r="D2"{cell}</c>')
    assert run("flow model.xlsx").out == out


def test_the_zero_that_stands_for_an_uncalculated_formula_is_refused(run):
    with xlsxwriter.Workbook("model.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["a", "b", "=2+3"])
    assert "cell C1 has a formula with no" in run("flow model.xlsx --source a --sink b").err


@pytest.mark.parametrize(
    "amount", ["1/3", "1234567890123456", "0.12345678901234567", "1" + "0" * 400]
)
def test_a_number_that_a_cell_would_round_is_saved_as_text(run, amount):
    ran = run("flow --source a --sink b --output plan.xlsx", f"a,b,{amount}\na,b,2\n")
    assert "'flow' of the sheet Lanes are saved as text" in ran.err
    assert load()["Lanes"][1:] == [["a", "b", amount, amount], ["a", "b", 2, 2]]
    assert run("flow plan.xlsx --source a --sink b").out == ran.out


def test_workbooks_and_csv_files_mix(run):
    save()
    save("sites.xlsx", Sheet1=[["site", "supply"], ["mill", 1.234], ["shop", -1.234]])
    Path("lanes.csv").write_text("from;to;cost;max;km;zip\nmill;shop;1.000,5 €;inf;2,5;01\n")
    assert run("flow lanes.csv --supplies sites.xlsx --output plan.xlsx").out == "1234.617\n"
    assert load()["Lanes"][1] == ["mill", "shop", 1000.5, "inf", 2.5, "01", 1.234]
    assert run("flow plan.xlsx").out == "1234.617\n"
    Path("sites.csv").write_text("mill,1\nshop,-1\n")
    ran = run("flow model.xlsx --supplies sites.csv --output plan.csv")
    assert ran == (0, "0.3\n", "cutwater: the sheet Sites of the input was not read\n")
    assert Path("plan.csv").read_text().split()[1:3] == ["mill,depot,0.1,3,1", "mill,shop,5,,0"]
    assert run("flow", gzip.compress(Path("model.xlsx").read_bytes())).out == "5.9\n"


def test_a_dimacs_plan_can_be_a_workbook(run):
    run("flow --partial --output plan.xlsx", "p min 2 1\nn 1 5\nn 2 -3\na 1 2 0 9 4\n")
    assert load() == {
        "Lanes": [["from", "to", "flow"], [1, 2, 3]],
        "Sites": [["site", "supply", "unused", "unmet"], [1, 5, 2, 0], [2, -3, 0, 0]],
    }


def test_the_input_is_never_overwritten(run):
    save()
    before = Path("model.xlsx").read_bytes()
    assert "is the input, and would be lost" in run("flow model.xlsx --output ./model.xlsx").err
    assert Path("model.xlsx").read_bytes() == before


@pytest.mark.parametrize(
    ("sheets", "cause"),
    [
        ({"Lanes": LANES}, "no sheet called Sites, only 'Lanes'"),
        ({"Sites": SITES}, "needs one sheet called Lanes"),
        ({"Routes": LANES, "Sites": SITES}, "its sheets are 'Routes', 'Sites'"),
        ({"Lanes": [], "Sites": SITES}, "sheet Lanes, row 1: the input is empty"),
        ({"Lanes": LANES, "Sites": [*SITES, ["mill", 1]]}, "row 4: 'mill' is on row 2 too"),
    ],
)
def test_a_missing_or_faulty_sheet_is_named(run, sheets, cause):
    save(**sheets)
    assert cause in run("flow model.xlsx").err


def test_other_and_damaged_files_are_refused(run):
    assert "with no password" in run("flow", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(512)).err
    with zipfile.ZipFile(other := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", "")
    assert "save it as .xlsx" in run("flow", other.getvalue(), "model.ods").err
    assert "this file is empty" in run("flow", b"", "empty.xlsx").err
    save()
    whole, rng = Path("model.xlsx").read_bytes(), random.Random(1)
    assert "cannot be read" in run("flow", whole[:-50]).err
    for _ in range(60):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        assert run("flow", bytes(damaged))[:2] in [(0, "5.9\n"), (2, "")]


@pytest.mark.parametrize("package", ["python_calamine", "xlsxwriter"])
def test_a_missing_library_names_the_extra(run, monkeypatch, package):
    save()
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, "cutwater.formats.plan_workbooks", raising=False)
    assert 'pip install ".[excel]"' in run("flow model.xlsx --output plan.xlsx").err
