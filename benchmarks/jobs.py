"""Networks with costs as people meet them: tracks, phases, deliveries, and masses on a line."""

import numpy as np
from matplotlib import cbook
from scipy.spatial import KDTree
from skimage import color, data, transform

from benchmarks.cost_networks import of_groups, streets

UNLIMITED = 10**9


def _both_ways(ones, others, capacities, costs):
    return (ones, others, capacities, costs), (others, ones, capacities, costs)


def _lattice(shape):
    cells = np.arange(shape[0] * shape[1]).reshape(shape)
    ones = np.append(cells[:-1], cells[:, :-1])
    return ones, np.append(cells[1:], cells[:, 1:])


def _tracks(scores, entry, links):
    """A track may start or end at any detection. ``links`` has detections, later ones and costs."""
    enter = 2 * np.arange(scores.size)
    source, sink = 2 * enter.size, 2 * enter.size + 1
    supplies = np.zeros(sink + 1, int)
    supplies[[source, sink]] = enter.size, -enter.size
    return of_groups(
        supplies,
        (source, enter, 1, 1e6 * entry),
        (enter, enter + 1, 1, 1e6 * scores.ravel()),
        (enter + 1, sink, 1, 1e6 * entry),
        *((2 * ones + 1, 2 * others, 1, 1e6 * costs) for ones, others, costs in links),
        (source, sink, enter.size, 0),
    )


def _nearest(spots, count):
    """Yield each frame's detections, the nearest in a later frame, the distances and the gap."""
    frames, objects, _ = spots.shape
    for gap in (1, 2):
        for frame in range(frames - gap):
            distances, nearest = KDTree(spots[frame + gap]).query(spots[frame], range(1, count + 1))
            ones = (frame * objects + np.arange(objects))[:, None].repeat(count, axis=1)
            yield ones, (frame + gap) * objects + nearest, distances, gap


def _sightings(rng, frames, objects, speed):
    """Objects drift, and a tenth of the detections are false."""
    drift = rng.normal(0, speed, (frames, objects, 2)).cumsum(axis=0)
    spots = (rng.random((objects, 2)) + drift) % 1
    is_false = rng.random((frames, objects)) < 0.1
    spots[is_false] = rng.random((is_false.sum(), 2))
    return spots, is_false


def tracking(rng, frames, objects):
    """Each good detection pays, and each link costs."""
    spots, is_false = _sightings(rng, frames, objects, 0.15 / objects**0.5)
    links = (
        (ones, others, 8 * objects * distances**2 / gap + gap - 1)
        for ones, others, distances, gap in _nearest(spots, 3)
    )
    return _tracks(rng.normal(np.where(is_false, 0, -2), 1), 5, links)


def tracking_by_likeness(rng, frames, objects):
    """Each close link pays, as in the graphs that trackers of pedestrians build."""
    spots, links = _sightings(rng, frames, objects, 0.003)[0], []
    for ones, others, distances, gap in _nearest(spots, 2):
        costs = 200 * distances + 0.4 * gap - 5
        links.append((ones[costs < 2], others[costs < 2], costs[costs < 2]))
    return _tracks(rng.normal(0.5, 1, frames * objects), 10, links)


def phase_residues(rng, side, noise, is_weighted):
    """The charges left by unwrapping a noisy interferogram of real terrain."""
    heights = cbook.get_sample_data("jacksboro_fault_dem.npz")["elevation"].astype(float)
    phase = transform.resize(heights, (side + 1, side + 1)) / 25
    phase += rng.normal(0, noise, phase.shape)
    down, across = ((np.diff(phase, axis=axis) + np.pi) % (2 * np.pi) - np.pi for axis in (0, 1))
    curl = across[:-1] + down[:, 1:] - across[1:] - down[:, :-1]
    charges = np.rint(curl / (2 * np.pi)).astype(int).ravel()
    charges[0] -= charges.sum()
    slopes = np.append(abs(across[1:-1]), abs(down[:, 1:-1]))
    costs = 1 + 100 * (np.pi - slopes) if is_weighted else 1
    return of_groups(charges, *_both_ways(*_lattice((side, side)), 1000, costs))


def deliveries(rng, roads, depots, customers):
    """From a few depots to many customers. What the roads cannot carry comes by a dear courier."""
    tails, heads, capacities, costs = roads
    supplies = np.zeros(max(tails.max(), heads.max()) + 1, int)
    sites = rng.choice(len(supplies), depots + customers, replace=False)
    served, wanted = sites[depots:], rng.integers(1, 10, customers)
    homes = sites[rng.integers(0, depots, customers)]
    supplies[served] = -wanted
    np.add.at(supplies, homes, wanted)
    courier = homes, served, wanted, 1000 * int(costs.mean())
    return of_groups(supplies, (tails, heads, capacities, costs), courier)


def town(rng, nodes):
    ones, others, lengths = streets(rng, nodes)
    numbers = rng.choice([200, 400, 3000], len(ones)), 1 + (100 * lengths).astype(int)
    return [np.append(*pair) for pair in zip(*_both_ways(ones, others, *numbers), strict=True)]


def between_photographs(rng, shape):
    """The earth mover's distance between two photographs, resized to a line, strip or square."""
    names = rng.choice(["astronaut", "coffee", "chelsea", "rocket"], 2, replace=False)
    one, other = (transform.resize(color.rgb2gray(getattr(data, n)()), shape) for n in names)
    supplies = np.rint((one / one.mean() - other / other.mean()) * 1000).astype(int).ravel()
    supplies[0] -= supplies.sum()
    return of_groups(supplies, *_both_ways(*_lattice(shape), UNLIMITED, 1))


def two_way_road(nodes):
    """One half supplies, and the other takes."""
    supplies = np.where(np.arange(nodes) < nodes // 2, 1, -1)
    return of_groups(supplies, *_both_ways(*_lattice((1, nodes)), UNLIMITED, 1))


def instances(rng, city):
    """``city`` is a real network of roads, or None."""
    for size in ((200, 40), (1000, 30), (60, 600)):
        yield "tracking {} frames of {}".format(*size), tracking(rng, *size)
    for size in ((500, 45), (30, 200)):
        yield (
            "tracking by likeness, {} frames of {}".format(*size),
            tracking_by_likeness(rng, *size),
        )
    for side, noise, is_weighted in ((250, 1.0, False), (250, 0.7, True), (500, 0.8, True)):
        name = f"phase residues {side}x{side}{', weighted' * is_weighted}"
        yield name, phase_residues(rng, side, noise, is_weighted)
    if city is not None:
        for depots, customers in ((5, 500), (20, 4000)):
            roads = city.tails, city.heads, 5 * city.capacities, city.costs
            yield f"Washington, {customers} customers", deliveries(rng, roads, depots, customers)
    yield "town, 5000 customers", deliveries(rng, town(rng, 60_000), 12, 5000)
    for shape in ((1, 4000), (1, 20_000), (4, 3000), (100, 100)):
        yield "photographs as {}x{}".format(*shape), between_photographs(rng, shape)
    yield "two-way road", two_way_road(6000)
