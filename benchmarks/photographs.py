"""Segmentation of scikit-image's sample photographs, as arcs with float capacities."""

import numpy as np
from skimage import data

from benchmarks.networks import arcs_of, terminals

_OFFSETS = {4: [(0, 1), (1, 0)], 8: [(0, 1), (1, 0), (1, 1), (1, -1)]}


def _pixels(name):
    image = getattr(data, name)().astype(float)
    return image.reshape(*image.shape[:2], -1)


def _links(pixels, neighbours, strength, softness=None):
    """Boykov and Jolly's links, which are weak across edges: the more so, the less ``softness``."""
    rows, cols, _ = pixels.shape
    nodes, flat = np.arange(rows * cols).reshape(rows, cols), pixels.reshape(rows * cols, -1)
    for down, right in _OFFSETS[neighbours]:
        one = nodes[: rows - down, max(-right, 0) : cols - max(right, 0)]
        other = one + down * cols + right
        contrast = ((flat[one] - flat[other]) ** 2).sum(axis=2)
        weight = np.exp(-contrast / (softness or 2 * contrast.mean())) / np.hypot(down, right)
        yield from ((one, other, strength * weight), (other, one, strength * weight))


def in_hundredths(arcs):
    """The same problem in integers. No link is lost."""
    return arcs._replace(capacities=(100 * arcs.capacities).astype(int) + arcs.inner())


def _strokes(rng, pixels):
    """A blob near the middle for the object, and the frame for the background."""
    rows, cols = (np.linspace(-1, 1, length) for length in pixels.shape[:2])
    down, right = rng.uniform(-0.2, 0.2, 2)
    inside = np.hypot(rows[:, None] - down, cols - right) < 0.25
    return inside.ravel(), (np.maximum(abs(rows)[:, None], abs(cols)) > 0.93).ravel()


def colour_model(rng, name, neighbours):
    """Each pixel leans to the stroke in which its colour is the more common, as in GrabCut."""
    pixels = _pixels(name)
    bins = 8 if pixels.shape[2] > 1 else 32
    colours = (pixels * bins // 256).astype(int).reshape(-1, pixels.shape[2])
    colours = colours @ bins ** np.arange(pixels.shape[2])
    inside, outside = (
        np.log((np.bincount(colours[stroke], minlength=512) + 1) / stroke.sum())[colours]
        for stroke in _strokes(rng, pixels)
    )
    gains = inside - outside
    return arcs_of(len(gains), *_links(pixels, neighbours, 20), *terminals(gains))


def seeds(rng, name, neighbours, softness=None):
    """Only the strokes touch the terminals."""
    pixels = _pixels(name)
    inside, outside = _strokes(rng, pixels)
    gains = 10.0 * inside - 10.0 * outside
    return arcs_of(len(gains), *_links(pixels, neighbours, 1, softness), *terminals(gains))


def denoising(rng, name, neighbours):
    pixels = _pixels(name).mean(axis=2, keepdims=True)
    noisy = pixels.ravel() + rng.normal(0, 40, pixels.size)
    gains = (noisy - np.median(pixels)) / 40
    return arcs_of(len(gains), *_links(pixels, neighbours, 0.7, np.inf), *terminals(gains))


def noisy_disc(rng, side):
    """A bright disc, whose links span hundreds of bits."""
    radius = np.hypot(*np.meshgrid(*[np.linspace(-0.5, 0.5, side)] * 2))
    pixels = np.round(150 * (radius < 0.3) + rng.normal(50, 10, radius.shape))[..., None]
    gains = 1000.0 * (radius < 0.1) - 1000.0 * (radius > 0.48)
    return arcs_of(radius.size, *_links(pixels, 4, 1, 50), *terminals(gains.ravel()))
