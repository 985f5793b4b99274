"""Rules of the source that no linter knows."""

import ast
from pathlib import Path

from mypy import api

ROOT = Path(__file__).parents[1]
NAMED_TUPLE_METHODS = {"_replace", "_asdict", "_fields", "_make"}
MISTAKES = """
import cutwater
from cutwater.kernels.topologies.forest import Graph

net = cutwater.Network([0], [1], [1])
named = cutwater.Network.from_edges([("a", "b", 1)])
cutwater.max_flow(net, 0, 1, method="dinc")  # wrong
cutwater.min_cut(net, 0, 1, side="small")  # wrong
cutwater.escape([[1]], [[1]], 1, metric="taxi")  # wrong
cutwater.no_such_name  # wrong
cutwater.max_flow(net, 0, 1).flows.tolist()
cutwater.max_flow(net, 0, 1).flows.keys()  # wrong
cutwater.min_cut(net, 0, 1).source_side.sum()
cutwater.max_flow(named, "a", "b").cut.source_side.issubset("ab")
cutwater.max_flow(named, "a", "b").cut.source_side.sum()  # wrong
cutwater.max_matching(pairs=[(1, 2)]).pairs.shape  # wrong
cutwater.max_closure({"a": 1}, ["a"], ["a"]).members.sum()  # wrong
cutwater.max_closure([1], [0], [0]).members.sum()
cutwater.max_independent_set(pairs=[(1, 2)]).left.sum()  # wrong
cuts: list[cutwater.Cut] = [cutwater.global_min_cut(net), cutwater.grid_cut([1], [2], 3)]
cuts[0].plot(ax=cuts[0].value)

def kernel(graph: Graph, flow: cutwater.Flow) -> None:
    graph.head(0, 0)
    graph.no_such()  # wrong
"""


def test_types_catch_mistakes(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("MYPYPATH", "src")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    (tmp_path / "mistakes.py").write_text(MISTAKES)
    report = api.run([str(tmp_path / "mistakes.py")])[0].splitlines()
    found = {int(line.split(":")[1]) for line in report if ": error:" in line}
    assert found == {n for n, line in enumerate(MISTAKES.split("\n"), 1) if line.endswith("wrong")}


def test_no_module_reads_the_private_attributes_of_another():
    for path in (ROOT / "src").rglob("*.py"):
        own, read = set(NAMED_TUPLE_METHODS), set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.FunctionDef):
                own.add(node.name)
            elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
                own.add(getattr(node, "attr", None) or node.id)
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) != "argparse":
                read.add(node.attr)
        assert not {name for name in read - own if name[0] == "_" and name[1] != "_"}, path
