"""The best closures at many prices at once."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from cutwater.arithmetic.lines import Floors, Lines
from cutwater.calls.selections.needs import Needs, read_needs
from cutwater.engine.cuts.parametric import breakpoints, closure_of, shells_at
from cutwater.errors import InputError, VerificationError, shortened
from cutwater.exact.amounts import Amounts, zeros
from cutwater.exact.claims import claimed
from cutwater.exact.combining import common_kind, in_common
from cutwater.inputs.labels import require_same_labels
from cutwater.inputs.numbers import read_vector
from cutwater.model.handed import in_order
from cutwater.proofs.faults import forbid
from cutwater.proofs.handed import require_numbers
from cutwater.proofs.nest import Moved, Trial, check_trial, nest_values, trials
from cutwater.results import Array, Result, frozen, lazy


def nested_closures(
    gains: object,
    costs: object,
    tails: object = None,
    heads: object = None,
    factors: object = None,
    *,
    requires: object = None,
    offsets: object = None,
    floor: object = None,
) -> Nest:
    """Solve ``max_closure`` with the weights ``f * gains - costs``, for many factors f at once.

    For example, f may be the price of a metal, and each closure the best pit at that price. The
    best closure only grows as f rises, so the closures are nested. If several closures are best at
    a factor, the smallest is taken.

    - ``gains``, ``costs``: a number for each node, in the same forms as the weights of
      ``max_closure``. Either may be one number for all. Gains must be finite, and 0 or more. An
      infinite cost forbids its node.
    - ``tails``, ``heads``: the requirements. Choosing ``tails[i]`` requires ``heads[i]``.
    - ``factors``: the values of f to solve for. By default, the call finds every breakpoint, which
      is a factor at which the best closure grows.
    - ``requires``, ``offsets``: the requirements as a table or on a grid, in place of ``tails`` and
      ``heads``, as for ``max_closure``.
    - ``floor``: the least that a node can weigh, as one number or one for each node. The weights
      are then ``max(f * gains - costs, floor)``. In a mine, the floor is minus the cost of digging
      out a block and dumping it. If some cost is infinite, give a floor for each node. That node
      then always weighs its floor, or is forbidden if its floor is ``-inf``.

    Returns a ``Nest``.

    Raises ``InputError`` for a bad argument.

    Time: about log2(k) calls of ``max_closure`` for k given factors. With no ``factors``, the worst
    case is one call for each breakpoint.

    >>> nest = nested_closures(gains=[4, 0, 1], costs=[1, 2, 5], tails=[0], heads=[1])
    >>> nest.factors.tolist(), nest.shell.tolist()
    ([Fraction(3, 4), Fraction(5, 1)], [0, 0, 1])
    >>> nested_closures([4, 0, 1], [1, 2, 5], [0], [1], factors=[0.5, 1, 6]).values.tolist()
    [0.0, 1.0, 22.0]
    """
    if offsets is not None:
        require_same_labels({"gains": gains, "costs": costs, "floor": floor})
    needs = read_needs(tails, heads, requires, offsets, gains=gains, costs=costs)
    gain, lines, forbidden = _read_lines(needs, gains, costs, floor)
    padded = needs.topology(), lines.arranged(needs.spread), needs.spread(forbidden)
    if factors is None:
        exact, shell = breakpoints(*padded)
        listed, kind = np.array(exact, object), Fraction
    else:
        given = read_vector(factors, None, "factors", "factor {}")
        if given.infinite is not None:
            raise InputError("factors must be finite")
        given = given[np.argsort(given.values, kind="stable")]
        exact = [Fraction(value) / given.denominator for value in given.values.tolist()]
        listed, kind = given.numbers(), common_kind({given.kind, gain.kind})  # type: ignore[assignment]
        shell = shells_at(*padded, exact)
    output_type = Amounts(listed[:0], gain.denominator, kind)
    family = _Family(needs, lines.arranged(np.ravel), forbidden.ravel(), exact, factors is None)
    return Nest(listed, needs.own(shell).copy(), output_type, family)


def _read_lines(
    needs: Needs, gains: object, costs: object, floor: object
) -> tuple[Amounts, Lines, Array]:
    """Read each node's weight as a function of the factor.

    Returns the gains over the common denominator, those functions, and the forbidden nodes as
    marks.
    """
    gain, cost = needs.read(gains, "gains", "gain"), needs.read(costs, "costs", "cost")
    least = zeros(0) if floor is None else needs.read(floor, "floor", "floor")
    is_shared = floor is not None and not np.iterable(floor)
    if is_shared and (is_unclear := cost.is_infinite() & ~least.is_infinite(-1)).any():
        raise InputError(
            f"{needs.title(int(np.argmax(is_unclear)))} has an infinite cost, so it could be "
            "forbidden or weigh the floor. Give a floor for each node, with -inf for those that "
            "are forbidden"
        )
    is_bad_gain = (gain.values < 0) | gain.is_infinite() | gain.is_infinite(-1)
    for amounts, faults, what, rule in (
        (least, least.is_infinite(), "floor", "below infinity"),
        (gain, is_bad_gain, "gain", "finite, and 0 or more. Count a loss among the costs"),
        (cost, cost.is_infinite(-1), "cost", "above minus infinity"),
    ):
        if faults.any():
            at = int(np.argmax(faults))
            found = shortened(amounts.ravel().text(at))
            raise InputError(f"the {what} of {needs.title(at)} is {found}, but must be {rule}")
    gain, cost, least = in_common([gain, cost, least], as_floats=False)
    if floor is None:
        return gain, Lines(gain.values, cost.values), cost.is_infinite()
    # A node with an infinite cost always weighs its floor. Without one, it is forbidden.
    floors = Floors(least.values, ~least.is_infinite(-1))
    lines = Lines(gain.values, cost.values, floors).straight(cost.is_infinite())
    return gain, lines._replace(floors=floors), cost.is_infinite() & ~floors.applies


@dataclass(frozen=True, eq=False)
class _Family:
    """The problem behind a ``Nest``. If ``is_whole``, the factors are all the breakpoints."""

    needs: Needs
    lines: Lines
    forbidden: Array
    factors: list[Fraction]
    is_whole: bool


@dataclass(frozen=True, eq=False, repr=False)
class Nest(Result):
    """The best closures at a rising series of factors, as ``nested_closures`` returns.

    Each closure contains the one before it. ``shell <= i`` marks the members of closure i.

    >>> nest = nested_closures([1, 1], [2, 5], [], [], factors=[3, 6])
    >>> nest.shell.tolist(), nest.values.tolist()
    ([0, 1], [1, 5])
    """

    _factors: Array
    _shell: Array
    _output_type: Amounts
    _family: _Family

    @lazy
    def factors(self) -> Array:
        """The factors that you gave, in ascending order, or else the breakpoints as fractions."""
        return frozen(self._factors.copy())

    @lazy
    def shell(self) -> Any:
        """For each node, the index of the first closure that contains it.

        ``shell <= i`` marks the best closure at ``factors[i]``. If the factors are breakpoints, it
        marks the best closure just above ``factors[i]``.

        A node that is in no closure has ``len(factors)``. With breakpoints, a node that is chosen
        even below the lowest one has -1.

        If the nodes have names, this is a dict by name.
        """
        keys = self._family.needs.keys()
        if keys is None:
            return frozen(self._shell.copy())
        return dict(zip(keys, self._shell.tolist(), strict=True))

    @lazy
    def values(self) -> Array:
        """The total weight of the best closure at each of the ``factors``."""
        output_type, family = self._output_type, self._family
        exact = nest_values(family.lines, family.factors, self._shell.ravel())
        numbers = [output_type.number(value / output_type.denominator) for value in exact]
        amounts = np.array(numbers, object)
        if output_type.kind is int:
            return frozen(Amounts(amounts).numbers())
        is_float = output_type.kind is float and all(type(number) is float for number in numbers)
        return frozen(amounts.astype(float) if is_float else amounts)

    def verify(self) -> None:
        """Check that each closure meets every requirement, and that a flow proves it heaviest.

        The check solves for those flows, and takes about as long as ``nested_closures`` did. Raises
        ``VerificationError`` if the check fails.
        """
        family = self._family
        table = np.asarray(in_order(self.shell, family.needs.keys(), "shell"))
        shell = table.ravel() if table.size else self._shell.ravel()
        if table.shape != self._shell.shape or shell.dtype.kind != "i":
            raise VerificationError(
                f"shell must be an array of integers of shape {self._shell.shape}"
            )
        if any(later < earlier for earlier, later in pairwise(family.factors)):
            raise VerificationError("the factors do not ascend")
        forbid(
            (shell < -family.is_whole) | (shell > len(family.factors)),
            lambda node: f"{family.needs.title(node)} is in no shell",
        )
        family.needs.check_order(table)
        for trial in trials(family.lines, family.factors, shell, family.is_whole):
            if len(trial.nodes):
                check_trial(
                    trial, shell, family.forbidden, self._moves(trial, table), family.needs.title
                )
        values = nest_values(family.lines, family.factors, shell)
        for what, exact, scale in (
            ("factors", family.factors, 1),
            ("values", values, self._output_type.denominator),
        ):
            require_numbers(
                getattr(self, what), claimed(Amounts(np.array(exact, object), scale)), what
            )

    def __repr__(self) -> str:
        return f"<Nest of closures at {len(self._factors)} factors>"

    def _moves(self, trial: Trial, shell: Array) -> Moved:
        needs = self._family.needs
        weights, groups = np.zeros(shell.shape, trial.weights.dtype), np.zeros_like(shell)
        weights.flat[trial.nodes], groups.flat[trial.nodes] = (
            trial.weights,
            shell.flat[trial.nodes] + 2,
        )
        # The nodes that never join are usually the most, and no flow that leaves them comes back.
        never = shell.flat[trial.nodes[0]] == len(self._factors)
        arcs, indices = (needs.topology(), None) if never else needs.within(needs.spread(groups))
        forbidden = needs.spread(self._family.forbidden.reshape(shell.shape))
        used, tails, heads, amounts = closure_of(arcs, needs.spread(weights), forbidden).moves
        return *needs.checked_ends(
            used if indices is None else indices[used], tails, heads
        ), amounts
