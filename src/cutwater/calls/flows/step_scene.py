"""The state of a textbook method after one step, and what a drawing of it shows."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.calls.flows.instance import Instance
from cutwater.calls.flows.scene import drawn_rows, is_small, network_scene, require_drawable
from cutwater.engine.flow.stepping import Step
from cutwater.exact.amounts import Amounts, Number
from cutwater.pictures.captions import LONGEST_TOTAL, label
from cutwater.pictures.preview import LONGEST_SIDE
from cutwater.pictures.scenes import Floor, NetworkScene, Overlay, Role, StepScene
from cutwater.results import Array

NAMES = {"dinic": "Dinic", "edmonds-karp": "Edmonds-Karp"}


class Moment(NamedTuple):
    """The state of a textbook method after one step, in the engine's integer units.

    ``unit`` is an empty ``Amounts``, which converts those units to the user's numbers.
    """

    instance: Instance
    method: str
    step: Step
    unit: Amounts
    total: int  # The units that have been sent so far.

    @property
    def paths_before(self) -> int:
        return self.step.paths - bool(self.step.nodes)

    def levels(self) -> Array:
        """The level of each of the network's own nodes."""
        return self.step.levels()[: self.instance.arcs.nodes]

    def flows(self, paths: int) -> Array:
        """The flow on each row after so many paths, in the user's kind of number."""
        arcs = self.instance.arcs
        units = self.step.residuals.flows_after(paths)[: len(arcs.tails)]
        units = units if arcs.per_row == 1 else units[0::2] - units[1::2]
        return replace(self.unit, values=units).numbers()

    def number(self, units: int) -> Number:
        return self.unit.number(Fraction(units, self.unit.denominator))

    def text(self, units: int) -> str:
        return label(self.number(units), LONGEST_TOTAL)

    def speaker(self) -> str:
        """The method's name, with the phase if it has one."""
        has_phase = self.method == "dinic" and self.step.nodes
        return NAMES[self.method] + (f", phase {self.step.searches}" if has_phase else "")

    def gain(self) -> str:
        return f"adds {self.text(self.step.units)}, so the flow is now {self.text(self.total)}"


def has_preview(instance: Instance) -> bool:
    """Whether a notebook should show a step as its picture."""
    floor = floor_of(instance)
    return is_small(instance.arcs) if floor is None else max(floor.present.shape) <= LONGEST_SIDE


def floor_of(instance: Instance) -> Floor | None:
    """Return the board or room to draw on, if the flow runs from its own source to its own sink."""
    ends, nodes = [*instance.sources, *instance.sinks], instance.arcs.nodes
    return instance.arcs.floor if ends == [nodes - 2, nodes - 1] else None


# The next four functions give a ``Role`` to each arc, in row 0, and to its reverse, in row 1.


def residual_arcs(moment: Moment, paths: int) -> Array:
    """Mark the arcs that have room after so many paths, and the reverses of those with flow."""
    flows = (residuals := moment.step.residuals).flows_after(paths)
    return np.where([flows < residuals.capacities, flows > 0], Role.ROOM, 0)


def level_graph(moment: Moment, levels: Array, paths: int) -> Array:
    """Mark the residual arcs that lead up one level."""
    ends = levels[np.array(moment.step.residuals.arcs[:2])]
    climbs = (ends >= 0) & (ends[::-1] == ends + 1)
    return np.where(climbs & (residual_arcs(moment, paths) != 0), Role.LEVEL, 0)


def level_graph_left(moment: Moment, levels: Array, paths: int) -> Array:
    """Mark the arcs of the level graph that a source can still reach within it."""
    roles, ends = level_graph(moment, levels, paths), np.array(moment.step.residuals.arcs[:2])
    ways, arcs = np.nonzero(roles)
    is_reached = levels == 0
    for index in np.argsort(levels[ends[ways, arcs]]):
        way, arc = ways[index], arcs[index]
        if is_reached[ends[way, arc]]:
            is_reached[ends[1 - way, arc]] = True
    return np.where(is_reached[ends], roles, 0)


def path_arcs(moment: Moment, levels: Array) -> Array:
    """Mark the step's path and its narrowest arcs. Dinic also keeps the rest of its level graph."""
    step, residuals = moment.step, moment.step.residuals
    change = residuals.flows_after(step.paths) - residuals.flows_after(moment.paths_before)
    slots = np.array([residuals.slots, np.append(residuals.reverse, -1)[residuals.slots]])
    roles: Array = np.array([change > 0, change < 0], bool) * np.where(
        np.isin(slots, step.narrowest), Role.PATH | Role.FILLED, Role.PATH
    )
    roles[1, change < 0] |= Role.UNDOES
    if moment.method == "dinic":
        roles |= level_graph_left(moment, levels, step.paths)
    return roles


def step_scene(moment: Moment) -> NetworkScene | StepScene:
    """Describe a drawing of the step's path."""
    levels = moment.step.levels()
    overlay = Overlay(
        f"{moment.speaker()}: this path {moment.gain()}.", levels, path_arcs(moment, levels)
    )
    return overlaid(moment, moment.step.paths, overlay)


def overlaid(moment: Moment, paths: int, overlay: Overlay) -> NetworkScene | StepScene:
    """Describe the flow after so many paths, under an overlay, on its board or room if any."""
    instance, arcs, flows = moment.instance, moment.instance.arcs, moment.flows(paths)
    if (floor := floor_of(instance)) is not None:
        return StepScene(floor, arcs.tails, arcs.heads, flows, overlay)
    require_drawable(arcs)
    scene = network_scene(arcs, "", 0, flows=flows, ends=(instance.sources, instance.sinks))
    rows, own = drawn_rows(arcs, flows, arcs.tails[:0]), len(arcs.tails)
    # An undirected edge is two arcs, and is drawn as one. Row 1 then marks the way against it.
    drawn = rows * arcs.per_row
    if arcs.per_row == 2:
        drawn += arcs.tails[drawn] != scene.tails
    roles = overlay.roles[:, drawn]
    if arcs.is_two_way:
        roles |= overlay.roles[::-1, arcs.opposites(drawn)]
    roles = np.hstack((roles, overlay.roles[:, own:]))
    return scene._replace(overlay=overlay._replace(roles=roles))
