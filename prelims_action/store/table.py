"""A table of text lines, `key checksum value`, sorted by key into 16 files, or 256 when large.

Keys are hashes, so parallel additions land far apart and merge. Every line stands alone, so
damage, a torn write or a conflict costs only the lines that it touches.
"""

import itertools
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

from prelims_action.files import replace_file

# Past this, 16 files would come near GitHub's limit of 100 MiB.
_LARGE_BYTES = 16 * 24 * 2**20
_CONFLICT_MARKERS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")


class LineTable:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def files(self) -> list[Path]:
        return sorted(self._folder.glob("*.txt"))

    def read[Value](self, load: Callable[[str, bytes], Value]) -> tuple[list[Value], list[tuple[Path, int]]]:
        """The undamaged lines, and the file and number of each damaged one. A key may be on several lines."""
        lines: list[Value] = []
        damaged = []
        for file in self.files():
            for number, line in enumerate(file.read_bytes().splitlines(), 1):
                key, _, rest = line.partition(b" ")
                checksum, _, value = rest.partition(b" ")
                try:
                    if checksum != _checksum(key, value):
                        raise ValueError
                    lines.append(load(key.decode(), value))
                except ValueError, TypeError:
                    if line.strip() and not line.startswith(_CONFLICT_MARKERS):
                        damaged.append((file, number))
        return lines, damaged

    def append(self, key: str, value: bytes) -> None:
        """Save one line at once. The next `write` sorts it in."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with self._file(key[0]).open("ab") as file:
            file.write(b"\n" + _line(key, value))  # the last line may be torn

    def write(self, lines: Iterable[tuple[str, bytes]]) -> None:
        """A key's lines are in one file, which is replaced in one step. So a failed write loses no key."""
        ordered = sorted(set(lines))
        digits = 2 if sum(len(value) for _, value in ordered) > _LARGE_BYTES else 1
        stale = set(self.files())
        for shard, own in itertools.groupby(ordered, lambda line: line[0][:digits]):
            replace_file(self._file(shard), b"".join(_line(*line) for line in own))
            stale.discard(self._file(shard))
        for file in stale:
            file.unlink()

    def _file(self, shard: str) -> Path:
        return self._folder / f"{shard}.txt"


def _checksum(key: bytes, value: bytes) -> bytes:
    return b"%08x" % zlib.crc32(value, zlib.crc32(key))


def _line(key: str, value: bytes) -> bytes:
    return b"%s %s %s\n" % (key.encode(), _checksum(key.encode(), value), value)
