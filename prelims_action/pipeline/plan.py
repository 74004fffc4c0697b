"""What a run would do, as a value. Reports and pull requests read it; only `apply` acts on it."""

from dataclasses import dataclass, field

from prelims_action.embedding.recipe import Recipe
from prelims_action.errors import PrelimsError
from prelims_action.pipeline.changes import Changes
from prelims_action.pipeline.links import Link
from prelims_action.pipeline.scan import Skipped
from prelims_action.store.manifest import Manifest
from prelims_action.store.store import Record


@dataclass(frozen=True, slots=True)
class Related:
    """A post's list, before and after."""

    file: str
    language: str
    post: Link
    before: list[Link]
    after: list[Link]
    changed: bool

    @property
    def added(self) -> list[Link]:
        return [link for link in self.after if link not in self.before]

    @property
    def removed(self) -> list[Link]:
        return [link for link in self.before if link not in self.after]


@dataclass(frozen=True, slots=True)
class Edit:
    """One front matter to change. It is made again on the file as it is when written."""

    file: str
    before: list[str] | None
    after: list[str]


@dataclass
class Plan:
    output: str
    key: str
    manifest: Manifest
    recipes: dict[str, Recipe]  # by group of sections
    recipe_changed: bool
    changes: Changes
    embedded: int
    pools: dict[tuple[str, str], int]  # the number of posts, by language and group
    skipped: list[Skipped]
    warnings: list[PrelimsError]
    notes: list[str]
    lists: list[Related] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    data: tuple[str, bytes] | None = None  # the data file and its new content, if it changes
    records: list[Record] = field(default_factory=list)  # `ours` is as before the edits
    taken_over: int = 0
    edited_by_hand: list[str] = field(default_factory=list)

    @property
    def posts(self) -> int:
        return sum(self.pools.values())

    @property
    def changed(self) -> list[Related]:
        return [related for related in self.lists if related.changed]

    @property
    def changes_site(self) -> bool:
        return bool(self.edits or self.data)
