"""Progress of long work: a bar with an estimate on stderr, or silence."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

_SECONDS_BETWEEN_LOG_LINES = 15
_SECONDS_BEFORE_BAR = 0.5


class Progress:
    """The silent version, and the interface."""

    def track(self, items: Iterable[Item], unit: str, total: int, done: int = 0) -> Iterator[Item]:
        """Yields `items` and counts them. `done` of the `total` were finished by an earlier run."""
        return iter(items)

    def note(self, message: str) -> None:
        """A warning or a remark for the user."""


class ProgressBar(Progress):
    """A bar on a terminal; in a log, a line now and then."""

    def track(self, items: Iterable[Item], unit: str, total: int, done: int = 0) -> Iterator[Item]:
        if not sys.stderr.isatty():
            return self._log(items, unit, total, done)
        bar = tqdm(
            items, unit, total, initial=done, unit="", smoothing=0.05, delay=_SECONDS_BEFORE_BAR
        )
        return iter(bar)

    def note(self, message: str) -> None:
        tqdm.write(message, file=sys.stderr)

    def _log(self, items: Iterable[Item], unit: str, total: int, done: int) -> Iterator[Item]:
        start = shown = time.monotonic()
        for count, item in enumerate(items, done + 1):
            yield item
            now = time.monotonic()
            last_of_long_run = count == total and shown > start
            if last_of_long_run or now - shown >= _SECONDS_BETWEEN_LOG_LINES:
                shown = now
                self.note(
                    tqdm.format_meter(
                        count, total, now - start, prefix=unit, ascii=True, unit="", initial=done
                    )
                )


SILENT = Progress()
