"""Checks that each edge of a cut tree stands for a minimum cut between its two ends.

The edges at one central node of the tree are checked first. Without that node, the tree falls into
branches of at most half its size. Each branch is then checked in the same way, on a graph in which
one node stands for all the rest. That changes no minimum cut between the nodes of the branch,
because the cut round it has just been proved minimal (Gomory and Hu's lemma).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cutwater.certificates import Edges
from cutwater.errors import VerificationError
from cutwater.proofs.connectivity import Name, Prover, check_joined
from cutwater.proofs.faults import forbid
from cutwater.results import Array


class _Forest(NamedTuple):
    """The branches that are yet to be checked, in preorder, and a graph with a part for each.

    The graph numbers the forest's nodes first. Each later node stands for a subtree that has been
    cut off, and its anchor is the forest node to which that subtree was attached. A node of the
    forest is its own anchor.
    """

    originals: Array  # The number of each node in the whole tree.
    parents: Array
    sizes: Array  # The number of nodes in each node's subtree.
    capacities: Array  # The capacity of each node's edge to its parent.
    anchors: Array
    edges: Edges


def preorder(parents: Array) -> tuple[Array, Array]:
    """Each node's place in preorder, and the size of its subtree. The root is its own parent."""
    above = parents.tolist()
    roots = np.flatnonzero(parents == np.arange(len(parents))).tolist()
    if len(roots) > 1:
        raise VerificationError("the tree leaves out some nodes")
    by_parent = np.argsort(parents, kind="stable")
    by_parent = by_parent[parents[by_parent] != by_parent]
    children = by_parent.tolist()
    starts = np.searchsorted(parents[by_parent], np.arange(len(above) + 1)).tolist()
    order, stack = [], roots
    while stack:
        order.append(node := stack.pop())
        stack += children[starts[node] : starts[node + 1]]
    if len(order) < len(above):
        raise VerificationError("the tree has a cycle")
    sizes = [1] * len(above)
    for node in order[:0:-1]:
        sizes[above[node]] += sizes[node]
    return np.argsort(order), np.array(sizes)


def check_cut_tree(
    edges: Edges, parents: Array, capacities: Array, prove: Prover, name: Name
) -> None:
    """Check that ``parents`` and ``capacities`` form a cut tree of the undirected ``edges``."""
    places, sizes = preorder(parents)
    order, places = np.argsort(places), places.astype(np.int32)
    edges = edges._replace(tails=places[edges.tails], heads=places[edges.heads])
    anchors = np.arange(edges.nodes)
    forest = _Forest(order, places[parents[order]], sizes[order], capacities[order], anchors, edges)
    while len(forest.parents) > 1:
        forest = _check_centres(forest, prove, name)


def _check_centres(forest: _Forest, prove: Prover, name: Name) -> _Forest:
    """Check the edges at the centre of each tree, and return the branches that are left."""
    originals, parents, sizes, capacities, anchors, edges = forest
    nodes = np.arange(len(parents))
    roots = np.maximum.accumulate(np.where(parents == nodes, nodes, 0))
    is_heavy = 2 * sizes > sizes[roots]  # These form a path from the root down to the centre.
    centres = np.zeros_like(nodes)
    np.maximum.at(centres, roots[is_heavy], nodes[is_heavy])
    centres = centres[roots]
    is_centre = nodes == centres
    is_top = (parents == centres) | is_centre
    is_below = (centres <= nodes) & (nodes < centres + sizes[centres])
    # A branch is identified by its top node. Each centre is a branch of its own.
    branches = np.where(is_below, np.maximum.accumulate(np.where(is_top, nodes, 0)), roots)
    lower_ends = np.flatnonzero(is_top & (parents != nodes))
    neighbours = np.where(is_centre[lower_ends], parents[lower_ends], lower_ends)

    sides = branches[anchors]
    is_crossing = sides[edges.tails] != sides[edges.heads]
    outward, cuts = np.zeros((2, edges.nodes), edges.forward.dtype)
    for ends in (edges.tails, edges.heads):
        np.add.at(outward, ends[is_crossing], edges.forward[is_crossing])
    border = np.flatnonzero(outward)
    np.add.at(cuts, sides[border], outward[border])
    values = cuts[branches[neighbours]]
    check_joined(
        edges, centres[neighbours], neighbours, values, prove, lambda node: name(originals[node])
    )
    forbid(
        values != capacities[lower_ends],
        lambda at: (
            f"the tree's edge from {name(originals[lower_ends[at]])} does not have the capacity "
            "of its cut"
        ),
    )

    sizes = np.where(is_centre, 1, sizes - is_heavy * sizes[centres])
    forest = forest._replace(parents=np.where(is_top, nodes, parents), sizes=sizes)
    return _contracted(forest, branches, neighbours, ~is_crossing, outward)


def _contracted(
    forest: _Forest, branches: Array, neighbours: Array, is_inner: Array, outward: Array
) -> _Forest:
    """Build the next round's forest from the branches that have more than one node.

    Each branch gets one new node, which stands for the rest of the graph and takes all the branch's
    ``outward`` edges.
    """
    originals, parents, sizes, capacities, anchors, edges = forest
    sides = branches[anchors]
    is_kept = sizes[sides] > 1
    own = np.flatnonzero(is_kept[: len(parents)])
    own = own[np.argsort(branches[own], kind="stable")]
    kept = np.append(own, len(parents) + np.flatnonzero(is_kept[len(parents) :]))
    neighbours = neighbours[is_kept[neighbours]]
    number, for_rest = np.zeros((2, edges.nodes), np.int32)
    number[kept] = np.arange(len(kept))
    for_rest[branches[neighbours]] = len(kept) + np.arange(len(neighbours))
    inner = np.flatnonzero(is_inner & is_kept[edges.tails])
    border = kept[outward[kept] != 0]
    tails = number[np.append(edges.tails[inner], border)]
    heads = np.append(number[edges.heads[inner]], for_rest[sides[border]])
    weights = np.append(edges.forward[inner], outward[border])
    anchors = number[np.append(anchors[kept], neighbours)]
    edges = Edges(len(anchors), tails, heads, weights, weights)
    return _Forest(
        originals[own], number[parents[own]], sizes[own], capacities[own], anchors, edges
    )
