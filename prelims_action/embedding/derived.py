"""What is worked out from a model's files once on each machine."""

import zlib
from collections.abc import Callable
from contextlib import suppress

from prelims_action.files import cache_folder, replace_file


def remembered(name: str, make: Callable[[], bytes]) -> bytes:
    """`name` must change whenever the result could. A damaged file is made again."""
    file = cache_folder() / "models" / name
    with suppress(OSError):
        held = file.read_bytes()
        if held[:4] == _checksum(data := held[4:]):
            return data
    data = make()
    with suppress(OSError):  # without a cache, each run does the work
        replace_file(file, _checksum(data) + data, locked=False)
    return data


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
