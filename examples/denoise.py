"""Removes noise from a portrait by total variation, which keeps edges sharp.

    python examples/denoise.py picture.png

The photograph is matplotlib's sample: Grace Hopper, by the US Navy, in the public domain.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.cbook import get_sample_data

import cutwater

with get_sample_data("grace_hopper.jpg") as file:
    photo = plt.imread(file)[20:380:2, 100:420:2].mean(axis=-1)
noisy = np.rint(photo + np.random.default_rng(0).normal(0, 25, photo.shape)).astype(int)

pictures = {"Noisy": noisy}
for links in (14, 80):
    result = cutwater.denoise_tv(noisy, links)
    pictures[f"links={links}"] = result.denoised
result.verify()

figure, panels = plt.subplots(1, 3, figsize=(6.6, 2.8), layout="constrained")
for ax, (title, picture) in zip(panels, pictures.items(), strict=True):
    error = np.sqrt(np.mean((picture - photo) ** 2))
    print(f"{title}: the root mean square error is {error:.1f} grey levels")
    ax.imshow(picture, cmap="gray", vmin=0, vmax=255)
    ax.set(title=title, xticks=[], yticks=[])
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "denoise.png")
