"""Finds the boundary between two layers in a made-up, noisy scan.

python examples/surface.py picture.png
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import cutwater

STEP = 2  # the most rows by which the boundary may rise or fall from one column to the next

# A dark layer (0) lies on a bright one (1), and the noise is stronger than their difference.
rows, columns = np.arange(120)[:, None], np.arange(300)
truth = np.rint(60 + 22 * np.sin(columns / 35) + 8 * np.sin(columns / 11))
scan = np.random.default_rng(1).normal(rows >= truth, 1.2)

# The mask is the upper layer. A pixel that is in needs the pixel above it, so each column has one
# boundary. It also needs the pixels STEP rows higher on both sides, which bounds the slope.
needs = (np.inf, 0)
links = {(-1, 0): needs, (-STEP, -1): needs, (-STEP, 1): needs}
links[0, 1] = 0.7  # the price of each row that the boundary rises or falls

cut = cutwater.grid_cut(cost_in=scan**2, cost_out=(scan - 1) ** 2, links=links)
cut.verify()
depth = cut.mask.sum(axis=0)
print(
    f"The boundary is off by {abs(depth - truth).mean():.1f} rows on average, "
    f"and its steepest step is {abs(np.diff(depth)).max()} rows"
)

figure, panels = plt.subplots(1, 2, figsize=(9, 2.2), layout="constrained")
for ax, title in zip(panels, ("The scan", "The cheapest boundary"), strict=True):
    ax.imshow(scan, cmap="gray", vmin=-2, vmax=3)
    ax.set(title=title, xticks=[], yticks=[])
panels[1].plot(depth - 0.5, color="orange")
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "surface.png")
