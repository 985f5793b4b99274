"""Finds the patches on a surface, from a noisy measurement at each vertex of its mesh.

    python examples/mesh.py picture.png

The surface is a made-up ring of quadrilaterals.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import cutwater

around, across = np.mgrid[:160, :60] * 2 * np.pi / np.array([160, 60])[:, None, None]
radius = 2 + np.cos(across)
vertices = np.dstack([radius * np.cos(around), radius * np.sin(around), np.sin(across)])
vertices = vertices.reshape(-1, 3)
numbers = np.arange(len(vertices)).reshape(around.shape)
corners = [np.roll(numbers, step, axis=(0, 1)) for step in ((0, 0), (0, 1), (1, 1), (1, 0))]
faces = np.dstack(corners).reshape(-1, 4)

is_patch = (np.sin(4 * around) + np.sin(2 * across + around) > 0.5).ravel()
measured = np.random.default_rng(0).normal(is_patch, 0.5)


def link(a, b):
    """Vertices that lie close together are costly to part."""
    return 0.05 / np.linalg.norm(vertices[a] - vertices[b], axis=1)


mesh = cutwater.Network.from_faces(faces, capacity=link)
cut = cutwater.graph_cut(cost_in=(measured - 1) ** 2, cost_out=measured**2, net=mesh)
cut.verify()
alone = cut.update(links=0)
right, right_alone = ((one.mask == is_patch).mean() for one in (cut, alone))
print(f"{right:.0%} of the vertices are right, and {right_alone:.0%} without links")

figure, panels = plt.subplots(1, 2, figsize=(8, 4), subplot_kw={"projection": "3d"})
for ax, one, title in zip(panels, (alone, cut), ("Without links", "With links"), strict=True):
    one.plot(ax=ax, pos=vertices)
    ax.view_init(elev=45)
    ax.set_title(title)
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "mesh.png", bbox_inches="tight")
