"""The faces of a mesh, in a colour for each vertex."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from mpl_toolkits.mplot3d import Axes3D  # type: ignore[import-untyped]
from mpl_toolkits.mplot3d.art3d import Poly3DCollection  # type: ignore[import-untyped]

from cutwater.errors import InputError
from cutwater.geometry import Faces
from cutwater.results import Array

LIGHT = np.array([1, -2, 2]) / 3  # From above matplotlib's usual point of view.
ZOOM = 1.4  # Matplotlib leaves room for the corners of a box, which a mesh seldom fills.
DARKEST = 0.5  # The brightness of a face that the light only grazes.


def paint_mesh(ax: Axes, points: Array, mesh: Faces, colours: Array) -> None:
    """Draw a mesh in the plane or in space. Each vertex colours its corner of its faces."""
    if (is_solid := points.shape[1] == 3) != isinstance(ax, Axes3D):
        raise InputError(
            f"pos has {points.shape[1]} coordinates for each vertex, which do not suit these axes: "
            f"make them with add_subplot({'projection=' + repr('3d') if is_solid else ''})"
        )
    patches, fills = _corner_patches(points, mesh), colours[mesh.corners, :3]
    # Smoothed edges would let the background show between the patches.
    style = {"linewidths": 0, "antialiaseds": False, "rasterized": True}
    if isinstance(ax, Axes3D):
        fills = fills * _brightness(patches)[:, None]
        ax.add_collection3d(Poly3DCollection(patches, facecolors=fills, clip_on=False, **style))
        ax.auto_scale_xyz(*points[mesh.corners].T)
        ax.set_aspect("equal")
        ax.set_box_aspect(ax.get_box_aspect(), zoom=ZOOM)
    else:
        ax.add_collection(PolyCollection(patches, facecolors=fills, **style))  # type: ignore[arg-type]
        ax.autoscale_view()
        ax.set_aspect("equal")
    ax.set_axis_off()


def _corner_patches(points: Array, mesh: Faces) -> Array:
    """For each corner, the quadrilateral from it to the middles of its two sides and its face."""
    tips, ends = points[mesh.corners], mesh.sizes.cumsum()
    starts, ahead = ends - mesh.sizes, (tips + points[mesh.following()]) / 2
    behind = np.roll(ahead, 1, axis=0)
    behind[starts] = ahead[ends - 1]
    middles = np.add.reduceat(tips, starts) / mesh.sizes[:, None]
    return np.stack([tips, ahead, middles.repeat(mesh.sizes, axis=0), behind], axis=1)


def _brightness(patches: Array) -> Array:
    """How squarely the light falls on each patch, whichever way round its corners go."""
    normals = np.cross(patches[:, 2] - patches[:, 0], patches[:, 3] - patches[:, 1])
    lengths = np.linalg.norm(normals, axis=1)
    return np.asarray(
        DARKEST + (1 - DARKEST) * abs(normals @ LIGHT) / np.where(lengths, lengths, 1)
    )
