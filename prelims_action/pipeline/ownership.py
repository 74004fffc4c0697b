"""Whose list is it? Ours until a person edits it, and ours again when they delete the key."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from prelims_action.files import digest
from prelims_action.store.store import Mark

Owner = Literal["us", "person", "nobody"]


def mark(entries: Iterable[str]) -> Mark:
    return tuple(map(_hash, entries))


@lru_cache(2**17)
def _hash(entry: str) -> str:
    return digest(entry, length=8)


def owner(current: list[str] | None, ours: tuple[Mark, ...]) -> Owner:
    if current is None or (found := mark(current)) in ours:
        return "us"
    if not ours:
        return "nobody"
    # Git can merge two of our lists line by line. That keeps what both hold, and adds nothing new.
    versions = [set(version) for version in ours]
    merged = len(ours) > 1 and set.intersection(*versions) <= set(found) <= set.union(*versions)
    return "us" if merged else "person"
