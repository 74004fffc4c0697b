"""Time by stage."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Meter:
    def __init__(self) -> None:
        self._start = time.perf_counter()
        self.stages: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self.stages[name] = self.stages.get(name, 0) + time.perf_counter() - start

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._start
