"""Every example in the docs and the docstrings runs, and prints what it says."""

import doctest
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import import_module
from pathlib import Path

import pytest

import cutwater

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
PUBLIC = {name: getattr(cutwater, name) for name in cutwater.__all__}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("pycon")
def test_python_examples(page, tmp_path):
    """In a process of their own, as one starts a cluster."""
    (tmp_path / "examples.txt").write_text("\n".join(blocks(page, "pycon")), encoding="utf-8")
    command = [sys.executable, "-m", "doctest", "-o", "ELLIPSIS", "examples.txt"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("", 0)


@pages_with("console")
def test_shell_examples(page, tmp_path):
    lines = "".join(blocks(page, "console")).splitlines(keepends=True)
    script = "".join(line[2:] for line in lines if line[:2] in ("$ ", "> "))
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    done = subprocess.run(
        ["sh", "-c", script],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert (done.stdout, done.stderr) == (
        "".join(line for line in lines if line[:2] not in ("$ ", "> ")),
        "",
    )


@pytest.mark.parametrize("home", [*cutwater._HOMES, "errors"])
def test_docstring_examples(home):
    failed, tried = doctest.testmod(import_module(f"cutwater.{home}"), extraglobs=PUBLIC)
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("segment", "% of the pixels are in"),
        ("grabcut", "The object fills 68% of the box"),
        ("mesh", "99% of the vertices are right"),
        ("surface", "its steepest step is 2 rows"),
        ("seam", "The seam costs"),
        ("pit", "from 88,287 blocks"),
        ("stereo", "of the pixels have the right disparity"),
        ("denoise", "links=14: the root mean square error is 13."),
        ("colours", "The mean colour is now within 1 of"),
        ("schools", "take [120, 150, 180, 150, 120, 150], and 30 are left"),
    ],
)
def test_example_programs(name, printed, tmp_path):
    program = [sys.executable, "-W", "error", ROOT / "examples" / f"{name}.py"]
    done = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert printed in done.stdout
    assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_the_pit_example_reads_a_table(tmp_path):
    """One rich block lies under four of waste. The fifth block that it needs is air."""
    waste = [(10, 10), (0, 10), (20, 10), (10, 0)]
    rows = ["x,y,z,tonnes,grade", "10,10,0,1e6,1", *(f"{x},{y},15,1e6,0" for x, y in waste)]
    (tmp_path / "blocks.csv").write_text("\n".join(rows), encoding="utf-8")
    program = [sys.executable, "-W", "error", ROOT / "examples" / "pit.py", "a.png", "blocks.csv"]
    done = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert ["1.0", "1.0", "4.0", "45.0"] in [line.split() for line in done.stdout.splitlines()]


def test_the_notebook_runs_and_shows_its_pictures(tmp_path):
    """In a process of its own, as a kernel leaves threads behind."""
    shutil.copy(ROOT / "examples" / "puzzles.ipynb", tmp_path)
    command = [sys.executable, "-m", "jupyter", "execute", "--inplace", "puzzles.ipynb"]
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    subprocess.run(command, cwd=tmp_path, env={**os.environ, "PATH": path}, check=True)
    cells = json.loads((tmp_path / "puzzles.ipynb").read_text(encoding="utf-8"))["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 5
    assert sum("text/html" in output.get("data", {}) for output in outputs) == 3
    assert not [output for output in outputs if output.get("name") == "stderr"]


def test_the_notebooks_board_needs_both_colours_and_takes_flow_back():
    rows = (ROOT / "examples" / "lesson.txt").read_text(encoding="utf-8").split()
    cells = json.loads((ROOT / "examples" / "puzzles.ipynb").read_text(encoding="utf-8"))["cells"]
    assert re.findall(r'"([.#]+)",', "".join(cells[1]["source"])) == rows
    colours = [
        (row + col) % 2 for row, text in enumerate(rows) for col, c in enumerate(text) if c == "."
    ]
    best = cutwater.place(rows)
    assert (colours.count(0), colours.count(1), best.value) == (7, 6, 8)
    for method in ("dinic", "edmonds-karp"):
        steps = list(cutwater.augmenting_paths(best.network, "source", "sink", method))
        assert sum(step.amount for step in steps) == 5
        assert any(any(step.backward) for step in steps)


def test_links_lead_somewhere():
    for page in PAGES:
        for link in re.findall(
            r'(?:\]\(|src=")([\w/.-]*(?:#[\w-]+)?)[)"]', page.read_text(encoding="utf-8")
        ):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists(), link
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
                assert anchor in [re.sub(",? ", "-", heading.lower()) for heading in headings], link
