"""Gives each cell of an image, or each node of a network, one of many labels."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from cutwater.calls.images.exact_moves import exact_move, exact_value
from cutwater.calls.images.scene import label_scene
from cutwater.engine.cuts.expansion import Expansions, Labelling
from cutwater.engine.flow.neighbourhood import Neighbourhood
from cutwater.errors import InputError, VerificationError, listing, shown
from cutwater.exact.amounts import Number, no_amounts, number_text
from cutwater.exact.combining import common_kind
from cutwater.inputs.labels import Labels, labels_of, require_same_labels
from cutwater.limits import MAX_LABELS, require_at_most
from cutwater.model.distances import read_distances
from cutwater.model.grids import as_table, require_grid
from cutwater.model.labellings import LabelCosts, read_start, survey_costs
from cutwater.model.links import network_links, read_links
from cutwater.model.neighbours import neighbourhood, network_sites
from cutwater.model.sites import Sites
from cutwater.pictures.captions import counted
from cutwater.proofs.faults import forbid, require_value
from cutwater.proofs.handed import claimed_value
from cutwater.results import Array, Result, lazy

Progress = Callable[[int, int, int], object]


def label_cut(
    costs: object,
    links: object,
    distances: object = None,
    *,
    region: object = None,
    label_dim: Hashable = None,
    start: object = None,
    callback: Progress | None = None,
) -> LabelCut:
    """Give each cell of a grid, or each node of a network, one of many labels, at a low total cost.

    Each cell pays the cost of its label. Two neighbours pay their link times the distance between
    their labels.

    The problem is NP-hard, so the answer may not be the best. The method is alpha-expansion: each
    label in turn takes over the set of cells that lowers the total most, until no label can lower
    it. With two labels, the answer is the best. With the default distances and no negative costs,
    the total is at most twice the least possible.

    - ``costs``: an array with the shape of the grid and one more axis, which runs over the labels.
      A cost of ``inf`` forbids a label in that cell. On a network whose nodes have names, give a
      dict from each name to a list of costs, or a table with a row for each name.
    - ``links``: as for ``grid_cut``, or an undirected network whose capacities are the links. Each
      link must be finite, and the same in both directions.
    - ``distances``: a square table with the distance between each two labels. It must be a metric:
      symmetric, 0 on the diagonal, and never longer than a detour through a third label. By
      default, different labels are 1 apart.
    - ``region``: the cells or nodes to label, as for ``grid_cut`` and ``graph_cut``. All others get
      the label -1. Their costs and links are never read, so they may be NaN or masked.
    - ``label_dim``: the dim that runs over the labels. It is required if ``costs`` is an xarray.
    - ``start``: the labels to begin with. By default, each cell begins with its cheapest label.
    - ``callback``: a function that is called as ``callback(cycle, label, cells_changed)`` after
      each label's turn. A cycle is one turn for every label, and cycles count from 0.

    Returns a ``LabelCut``.

    Raises ``InputError`` for a bad argument, and ``UnboundedError`` if every label is forbidden in
    some cell.

    Time: one minimum cut for each label in each cycle. There are usually three to nine cycles.

    >>> result = label_cut([[0, 5, 5], [5, 4, 3], [5, 0, 5], [5, 5, 0]], links=2)
    >>> result.value, result.labels.tolist()
    (8, [0, 1, 1, 2])
    """
    if callback is not None and not callable(callback):
        raise InputError(f"callback must be a function, not {shown(callback)}")
    costs = _with_labels_last(costs, label_dim)
    sites, table, pairs = _read_sites(costs, links, region, start)
    require_at_most(count := table.shape[-1], MAX_LABELS, "labels on the last axis of costs")
    _require_same_order(costs, distances, count)
    if not pairs.is_even():
        remedy = "give one number for each link, and not a pair (forward, backward)"
        if sites.arcs:
            remedy = "pass Network.from_edges(edges, directed=False), an undirected graph, or a "
            remedy += "symmetric matrix"
        raise InputError(f"label_cut needs each link to be the same both ways: {remedy}")
    if any(prices.is_infinite().any() for prices in pairs.tables()):
        raise InputError("label_cut needs finite links: in a network, give each edge a capacity")
    own = LabelCosts(sites.picked(table, "costs").reshape(pairs.nodes, count))
    problem = Labelling(own, pairs, read_distances(distances, count))
    survey = survey_costs(own.table, sites.name)
    first = survey.cheapest if start is None else read_start(start, own, sites)
    labels = _expand(problem, Expansions(problem, survey, first), callback)
    kinds = {survey.kind, problem.distances.kind, *(prices.kind for prices in pairs.tables())}
    # Copy the costs only after the flows are freed, to keep the peak memory low.
    kept = problem._replace(costs=LabelCosts(own.table.copy()))
    return LabelCut(kept, labels, common_kind(kinds), sites)


def _read_sites(
    costs: object, links: object, region: object, start: object
) -> tuple[Sites, Array, Neighbourhood]:
    """Return the sites, the table of costs, and the pairs of neighbours."""
    if sites := network_sites(costs, links, axes=2):
        sites = sites.within(region)
    table = sites.table(costs, "costs", has_rows=True) if sites else as_table(costs, "costs")
    if table.ndim < 2 or not table.shape[-1]:
        raise InputError(
            f"costs has shape {table.shape}, but needs the axes of the cells, and then one that "
            "runs over the labels"
        )
    if sites:
        return sites, table, neighbourhood(sites, network_links(sites))
    require_grid(shape := table.shape[:-1], "costs")
    own = (labels := labels_of(costs)) and labels.but_last()
    labels = require_same_labels({"costs": own, "start": start, "region": region})
    sites = Sites(shape, labels).within(region)
    return sites, table, neighbourhood(sites, read_links(sites, links))


def _with_labels_last(costs: Any, dim: Hashable) -> object:
    """Move the labels of an xarray to its last axis. The order of its dims says nothing."""
    dims = (labels := labels_of(costs)) and labels.dims
    if dims and dim not in dims:
        raise InputError(
            f"costs has the dims {listing(list(dims))}: say which of them runs over the labels, "
            "with label_dim="
        )
    if not dims and dim is not None:
        raise InputError(
            "label_dim is for an xarray: leave it out, and put the labels on the last axis of costs"
        )
    return costs.transpose(..., dim) if dims else costs


def _require_same_order(costs: object, distances: object, count: int) -> None:
    """Refuse costs and distances whose headings for the labels disagree."""
    own, table = labels_of(costs), labels_of(distances)
    if table and len(table.axes) == 2:
        axes = {"the rows of distances": table.axes[0], "its columns": table.axes[1]}
        if own and own.axes[-1] is not None:
            axes["the last axis of costs"] = own.axes[-1][-count:]  # Less a column of nodes.
        require_same_labels({what: Labels((axis,)) for what, axis in axes.items()})


def _expand(problem: Labelling, moves: Expansions, callback: Progress | None) -> Array:
    """Make expansion moves until no label changes any cell, and return the labels.

    The loop ends because every move that changes a cell lowers the exact value.
    """
    count, settled = len(problem.distances.values), 0
    for cycle, alpha in map(divmod, itertools.count(), itertools.repeat(count)):
        nodes, is_sure = moves.best_move(alpha)
        if len(nodes) and not is_sure:
            free = np.zeros(len(moves.labels), bool)
            free[nodes] = True
            nodes, cut = exact_move(problem, moves.labels, alpha, free)
            nodes = nodes[cut.side("smallest")[: len(nodes)]]
        moves.relabel(nodes, alpha)
        # A move found with rounded numbers may miss a gain, so its label must be tried again.
        settled = 0 if len(nodes) else settled + 1
        if callback:
            callback(cycle, alpha, len(nodes))
        if settled == count:
            break
    return moves.labels.copy()


@dataclass(frozen=True, eq=False, repr=False)
class LabelCut(Result):
    """A labelling, as ``label_cut`` returns.

    No set of cells can lower the total cost by all switching to one label. A cheaper labelling may
    still exist.

    >>> label_cut([[0, 9, 9], [9, 0, 9]], links=2)
    <LabelCut of 3 labels on a grid of 2: value 2, perhaps not the least>
    """

    _problem: Labelling
    _labels: Array
    _kind: type
    _sites: Sites

    @lazy
    def labels(self) -> Any:
        """The label of each cell or node, as an array of integers that count from 0.

        Outside the ``region``, it is -1. If the nodes have names, this is a dict by name.
        """
        return self._sites.handed(self._labels.astype(np.intp), -1)

    @lazy
    def value(self) -> Number:
        """The total cost of the labels, including the links between different labels."""
        return no_amounts(self._kind).number(exact_value(self._problem, self._labels))

    def verify(self) -> None:
        """Check that no set of cells can lower the total by all switching to one label.

        This does not prove the labelling best. The check solves a cut for each label, and takes up
        to 100 times as long as ``label_cut`` did. Raises ``VerificationError`` if the check fails.
        """
        problem, labels = self._problem, self._handed_labels()
        value: Fraction = exact_value(problem, labels)
        require_value(claimed_value(self.value, value), value, "the labels cost")
        for alpha in range(self._count):
            cut = exact_move(problem, labels, alpha, labels != alpha)[1]
            if (move := cut.side("smallest")).any():
                raise VerificationError(f"the value falls if more cells take the label {alpha}")
            cut.check(move)

    def plot(
        self, image: object = None, ax: Any = None, *, pos: object = None, plane: object = None
    ) -> Any:
        """Draw each label in its own colour, and return the matplotlib axes.

        ``image`` is a picture to show in grey under the labels. The arguments are those of
        ``GridCut.plot``, but a network always needs ``pos``. More than 10 labels get a colour bar.

        Drawing needs the ``plot`` extra.
        """
        from cutwater.pictures.plots import plot

        scene = label_scene(self._sites, self._labels, self._count, self.value, image, pos, plane)
        return plot(scene, ax)

    def __repr__(self) -> str:
        claim = "the least" if self._count <= 2 else "perhaps not the least"
        size = f"{counted(self._count, 'label')} on {self._sites}"
        return f"<LabelCut of {size}: value {number_text(self.value)}, {claim}>"

    @property
    def _count(self) -> int:
        return len(self._problem.distances.values)

    def _handed_labels(self) -> Array:
        costs, sites = self._problem.costs, self._sites
        labels = sites.taken_back(self.labels, "i", -1, "labels").astype(np.intp)
        forbid((labels < 0) | (labels >= self._count), lambda at: f"no label is {labels[at]}")
        forbid(
            costs[np.arange(len(labels)), labels].is_infinite(),
            lambda at: f"the label at {shown(sites.name(at))} costs infinity",
        )
        return labels
