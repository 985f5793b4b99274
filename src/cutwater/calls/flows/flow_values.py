"""The values of maximum flows between many pairs of nodes in one network."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cutwater.calls.flows.flow import solve_instance
from cutwater.calls.flows.instance import Instance
from cutwater.engine.flow.pairs import PairFlows, pairs_of
from cutwater.errors import VerificationError, shown
from cutwater.exact.amounts import Amounts
from cutwater.inputs.headings import SINK, SOURCE
from cutwater.inputs.tables import read_pairs
from cutwater.model.network import arcs_of, as_network
from cutwater.results import Array, Result, frozen

_FEWEST_PAIRS = 3  # Building the shared graph takes about as long as a solve.


def max_flow_values(net: object, pairs: object) -> FlowValues:
    """Find the value of the maximum flow for each of many pairs of nodes in one network.

    This is usually faster than calling ``max_flow`` in a loop, because the solver's arrays are
    built only once.

    - ``net``: a network, in any form that ``max_flow`` takes.
    - ``pairs``: a list of ``(source, sink)``, or an array or a table with those two columns. Each
      source and sink is as for ``max_flow``.

    Returns a ``FlowValues``.

    Raises the same errors as ``max_flow``.

    Time: at most one ``max_flow`` for each pair.

    >>> from cutwater import Network
    >>> net = Network([0, 0, 1], [1, 2, 2], [3, 1, 2])
    >>> max_flow_values(net, [(0, 2), (0, 1), (2, 0)]).values.tolist()
    [3, 3, 0]
    """
    network = as_network(net)
    arcs = arcs_of(network)
    columns = read_pairs(pairs, (SOURCE, SINK), "pairs")
    ends = (column if isinstance(column, list) else column.tolist() for column in columns)
    instances = [Instance.of(network, *pair) for pair in zip(*ends, strict=True)]
    shared = None
    if arcs.lower is None and len(instances) >= _FEWEST_PAIRS:
        nodes = arcs.nodes + len(arcs.limited)
        shared = pairs_of(nodes, *arcs.split_ends(), arcs.split_capacities())
    values = np.array([_value(instance, shared) for instance in instances], object)
    exact = Amounts(values, kind=arcs.output_type().kind).as_integers()
    return FlowValues(frozen(exact.numbers()), instances)


@dataclass(frozen=True, eq=False, repr=False)
class FlowValues(Result):
    """The ``values`` of the maximum flows for many pairs of nodes, as ``max_flow_values`` returns.

    >>> from cutwater import Network
    >>> max_flow_values(Network([0, 1], [1, 2], [3, 2]), [(0, 1), (0, 2)]).values.tolist()
    [3, 2]
    """

    values: Array
    """An array with the value of the maximum flow for each pair, in the order given."""
    _instances: list[Instance]

    def verify(self) -> None:
        """Check each value against a maximum flow and a minimum cut.

        Each pair is solved again, so this takes longer than ``max_flow_values`` did. Raises
        ``VerificationError`` if the check fails.
        """
        if np.shape(self.values) != (len(self._instances),):
            raise VerificationError(f"values must hold {len(self._instances)} numbers")
        for place, value in enumerate(np.asarray(self.values).tolist()):
            flow = solve_instance(self._instances[place], "auto")
            flow.verify()
            if value != flow.value:
                raise VerificationError(
                    f"pair {place} has the value {shown(value)}, but {shown(flow.value)} can flow"
                )

    def __repr__(self) -> str:
        return f"<FlowValues of {len(self._instances)} pairs>"


def _value(instance: Instance, shared: PairFlows | None) -> Fraction:
    if shared is None or len(instance.sources) + len(instance.sinks) > 2:
        return instance.solve("auto")[1].value
    return shared.value(instance.sources.item(), instance.arcs.second_halves(instance.sinks).item())
