"""Keeps results immutable, although they share one mutable solver.

A result and its local edits share one solver. Each edit has a journal of what it changed. To read a
result, the solver first undoes and redoes journals until it is exactly as it was for that result.
So no result depends on which other edits were made or read.

An edit that affects much of the graph gets a copy of the solver instead. So does an edit at the end
of a long chain, which bounds both the memory of the journals and the time to replay them.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Generic, NamedTuple, TypeVar

from cutwater.engine.edits.editable_solver import Change, EditableSolver
from cutwater.engine.flow.network_state import NetworkState
from cutwater.engine.rounding.refinement import First, Refinement
from cutwater.kernels.support.scans import sum_of_positives
from cutwater.kernels.topologies.journal import Journal, replay

Part = TypeVar("Part")

_MOST_EXCESS = 2.0**61  # The total excess and the total deficit must each stay below this.
_ENTRIES_PER_EDIT = 64  # The objects of one edit take as much memory as this many entries.


class _Edit(NamedTuple):
    journal: Journal
    before: _Edit | None
    entries: int  # The number of entries in this journal and all earlier ones.


class _Workspace:
    """A solver, and the list of edits now ``applied`` to it, oldest first."""

    def __init__(self, state: NetworkState) -> None:
        self.state, self.lock = state, threading.Lock()
        self.applied: list[_Edit] = []
        self._solver: EditableSolver | None = None

    @property
    def solver(self) -> EditableSolver:
        self._solver = self._solver or EditableSolver(self.state.with_residuals())
        return self._solver

    def go_to(self, edit: _Edit | None) -> None:
        """Bring the solver to just after this edit. It is safe to interrupt."""
        missing = []
        while edit is not None and not edit.journal.is_applied:
            missing.append(edit)
            edit = edit.before
        while self.applied and self.applied[-1] is not edit:
            replay(self.applied[-1].journal, self.solver.state.graph, False)
            self.applied.pop()
        for edit in reversed(missing):
            self.applied.append(edit)
            replay(edit.journal, self.solver.state.graph, True)


class Snapshot:
    """A maximal flow as it was at one moment.

    ``load`` is an upper bound on the total excess and on the total deficit, which guards against
    overflow. After a local edit, ``stranded_change`` is how much that edit added to the excess.
    """

    def __init__(self, workspace: _Workspace, load: float, edit: _Edit | None = None) -> None:
        self._workspace, self.load, self._edit = workspace, load, edit
        self.stranded_change = None if edit is None else edit.journal.stranded_change

    @classmethod
    def of(cls, state: NetworkState, load: float) -> Snapshot:
        return cls(_Workspace(state), load)

    @property
    def solver(self) -> EditableSolver:
        """The shared solver. It holds this snapshot's flow only within ``restored``."""
        return self._workspace.solver

    @contextmanager
    def restored(self) -> Iterator[None]:
        """Bring the solver back to this flow, and keep other threads out meanwhile."""
        with self._workspace.lock:
            self._workspace.go_to(self._edit)
            yield

    def after(self, change: Change) -> Snapshot | None:
        """Return a snapshot of the maximal flow after the change, or None if sums could overflow.

        Call this within ``restored``. The new snapshot's solver then holds the new flow.
        """
        state, added = self.solver.state, change.total()
        load = self.load + added
        if load >= _MOST_EXCESS:
            load = max(sum_of_positives(state.balance), sum_of_positives(-state.balance)) + added
            if load >= _MOST_EXCESS:
                return None
        if not self.solver.is_local(change):
            fork = Snapshot.of(state.copy(), load)
            fork.solver.edit(change)
            return fork
        workspace, before = self._workspace, self._edit
        if before is not None and before.entries > len(state.balance):
            workspace, before = _Workspace(state.copy()), None
        journal, entries = workspace.solver.new_journal(), 0 if before is None else before.entries
        workspace.applied.append(_Edit(journal, before, entries))
        if workspace.solver.edit_locally(change, journal):
            edit = _Edit(journal, before, entries + journal.length + _ENTRIES_PER_EDIT)
            workspace.applied[-1] = edit
            return Snapshot(workspace, load, edit)
        fork = Snapshot.of(workspace.solver.state.copy(), load)
        workspace.go_to(before)
        fork.solver.solve()
        return fork


class Version(Generic[First]):
    """A solved problem that can be read, edited and pickled, by any thread."""

    def __init__(self, solved: Refinement[First], snapshot: Snapshot) -> None:
        self.solved, self.snapshot = solved, snapshot

    @classmethod
    def of(cls, solved: Refinement[First], load: float) -> Version[First]:
        """The first version, which has its state to itself. ``load`` is as for ``Snapshot``."""
        return cls(solved, Snapshot.of(solved.first.state, load))

    def read(self, part: Callable[[Refinement[First]], Part]) -> Part:
        """Call ``part`` on the solved problem, with the solver restored to this version."""
        with self.snapshot.restored():
            return part(self.solved)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle a copy of the state, so that later edits give the same results after loading."""
        first: Any = self.solved.first
        with self.snapshot.restored():
            first = replace(first, state=first.state.copy())
            return _unpickled, (first, dict(self.solved.sides), self.snapshot.load)


def _unpickled(first: First, sides: dict[int, Any], load: float) -> Version[First]:
    return Version.of(Refinement(first, sides), load)
