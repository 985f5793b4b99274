"""Segmentation of scikit-image's sample photographs, and of made volumes, with float prices."""

import itertools
from typing import NamedTuple

import numpy as np
from skimage import data

from benchmarks.networks import arcs_of, blobs, terminals
from cutwater.geometry import windows


class Image(NamedTuple):
    """What each cell gains by being in, and for each offset an array of the grid's shape."""

    gains: np.ndarray
    links: dict

    def arcs(self):
        nodes, groups = np.arange(self.gains.size).reshape(self.gains.shape), []
        for offset, prices in self.links.items():
            here, there = windows(nodes.shape, offset)
            one, other = nodes[here], nodes[there]
            groups += [(one, other, prices[here]), (other, one, prices[here])]
        return arcs_of(nodes.size, *groups, *terminals(self.gains.ravel()))

    def in_hundredths(self):
        links = {offset: (100 * prices).astype(int) + 1 for offset, prices in self.links.items()}
        return Image((100 * self.gains).astype(int), links)


def _pixels(name):
    image = getattr(data, name)().astype(float)
    return image.reshape(*image.shape[:2], -1)


def _links(pixels, neighbours, strength, softness=None):
    """Boykov and Jolly's links, which are weak across edges: the more so, the less ``softness``."""
    shape, links = pixels.shape[:-1], {}
    steps = itertools.product((0, 1, -1), repeat=len(shape))
    later = [step for step in steps if step > (0,) * len(shape)]
    for offset in sorted(later, key=np.linalg.norm)[: neighbours // 2]:
        here, there = windows(shape, offset)
        contrast = ((pixels[here] - pixels[there]) ** 2).sum(axis=-1)
        weight = np.exp(-contrast / (softness or 2 * contrast.mean())) / np.linalg.norm(offset)
        links[offset] = np.zeros(shape)
        links[offset][here] = strength * weight
    return links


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
    return Image(gains.reshape(pixels.shape[:-1]), _links(pixels, neighbours, 20))


def seeds(rng, name, neighbours, softness=None):
    """Only the strokes touch the terminals."""
    pixels = _pixels(name)
    inside, outside = _strokes(rng, pixels)
    gains = 10.0 * inside - 10.0 * outside
    return Image(gains.reshape(pixels.shape[:-1]), _links(pixels, neighbours, 1, softness))


def denoising(rng, name, neighbours):
    pixels = _pixels(name).mean(axis=2, keepdims=True)
    noisy = pixels.ravel() + rng.normal(0, 40, pixels.size)
    gains = (noisy - np.median(pixels)) / 40
    return Image(gains.reshape(pixels.shape[:-1]), _links(pixels, neighbours, 0.7, np.inf))


def noisy_disc(rng, side):
    """A bright disc, whose links span hundreds of bits."""
    radius = np.hypot(*np.meshgrid(*[np.linspace(-0.5, 0.5, side)] * 2))
    pixels = np.round(150 * (radius < 0.3) + rng.normal(50, 10, radius.shape))[..., None]
    gains = 1000.0 * (radius < 0.1) - 1000.0 * (radius > 0.48)
    return Image(gains.reshape(pixels.shape[:-1]), _links(pixels, 4, 1, 50))


def volume(rng, shape, neighbours):
    """Noisy blobs."""
    voxels = np.sign(blobs(rng, shape, 40)) + rng.normal(0, 1.5, shape)
    return Image(voxels, _links(voxels[..., None], neighbours, 1.2 if neighbours == 6 else 0.4))


SAMPLES = [
    (colour_model, "coffee", 4),
    (colour_model, "rocket", 8),
    (colour_model, "retina", 4),
    (colour_model, "immunohistochemistry", 8),
    (seeds, "astronaut", 4),
    (seeds, "coins", 8),
    (denoising, "moon", 4),
    (denoising, "text", 8),
]
