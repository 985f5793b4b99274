"""Exact maximum flow and minimum cut, with a proof for every answer."""

from cutwater.errors import InfeasibleError, InputError, UnboundedError, VerificationError
from cutwater.version import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cutwater.boards.placement import Placement, place
    from cutwater.cut import Cut
    from cutwater.grids.closure import Closure, max_closure
    from cutwater.grids.contrast import contrast_links
    from cutwater.grids.cut import GridCut, graph_cut, grid_cut
    from cutwater.grids.denoising import Denoised, denoise_tv
    from cutwater.grids.label_cut import LabelCut, label_cut
    from cutwater.grids.nest import Nest, nested_closures
    from cutwater.grids.slopes import slope_offsets
    from cutwater.networks.assignment import Assignment, assign
    from cutwater.networks.augmenting import Augmentation, augmenting_paths
    from cutwater.networks.cost_flow import min_cost_flow, min_cost_max_flow
    from cutwater.networks.cost_results import MinCostFlow, MinCostMaxFlow
    from cutwater.networks.cut_tree import CutTree, cut_tree
    from cutwater.networks.edge_cut import GlobalCut, TreeCut
    from cutwater.networks.flow import Flow, max_flow
    from cutwater.networks.flow_values import FlowValues, max_flow_values
    from cutwater.networks.global_cut import global_min_cut
    from cutwater.networks.independent_set import IndependentSet, max_independent_set
    from cutwater.networks.matching import Matching, max_matching
    from cutwater.networks.min_cut import MinCut, min_cut
    from cutwater.networks.network import Network
    from cutwater.networks.transport import Transport, transport
    from cutwater.rooms.escape import Escape, escape

__all__ = [
    "Assignment",
    "Augmentation",
    "Closure",
    "Cut",
    "CutTree",
    "Denoised",
    "Escape",
    "Flow",
    "FlowValues",
    "GlobalCut",
    "GridCut",
    "IndependentSet",
    "InfeasibleError",
    "InputError",
    "LabelCut",
    "Matching",
    "MinCostFlow",
    "MinCostMaxFlow",
    "MinCut",
    "Nest",
    "Network",
    "Placement",
    "Transport",
    "TreeCut",
    "UnboundedError",
    "VerificationError",
    "__version__",
    "assign",
    "augmenting_paths",
    "contrast_links",
    "cut_tree",
    "denoise_tv",
    "escape",
    "global_min_cut",
    "graph_cut",
    "grid_cut",
    "label_cut",
    "max_closure",
    "max_flow",
    "max_flow_values",
    "max_independent_set",
    "max_matching",
    "min_cost_flow",
    "min_cost_max_flow",
    "min_cut",
    "nested_closures",
    "place",
    "slope_offsets",
    "transport",
]

# These load on first use: they need NumPy, which the command can often do without.
_HOMES = {
    "rooms.escape": ("Escape", "escape"),
    "boards.placement": ("Placement", "place"),
    "networks.augmenting": ("Augmentation", "augmenting_paths"),
    "cut": ("Cut",),
    "grids.closure": ("Closure", "max_closure"),
    "grids.cut": ("GridCut", "graph_cut", "grid_cut"),
    "grids.contrast": ("contrast_links",),
    "grids.label_cut": ("LabelCut", "label_cut"),
    "grids.denoising": ("Denoised", "denoise_tv"),
    "grids.slopes": ("slope_offsets",),
    "grids.nest": ("Nest", "nested_closures"),
    "networks.independent_set": ("IndependentSet", "max_independent_set"),
    "networks.cost_flow": ("min_cost_flow", "min_cost_max_flow"),
    "networks.cost_results": ("MinCostFlow", "MinCostMaxFlow"),
    "networks.cut_tree": ("CutTree", "cut_tree"),
    "networks.edge_cut": ("GlobalCut", "TreeCut"),
    "networks.global_cut": ("global_min_cut",),
    "networks.flow": ("Flow", "max_flow"),
    "networks.min_cut": ("MinCut", "min_cut"),
    "networks.flow_values": ("FlowValues", "max_flow_values"),
    "networks.matching": ("Matching", "max_matching"),
    "networks.network": ("Network",),
    "networks.assignment": ("Assignment", "assign"),
    "networks.transport": ("Transport", "transport"),
}


def _load(name: str) -> object:
    from importlib import import_module

    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = found = getattr(import_module(f"cutwater.{home}"), name)
            return found
    raise AttributeError(f"module 'cutwater' has no attribute {name!r}")


if not TYPE_CHECKING:  # A type checker would take any name for one of the lazy ones.
    __getattr__ = _load


def __dir__() -> list[str]:
    return __all__
