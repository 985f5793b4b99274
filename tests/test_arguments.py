"""Objects that look like plain numbers or arrays, and are not."""

import itertools
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from cutwater import InputError, Network, VerificationError, escape, max_flow, max_matching, place


def parallel(capacities):
    return max_flow(Network([0] * len(capacities), [1] * len(capacities), capacities), 0, 1)


def test_fractions_of_numpy_integers():
    assert parallel([Fraction(np.int32(2**30), 3), Fraction(1, 5)]).value == Fraction(
        5368709123, 15
    )


def test_a_table_whose_columns_differ_in_type():
    table = pd.DataFrame({"dtype": [2.0**53], "other": [2**53 + 1]})
    assert place(table, "wazir").cells.tolist() == [[False, True]]


def test_a_series_of_node_capacities_is_keyed_by_its_index():
    net = Network([0, 1], [1, 2], [9, 9], node_capacities=pd.Series({2: 9, 0: 8, 1: 1}))
    assert max_flow(net, 0, 2).cut.nodes.tolist() == [1]


def test_flows_are_machine_integers_where_they_fit():
    flows = max_flow(Network([0, 1], [1, 2], [sys.maxsize, 3]), 0, 2).flows
    assert (flows.dtype, flows.tolist()) == (np.int64, [3, 3])


def test_padding_in_blocks_is_no_edge():
    assert max_matching(sparse.bsr_array(np.array([[1, 0], [1, 0]]), blocksize=(2, 2))).size == 1


@pytest.mark.parametrize("capacity", [2**40, 0.5])
def test_writing_through_what_is_handed_out_reaches_no_kernel(capacity):
    net = Network([0, 1], [1, 2], [capacity] * 2)
    flow = max_flow(net, 0, 2)
    for array in (net.tails, net.heads, net.capacities, flow.flows):
        array.base.obj[0] = -(10**9)
    assert max_flow(net, 0, 2).value == capacity
    assert flow.paths() == [([0, 1, 2], capacity)]


def test_changed_routes_do_not_verify():
    out = escape([[1]], [[1]], 1)
    out.routes[0].append((5, 5))
    with pytest.raises(VerificationError):
        out.verify()


def damaged_lil():
    matrix = sparse.lil_array((2, 2))
    matrix.rows[0], matrix.data[0] = [0], [1.0] * 100_000
    return matrix


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: max_matching(damaged_lil()), "damaged"),
        (lambda: place([np.ma.array([1, 9], mask=[0, 1])]), "masked"),
        (lambda: place(sparse.dia_array(np.eye(2))), "not dia_array"),
        (lambda: place([[1]], (1, 2, 10**5000)), "thousands of digits"),
        (lambda: Network(iter([0]), [1], [1]), "not list_iterator"),
        (lambda: Network(range(10**12), [1], [1]), "too many items"),
        (lambda: Network([0], [1], [1], 10**5000), "too many nodes"),
        (lambda: Network([0], [1], [-(10**80)]), r"-10+\.\.\.0+$"),
        (lambda: Network.from_networkx(5), "NetworkX graph"),
        (lambda: parallel([np.timedelta64(1, "s"), Fraction(1, 2)]), "not a real number"),
        (lambda: parallel([Decimal("1." + "0" * 20_000 + "1")]), "exponent"),
        (lambda: max_flow(Network([0], [1], [1]), itertools.count(), 1), "more sources than nodes"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
