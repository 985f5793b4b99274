"""``cutwater flow --plot``, where the sites have coordinates."""

from pathlib import Path

import pytest

from cutwater.cli import drawing
from cutwater.pictures.scenes import MapScene

LANES = "from,to,cost\nmill,depot,1\ndepot,shop,1\n"
SITES = "site,supply,Lat,Lon\nshop,-4,52.5,13.4\nmill,4,48.1,-11.5\ndepot,,50,8\nspare,,,\n"


@pytest.fixture
def draw(run, monkeypatch):
    def draw(sites, options="--plot map.png"):
        scenes = []
        monkeypatch.setattr(drawing, "plot", lambda scene, *_: scenes.append(scene))
        Path("sites.csv").write_text(sites)
        return run(f"flow --supplies sites.csv {options}", LANES), *scenes

    return draw


@pytest.mark.parametrize(
    ("sites", "is_geographic"),
    [
        (SITES, True),
        (SITES.replace(",", ";").replace(".", ","), True),
        (SITES.replace("Lat,Lon", "y,x"), False),
    ],
)
def test_each_node_stands_at_its_coordinates(draw, sites, is_geographic):
    ran, scene = draw(sites)
    assert (ran, scene.is_geographic) == ((0, "8\n", ""), is_geographic)
    places = dict(zip(scene.network.names, scene.points.tolist(), strict=True))
    assert places == {"mill": [-11.5, 48.1], "depot": [8, 50], "shop": [13.4, 52.5]}


@pytest.mark.parametrize("depot", ["", "depot,,50,\n"])
def test_a_node_with_no_place_matters_only_to_a_map(draw, depot):
    sites = SITES.replace("depot,,50,8\n", depot)
    assert "no place for 'depot'" in draw(sites)[0].err
    assert draw(sites, "") == ((0, "8\n", ""),)
    assert not isinstance(draw(sites, "--plot map.png --ignore Lon --ignore Lat")[1], MapScene)


def test_one_coordinate_alone_is_an_unread_number(draw):
    assert "'Lat', 'km' are not read" in draw(SITES.replace("Lon", "km"))[0].err


def test_a_map_can_be_larger_than_a_diagram(run):
    shops = range(1, 100)
    rows = "".join(f"{shop},-1,{shop % 10},{shop // 10}\n" for shop in shops)
    Path("sites.csv").write_text(f"site,supply,x,y\n0,99,0,0\n{rows}")
    lanes = "from,to,cost\n" + "".join(f"0,{shop},1\n" for shop in shops)
    assert run("flow --supplies sites.csv --plot map.png", lanes) == (0, "99\n", "")
    assert Path("map.png").read_bytes().startswith(b"\x89PNG")
