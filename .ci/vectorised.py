"""Compiles the kernels as the x86-64 wheels do, and fails if a marked loop is not vectorised.

A loop is marked by the comment ``# Vectorised.`` on its first line. The C compiler sees one copy of
the loop for each fused type and each inlined call, and must vectorise them all. A mark such as
``# Vectorised for 3 of 4 types.`` asks for only that share of the copies.
"""

import os
import re
import subprocess
import sys
import sysconfig
import tomllib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

from setuptools import Extension, distutils

Place = tuple[Path, int]  # A kernel's file, and a line of it.

COMPILER = "x86_64-linux-gnu-gcc"
SOURCE = Path("src")
MARK = re.compile(r"# Vectorised(?: for (\d+) of (\d+) types)?")
# Cython writes such a comment before the C code of each statement.
ORIGIN = re.compile(r'\s*/\* "(.+)":(\d+)$')
VERDICT = r":(\d+):\d+: (optimized: +loop vectorized using 16|missed: couldn't vectorize loop)"


def marked_loops() -> dict[Place, Fraction]:
    """The share of its copies that each marked loop needs to have vectorised."""
    return {
        (path, number): Fraction(int(mark[1] or 1), int(mark[2] or 1))
        for path in sorted([*SOURCE.rglob("*.py"), *SOURCE.rglob("*.pxd")])
        for number, line in enumerate(path.read_text("utf-8").split("\n"), 1)
        if (mark := MARK.search(line))
    }


def wheel_flags() -> list[str]:
    settings = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["tool"]["cibuildwheel"]
    (x86_64,) = (each for each in settings["overrides"] if each["select"] == "*linux_x86_64")
    return x86_64["environment"]["CPPFLAGS"].split()


def compiled_loops(kernel: Extension) -> list[tuple[Place, bool]]:
    """Compile a kernel. Returns where each loop comes from, and whether it was vectorised."""
    (c_file,) = kernel.sources
    command = [COMPILER, "-S", "-o", os.devnull, "-fPIC", "-DNDEBUG", *wheel_flags()]
    command += [*kernel.extra_compile_args, "-I", sysconfig.get_path("include"), c_file]
    report = subprocess.check_output(
        [*command, "-fopt-info-vec-optimized-missed=stdout"], text=True
    )
    places = [(Path(c_file), 0)]
    for line in Path(c_file).read_text("utf-8").split("\n"):
        origin = ORIGIN.match(line)
        places.append((SOURCE / origin[1], int(origin[2])) if origin else places[-1])
    return [
        (places[int(number)], verdict.startswith("optimized"))
        for number, verdict in re.findall(re.escape(c_file) + VERDICT, report)
    ]


def main() -> int:
    marks = marked_loops()
    modules = {".".join(path.relative_to(SOURCE).with_suffix("").parts) for path, _ in marks}
    kernels = distutils.core.run_setup("setup.py", stop_after="init").ext_modules
    copies = defaultdict(list)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for loops in pool.map(compiled_loops, [each for each in kernels if each.name in modules]):
            for place, is_vectorised in loops:
                copies[place].append(is_vectorised)
    passed = 0
    for (path, line), share in marks.items():
        vectorised, total = sum(copies[path, line]), len(copies[path, line])
        if vectorised and vectorised >= share * total:
            passed += 1
        else:
            print(f"{path}:{line}: {vectorised} of {total} copies of this loop are vectorised")
    print(f"{passed} of {len(marks)} marked loops are vectorised with {' '.join(wheel_flags())}")
    return 0 if marks and passed == len(marks) else 1


if __name__ == "__main__":
    sys.exit(main())
