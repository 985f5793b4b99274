"""Cuts a portrait out of its background, from a few rough strokes.

    python examples/segment.py picture.png

The photograph is matplotlib's sample: Grace Hopper, by the US Navy, in the public domain.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.cbook import get_sample_data

import cutwater

with get_sample_data("grace_hopper.jpg") as file:
    photo = plt.imread(file)
inside, outside = np.zeros((2, *photo.shape[:2]), bool)
inside[45:580, 255:270] = inside[500:515, 40:490] = inside[85:100, 175:350] = True
outside[10:320, 15:150] = outside[320:385, 5:65] = outside[10:340, 420:495] = outside[:8] = True

# A colour is cheap on the side under whose strokes it is common, and a stroke is final.
colours = (photo // 32) @ [64, 8, 1]
cost_in, cost_out = (
    -np.log((np.bincount(colours[strokes], minlength=512) + 1) / strokes.sum())[colours]
    for strokes in (inside, outside)
)
cost_in[outside] = cost_out[inside] = np.inf

# Parting two neighbours is cheap where they differ.
links = cutwater.contrast_links(photo, neighbours=8, strength=60)

cut = cutwater.grid_cut(cost_in, cost_out, links)
cut.verify()
print(f"{cut.mask.mean():.0%} of the pixels are in, at a cost of {cut.value:,.0f}")

marked = photo.copy()
marked[inside], marked[outside] = (255, 190, 0), (0, 170, 255)
figure, panels = plt.subplots(1, 2, figsize=(5, 3.2), layout="constrained")
pictures = marked, np.where(cut.mask[..., None], photo, 255)
for ax, picture, title in zip(panels, pictures, ("Strokes", "The cheapest mask"), strict=True):
    ax.imshow(picture)
    ax.set(title=title, xticks=[], yticks=[])
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "segment.png")
