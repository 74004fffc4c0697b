"""Whose list is it? Ours until a person edits it, and ours again when they delete the key."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal

from prelims_action.files import digest
from prelims_action.pipeline.scan import Post
from prelims_action.pipeline.survey import Survey
from prelims_action.store.store import Mark, Record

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


class History:
    """The store's records, followed through renames."""

    def __init__(self, survey: Survey, renamed: Mapping[str, str]) -> None:
        self._survey, self._renamed = survey, renamed
        self._files = {post.source.file for post in survey.scan.posts}
        self._by_file = defaultdict(list)
        self._orphans: dict[Mark | None, Record] = {}
        for record in survey.store.records:
            self._by_file[record.file].append(record)
            if record.file not in self._files and record.theirs is not None:
                self._orphans[record.theirs] = record

    def written(self, post: Post) -> tuple[Mark, ...]:
        """The lists that we may have left in this post."""
        file = post.source.file
        records = self._by_file.get(file) or self._by_file.get(self._renamed.get(file, file))
        if not records and post.current is not None and (orphan := self._orphans.get(mark(post.current))):
            records = [orphan]  # moved and rewritten at once, or published again
        return tuple(sorted({version for record in records or () for version in record.ours}))

    def others(self) -> list[Record]:
        """The records to keep of files that are not this run's posts."""
        kept = set()
        for entry in self._survey.scan.entries.values():
            source = entry.source
            if source.file in self._files:
                continue
            records = [r for r in self._by_file.get(source.file, ()) if r.language == source.language]
            if entry.status == "unreadable" or (
                entry.status == "listed" and not self._survey.scope.includes(source)
            ):
                kept.update(records)
            elif entry.current is not None:
                # Of a withdrawn post only this stays: that a list with these hashes is a person's.
                orphan = self._orphans.get(mark(entry.current))
                for record in records or filter(None, [orphan]):
                    if owner(entry.current, record.ours) == "person":
                        kept.add(Record(ours=record.ours, theirs=mark(entry.current)))
        return list(kept)
