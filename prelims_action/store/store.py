"""The store as a whole. docs/store.md describes its format."""

import base64
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prelims_action.errors import PrelimsError
from prelims_action.files import digest, replace_file, require_inside
from prelims_action.store.manifest import DamagedManifestError, Manifest, read_manifest
from prelims_action.store.table import Table

FOLDER = ".prelims"
_ATTRIBUTES = b"* linguist-generated=true -text\n*.txt merge=union\n"

#: A list, as the hash of each entry: the store must not go on naming a page that was withdrawn.
Mark = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Record:
    """What we last knew of a post."""

    file: str = ""
    language: str = ""
    source: str = ""  # a hash of its title and body, which spares cleaning them again
    method: str = ""  # a hash of how its keys were made from that source
    vector: str = ""  # its key among the vectors
    terms: str = ""  # and among the terms
    key: str = ""  # the front-matter key that holds its list
    ours: tuple[Mark, ...] = ()  # the list that we wrote; two, while it is being replaced
    theirs: Mark | None = None  # the list as a person has edited it

    def dump(self) -> bytes:
        values = [getattr(self, name) for name in _FIELDS]
        return json.dumps(values, ensure_ascii=False, separators=(",", ":")).encode()

    @classmethod
    def load(cls, line: bytes) -> "Record":
        file, language, source, method, vector, terms, key, ours, theirs = json.loads(line)
        edited = None if theirs is None else tuple(theirs)
        return cls(file, language, source, method, vector, terms, key, tuple(map(tuple, ours)), edited)


_FIELDS = [field.name for field in fields(Record)]


class Arrays:
    """A table of arrays of one type, in base64."""

    def __init__(self, folder: Path, dtype: str) -> None:
        self.table, self._dtype = Table(folder), dtype
        self._lines, self.damaged = self.table.read(bytes)

    def __contains__(self, key: object) -> bool:
        return key in self._lines

    def __getitem__(self, key: str) -> NDArray[Any]:
        return np.frombuffer(base64.b64decode(self._lines[key]), self._dtype)

    def __setitem__(self, key: str, values: NDArray[Any]) -> None:
        self._lines[key] = base64.b64encode(values.astype(self._dtype).tobytes())

    def save_one(self, key: str) -> None:
        """Keep an entry at once, so that a killed run loses none."""
        self.table.append(key, self._lines[key])

    def save(self, keys: Iterable[str]) -> None:
        """Keep these entries and no others."""
        self.table.write({key: self._lines[key] for key in keys if key in self._lines})


def open_vectors(folder: Path) -> Arrays:
    return Arrays(folder, "<f2")


class Store:
    def __init__(self, site: Path) -> None:
        self._folder = folder = site / FOLDER
        require_inside(folder, site)
        for name in ("vectors", "terms", "posts"):
            for path in (folder / name, *filter(Path.is_symlink, Table(folder / name).files())):
                require_inside(path, site)

        self.manifest: Manifest | None = None
        #: Set when there are entries, but no sound word of the recipe that they were made with.
        self.lost_recipe: PrelimsError | None = None
        try:
            if (folder / "store.json").exists() or any((folder / "vectors").glob("*.txt")):
                self.manifest = read_manifest(folder / "store.json")
        except DamagedManifestError as error:
            self.lost_recipe = error

        self.vectors, self.terms = open_vectors(folder / "vectors"), Arrays(folder / "terms", "<u4")
        self._records = Table(folder / "posts")
        records, damaged = self._records.read(Record.load)
        self.records = list(records.values())
        self.warnings = [
            PrelimsError(
                "this entry of the store is damaged",
                "It is made again; there is nothing to do.",
                file=file.relative_to(site).as_posix(),
                line=number,
            )
            for file, number in self.vectors.damaged + self.terms.damaged + damaged
        ]

    def save_records(self, records: Iterable[Record]) -> None:
        # Keyed by content: when two branches change one post's record, a merge keeps both versions.
        lines = [record.dump() for record in records]
        self._records.write({digest(line.decode(), length=16): line for line in lines})

    def save(self, manifest: Manifest, records: Sequence[Record]) -> None:
        """Keep these records and what they refer to, and nothing else."""
        self.save_manifest(manifest)
        self.terms.save(record.terms for record in records)
        self.save_records(records)
        self.vectors.save(record.vector for record in records)

    def save_manifest(self, manifest: Manifest) -> None:
        replace_file(self._folder / ".gitattributes", _ATTRIBUTES)
        replace_file(self._folder / "store.json", manifest.dump())
        self.manifest = manifest
