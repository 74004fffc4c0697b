"""Read a site's configuration as a build of Hugo would."""

import os
import re
from dataclasses import dataclass
from datetime import UTC, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo

from prelims_action.errors import PrelimsError
from prelims_action.site.build import PRODUCTION, Build
from prelims_action.site.config_files import merge, read_config
from prelims_action.site.modules import Module, find_modules, mounts_below, with_cascades_of
from prelims_action.site.root import require_hugo_site
from prelims_action.site.values import (
    Table,
    as_bool,
    as_number,
    as_table,
    as_text,
    as_texts,
)

# Syntax in which Go's regular expressions differ from Python's.
_GO_SYNTAX = {r"\z": r"\Z"} | {
    f"[:{name}:]": characters
    for name, characters in {
        "alnum": "0-9A-Za-z",
        "alpha": "A-Za-z",
        "ascii": r"\x00-\x7f",
        "blank": r" \t",
        "cntrl": r"\x00-\x1f\x7f",
        "digit": "0-9",
        "graph": "!-~",
        "lower": "a-z",
        "print": " -~",
        "punct": r"!-/:-@\[-`{-~",
        "space": r" \t-\r",
        "upper": "A-Z",
        "word": "0-9A-Za-z_",
        "xdigit": "0-9A-Fa-f",
    }.items()
}
_GO_ONLY = re.compile("|".join(map(re.escape, _GO_SYNTAX)))


@dataclass(frozen=True)
class Language:
    """One of the site's languages, with the settings that hold in it."""

    name: str
    values: Table  # the site's configuration under this language's own
    disabled: bool
    zone: tzinfo

    @cached_property
    def main_sections(self) -> list[str]:
        named = self.values.get("mainsections") or as_table(self.values, "params").get("mainsections")
        return [section.strip("/").lower() for section in as_texts(named)]

    def flag(self, key: str) -> bool:
        return as_bool(self.values.get(key))


@dataclass(frozen=True)
class Config:
    root: Path
    values: Table
    languages: dict[str, Language]  # the default one first
    ignored: list[re.Pattern[str]]
    built_at: Path  # where Hugo sees the site, of which `root` may be a copy
    modules: list[Module]  # its themes and modules, in Hugo's order of precedence
    build: Build

    def ignores(self, file: str) -> bool:
        """`ignoreFiles` is matched against absolute paths."""
        path = os.path.normpath(f"{self.built_at}/{file}") if self.ignored else ""
        return any(pattern.search(path) for pattern in self.ignored)

    @property
    def default_language(self) -> Language:
        return next(iter(self.languages.values()))

    @property
    def dates_from_git(self) -> bool:
        """Whether a commit to a post would change one of the dates that the site shows."""
        dates = as_table(self.values, "frontmatter")
        sources = {name.lower() for names in dates.values() for name in as_texts(names)}
        lastmod = {name.lower() for name in as_texts(dates.get("lastmod"))} or {":default"}
        return as_bool(self.values.get("enablegitinfo")) and (":git" in sources or ":default" in lastmod)

    def mounts(self, component: str) -> list[Table]:
        """The site's own mounts below `content` or `data`."""
        return mounts_below(as_table(self.values, "module").get("mounts"), component)

    def variants(self, dimension: Literal["role", "version"]) -> list[str]:
        """The roles or versions for which Hugo builds the site, the public one first."""
        declared = as_table(self.values, f"{dimension}s")
        names = sorted((name for name in declared if name != "_merge"), reverse=dimension == "version")
        names.sort(key=lambda name: as_number(as_table(declared[name]).get("weight")) or 1e9)
        default = as_text(self.values.get(f"defaultcontent{dimension}")).lower()
        names = [default, *names] if default else names
        return list(dict.fromkeys(names)) or [{"role": "guest", "version": "v1.0.0"}[dimension]]

    @property
    def data_folder(self) -> Path:
        whole = [m for m in self.mounts("data") if as_text(m["target"]).strip("/") == "data"]
        return self.root / (
            as_text(whole[0].get("source") if whole else self.values.get("datadir")) or "data"
        )

    @property
    def lists_file(self) -> Path:
        """Where the lists are, if they are kept as data."""
        return self.data_folder / "prelims" / "related.json"


def load_config(site: Path, built_at: Path | None = None, build: Build = PRODUCTION) -> Config:
    root = site.resolve()
    if not build.config_files and build.config_folder == PRODUCTION.config_folder:
        require_hugo_site(root, str(site))
    values = read_config(root, root, build)
    modules = find_modules(root, values)
    values = with_cascades_of(modules, values)
    return Config(root, values, _languages(values), _ignored(values), built_at or root, modules, build)


def _languages(values: Table) -> dict[str, Language]:
    declared = {name: own for name, own in as_table(values, "languages").items() if name != "_merge"}
    by_weight = sorted(
        declared, key=lambda name: (as_number(as_table(declared[name]).get("weight")) or 1e9, name)
    )
    default = as_text(values.get("defaultcontentlanguage")).lower()
    default = default or ("en" if "en" in declared or not declared else by_weight[0])
    disabled = {name.lower() for text in as_texts(values.get("disablelanguages")) for name in text.split()}
    languages = {}
    for name in dict.fromkeys([default, *by_weight]):
        own = as_table(declared.get(name))
        merged = merge(values, own)
        is_disabled = name in disabled or as_bool(own.get("disabled"))
        languages[name] = Language(name, merged, is_disabled, _zone(merged.get("timezone")))
    return languages


def _zone(name: Any) -> tzinfo:
    try:
        return ZoneInfo(as_text(name)) if as_text(name) not in ("", "Local") else UTC
    except (KeyError, ValueError, OSError) as error:
        fix = "Use a name such as Europe/Berlin."
        raise PrelimsError(
            f"the timeZone {as_text(name)!r} in Hugo's configuration is unknown", fix
        ) from error


def _ignored(values: Table) -> list[re.Pattern[str]]:
    try:
        return [
            re.compile(_GO_ONLY.sub(lambda match: _GO_SYNTAX[match[0]], pattern))
            for pattern in as_texts(values.get("ignorefiles"))
        ]
    except re.error as error:
        cause = f"we cannot read the pattern {error.pattern!r} in Hugo's ignoreFiles ({error.msg})"
        raise PrelimsError(cause, "Write it as a plain regular expression.") from error
