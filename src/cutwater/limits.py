"""The largest problems that cutwater takes. Kernels count nodes and arcs in 32 bits."""

from cutwater.errors import InputError

MAX_CELLS = 500_000_000
MAX_PADDED_CELLS = 1_000_000_000
MAX_NODES = 500_000_000
MAX_ARCS = 500_000_000
MAX_JUMPS = 100_000_000_000
MAX_DIGITS = 10_000


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"too many {what}: {count:,}, and the limit is {limit:,}")
