"""Exact denoising by total variation, on a grid or a network."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from cutwater.calls.images.level_proof import proved_floats
from cutwater.calls.images.scene import level_scene
from cutwater.certificates import Levels
from cutwater.engine.cuts.chains import Chain, solved_chain
from cutwater.engine.cuts.grouped_levels import Denoising
from cutwater.engine.cuts.levels import Terraced, solved_by_cuts
from cutwater.engine.flow.neighbourhood import Neighbourhood
from cutwater.errors import InputError, VerificationError, shortened, shown
from cutwater.exact.amounts import Amounts, Number, no_amounts, number_text
from cutwater.exact.combining import exact_dot, products
from cutwater.exact.rounding import largest_size
from cutwater.exact.sums import sums_by
from cutwater.geometry import Shape
from cutwater.inputs.labels import Labels, require_same_labels
from cutwater.model.grids import as_table, has_colours, require_grid
from cutwater.model.links import grid_links, network_links, outline_links
from cutwater.model.neighbours import neighbourhood, network_sites
from cutwater.model.sites import GAP, Sites
from cutwater.proofs.faults import forbid
from cutwater.results import Array, Result, lazy

_GAP_IN_VALUES = (
    "To fill a gap from its neighbours, give it a weight of 0, as in weights={0}. To leave it "
    "out, pass region={0}"
)


def denoise_tv(
    values: object, links: object, weights: object = 1, *, region: object = None
) -> Denoised:
    """Denoise a signal or an image by total variation, which flattens noise and keeps edges sharp.

    The result is the x that exactly minimises ``(weights * (x - values)**2).sum() / 2``, plus each
    link times the absolute difference in x between its two ends.

    - ``values``: the noisy numbers, as an array of any number of dimensions. On a network whose
      nodes have names, give a dict or a Series by name, or a table of (name, number).
    - ``links``: as for ``grid_cut``, or a network whose capacities are the links. Larger links give
      a flatter result.
    - ``weights``: one number, or one for each cell. A cell with a larger weight stays closer to its
      value. A weight of 0 marks a gap, which is filled from its neighbours. The value in a gap is
      not read, so it may be NaN. If several fillings are equally good, you get one of them.
    - ``region``: the cells or nodes to denoise, as for ``grid_cut`` and ``graph_cut``. All others
      are NaN in the result. Their values, weights and links are never read.

    For a colour image, give links only for the offsets ``(1, 0)`` and ``(0, 1)``, as
    ``contrast_links`` does. Each channel is then denoised by itself. One number as ``links`` joins
    cells along every axis, so it is refused if the last of three or more axes has length 3 or 4.

    In a link ``(forward, backward)``, ``forward`` is paid where a cell is higher than its neighbour
    at the offset, and ``backward`` where it is lower. A directed arc is paid where its tail is
    higher than its head. An infinite link forbids that difference, so the second example finds a
    curve that never falls (isotonic regression).

    Returns a ``Denoised``.

    Raises ``InputError`` for a bad argument.

    Time: linear for a series. An image usually takes as long as ten to twenty calls of
    ``grid_cut``. The worst case is one cut for each cell.

    >>> denoise_tv([0, 1, 9, 8], links=1).denoised.tolist()
    [1.0, 1.0, 8.0, 8.0]
    >>> denoise_tv([1, 3, 2, 4], links={1: (float("inf"), 0)}).denoised.tolist()
    [1.0, 2.5, 2.5, 4.0]
    """
    if sites := network_sites(values, links, axes=1):
        sites = sites.within(region)
        table, pairs = sites.table(values, "values"), neighbourhood(sites, network_links(sites))
    else:
        labels = require_same_labels({"values": values, "weights": weights})
        sites, pairs = _read_grid(table := as_table(values, "values"), labels, links, region)
    scales = _read(sites, sites.table(weights, "weights"), "weights")
    if (at := scales.first_negative()) is not None:
        found = shortened(scales.text(at))
        raise InputError(f"the weight at {shown(sites.name(at))} is {found}, but must be 0 or more")
    is_gap = np.asarray(scales.values == 0, bool).reshape(sites.own_shape)
    gap = _GAP_IN_VALUES.format("~values.mask" if hasattr(table, "mask") else "~np.isnan(values)")
    numbers = _read(sites, table, "values", gap, is_gap if is_gap.any() else None)
    if largest_size(numbers.extremes) > int(np.finfo(float).max) * numbers.denominator:
        raise InputError(
            "the result is in floats, so the values must be within their range: scale them down"
        )
    problem = Denoising(numbers, scales, pairs)
    return Denoised(problem, solved_chain(problem) or solved_by_cuts(problem), sites)


def _read_grid(
    table: Array, labels: Labels | None, links: object, region: object
) -> tuple[Sites, Neighbourhood]:
    """Read a grid's region and links. Offsets that omit the last axis stay within each channel."""
    require_grid(shape := table.shape, "values")
    keys = links if isinstance(links, Mapping) else ()
    has_channels = {len(key) if isinstance(key, tuple) else 1 for key in keys} == {len(shape) - 1}
    plane = labels and (labels.but_last() if has_channels else labels)
    outline = outline_links(links, shape[:-1] if has_channels else shape, plane)[0]
    if not isinstance(links, Mapping):
        _require_one_meaning(shape, labels)
    if has_channels:
        outline = {
            (*offset, 0): [way[..., None] if way.ndim else way for way in ways]
            for offset, ways in outline.items()
        }
    marks = None if region is None else as_table(region, "region")
    if has_channels and marks is not None and marks.ndim < len(shape):
        marks, labels = marks[..., None], plane
    require_same_labels({"values": labels, "region": region})
    sites = Sites(shape).within(marks)
    return sites, neighbourhood(sites, grid_links(sites, outline))


def _require_one_meaning(shape: Shape, labels: Labels | None) -> None:
    """Refuse one number as the links if the last axis could run over channels or series."""
    if has_colours(shape):
        plane, volume = (
            ", ".join(f"{tuple(step)}: link" for step in np.eye(axes, dtype=int).tolist())
            for axes in (len(shape) - 1, len(shape))
        )
        raise InputError(
            f"the last axis of values has length {shape[-1]}, so it could hold colours or slices. "
            f"To denoise each colour by itself, pass links={{{plane}}}. To denoise a volume, pass "
            f"links={{{volume}}}"
        )
    if labels and not labels.dims and math.prod(shape[1:]) > 1:
        raise InputError(
            "a table could hold several series or one image. To denoise each column by itself, "
            "pass links={1: link}. To denoise an image, pass values.to_numpy()"
        )


def _read(
    sites: Sites, table: Array, what: str, gap: str = GAP, unread: Array | None = None
) -> Amounts:
    """Read a finite number for each site."""
    given = sites.read(table, what, gap=gap, unread=unread)
    amounts = given.broadcast(sites.own_shape).arranged(lambda items: items.reshape(-1))
    if len(amounts.values):
        amounts.extremes = given.extremes
    if amounts.infinite is not None and amounts.infinite.any():
        site = sites.name(int(np.argmax(amounts.infinite != 0)))
        raise InputError(f"{what} at {shown(site)} is infinite, but must be finite")
    return amounts


@dataclass(frozen=True, eq=False, repr=False)
class Denoised(Result):
    """A denoised signal or image, as ``denoise_tv`` returns.

    >>> result = denoise_tv([0, 9], links=2)
    >>> result.denoised.tolist(), result.value
    ([2.0, 7.0], 14.0)
    """

    _problem: Denoising
    _solved: Chain | Terraced
    _sites: Sites

    @lazy
    def _levels(self) -> Levels:
        return self._solved.levels()

    @lazy
    def denoised(self) -> Any:
        """The denoised numbers, as an array with the shape of the input.

        Each is the float nearest to the exact answer, or NaN outside the ``region``. If the nodes
        of a network have names, this is a dict by name.
        """
        return self._sites.handed(self._solved.floats.copy(), math.nan)

    @lazy
    def value(self) -> Number:
        """The total that ``denoise_tv`` minimised, as a float."""
        return _least_total(self._problem, self._levels)

    def verify(self) -> None:
        """Check that a flow proves the denoised numbers best.

        The check is exact, and starts from the flow that ``denoise_tv`` found. For an image, it
        takes about as long as ``denoise_tv`` and ``value`` did. Raises ``VerificationError`` if the
        check fails.
        """
        sites, levels = self._sites, self._levels
        floats = proved_floats(self._problem, levels, self._solved.flow())
        forbid(
            sites.taken_back(self.denoised, "f", math.nan, "denoised") != floats,
            lambda at: f"at {shown(sites.name(at))}, denoised is not the level that the proof has",
        )
        if self.value != _least_total(self._problem, levels):
            raise VerificationError("the value is not what the levels cost")

    def plot(self, ax: Any = None, *, pos: object = None, plane: object = None) -> Any:
        """Draw the denoised numbers as a line or an image, and return the matplotlib axes.

        The arguments are those of ``GridCut.plot``, but a network always needs ``pos``. If the last
        of three or more axes has length 3 or 4, it is drawn as colours.

        Drawing needs the ``plot`` extra.
        """
        from cutwater.pictures.plots import plot

        return plot(level_scene(self._sites, self._solved.floats, self.value, pos, plane), ax)

    def __repr__(self) -> str:
        return f"<Denoised of value {number_text(self.value)}>"


def _least_total(problem: Denoising, levels: Levels) -> Number:
    """Return the minimised total, which equals ``sum(weights * (values**2 - x**2)) / 2``.

    The levels have unrelated denominators, so their terms are added in fixed point. There are
    enough bits that a positive total cannot round to 0.
    """
    values, weights = problem.values.as_integers(), problem.weights.as_integers()
    squares = exact_dot(products(values, weights).values, values.values) / values.denominator**2
    totals = sums_by([(weights, levels.group)], len(levels.overs)).values.astype(object)
    bits = 200 + 2 * (int(levels.unders.max(initial=1)) * values.denominator).bit_length()
    terms = (totals * levels.overs**2 << bits) // levels.unders**2
    if (least := squares - Fraction(sum(terms.tolist()), 1 << bits)) * 2**bits <= len(terms):
        return 0.0
    return no_amounts(float).number(least / (2 * weights.denominator))
