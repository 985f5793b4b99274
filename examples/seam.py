"""Joins two overlapping views along the seam where they differ least.

    python examples/seam.py picture.png

Both views are made from matplotlib's sample: Grace Hopper, by the US Navy, in the public domain.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.cbook import get_sample_data

import cutwater

with get_sample_data("grace_hopper.jpg") as file:
    photo = plt.imread(file) / 255

# The right view is darker, and is out of line by 12 pixels. What a view does not see is NaN.
left, right = photo[12:].copy(), 0.9 * photo[:-12]
left[:, 430:] = right[:, :110] = np.nan
overlap = ~np.isnan(left + right).any(axis=2)

# A seam between two pixels costs as much as the views differ at both.
difference = np.linalg.norm(left - right, axis=2)
links = {
    (1, 0): difference[:-1] + difference[1:],
    (0, 1): difference[:, :-1] + difference[:, 1:],
}

# The mask holds the pixels taken from the left view. Each edge of the overlap must be taken from
# the view that goes on beyond that edge.
cost_in, cost_out = np.zeros((2, *overlap.shape))
cost_in[:, 429] = cost_out[:, 110] = np.inf
cut = cutwater.grid_cut(cost_in, cost_out, links, region=overlap)
cut.verify()
print(f"The seam costs {cut.value:.0f}, and a straight one {links[0, 1][:, 269].sum():.0f}")

straight = np.indices(overlap.shape)[1] < 270
best = cut.mask | np.isnan(right).any(axis=2)
figure, panels = plt.subplots(1, 3, figsize=(7.5, 3.2), layout="constrained")
titles = "A straight seam", "The cheapest seam", "Where it runs"
for ax, from_left, title in zip(panels, (straight, best, best), titles, strict=True):
    ax.imshow(np.where(from_left[..., None], left, right))
    ax.set(title=title, xticks=[], yticks=[])
panels[2].contour(best, [0.5], colors="orange")
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "seam.png")
