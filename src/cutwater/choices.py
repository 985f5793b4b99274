"""The named options that the library and the command share."""

from cutwater.errors import InputError

METHODS = ("auto", "dinic", "edmonds-karp")
METRICS = ("euclidean", "manhattan", "chebyshev")
SIDES = ("smallest", "largest")


def require_choice(given: object, choices: tuple[str, ...], what: str) -> None:
    if not isinstance(given, str) or given not in choices:
        raise InputError(f"{what} must be one of {', '.join(choices)}, not {given!r:.40}")
