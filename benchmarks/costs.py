"""Minimum-cost flow, from the arc arrays to the cost."""

import gzip
from functools import partial
from pathlib import Path

import numpy as np
import ot
from pylmcf import pylmcf_cpp

import cutwater
from benchmarks import cost_networks as make
from benchmarks import jobs as real_jobs
from benchmarks.peers import solved_by_ortools
from benchmarks.timing import Figure, Race, best_time, in_child

_DATA = Path(__file__).parents[2] / "shared" / "data" / "min-cost"


def _lemon(solve, net, base):
    return base + int(solve(net.supplies, *net[:4]) @ net.costs)


def _without_gains(net):
    """pylmcf takes no negative cost, so those arcs are filled and turned round, off the clock."""
    gains, supplies = net.costs < 0, net.supplies.copy()
    np.subtract.at(supplies, net.tails[gains], net.capacities[gains])
    np.add.at(supplies, net.heads[gains], net.capacities[gains])
    ends = np.where(gains, net[1::-1], net[:2])
    turned = make.of_groups(supplies, (*ends, net.capacities, abs(net.costs)))
    return turned, int(net.capacities[gains] @ net.costs[gains])


def _or_tools(net):
    return solved_by_ortools(*net[:4], net.supplies)[0].optimal_cost()


def _pot(sent, received, table):
    return round(ot.emd2(sent, received, table, numItermax=10**9))


def peers_of(net):
    peers = {
        "pylmcf simplex": partial(_lemon, pylmcf_cpp.lmcf, *_without_gains(net)),
        "pylmcf cost scaling": partial(_lemon, pylmcf_cpp.lmcf_cost_scaling, *_without_gains(net)),
        "OR-Tools": partial(_or_tools, net),
    }
    if net.rows:
        amounts = np.split(abs(net.supplies).astype(float), [net.rows])
        peers["POT"] = partial(_pot, *amounts, net.costs.reshape(net.rows, -1).astype(float))
    return peers


def ours(net):
    network = cutwater.Network(*net[:3], len(net.supplies), costs=net.costs)
    return cutwater.min_cost_flow(network, net.supplies).cost


def fastest(our_solve, net, patience):
    cost, best = in_child(our_solve), (patience, "none in time")
    for name, solve in peers_of(net).items():
        if outcome := in_child(partial(best_time, solve, limit=1.2 * best[0])):
            assert outcome[1] == cost
            best = min(best, (outcome[0], name))
    return best


def _read(path):
    lines = [line.split() for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
    nodes, arcs = (np.array([f[1:] for f in lines if f[:1] == [mark]], int).T for mark in "na")
    supplies = np.zeros(arcs[:2].max(), int)
    supplies[nodes[0] - 1] = nodes[1]
    arcs = np.ascontiguousarray(arcs[:, np.lexsort((arcs[1], arcs[0]))])
    return make.CostNetwork(arcs[0] - 1, arcs[1] - 1, arcs[3], arcs[4], supplies)


def instances(seed):
    rng = np.random.default_rng(seed)
    yield from ((path.name[:-7], _read(path)) for path in sorted(_DATA.glob("*.min.gz")))
    for family, *sizes in [
        (make.netgen, (8000, 8), (60_000, 8), (250_000, 8), (4000, 64), (15_000, 120)),
        (make.goto, (16_000,), (65_000,)),
        (make.grid, (50, 50), (200, 200), (16, 4000), (500, 400)),
        (make.roads, (20_000,), (300_000,)),
        (make.assignment, (2000, 8), (50_000, 10)),
        (
            make.transport,
            (100, 100),
            (400, 600),
            (1400, 1400),
            (1000, 1000, False),
            (700, 700, True, 1),
        ),
    ]:
        for size in sizes:
            yield f"{family.__name__} {' '.join(map(str, size))}", family(rng, *size)


def _races(named):
    for name, net in named:
        title, solve = f"{name}, {len(net.tails):,} arcs", partial(ours, net)
        yield Race(title, solve, None, peer=partial(fastest, solve, net))


def costs(seed):
    return _races(instances(seed))


def jobs(seed):
    path = _DATA / "road_flow_01_DC_a.min.gz"
    city = _read(path) if path.exists() else None
    return _races(real_jobs.instances(np.random.default_rng(seed), city))


def cost_updates(seed):
    """Ten of the arcs in use fail, each in turn."""
    rng = np.random.default_rng(seed)
    for name, net in (
        ("town", real_jobs.deliveries(rng, real_jobs.town(rng, 20_000), 8, 2000)),
        ("netgen", make.netgen(rng, 8000, 8)),
    ):
        network = cutwater.Network(*net[:3], len(net.supplies), costs=net.costs)
        cold, best = best_time(partial(cutwater.min_cost_flow, network, net.supplies, partial=True))
        arcs = rng.choice(np.flatnonzero(best.flows), 10)
        warm = [best_time(partial(best.update, arc, 0), 1)[0] for arc in arcs]
        yield Figure(f"{name}: `update`, median", np.median(warm) / cold, "x a fresh solve")
        margins = best_time(partial(getattr, best, "marginal_costs"), 1)[0]
        yield Figure(f"{name}: `marginal_costs`", margins / cold, "x a fresh solve")


def float_costs(seed):
    """Two ways to turn each network into floats, each timed against integers.

    Perturbing the capacities breaks their ties, which can make the problem itself harder. So the
    perturbed floats are also timed against integers that keep the perturbation.
    """
    rng = np.random.default_rng(seed)
    for name, net in instances(seed):
        if 10**5 < len(net.tails) < 10**6:
            perturbed = net._replace(
                capacities=net.capacities * rng.uniform(0.7, 0.701, len(net.tails)) / 2.999,
                costs=(net.costs + rng.random(len(net.tails))) / 1000,
                supplies=net.supplies * (0.7 / 3),
            )
            fine = net._replace(
                capacities=np.ceil(perturbed.capacities * (3 / 0.7) * 2**12).astype(int),
                costs=np.rint(perturbed.costs * 2**22).astype(int),
                supplies=net.supplies.astype(int) * 2**12,
            )
            plain, floats, alike, tenths = (
                in_child(partial(best_time, partial(ours, one)))[0]
                for one in (net, perturbed, fine, net._replace(costs=net.costs / 10))
            )
            yield Figure(f"{name}, perturbed", floats / plain, "x integers", 2)
            yield Figure(f"{name}, perturbed", floats / alike, "x perturbed integers", 2)
            yield Figure(f"{name}, costs in tenths", tenths / plain, "x integers", 2)


SUITES = {"float_costs": float_costs, "cost_updates": cost_updates}
