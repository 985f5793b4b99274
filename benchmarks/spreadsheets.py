"""`cutwater flow` on CSV files and workbooks, against a script with pandas and OR-Tools."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import jobs
from benchmarks.timing import Race, best_time

_READ = """
import sys, numpy as np, pandas as pd
lanes = pd.read_csv(sys.argv[1])
codes, names = pd.concat([lanes["from"], lanes["to"]]).factorize()
"""
_MAX_FLOW = """
from ortools.graph.python.max_flow import SimpleMaxFlow
graph = SimpleMaxFlow()
graph.add_arcs_with_capacity(*codes.reshape(2, -1), lanes["capacity"].to_numpy())
graph.solve(*map(names.get_loc, sys.argv[2:]))
print(graph.optimal_flow())
"""
_MIN_COST = """
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow
graph, sites = SimpleMinCostFlow(), pd.read_csv(sys.argv[2])
numbers = lanes[["capacity", "cost"]].to_numpy().T
arcs = graph.add_arcs_with_capacity_and_unit_cost(*codes.reshape(2, -1), *numbers)
graph.set_nodes_supplies(names.get_indexer(sites["site"]), sites["supply"].to_numpy())
graph.solve()
lanes.assign(flow=graph.flows(arcs)).to_csv(sys.argv[3], index=False)
print(graph.optimal_cost())
"""
_WORKBOOK = """
import sys, pandas as pd
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow
lanes, sites = pd.read_excel(sys.argv[1], ["Lanes", "Sites"], engine="calamine").values()
codes, names = pd.concat([lanes["from"], lanes["to"]]).factorize()
graph, numbers = SimpleMinCostFlow(), lanes[["capacity", "cost"]].to_numpy().T
arcs = graph.add_arcs_with_capacity_and_unit_cost(*codes.reshape(2, -1), *numbers)
graph.set_nodes_supplies(names.get_indexer(sites["site"]), sites["supply"].to_numpy())
graph.solve()
lanes.assign(flow=graph.flows(arcs)).to_excel(sys.argv[2], index=False, engine="xlsxwriter")
print(graph.optimal_cost())
"""


def _output(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, check=True).stdout


def _race(name, ours, theirs):
    def peer(_):
        seconds, printed = best_time(partial(_output, "-c", *theirs))
        assert printed == solve()
        return seconds, "pandas with OR-Tools"

    solve = partial(_output, "-m", "cutwater", "flow", *ours)
    return Race(name, solve, None, peer=peer)


def _sheets(net, names):
    """The lanes and the sites."""
    ends, nodes = {"from": names[net.tails], "to": names[net.heads]}, np.flatnonzero(net.supplies)
    return (
        pd.DataFrame({**ends, "capacity": net.capacities, "cost": net.costs}),
        pd.DataFrame({"site": names[nodes], "supply": net.supplies[nodes]}),
    )


def workbooks(seed):
    rng = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as folder:
        model, plan = Path(folder) / "model.xlsx", Path(folder) / "plan.xlsx"
        for nodes in (100, 30_000):
            net = jobs.deliveries(rng, jobs.town(rng, nodes), 5, nodes // 10)
            lanes, sites = _sheets(net, np.char.add("site ", np.arange(nodes).astype(str)))
            with pd.ExcelWriter(model) as book:
                lanes.to_excel(book, sheet_name="Lanes", index=False)
                sites.to_excel(book, sheet_name="Sites", index=False)
            yield _race(
                f"{len(lanes):,} lanes", (model, "--output", plan), (_WORKBOOK, model, plan)
            )


def spreadsheets(seed):
    rng = np.random.default_rng(seed)
    names = np.char.add("n", rng.integers(10**14, 10**15, 300_000).astype(str))
    with tempfile.TemporaryDirectory() as folder:
        lanes, sites, plan = (Path(folder) / f"{name}.csv" for name in ("lanes", "sites", "plan"))
        tails, heads = names[rng.integers(0, 200_000, (2, 10**6))]
        table = pd.DataFrame({"from": tails, "to": heads, "capacity": rng.integers(1, 100, 10**6)})
        options = "--source", tails[0], "--sink", tails[1]
        for name, quoting in (("maximum flow", 0), ("the same, with quotes", 2)):
            table.to_csv(lanes, index=False, quoting=quoting)
            yield _race(name, (lanes, *options), (_READ + _MAX_FLOW, lanes, *tails[:2]))
        for path, sheet in zip(
            (lanes, sites), _sheets(jobs.tracking(rng, 370, 300), names), strict=True
        ):
            sheet.to_csv(path, index=False)
        ours = lanes, "--supplies", sites, "--output", plan
        yield _race(
            "least cost, with a plan written", ours, (_READ + _MIN_COST, lanes, sites, plan)
        )
