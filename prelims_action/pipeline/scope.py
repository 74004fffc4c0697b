"""Which pages a run takes as posts, and which of them may recommend each other."""

import re
from functools import cache

from prelims_action.errors import PrelimsError, suggest
from prelims_action.settings.schema import Settings
from prelims_action.site import globs
from prelims_action.site.config import Config
from prelims_action.site.content import Source

TOP_LEVEL = "/"


class Scope:
    def __init__(self, config: Config, settings: Settings, sources: list[Source]) -> None:
        self._config, self._settings = config, settings
        self._folders = {name: own["folder"] for name, own in settings.by_section.items() if "folder" in own}
        self.sections = sorted({self.section(s) for s in sources if s.kind != "branch" and not s.hidden})
        self._asked = set(map(self._known, settings.sections))
        self._groups: dict[str, list[str]] = {}
        for spelled in settings.join:
            group = (
                self.sections
                if spelled == "*"
                else list(map(self._known, re.split(r",|\+(?=[^+,])", spelled)))
            )
            group = sorted({*group, *(other for name in group for other in self._groups.get(name, ()))})
            self._groups |= dict.fromkeys(group, group)
        self._joins_all = "*" in settings.join
        for name in settings.by_section:
            self._known(name)
        self.settings = cache(self._settings_of)

    def section(self, source: Source) -> str:
        for name, folder in self._folders.items():
            if folder == "." or source.file.startswith(folder.rstrip("/") + "/"):
                return str(name)
        return source.section

    def group(self, source: Source) -> str:
        """The name of the source's section together with those joined to it."""
        section = self.section(source)
        return "*" if self._joins_all else "+".join(self._groups.get(section, [section]))

    def includes(self, source: Source) -> bool:
        section = self.section(source)
        # A joined section comes along with its partners, or a run on one would undo a run on all.
        partners = [section] if self._joins_all else self._groups.get(section, [section])
        if self._asked:
            return not self._asked.isdisjoint(partners)
        main = self._config.languages[source.language].main_sections
        usual = section in main if main else section != TOP_LEVEL or self.sections == [TOP_LEVEL]
        return usual or len(partners) > 1 or section in self._folders

    def _settings_of(self, group: str) -> Settings:
        joined = {"+".join(sections): sections for sections in self._groups.values()}
        return self._settings.for_sections(self.sections if group == "*" else joined.get(group, [group]))

    def _known(self, spelled: str) -> str:
        name = spelled.strip().lower().replace(" ", "-").removeprefix("content/").strip("/") or TOP_LEVEL
        if name not in self.sections:
            fix = suggest(name, self.sections) if self.sections else "It has no content at all."
            raise PrelimsError(f"the site has no section {spelled!r}", fix)
        return name


def named_by(glob: str, source: Source) -> bool:
    """A glob may give a post's path in a list, its file, or only its name; a folder names all within it."""
    glob = glob.removeprefix("./")
    rooted = f"/{glob.strip('/')}" if "/" in glob else f"/**/{glob}"
    names = (source.path, source.page, f"/{source.file}")
    return any(globs.matches(pattern, name) for pattern in (rooted, f"{rooted}/**") for name in names)
