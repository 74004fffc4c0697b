"""What a run would do, as a value. Reports and pull requests read it; only `apply` acts on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # a skipped run imports this module, and must not import numpy
    from prelims_action.embedding.recipe import Recipe
    from prelims_action.errors import PrelimsError
    from prelims_action.lists.history import History
    from prelims_action.lists.identities import Entry
    from prelims_action.lists.pages import SitePage
    from prelims_action.lists.places import Write
    from prelims_action.pipeline.changes import Changes
    from prelims_action.store.manifest import Manifest
    from prelims_action.store.records import PastList, Record


@dataclass(frozen=True, slots=True)
class Link:
    path: str
    title: str | None  # None for a page that is gone or unpublished
    file: str = field(default="", compare=False)  # relative to the site, where we know it

    @classmethod
    def to(cls, page: SitePage) -> Link:
        source = page.source
        return cls(source.path, page.title.encode("utf-8", "replace").decode() or source.path, source.file)

    @classmethod
    def of(cls, entry: Entry) -> Link:
        """An entry that we cannot check is shown as it is written."""
        return (
            cls.to(entry.page) if entry.page and entry.page.published else cls(entry.spelled, entry.written)
        )


@dataclass(frozen=True, slots=True)
class Related:
    """A post's list, before and after."""

    file: str
    language: str
    post: Link
    before: list[Link]
    after: list[Link]
    changed: bool
    renamed: Sequence[Link] = ()  # entries that stay, under their new paths
    reasons: Mapping[str, Sequence[str]] = field(default_factory=dict)  # shared words, by an entry's path

    @property
    def added(self) -> list[Link]:
        return [link for link in self.after if link not in self.before]

    @property
    def removed(self) -> list[Link]:
        return [link for link in self.before if link not in self.after]


@dataclass(frozen=True)
class NewWishes:
    """What a person's edit of a list has become."""

    post: Link
    pinned: list[Link]
    blocked: list[Link]
    fixed_length: bool  # store format 1 marked the list as edited, so it keeps exactly its entries


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str
    unpublished: bool  # or possibly so: its name must not be made public


@dataclass(frozen=True)
class StoreUpdate:
    manifest: Manifest
    records: list[Record]
    history: History
    found: list[PastList]  # the lists as they are before the run
    written: list[tuple[str, PastList]]  # and after it, each with the file that holds it


@dataclass(frozen=True)
class Plan:
    output: str
    key: str
    recipes: dict[str, Recipe]  # by section
    recipe_changed: bool
    changes: Changes  # since the commit that was given, or else since the last run
    fresh: dict[str, str]  # the files that are "new" or "edited" since the last run
    embedded: int
    pools: dict[tuple[str, str], int]  # the number of posts, by language and name
    lists: list[Related]
    wishes: list[NewWishes]
    replaced: int  # lists that we had no record of, and that `existing_lists` let us replace
    skipped: list[Skipped]
    warnings: list[PrelimsError]
    notes: list[str]
    valid_until: datetime | None  # when the clock alone may change the result
    wishes_file: str
    data_file: str
    writes: list[Write]  # the wishes first, then the lists
    store: StoreUpdate
    rejected: dict[str, list[Link]] = field(default_factory=dict)  # in a pull request, by the post's file
    model_notes: list[str] = field(default_factory=list)  # those of `notes` that say how the model ran
    #: The notes of a run right after this one. None if that run may still write, or warn of something else.
    next_notes: list[str] | None = None

    @property
    def posts(self) -> int:
        return sum(self.pools.values())

    @property
    def changed(self) -> list[Related]:
        return [related for related in self.lists if related.changed]

    @property
    def files(self) -> list[str]:
        """Each file that is written or deleted, but for the store's."""
        return [write.file for write in self.writes]

    @property
    def changes_site(self) -> bool:
        return bool(self.writes)
