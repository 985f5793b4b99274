"""Runs an installed cutwater, as a command and as a library."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import cutwater

COMMAND = Path(sysconfig.get_path("scripts")) / "cutwater"
PROBLEMS = {
    "knights": ("3 2\n1 1\n3 3\n", "5"),
    "lizards": ("3 3 1\n010\n020\n000\n.L.\n.L.\n...\n", "1"),
    "flow": ("p max 3 2\nn 1 s\nn 3 t\na 1 2 5\na 2 3 4\n", "4"),
}

for problem, (text, answer) in PROBLEMS.items():
    printed = subprocess.check_output([COMMAND, problem], input=text, text=True)
    assert printed.strip() == answer, (problem, printed)

flow = cutwater.max_flow(cutwater.Network([0, 1], [1, 2], [2.5, 0.75]), 0, 2)
flow.verify()
assert flow.value == 0.75
assert (Path(cutwater.__file__).parent / "py.typed").exists()
if sysconfig.get_config_var("Py_GIL_DISABLED"):
    assert not sys._is_gil_enabled()
print(f"cutwater {cutwater.__version__} works as installed")
