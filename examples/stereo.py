"""Finds the depth of each pixel from two views of a scene.

    python examples/stereo.py picture.png

The scene is made up: a wall, a box and a disc, all covered in random dots.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import cutwater

# The nearer a point is, the further it shifts between the views. That shift is its disparity.
rng = np.random.default_rng(0)
rows, cols = np.indices((72, 96))
truth = np.ones(rows.shape, int)
truth[10:45, 12:55] = 4
truth[np.hypot(rows - 44, cols - 62) < 20] = 7
right = rng.integers(0, 256, rows.shape)
left = right[rows, cols - truth] + rng.integers(-25, 26, rows.shape)

# A disparity is cheap where it makes the views agree.
disparities = np.arange(9)
shifted = np.stack([np.roll(right, shift, axis=1) for shift in disparities], axis=-1)
costs = np.minimum(abs(left[..., None] - shifted), 60)

# Neighbours pay for a step in disparity, but a large step costs no more than a step of 2.
distances = np.minimum(abs(disparities[:, None] - disparities), 2)

result = cutwater.label_cut(costs, links=10, distances=distances)
result.verify()
alone = costs.argmin(axis=-1)
print(f"{(result.labels == truth).mean():.1%} of the pixels have the right disparity")
print(f"Without links, {(alone == truth).mean():.1%} do")

figure, panels = plt.subplots(1, 3, figsize=(7.5, 2.3), layout="constrained")
panels[0].imshow(left, cmap="gray")
panels[1].imshow(alone, vmin=0, vmax=disparities[-1])
panels[2].imshow(result.labels, vmin=0, vmax=disparities[-1])
for ax, title in zip(panels, ("The left view", "Each pixel alone", "With links"), strict=True):
    ax.set(title=title, xticks=[], yticks=[])
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "stereo.png")
