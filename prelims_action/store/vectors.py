"""A table of vectors, as float16 in base64."""

import base64
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from prelims_action.store.table import LineTable


class Vectors:
    def __init__(self, folder: Path) -> None:
        self._table = LineTable(folder)
        lines, self.damaged = self._table.read(lambda key, value: (key, value))
        self._lines = dict(lines)

    def __contains__(self, key: object) -> bool:
        return key in self._lines

    def __getitem__(self, key: str) -> NDArray[np.float16]:
        return np.frombuffer(base64.b64decode(self._lines[key]), "<f2")

    def __setitem__(self, key: str, vector: NDArray[np.floating]) -> None:
        self._lines[key] = base64.b64encode(vector.astype("<f2").tobytes())

    def __len__(self) -> int:
        return len(self._lines)

    def fill_from(self, other: Vectors) -> None:
        """Take, in memory, the vectors that this table lacks."""
        self._lines = other._lines | self._lines

    def save_one(self, key: str) -> None:
        """Keep a vector at once, so that a killed run loses none."""
        self._table.append(key, self._lines[key])

    def save(self, keys: Iterable[str]) -> None:
        """Keep these vectors and no others."""
        self._table.write((key, self._lines[key]) for key in keys if key in self._lines)
