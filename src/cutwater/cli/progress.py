"""Shows a progress line on a terminal during long work."""

from __future__ import annotations

import os

_PATIENCE_SECONDS = 1.0
_REFRESH_SECONDS = 0.1


class Progress:
    """Reports the kernels' step count from a thread, which can run as they release the GIL."""

    def __init__(self, hidden: bool) -> None:
        self.shown = os.isatty(2) and not hidden

    def __enter__(self) -> None:
        if self.shown:
            import threading

            self.done = threading.Event()
            self.reporter = threading.Thread(target=self._report, daemon=True)
            self.reporter.start()

    def __exit__(self, *_: object) -> None:
        if self.shown:
            self.done.set()
            self.reporter.join()

    def _report(self) -> None:
        if self.done.wait(_PATIENCE_SECONDS):
            return
        from tqdm import tqdm

        from cutwater.kernels.support.steps import steps_so_far

        # How many steps a solve will take is not known, so there is a count and no percentage.
        with tqdm(
            desc="cutwater",
            unit=" steps",
            unit_scale=True,
            leave=False,
            miniters=0,
            initial=steps_so_far(),
        ) as bar:
            while not self.done.wait(_REFRESH_SECONDS):
                bar.update(steps_so_far() - bar.n)
