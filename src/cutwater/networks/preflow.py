"""Solves a network whose numbers fit 64 bits, with the kernel that suits its shape."""

from __future__ import annotations

import numpy as np

from cutwater.kernels.arcs import assign_flows
from cutwater.kernels.dinic import Dinic
from cutwater.kernels.edmonds_karp import EdmondsKarp
from cutwater.kernels.layouts import DEAD, LEFT, NONE, RIGHT, SINK, SOURCE
from cutwater.kernels.matching import Matching
from cutwater.kernels.pseudoflow import Pseudoflow, tree_flows
from cutwater.kernels.residual import Residual
from cutwater.kernels.survey import Survey, fill_terminal_arcs
from cutwater.networks.graph import Graph, net_inflow
from cutwater.results import Array, lazy

_TEXTBOOK: dict[str, type[Dinic | EdmondsKarp]] = {"dinic": Dinic, "edmonds-karp": EdmondsKarp}
_UNWANTED = np.empty(0, np.int32)


def max_preflow(graph: Graph, capacities: Array, method: str) -> Preflow | None:
    """Returns None if the arcs at the sources or the sinks add up to too much."""
    survey = Survey(len(graph.role))
    if not survey.measure(graph.tails, graph.heads, capacities, graph.role):
        return None
    if method == "auto":
        side = _matching_sides(survey)
        if side is not None:
            return _MatchingPreflow(graph, capacities, survey, side)
        if survey.least >= survey.supply - survey.direct:
            closure = _ClosurePreflow(graph, capacities, survey)
            if closure.finished:
                return closure
            del closure
    return _ResidualPreflow(graph, capacities, survey, method)


def _patience(graph: Graph) -> int:
    """Steps for pseudoflow, a few times more than it takes on any ordinary network."""
    return 60 * (len(graph.role) + len(graph.tails))


def _read_excess(forest: Pseudoflow, excess: Array) -> None:
    np.multiply(forest.records["amount"], forest.records["parent"] == NONE, excess)


def _matching_sides(survey: Survey) -> Array | None:
    """The sides, if every inner arc runs from a unit of excess to a unit of deficit."""
    excess = np.asarray(survey.excess)
    if survey.supply > len(excess):
        return None
    sends, receives = np.asarray(survey.out_degree) > 0, np.asarray(survey.in_degree) > 0
    if (sends & (excess != 1)).any() or (receives & (excess != -1)).any():
        return None
    side: Array = sends * np.uint8(LEFT) + receives * np.uint8(RIGHT)
    return side


class Preflow:
    """A maximum preflow: source arcs are full, and nodes keep what cannot reach a sink."""

    value: int

    def __init__(self, graph: Graph, capacities: Array, survey: Survey) -> None:
        self.graph, self.capacities, self.survey = graph, capacities, survey

    def flows(self) -> Array:
        flows = self._inner_flows()
        tails, heads, role = self.graph
        fill_terminal_arcs(tails, heads, self.capacities, role, flows)
        return flows

    def source_side(self, above: int = 0) -> Array:
        """The nodes that excess can reach, counting only amounts ``above`` the given one."""
        residual, excess = self._outcome()
        reached: Array = excess > above
        residual.reach(reached.view(np.uint8), True, above, _UNWANTED)
        reached |= self.graph.role == SOURCE
        return reached

    def sink_side(self, above: int = 0) -> Array:
        """Likewise, the nodes that can reach a deficit."""
        residual, excess = self._outcome()
        reached: Array = excess < -above
        residual.reach(reached.view(np.uint8), False, above, _UNWANTED)
        reached |= self.graph.role == SINK
        return reached

    def _inner_flows(self) -> Array:
        raise NotImplementedError

    def _outcome(self) -> tuple[Residual, Array]:
        """The residual network, and each node's remaining excess."""
        return self._replayed

    @lazy
    def _replayed(self) -> tuple[Residual, Array]:
        flows, slots = self._inner_flows(), np.empty(len(self.capacities), np.int32)
        residual = self._build(slots)
        residual.push_flows(slots, flows)
        (tails, heads, role), used = self.graph, np.flatnonzero(flows)
        moved = net_inflow(len(role), tails[used], heads[used], flows[used])
        return residual, moved + self.survey.excess

    def _build(self, slots: Array = _UNWANTED) -> Residual:
        residual = Residual(self.survey)
        tails, heads, role = self.graph
        residual.insert(tails, heads, self.capacities, role, slots)
        return residual

    def _assigned(self, partner: Array, sent: Array) -> Array:
        flows: Array = assign_flows(
            self.graph.tails, self.graph.heads, self.capacities, partner, sent
        )
        return flows


class _ResidualPreflow(Preflow):
    def __init__(self, graph: Graph, capacities: Array, survey: Survey, method: str) -> None:
        super().__init__(graph, capacities, survey)
        self.residual = self._build()
        # Nothing reads the first excess again, so the solver may overwrite it.
        self.excess = np.asarray(survey.excess)
        if method == "auto":
            stranded = self._solve_by_pseudoflow()
        else:
            _TEXTBOOK[method](self.residual, self.excess).solve()
            stranded = int(np.maximum(self.excess, 0).sum())
        self.value = survey.supply - stranded

    def _solve_by_pseudoflow(self) -> int:
        """While the run is slow, a copy tries exact labels, by which the farthest excess gathers
        the rest. They make other networks slow, so a trial is short and may be thrown away.
        """
        forest, steps = Pseudoflow(len(self.excess)), _patience(self.graph)
        forest.records["amount"] = self.excess
        while not forest.solve(self.residual, steps):
            trial, residual = Pseudoflow(len(self.excess)), self.residual.copy()
            _read_excess(forest, trial.records["amount"])
            reached, label = trial.records["amount"] < 0, np.asarray(trial.label)
            residual.reach(reached.view(np.uint8), False, 0, label)
            label[~reached] = DEAD
            if trial.solve(residual, steps // 8):
                forest, self.residual = trial, residual
                break
            steps *= 4
        _read_excess(forest, self.excess)
        return forest.stranded

    def _outcome(self) -> tuple[Residual, Array]:
        return self.residual, self.excess

    def _inner_flows(self) -> Array:
        # Building again finds each arc's slot, which solving for the value need not store.
        slots = np.empty(len(self.capacities), np.int32)
        self._build(slots)
        flows = np.zeros(len(slots), np.int64)
        self.residual.read_flows(slots, self.capacities, flows)
        return flows


class _MatchingPreflow(Preflow):
    def __init__(self, graph: Graph, capacities: Array, survey: Survey, side: Array) -> None:
        super().__init__(graph, capacities, survey)
        matching = Matching(side)
        size = matching.solve(
            survey.adjacency(graph.tails, graph.heads, capacities, graph.role, True)
        )
        self.mate = np.asarray(matching.mate)
        self.value = survey.supply - int(np.maximum(survey.excess, 0).sum()) + size

    def _inner_flows(self) -> Array:
        return self._assigned(self.mate, np.ones(len(self.mate), np.int64))


class _ClosurePreflow(Preflow):
    """No inner arc can limit the flow, so none needs a residual."""

    def __init__(self, graph: Graph, capacities: Array, survey: Survey) -> None:
        super().__init__(graph, capacities, survey)
        forest = Pseudoflow(len(graph.role))
        self.records = forest.records
        self.records["amount"] = survey.excess
        arcs = survey.adjacency(graph.tails, graph.heads, capacities, graph.role, False)
        self.finished = forest.solve(arcs, _patience(graph))
        self.value = survey.supply - forest.stranded

    def _inner_flows(self) -> Array:
        return self._assigned(self.records["parent"], tree_flows(self.records))
