import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from samples import SAMPLES

import cutwater

KNIGHTS, ROOM, NETWORK = (SAMPLES[name][1] for name in ("obstacles", "room", "network"))


def test_reads_standard_input(spawn):
    assert spawn("knights", KNIGHTS) == (0, "5\n", "")


def test_version(run):
    assert run("--version").out == f"cutwater {cutwater.__version__}\n"


@pytest.mark.parametrize("command", ["knights", "lizards", "flow"])
def test_the_sample_in_the_help_is_right(run, command):
    sample, answer = re.search(
        r"\n\n((?:  .*\n)*  .*?) +gives (\d+)", run(f"{command} --help").out
    ).groups()
    assert run(command, sample).out == f"{answer}\n"


@pytest.mark.parametrize(("command", "text"), [("knights", KNIGHTS), ("lizards", ROOM)])
def test_a_plain_answer_loads_no_numpy(spawn, command, text):
    imported = spawn(command, text, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "cutwater.kernels.topologies.grid" in imported
    assert "numpy" not in imported


@pytest.mark.parametrize("method", ["auto", "dinic", "edmonds-karp"])
class TestPublicData:
    def test_the_icpc_judges_output(self, run, data, method):
        folder = data / "lizards-icpc-2005"
        expected = (folder / "lizards.out").read_text()
        assert run(["lizards", folder / "lizards.in", "--method", method]) == (0, expected, "")

    @pytest.mark.parametrize(
        ("name", "command"),
        [
            ("p3355", "knights"),
            ("acwing378", "knights"),
            ("p5030_1", "knights --piece camel"),
            ("p5030_2", "knights --piece 1,3"),
            ("p4304", "knights --format map"),
            ("bzoj4808", "knights --format map"),
            ("p2774", "knights --format weights --piece wazir"),
            ("scoi2007", "lizards"),
        ],
    )
    def test_samples(self, run, data, name, command, method):
        given, expected = (
            (data / "samples" / f"{name}.{end}").read_text() for end in ("in", "out")
        )
        assert run(f"{command} --method {method}", given) == (0, expected, "")

    @pytest.mark.parametrize(
        ("name", "value"),
        [("gl1.max", 156545), ("gw1.max", 1202018), ("wlm3.max", 11875108), ("boost.dat", 13)],
    )
    def test_networks(self, run, data, name, value, method):
        Path("flow.json").write_text(
            run(["flow", data / "dimacs" / name, "--method", method, "--json"]).out
        )
        assert run(["check", data / "dimacs" / name, "flow.json"]).out.startswith(
            f"Proved: {value} "
        )


def test_metric(run):
    rows = [
        "0000000",
        "0100000",
        "0000000",
        "0001000",
        *["0000000"] * 3,
        *["......."] * 3,
        "...L...",
        *["......."] * 3,
    ]
    text = "\n".join(["7 7 3", *rows])
    assert [run(f"lizards{option}", text).out for option in ("", " --metric manhattan")] == [
        "0\n",
        "1\n",
    ]


def test_flow_details(run):
    out = run(
        "flow --cut --flows --paths", "p max 9 3\nn 1 s\nn 9 t\na 1 5 3\na 5 9 2.5\na 9 1 1"
    ).out
    assert (
        out == "2.5\nsource-side 1 5\ncut 5 9 2.5\n"
        "flow 1 5 2.5\nflow 5 9 2.5\nflow 9 1 0\npath 2.5: 1 5 9\n"
    )


@pytest.mark.parametrize("sample", ["obstacles", "weights", "room", "tall room"])
def test_the_written_network_gives_the_same_answer(run, sample):
    command, text, answer = SAMPLES[sample]
    assert run(f"{command} --dimacs net.max", text).out == answer
    total, scale = re.match(
        r"c answer = \(?(\d+) - flow(?:\) / (\d+))?", Path("net.max").read_text()
    ).groups()
    assert (int(total) - int(run("flow net.max").out)) / int(scale or 1) == float(answer)


def test_each_case_gets_its_own_file(run):
    assert run("lizards --dimacs net.max --plot room.svg --json", SAMPLES["cases"][1]).code == 0
    assert sorted(os.listdir()) == [
        "input.txt",
        "net-1.max",
        "net-2.max",
        "room-1.svg",
        "room-2.svg",
    ]


@pytest.mark.parametrize(
    ("suffix", "magic"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")]
)
def test_plot(run, suffix, magic):
    assert run(f"knights --plot board.{suffix}", KNIGHTS) == (0, "5\n", "")
    assert Path(f"board.{suffix}").read_bytes().startswith(magic)


def test_plot_ignores_a_backend_that_is_not_there(spawn):
    notebook = {**os.environ, "MPLBACKEND": "inline-in-a-notebook"}
    assert spawn("knights --plot board.png", KNIGHTS, env=notebook) == (0, "5\n", "")


def test_plot_without_matplotlib_gives_the_install_command(tmp_path):
    script = (
        "import sys; sys.modules['matplotlib'] = None\n"
        "from cutwater.cli.main import main; sys.exit(main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "knights", "--plot", "a.png"],
        input=KNIGHTS,
        text=True,
        capture_output=True,
        cwd=tmp_path,
    )
    assert done.returncode == 2
    assert 'pip install ".[plot]"' in done.stderr


@pytest.mark.parametrize(("command", "text"), [("knights", KNIGHTS), ("lizards", ROOM)])
def test_show_in_a_pipe_has_no_colour(run, command, text):
    out = run(f"{command} --show", text).out
    assert out.startswith(run(command, text).out)
    assert out.count("\n") > 4
    assert "\x1b" not in out


@pytest.mark.parametrize(
    "command",
    [
        "",
        "knights --piece queen",
        "knights --piece 0,0",
        "knights --piece 1,x",
        "knights --plot a.gif",
        "knights --dimacs -",
        "knights --dimacs folder/",
        "knights --show --json",
        "flow --json --cut",
    ],
)
def test_bad_options(run, command):
    assert run(command, KNIGHTS if command else None)[:2] == (2, "")


def test_options_are_saved(run):
    saved = json.loads(run("knights --piece 2,4 --method dinic --json", KNIGHTS).out)
    assert (saved["piece"], saved["method"], saved["layout"]) == ([2, 4], "dinic", "obstacles")
