"""Runs each measurement in a forked child, which a time limit can stop."""

import multiprocessing
import signal
import time

_MOST_REPEATS = 7
_ENOUGH_SECONDS = 1.0


def in_child(work):
    """What ``work`` returns, or None if its process is killed."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(work()))
    child.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        child.join()
        if child.exitcode > 0:
            raise RuntimeError("a measurement failed") from None
        return None
    finally:
        child.join()


def best_time(call, repeats=_MOST_REPEATS, limit=0):
    """The least time of a few calls, and the last answer. The alarm ends the process."""
    times = []
    while len(times) < repeats and sum(times) < _ENOUGH_SECONDS:
        signal.setitimer(signal.ITIMER_REAL, 0 if times else limit)
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
        signal.setitimer(signal.ITIMER_REAL, 0)
    return min(times), answer
