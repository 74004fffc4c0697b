"""Which sections a run takes posts from, which of them are joined, and the settings of each."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import chain

from prelims_action.errors import PrelimsError, suggest
from prelims_action.settings.schema import Settings
from prelims_action.site import globs
from prelims_action.site.config import Config
from prelims_action.site.content import Source

TOP_LEVEL = "/"
_KEEPING_OUT = {"ignore", "exclude", "exclude_tags"}


class Scope:
    def __init__(self, config: Config, settings: Settings, types: Mapping[Source, str]) -> None:
        """`types` has each content file, with its `type` in Hugo."""
        self._config, self._settings, self._types = config, settings, types
        self._folders = {name: own["folder"] for name, own in settings.by_section.items() if "folder" in own}
        asked = [name for name in settings.sections if name != "*"]
        self._joins_all = "*" in settings.join
        joins = [
            re.split(r",|\+(?=[^+,])", spelled) for spelled in settings.join if spelled not in ("*", "none")
        ]
        self._joined: dict[str, set[str]] = {}
        for join in joins:
            group = {other for name in map(_name, join) for other in self._joined.get(name, [name])}
            self._joined |= dict.fromkeys(group, group)
        named = [*asked, *chain(*joins), *settings.by_section]
        self._named = set(map(_name, named))
        self._sources = [source for source in types if source.kind != "branch" and not source.hidden]
        self._main_by_type = {
            source
            for source in self._sources
            if types[source] != source.section
            and types[source] in (main := config.languages[source.language].main_sections)
            and source.section not in main
        }
        self.sections = sorted(set(map(self.section, self._sources)))
        self._asked = set(self.sections) if "*" in settings.sections else set(map(_name, asked))
        #: The last post of a section may have been deleted, so these are no reason to stop.
        self.missing = self._missing(named)
        self.settings = cache(lambda section: settings.for_section(section, self.joined(section)))

    def with_settings(self, settings: Settings) -> Scope:
        return Scope(self._config, settings, self._types)

    def section(self, source: Source) -> str:
        """Its top-level folder, or its type where only that is in `mainSections`, as themes do."""
        for name, folder in self._folders.items():
            if folder == "." or source.file.startswith(folder.rstrip("/") + "/"):
                return str(name)
        if self._main_by_type and source in self._main_by_type and source.section not in self._named:
            return self._types[source]
        return source.section

    def settings_of(self, source: Source) -> Settings:
        return self.settings(self.section(source))

    def includes(self, source: Source) -> bool:
        section = self.section(source)
        # Joined sections are always taken together, or a run on one would undo a run on all.
        partners = {section} if self._joins_all else self._joined.get(section, {section})
        if self._asked:
            return not self._asked.isdisjoint(partners)
        main = self._config.languages[source.language].main_sections
        usual = section in main if main else section != TOP_LEVEL or self.sections == [TOP_LEVEL]
        return usual or len(partners) > 1 or section in self._folders or source in self._main_by_type

    def joined(self, section: str) -> list[str]:
        """The section and those that the setting `join` puts in one pool with it."""
        if self._joins_all and section in self._chosen:
            return self._chosen
        return sorted(self._joined.get(section, [section]))

    @cached_property
    def _chosen(self) -> list[str]:
        return sorted({self.section(source) for source in self._sources if self.includes(source)})

    def _missing(self, spellings: Iterable[str]) -> list[PrelimsError]:
        errors = {}
        for spelled in spellings:
            if (name := _name(spelled)) not in self.sections:
                fix = suggest(name, self.sections) if self.sections else "It has no content at all."
                errors[name] = PrelimsError(f"the site has no section {spelled!r}", fix)
                # A mistyped table would let through the posts that it was to keep out.
                keeps_out = any(map(self._settings.by_section.get(spelled, {}).get, _KEEPING_OUT))
                if keeps_out and name not in self._asked and get_close_matches(name, self.sections):
                    raise errors[name]
        return list(errors.values())


def _name(spelled: str) -> str:
    return spelled.strip().lower().replace(" ", "-").removeprefix("content/").strip("/") or TOP_LEVEL


def named_by(glob: str, source: Source) -> bool:
    """A glob may give a post's path in a list, its file, or only its name; a folder names all within it."""
    glob = globs.with_slashes(glob).removeprefix("./")
    rooted = f"/{glob.strip('/')}" if "/" in glob else f"/**/{glob}"
    names = (source.path, source.page, f"/{source.file}")
    return any(globs.matches(pattern, name) for pattern in (rooted, f"{rooted}/**") for name in names)
