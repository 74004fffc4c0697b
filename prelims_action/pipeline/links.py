"""The strings in a list, and the pages that they name."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath

from prelims_action.pipeline.scan import Entry
from prelims_action.pipeline.survey import Survey
from prelims_action.site.content import Source, ancestors, logical_path
from prelims_action.site.values import as_table, as_text


@dataclass(frozen=True, slots=True)
class Link:
    path: str
    title: str | None  # None for a page that is gone or unpublished


class Links:
    def __init__(self, survey: Survey, renamed: Mapping[str, str] | None = None) -> None:
        """`renamed` leads from a file's new name to its old one."""
        self._scan, self._scope = survey.scan, survey.scope
        self._by_spelling = {
            (entry.source.language, self.spell(entry.source)): entry for entry in survey.scan.entries.values()
        }
        taxonomies = as_table(survey.config.values, "taxonomies").values() or ("tags", "categories")
        self._sections = set(survey.scope.sections) - set(map(as_text, taxonomies))
        self._moved: dict[tuple[str, str], Entry] = {}
        for entry in survey.scan.entries.values() if renamed else ():
            source = entry.source
            if renamed and source.file in renamed:
                old_path = renamed[source.file].removeprefix(source.file.removesuffix(source.path))
                self._moved[source.language, logical_path(old_path, survey.config)] = entry
        self.describe = cache(self._describe)

    def spell(self, source: Source) -> str:
        settings = self._scope.settings(self._scope.group(source))
        if settings.link_base is None:
            return source.path
        path = PurePosixPath(source.path)
        name = path.parent.name if source.kind == "leaf" else path.stem
        return f"{settings.link_base.rstrip('/')}/{name.lower() if settings.lower_links else name}/"

    def find(self, spelled: str, language: str) -> Entry | None:
        return self._by_spelling.get((language, spelled)) or self._scan.find(spelled, language)

    def _describe(self, spelled: str, language: str) -> Link:
        entry = self.find(spelled, language)
        if entry and entry.status in ("listed", "unlisted"):
            return link_to(entry.source, entry.title)
        return Link(spelled, None)

    def alive(self, entries: list[str], language: str) -> list[str]:
        """A list that we do not make, with its renamed posts followed and its dead entries dropped."""
        followed = []
        for spelled in entries:
            moved = self._moved.get((language, logical_path(spelled, self._scan.config)))
            followed.append(
                self.spell(moved.source) if moved and not self.find(spelled, language) else spelled
            )
        return [spelled for spelled in followed if not self._is_dead(spelled, language)]

    def _is_dead(self, spelled: str, language: str) -> bool:
        """Only where we are sure: a person's entry may name a page that a theme or a taxonomy makes."""
        if entry := self.find(spelled, language):
            return entry.status == "unpublished"
        page = logical_path(spelled, self._scan.config)
        _, section, *below = page.split("/")
        names_file = spelled.lower().endswith((".md", ".markdown"))
        return page not in self._folders and (names_file or (bool(below) and section in self._sections))

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for _, page in self._scan.entries for folder in ancestors(page)}


def link_to(source: Source, title: str) -> Link:
    return Link(source.path, title.encode("utf-8", "replace").decode() or source.path)
