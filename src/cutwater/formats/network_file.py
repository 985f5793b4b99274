"""A flow problem as a file gave it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cutwater.calls.flows.instance import Instance
from cutwater.exact.amounts import Amounts
from cutwater.model.arcs import Arcs
from cutwater.model.leftovers import LeftoverCosts
from cutwater.model.network import Network, network_of

if TYPE_CHECKING:
    from cutwater.formats.roles import Sheet
    from cutwater.results import Array


class NetworkFile(NamedTuple):
    """A maximum-flow problem from a file. Nodes have the file's names: numbers from 1, or text."""

    instance: Instance
    nodes: int  # As declared. Those on no arc may be left out of the network.
    sheet: Sheet | None = None  # If it is a table.
    unread_sheets: Sequence[str] = ()

    @classmethod
    def of(
        cls,
        arcs: Arcs,
        sources: Sequence[object],
        sinks: Sequence[object],
        nodes: int,
        undirected: bool,
        sheet: Sheet | None = None,
    ) -> NetworkFile:
        network = network_of(arcs.undirected() if undirected else arcs)
        return cls(Instance.of(network, sources, sinks), nodes, sheet)


class CostFile(NamedTuple):
    network: Network
    supplies: Amounts
    nodes: int
    is_partial: bool = False
    sheet: Sheet | None = None  # The lanes, if they are a table.
    sites: Sheet | None = None
    unread_sheets: Sequence[str] = ()
    places: tuple[Array, bool] | None = None  # As ``read_coordinates`` gives them.
    leftover_costs: LeftoverCosts | None = None
    uniform_costs: Mapping[str, Amounts] = {}  # By their keys in a solution file.

    @property
    def allows_leftovers(self) -> bool:
        return self.is_partial or self.leftover_costs is not None
