"""Trouble outside the input: files, pipes, memory, terminals and Ctrl-C."""

import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from samples import SAMPLES

resource = pytest.importorskip("resource", reason="these tests need a POSIX system")
termios = pytest.importorskip("termios")
KNIGHTS = SAMPLES["obstacles"][1]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and RLIMIT_AS")


def capped(kind, limit):
    return lambda: resource.setrlimit(kind, (limit, limit))


@pytest.mark.parametrize("path", ["missing.txt", "."])
def test_unreadable_input(run, path):
    code, out, err = run(f"knights {path}")
    assert (code, out) == (2, "")
    assert err.startswith(f"cutwater: {path}: ")


def test_a_closed_pipe_is_silent(spawn):
    reader, writer = os.pipe()
    os.close(reader)
    assert spawn("generate knights --size 300", stdout=writer) == (141, None, "")
    os.close(writer)


@linux_only
def test_a_full_disk_leaves_old_files_alone(spawn, tmp_path):
    (tmp_path / "net.max").write_text("old")
    with open("/dev/full", "w") as full:
        code, _, err = spawn("knights --dimacs net.max", KNIGHTS, stdout=full)
    assert (code, err) == (2, "cutwater: standard output: No space left on device\n")
    small_files = capped(resource.RLIMIT_FSIZE, 1000)
    assert spawn("knights --dimacs net.max", "30 0", preexec_fn=small_files)[:2] == (2, "")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"net.max": "old"}


@linux_only
def test_output_named_as_standard_output_is_added_to_it(spawn, tmp_path):
    (tmp_path / "log").write_text("old\n")
    with open(tmp_path / "log", "a") as log:
        spawn("knights --dimacs /dev/stdout", KNIGHTS, stdout=log)
    lines = (tmp_path / "log").read_text().splitlines()
    assert (lines[0], lines[1][:8], lines[-1]) == ("old", "c answer", "5")


@linux_only
def test_the_exit_code_survives_a_full_standard_error(spawn):
    with open("/dev/full", "w") as full:
        assert spawn("knights missing.txt", stderr=full).code == 2


@linux_only
@pytest.mark.parametrize("command", ["--help", "knights --help", "--version"])
def test_help_to_a_full_disk_fails(spawn, command):
    with open("/dev/full", "w") as full:
        assert spawn(command, stdout=full).code == 2


@pytest.mark.parametrize("old", [{}, {"net.max": "old"}, {"net.max": "old", "board.svg": "old"}])
def test_a_file_that_cannot_be_moved_in_undoes_the_others(run, monkeypatch, old):
    def replace(draft, place, move=os.replace):
        if place.endswith("board.svg"):
            raise PermissionError(1, "Operation not permitted", draft)
        move(draft, place)

    for name, text in old.items():
        Path(name).write_text(text)
    monkeypatch.setattr(os, "replace", replace)
    failed = run("knights --dimacs net.max --plot board.svg", KNIGHTS)
    assert failed == (2, "", "cutwater: board.svg: Operation not permitted\n")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {
        **old,
        "input.txt": KNIGHTS,
    }


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_to_stop_leaves_no_draft(tmp_path, number):
    (tmp_path / "board.txt").write_text("700 0")
    command = "-m cutwater knights board.txt --method edmonds-karp --dimacs net.max"
    with subprocess.Popen(
        [sys.executable, *command.split()],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        while len(os.listdir(tmp_path)) == 1 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait() == 128 + number
    assert os.listdir(tmp_path) == ["board.txt"]


def test_files_that_have_no_numbers_are_told_apart(run, monkeypatch):
    def stat(*arguments, real=os.stat, **options):
        found = real(*arguments, **options)
        times = {"st_atime_ns": found.st_atime_ns, "st_mtime_ns": found.st_mtime_ns}
        return os.stat_result((found[0], 0, 0, *found[3:]), times)

    Path("net.max").write_text("old")
    monkeypatch.setattr(os, "stat", stat)
    assert run("knights --dimacs net.max", KNIGHTS) == (0, "5\n", "")
    assert "is the input" in run("knights --dimacs ./input.txt", KNIGHTS).err


def test_a_failed_run_leaves_old_files_alone(run):
    Path("net.max").write_text("old")
    assert run("knights --dimacs net.max", "3 1").code == 2
    assert run("knights --dimacs net.max --plot nowhere/board.png", KNIGHTS)[:2] == (2, "")
    assert run("knights --dimacs input.txt", KNIGHTS).code == 2
    files = {path.name: path.read_text() for path in Path().iterdir()}
    assert files == {"net.max": "old", "input.txt": KNIGHTS}


@linux_only
@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("knights", "100000 0", "too many cells"),
        ("knights", "20000 400000000\n1 1", "ends before"),
        ("knights --piece 19000,19001", "20000 0", "too many cells once a border"),
        ("knights --format weights", "20000 20000\n1", "ends before"),
        ("knights --method dinic", "12000 0", "too many arcs"),
        ("lizards", "20000 20000 2\n1", "ends before"),
        ("lizards", "20000 20000 5000\n1", "cells times jumps"),
        ("lizards", "99999 99999 2\n1", "too many cells"),
        ("flow", "p max 400000000 500000000\n", "ends before"),
        ("flow", "p max 5 500000001\n", "too many arcs"),
        ("generate knights --size 99999", "", "too many cells"),
        ("knights", "20000 0", "not enough memory"),
    ],
)
def test_limits_within_two_gigabytes(spawn, command, text, message):
    code, out, err = spawn(command, text, preexec_fn=capped(resource.RLIMIT_AS, 2 << 30))
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


def read_until(terminal, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([terminal], [], [], 30)[0], seen
        seen += os.read(terminal, 4096)
    return seen


def test_long_work_shows_progress_on_a_terminal_and_stops_on_ctrl_c(tmp_path):
    (tmp_path / "board.txt").write_text("1000 0")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command = [sys.executable, "-m", "cutwater", "knights", "board.txt", "--method", "edmonds-karp"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=theirs,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(theirs)
        try:
            read_until(ours, b"steps")
            process.send_signal(signal.SIGINT)
            assert b"Traceback" not in read_until(ours, b"interrupted")
            assert (process.wait(), process.stdout.read()) == (130, b"")
        finally:
            process.kill()
            os.close(ours)


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_show_colours_a_terminal_unless_told_not_to(spawn, no_color, coloured):
    ours, theirs = os.openpty()
    spawn(
        "knights --show",
        KNIGHTS,
        stdout=theirs,
        env={**os.environ, "NO_COLOR": no_color, "TERM": "xterm"},
    )
    os.write(theirs, b"finished")
    assert (b"\x1b[" in read_until(ours, b"finished")) == coloured
    os.close(ours)
    os.close(theirs)
