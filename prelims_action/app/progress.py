"""Progress on standard error: a bar in a terminal, and a plain line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from prelims_action.progress import Advance, Unit

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def show_progress(label: str, total: int, unit: Unit) -> Iterator[Advance]:
    if sys.stderr.isatty():
        from tqdm import tqdm

        with tqdm(
            desc=label, total=total, unit="B" if unit == "bytes" else f" {unit}", unit_scale=True
        ) as bar:
            yield bar.update
        return

    print(f"{label} ({total:,} {unit})", file=sys.stderr, flush=True)
    done, last = 0, time.monotonic()

    def advance(amount: int) -> None:
        nonlocal done, last
        done += amount
        if total and time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{label}: {done / total:.0%}", file=sys.stderr, flush=True)

    yield advance
