"""The store's word on each file's list, followed through renames and spells out of print."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from prelims_action.files import digest
from prelims_action.pipeline.ownership import mark, owner
from prelims_action.pipeline.scan import Entry
from prelims_action.pipeline.survey import Survey
from prelims_action.store.store import Mark, Record


class History:
    def __init__(self, survey: Survey, renamed: Mapping[str, str]) -> None:
        self._survey, self._renamed, self._key = survey, renamed, survey.settings.key.lower()
        self._posts = {post.source.file for post in survey.scan.posts}
        self._by_name = defaultdict(list)
        for record in survey.store.records:
            self._by_name[_name(record.file) if record.file else record.source].append(record)
        present = {entry.source.file for entry in survey.scan.entries.values()}
        accounted = set(map(_name, present | set(renamed.values())))
        self._orphans: dict[str, Record] = {}  # by each entry of their lists
        for name in sorted(self._by_name.keys() - accounted):
            for record in self._of_key(self._by_name[name]):
                for version in (*record.ours, record.theirs or ()):
                    self._orphans |= dict.fromkeys(version, record)
        self._all_ours = {version for record in survey.store.records for version in record.ours}

    def written(self, file: str, current: list[str] | None) -> tuple[Mark, ...]:
        """The lists that we may have left in this file."""
        records = self._of_key(self._records(file))
        if not records and current and (found := mark(current)) not in self._all_ours:
            # Moved and rewritten at once: a list that resembles a vanished post's is that post's.
            records = [self._orphans[entry] for entry in found if entry in self._orphans][:1]
        return tuple(sorted({version for record in records for version in record.ours}))

    def others(self) -> list[Record]:
        """The records to keep beside those of this run's posts."""
        kept: set[Record] = set()
        for entry in self._survey.scan.entries.values():
            file = entry.source.file
            records = self._records(file)
            kept.update(
                _nameless(file, r.key, r.ours, r.theirs) for r in records if r.key != self._key and r.theirs
            )
            if file in self._posts:
                continue
            if self._survey.is_elsewhere(entry) and records:
                kept.update(r for r in records if r.language in (entry.source.language, ""))
            elif owner(entry.current, ours := self.written(file, entry.current)) == "person":
                kept.add(_nameless(file, self._key, ours, mark(entry.current or ())))
        return list(kept)

    def abandoned(self) -> Iterator[Entry]:
        """Published pages that are no longer posts, and hold a list of ours that nothing would keep alive."""
        for entry in self._survey.scan.entries.values():
            file = entry.source.file
            is_left = file not in self._posts and not self._survey.is_elsewhere(entry)
            ours = self.written(file, None) if is_left and entry.status != "unpublished" else ()
            if entry.current and ours and owner(entry.current, ours) == "us":
                yield entry

    def unattended(self) -> Iterator[Entry]:
        """Pages in sections that this run leaves alone, and that hold a list of ours."""
        for entry in self._survey.scan.entries.values():
            file = entry.source.file
            if entry.current and file not in self._posts and self._survey.is_elsewhere(entry):
                records = [
                    r for r in self._of_key(self._records(file)) if r.file == file and r.theirs is None
                ]
                if any(owner(entry.current, record.ours) == "us" for record in records):
                    yield entry

    def _records(self, file: str) -> list[Record]:
        return self._by_name.get(_name(file)) or self._by_name.get(_name(self._renamed.get(file, file)), [])

    def _of_key(self, records: list[Record]) -> list[Record]:
        return [record for record in records if record.key == self._key]


def _name(file: str) -> str:
    return digest(file, length=16)


def _nameless(file: str, key: str, ours: tuple[Mark, ...], theirs: Mark | None) -> Record:
    """All that stays of a withdrawn post: that in a file with this hash, the list is a person's."""
    return Record(source=_name(file), key=key, ours=ours, theirs=theirs)
