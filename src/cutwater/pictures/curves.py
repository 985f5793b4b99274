"""Curves that swing to one side of a straight line, to keep clear of nodes and labels."""

import numpy as np

from cutwater.results import Array

CLEARANCE = 0.035
ALONG = np.linspace(0, 1, 49)[:, None]
BENDS = np.arange(-10, 11) * 0.11  # How far a control point may stand beside the straight line.
APART = 0.2  # The least gap between the mean bends of an arc and of its reverse.


class Router:
    """Finds curves among ``labels``, each given as its centre, half width and half height.

    Lengths are in cells, and y points down. No label is higher than it is wide. Labels must keep
    off the borders of cells, and off the line from each node up to the border.
    """

    def __init__(self, labels: Array, radius: float, corners: Array) -> None:
        self.labels, self.radius, self.corners = labels, radius, corners

    def curve(self, start: Array, end: Array, is_backward: bool) -> Array:
        """Points along the straightest clear curve from the rim of one node to that of another."""
        if is_backward:
            _, bend = self._first_clear(end, start, _BATCHES)
            apart = [bends[abs(bends.mean(axis=1) - bend) >= APART] for bends in _BATCHES]
            curve = self._first_clear(end, start, apart)[0][::-1]
        else:
            curve, _ = self._first_clear(start, end, _BATCHES)
        return trimmed(curve, self.radius, self.radius)

    def _first_clear(self, start: Array, end: Array, batches: list[Array]) -> tuple[Array, float]:
        """Return the first clear curve, with its mean bend, or else a way along the borders."""
        step, offsets = end - start, self.labels[:, :2] - start
        nearest = np.clip(offsets @ step / (step @ step), 0, 1)[:, None] * step
        to_line = np.linalg.norm(offsets - nearest, axis=1) - self.labels[:, 2] - CLEARANCE
        is_other = offsets.any(axis=1) & (self.labels[:, :2] != end).any(axis=1)
        for bends in filter(len, batches):
            curves = _cubics(start, end, bends)
            # A cubic swings by at most three quarters of its larger bend.
            is_near = is_other & (to_line <= 0.75 * abs(bends).max())
            is_clear = _are_clear(curves, self.labels[is_near])
            is_clear &= ((curves > self.corners[0]) & (curves < self.corners[1])).all(axis=(1, 2))
            if is_clear.any():
                return curves[is_clear.argmax()], bends[is_clear.argmax()].mean()
        return _along_borders(start, end), np.inf


def _are_clear(curves: Array, labels: Array) -> Array:
    """True for each curve that misses all the labels, which are discs or have rounded ends."""
    x, y, half_width, half_height = labels.T.astype(np.float32)[..., None, None]
    across, down = np.moveaxis(curves, 2, 0).astype(np.float32, order="C")
    beside = np.maximum(abs(across - x) - (half_width - half_height), 0)
    touches = beside**2 + (down - y) ** 2 <= (half_height + CLEARANCE) ** 2
    return np.asarray(~touches.any(axis=(0, 2)))


def _batches() -> list[Array]:
    """The bends to try at the two control points, in batches, with the straightest first."""
    pairs = np.stack(np.meshgrid(BENDS, BENDS), axis=2).reshape(-1, 2)
    effort = (pairs**2).sum(axis=1) + np.diff(pairs)[:, 0] ** 2 / 2 - 1e-6 * pairs.sum(axis=1)
    return np.split(pairs[np.argsort(effort.round(9), kind="stable")], [1, 16, 64, 192])


_BATCHES = _batches()


def _cubics(start: Array, end: Array, bends: Array) -> Array:
    step = end - start
    side = np.array([step[1], -step[0]]) / np.linalg.norm(step)
    swing = (
        3 * ALONG * (1 - ALONG) * (bends[:, :1, None] * (1 - ALONG) + bends[:, 1:, None] * ALONG)
    )
    return np.asarray(start + ALONG * step + swing * side)


def arches(start: Array, end: Array, swings: Array) -> Array:
    """Points along the curves that matplotlib calls arc3, whose middles swing so far aside."""
    return _cubics(start, end, np.outer(swings, np.full(2, 4 / 3)))


def clearances(curves: Array, places: Array, enough: float) -> Array:
    """How near each curve comes to any of the places, or ``enough`` if it stays further away."""
    low, high = curves.min(axis=(0, 1)) - enough, curves.max(axis=(0, 1)) + enough
    near = places[((places > low) & (places < high)).all(axis=1)]
    distances = np.linalg.norm(curves[:, :, None] - near, axis=3)
    return np.asarray(distances.min(axis=(1, 2), initial=enough))


def _along_borders(start: Array, end: Array) -> Array:
    """Go up to the border of the cell, follow the borders, and come down to the end."""
    (column, top), (_, last_top) = np.rint([start, end]) - (0, 0.5)
    border = column + np.copysign(0.5, end[0] - start[0])
    turns = [(start[0], top), (border, top), (border, last_top), (end[0], last_top)]
    corners = np.array([start, *(turns if top != last_top else turns[::3]), end])
    return np.linspace(corners[:-1], corners[1:], 24, axis=1).reshape(-1, 2)


def trimmed(curve: Array, first: float, last: float) -> Array:
    """Cut these lengths off the two ends of a curve."""
    lengths = np.append(0, np.linalg.norm(np.diff(curve, axis=0), axis=1).cumsum())
    kept = np.linspace(first, lengths[-1] - last, 2 * len(curve))
    return np.column_stack([np.interp(kept, lengths, part) for part in curve.T])
