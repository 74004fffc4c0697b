"""The records of store format 1. lists/upgrade.py turns them into today's."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from prelims_action.embedding.recipe import Recipe
from prelims_action.files import digest

#: Its tables that format 2 does not have.
RECORDS, TERMS = "posts", "terms"


class OldRecord(NamedTuple):
    file: str  # empty for a withdrawn post
    language: str
    fingerprint: str  # for a withdrawn post, a hash of its file
    method: str
    vector: str
    key: str  # of the list in its front matter
    written: list[list[str]]  # our lists, as a hash of each entry
    edited: bool

    @classmethod
    def load(cls, _: str, value: bytes) -> OldRecord:
        file, language, fingerprint, method, vector, _, key, written, edited = json.loads(value)
        return cls(file, language, fingerprint, method, vector, key, written, edited is not None)

    @property
    def file_hash(self) -> str:
        return hash_file(self.file) if self.file else self.fingerprint

    def made_with(self, recipe: Recipe) -> bool:
        return self.method == digest(recipe.id, "1", "32000", length=8)


def hash_file(file: str) -> str:
    return digest(file, length=16)


def was_ours(entries: Sequence[str], records: Sequence[OldRecord]) -> bool:
    """Whether format 1 took this list for its own: one that it wrote, or a merge of two."""
    found = [digest(entry, length=8) for entry in entries]
    written = [version for record in records for version in record.written]
    sets = list(map(set, written))
    return found in written or (len(sets) > 1 and set.intersection(*sets) <= set(found) <= set.union(*sets))
