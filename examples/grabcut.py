"""Cuts a cup and its saucer out of a photograph by GrabCut, given only a box round them.

    python examples/grabcut.py picture.png

GrabCut (Rother, Kolmogorov and Blake) takes turns at two steps. It fits a model to the colours of
the object and another to those of the background. Then it cuts with the costs from those models.

The photograph is a small copy of scikit-image's sample, by Rachel Michetti, under CC0.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import cutwater

GAUSSIANS, MOST_ROUNDS = 5, 10
photo = plt.imread(Path(__file__).with_name("coffee.jpg"))
top, bottom, left, right = 5, 198, 33, 245
box = np.zeros(photo.shape[:2], bool)
box[top:bottom, left:right] = True


def fit(mask, groups):
    """Fit a Gaussian to each group of the masked pixels.

    Returns each pixel's cost under the Gaussian that suits it best, and the number of that one.
    """
    costs = []
    for group in np.unique(groups[mask]):
        colours = photo[mask & (groups == group)]
        spread = np.cov(colours.T, bias=True) + np.eye(3)  # A flat colour must have a spread too.
        away = photo - colours.mean(axis=0)
        distance = (away @ np.linalg.inv(spread) * away).sum(axis=2)
        share = len(colours) / mask.sum()
        costs.append((distance + np.log(np.linalg.det(spread))) / 2 - np.log(share))
    return np.min(costs, axis=0), np.argmin(costs, axis=0)


# At first, all of the box counts as the object, and the pixels are grouped by their brightness.
brightness = photo.sum(axis=2)
bands = np.digitize(brightness, np.quantile(brightness, np.arange(1, GAUSSIANS) / GAUSSIANS))
(cost_in, groups_in), (cost_out, groups_out) = fit(box, bands), fit(~box, bands)

# With the default sigma, each glint on the spoon would count as an edge.
links = cutwater.contrast_links(photo, neighbours=8, strength=50, sigma=30)
first = cut = cutwater.grid_cut(np.where(box, cost_in, np.inf), cost_out, links)

# Only the costs in the box change, so each round goes on from the last cut.
for number in range(2, MOST_ROUNDS + 1):
    mask = cut.mask
    (cost_in, groups_in), (cost_out, groups_out) = fit(mask, groups_in), fit(~mask, groups_out)
    cut = cut.update(box, cost_in, cost_out)
    print(f"Round {number} changes {(changed := (cut.mask != mask).sum()):,} pixels")
    if not changed:
        break
cut.verify()
print(f"The object fills {cut.mask[box].mean():.0%} of the box")

figure, panels = plt.subplots(1, 3, figsize=(9, 2.4), layout="constrained")
panels[0].imshow(photo)
panels[0].plot([left, right, right, left, left], [top, top, bottom, bottom, top], color="cyan")
first.plot(photo, panels[1])
panels[2].imshow(np.where(cut.mask[..., None], photo, 255))
for ax, title in zip(panels, ("The box", "Round 1", f"Round {number}"), strict=True):
    ax.set(title=title, xticks=[], yticks=[])
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "grabcut.png")
