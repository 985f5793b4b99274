"""The map of a cheapest flow."""

import pytest
from matplotlib.figure import Figure

from cutwater import Network, min_cost_flow, min_cost_max_flow

NET = Network([0, 0, 0], [1, 2, 3], [9, 1, 9], costs=[1, 1, 7])
PLACES = [[0, 0], [4, 1], [3, 3], [1, 4]]


def rings(plan):
    ax = plan.plot(Figure().subplots(), pos=PLACES)
    hollow = [dots for dots in ax.collections if dots.zorder == 5]
    keys = [text.get_text() for text in ax.get_legend().get_texts()]
    assert ("goes short" in keys) == bool(hollow)
    return [point for dots in hollow for point in dots.get_offsets().tolist()]


@pytest.mark.parametrize(
    ("supplies", "options", "short"),
    [
        ([9, -2, -2, -2], {"unused_cost": 0, "unmet_cost": 5}, PLACES[2:]),
        ([9, -2, -2, -2], {"partial": True}, [PLACES[2]]),
        ([9, -2, -1, -2], {"unused_cost": 0}, []),
    ],
)
def test_the_sites_that_go_short_are_marked(supplies, options, short):
    assert rings(min_cost_flow(NET, supplies, **options)) == short


def test_the_title_rounds_both_numbers():
    most = min_cost_max_flow(Network([0, 0], [1, 1], [0.1, 0.2], costs=1), 0, 1)
    title = most.plot(Figure().subplots(), pos=PLACES[:2]).get_title()
    assert title == "Maximum flow: about 0.3. Least cost: about 0.3"
