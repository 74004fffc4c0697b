"""Read a site's configuration as a production build of Hugo would."""

import os
import re
from dataclasses import dataclass
from datetime import UTC, tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from prelims_action.errors import PrelimsError, first_line
from prelims_action.site.values import (
    Syntax,
    Table,
    as_bool,
    as_list,
    as_number,
    as_table,
    as_text,
    as_texts,
    parse,
)

_SYNTAXES: dict[str, Syntax] = {".toml": "toml", ".yaml": "yaml", ".yml": "yaml", ".json": "json"}
# What Go's regular expressions spell differently from Python's.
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
_ROOT_NAMES = ("hugo", "config")


@dataclass(frozen=True)
class Language:
    """One of the site's languages, with the settings that hold in it."""

    name: str
    values: Table  # the site's configuration under this language's own
    disabled: bool
    zone: tzinfo

    @property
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
        mounts = map(as_table, as_list(as_table(self.values, "module").get("mounts")))
        return [m for m in mounts if as_text(m.get("target")).strip("/").split("/")[0] == component]

    @property
    def data_folder(self) -> Path:
        whole = [m for m in self.mounts("data") if as_text(m["target"]).strip("/") == "data"]
        return self.root / (
            as_text(whole[0].get("source") if whole else self.values.get("datadir")) or "data"
        )


def load_config(site: Path, built_at: Path | None = None) -> Config:
    root = site.resolve()
    at_root = [root / f"{name}{suffix}" for name in _ROOT_NAMES for suffix in _SYNTAXES]
    files = [file for file in at_root if file.is_file()][:1]
    for environment in ("_default", "production"):
        files += sorted(
            file for file in (root / "config" / environment).rglob("*") if file.suffix in _SYNTAXES
        )
    if not files:
        raise PrelimsError(
            "there is no Hugo site here: no hugo.toml, config.toml (or .yaml, .json) or config/_default/",
            "Give the folder that holds the site's configuration.",
            file=str(site),
        )
    values = Table()
    for file in files:
        try:
            values = _merge(values, _placed(file, read_table(file)))
        except PrelimsError as error:
            raise error.at(file.relative_to(root)) from None
    return Config(root, values, _languages(values), _ignored(values), built_at or root)


def read_table(file: Path) -> Table:
    try:
        text = file.read_text("utf-8-sig", "surrogateescape")
    except OSError as error:
        raise PrelimsError(
            f"it cannot be read ({first_line(error)})", "Check its name and permissions."
        ) from error
    return parse(text, _SYNTAXES.get(file.suffix, "yaml"))


def _placed(file: Path, values: Table) -> Table:
    """In a configuration folder, `params.fr.toml` holds `languages.fr.params`."""
    key, _, language = file.stem.lower().partition(".")
    if key in _ROOT_NAMES:
        return values
    if list(values) == [key]:  # the file may repeat its own name as its only key
        values = values[key]
    path = [] if key == "languages" else [key]
    if language or key == "languages":
        path = ["languages", *filter(None, [language]), *path]
    for name in reversed(path):
        values = Table({name: values})
    return values


def _merge(below: Table, above: Table, depth: int = 4) -> Table:
    """Nothing that we read lies deeper than `depth`, and YAML aliases can make deeper merging explode."""
    merged = Table(below)
    for key, value in above.items():
        both = depth and isinstance(value, Table) and isinstance(below.get(key), Table)
        merged[key] = _merge(below[key], value, depth - 1) if both else value
    return merged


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
        merged = _merge(values, own)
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
