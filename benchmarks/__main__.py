"""Prints each suite as a Markdown table."""

import argparse
import platform
from importlib.metadata import version
from statistics import geometric_mean

from benchmarks import (
    batches,
    budgets,
    chart,
    connectivity,
    costs,
    edits,
    exactness,
    grids,
    labels,
    points,
    races,
    scans,
    survey,
    tables,
)
from benchmarks.peers import fastest_peer
from benchmarks.timing import best_time, in_child

BUDGETS = (
    budgets.SUITES
    | exactness.SUITES
    | grids.SUITES
    | scans.SUITES
    | labels.SUITES
    | edits.SUITES
    | costs.SUITES
    | tables.SUITES
    | batches.SUITES
    | points.SUITES
    | connectivity.SUITES
    | survey.SUITES
)
PACKAGES = ("numpy", "scipy", "ortools", "igraph", "PyMaxflow", "thinhpf", "pymineflow", "networkx")
PACKAGES += ("pylmcf", "POT", "sparse-ot", "lap", "lapcpp", "rustworkx", "bkgco", "prox_tv")


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def table(title, *headings):
    print(f"\n## {title}\n")
    row(*headings)
    row(*["---"] * len(headings))


def run_races(name, seed):
    table(name, "instance", "cutwater, ms", "fastest peer", "its ms", "ratio")
    ratios = []
    for race in races.SUITES[name][0](seed):
        ours, value = in_child(lambda race=race: best_time(race.solve))
        if race.peer:
            theirs, peer = race.peer(30 * ours + 0.2)
        elif race.most:
            found = fastest_peer(race.arcs(), value, race.most * ours + 0.05, give_up=True)
            theirs, peer = found or (race.most * ours, "none in time")
        else:
            theirs, peer = fastest_peer(race.arcs(), value, 30 * ours + 0.2, race.cut)
        ratios.append(theirs / ours)
        row(race.name, f"{ours * 1e3:.2f}", peer, f"{theirs * 1e3:.2f}", f"{ratios[-1]:.1f}x")
    return ratios


def run_budgets(name, seed):
    table(name, "what", "measured", "at most")
    for what, value, unit, ceiling in BUDGETS[name](seed):
        target = "" if ceiling is None else f"{ceiling:.2g}{' (missed)' if value > ceiling else ''}"
        row(what, f"{value:.3g}{'' if unit.startswith('x') else ' '}{unit}", target)


def against(figure, target):
    return f"{figure:.1f}x", f"{target}x{' (missed)' if figure < target else ''}"


def main():
    suites = [*races.SUITES, *BUDGETS]
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument("suites", nargs="*", default=suites, help=", ".join(suites))
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--chart", metavar="FILE", help="draw the races' ratios")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(suites):
        parser.error(f"no such suite: {', '.join(unknown)}")
    print(f"{platform.machine()}, Python {platform.python_version()}, seed {options.seed}")
    print(", ".join(f"{package} {version(package)}" for package in PACKAGES))
    ratios = {
        name: run_races(name, options.seed) for name in options.suites if name in races.SUITES
    }
    for name in options.suites:
        if name in BUDGETS:
            run_budgets(name, options.seed)
    if ratios:
        table("summary", "suite", "instances", "geometric mean", "target", "worst", "target")
    for name, found in ratios.items():
        _, mean, worst = races.SUITES[name]
        row(
            name,
            str(len(found)),
            *against(geometric_mean(found), mean),
            *against(min(found), worst),
        )
    if options.chart:
        chart.draw(ratios, options.chart)


main()
