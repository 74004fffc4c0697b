"""Every setting, declared once. Flags, the keys of prelims.toml and the reference follow from here."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from prelims_action.embedding.recipe import POOLINGS
from prelims_action.errors import PrelimsError, suggest
from prelims_action.files import is_utf8


@dataclass(frozen=True)
class Spec:
    kind: type  # tuple is a list of texts
    help: str
    flag: str | None = ""  # "" follows the name; None is no flag
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] = (-math.inf, math.inf)
    pattern: str = ""
    per_section: bool = True

    def check(self, name: str, value: Any) -> Any:
        """The value in its proper type, or an error that says what would do."""
        if isinstance(value, str) and not is_utf8(value):
            raise _wrong(name, value, "Give it in UTF-8.")
        if self.kind is tuple:
            items = [value] if isinstance(value, str) else value
            if isinstance(items, list | tuple) and all(isinstance(item, str) for item in items):
                return tuple(items)
            raise _wrong(name, value, 'Give a list of texts, such as ["a", "b"].')
        if self.kind in (int, float):
            low, high = self.bounds
            if type(value) in (int, self.kind) and low <= value <= high:
                return self.kind(value)
            what = "a whole number" if self.kind is int else "a number"
            raise _wrong(name, value, f"Give {what} from {low} to {high}, without quotes.")
        if not isinstance(value, self.kind):
            raise _wrong(
                name, value, "Give true or false." if self.kind is bool else "Give a text in quotes."
            )
        if self.choices and value not in self.choices:
            raise _wrong(name, value, suggest(str(value), self.choices))
        if self.pattern and not re.fullmatch(self.pattern, str(value)):
            raise _wrong(name, value, self.help)
        return value


def _wrong(name: str, value: Any, fix: str) -> PrelimsError:
    return PrelimsError(f"{name} cannot be {value!r}", fix)


def _setting(default: Any, kind: type, help: str, **details: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(kind, help, **details)})


def specs(schema: type) -> dict[str, Spec]:
    return {f.name: f.metadata["spec"] for f in fields(schema) if f.metadata}


def checked(values: Mapping[str, Any], known: Mapping[str, Spec]) -> dict[str, Any]:
    """Names may be in any case, with `-` or `_`."""
    result = {}
    for spelled, value in values.items():
        name = spelled.lower().replace("-", "_")
        if name not in known:
            raise PrelimsError(f"{spelled!r} is not a setting here", suggest(name, known))
        if name in result:
            raise PrelimsError(f"{name} is set twice", "Delete one of them.")
        result[name] = known[name].check(name, value)
    return result


MAX_TOP_K = 50


@dataclass(frozen=True)
class Wishes:
    """What an author says of one post, under `prelims` in its front matter or `[post."PATH"]`."""

    pin: tuple[str, ...] = _setting((), tuple, "Posts that always come first in this post's list.")
    block: tuple[str, ...] = _setting((), tuple, "Posts that are never in this post's list.")
    top_k: int | None = _setting(None, int, "The length of this post's list.", bounds=(1, MAX_TOP_K))
    exclude: bool | None = _setting(None, bool, "Keep this post out of every list.")
    no_list: bool = _setting(False, bool, "Give this post no list.")


# Keys with a meaning to Hugo, where a list of ours would replace the author's own.
_TAKEN = "aliases|tags|categories|keywords|images|outputs|resources|params|prelims|title|url|slug|date|draft"
_KEY = rf"(?i)(?!({_TAKEN})$)[a-z][\w-]*"


#: With the model, these decide a text's vector.
RECIPE_SETTINGS = (
    "revision",
    "model_file",
    "pooling",
    "prefix",
    "prompt_name",
    "task",
    "max_chars",
    "precision",
)
#: All posts of a pool must agree in these. Every other setting is a section's own.
POOL_SETTINGS = ("model", *RECIPE_SETTINGS, "ranking")
#: The site's own settings, and by default its wishes.
FILE = "prelims.toml"


@dataclass(frozen=True)
class Settings:
    """None leaves the choice to the store, and then to the model."""

    model: str | None = _setting(
        None, str, "A preset, a hub repository, a folder or provider:model. A new site gets bekko-a25m."
    )
    revision: str | None = _setting(None, str, "The commit, tag or branch of a hub model.")
    model_file: str | None = _setting(
        None, str, "The weights file within the model, such as onnx/model.onnx."
    )
    pooling: str | None = _setting(None, str, "How token states become one vector.", choices=POOLINGS)
    prefix: str | None = _setting(None, str, "Text put before each post, for models that expect it.")
    prompt_name: str | None = _setting(None, str, "One of a sentence-transformers model's own prompts.")
    task: str | None = _setting(
        None, str, "The task adapter of a sentence-transformers model, or a hosted model's input type."
    )
    max_chars: int | None = _setting(
        None, int, "How much of a post is embedded. A new site gets 8000.", bounds=(1, 100_000)
    )
    precision: str | None = _setting(
        None,
        str,
        "fast computes in int8 where a check allows. A new site gets exact.",
        choices=("exact", "fast"),
    )

    sections: tuple[str, ...] = _setting(
        (),
        tuple,
        "The sections that hold posts; / is the top-level pages, and * is all with those. "
        "By default mainSections, or all sections.",
        flag="--section",
        per_section=False,
    )
    join: tuple[str, ...] = _setting(
        (),
        tuple,
        "Sections that share their posts, as post+blog, * or none. By default those in one written language.",
        per_section=False,
    )

    top_k: int = _setting(3, int, "How many related posts a list holds at most.", bounds=(1, MAX_TOP_K))
    ranking: str = _setting(
        "hybrid",
        str,
        "Compare posts by meaning and words, by meaning alone, or by words alone.",
        choices=("hybrid", "cosine", "lexical"),
    )
    min_score: float | None = _setting(
        None,
        float,
        "Leave out posts whose cosine is lower, in place of the usual floor. -1 fills every list.",
        bounds=(-1, 1),
    )
    max_age_days: int | None = _setting(
        None, int, "Leave out posts that are more days old than this.", bounds=(1, 100_000)
    )
    only_older: bool = _setting(False, bool, "List only posts that are older than the post itself.")
    exclude: tuple[str, ...] = _setting((), tuple, "Globs of posts to keep out of every list.")
    exclude_tags: tuple[str, ...] = _setting(
        (), tuple, "Tags or categories whose posts stay out of every list."
    )
    no_list: tuple[str, ...] = _setting((), tuple, "Globs of posts that get no list.")
    no_list_tags: tuple[str, ...] = _setting((), tuple, "Tags or categories whose posts get no list.")
    ignore: tuple[str, ...] = _setting((), tuple, "Globs of files that are not posts at all.")
    git_ignored: str | None = _setting(
        None,
        str,
        "Whether files that git ignores are posts. By default only in write mode, or if there are no others.",
        choices=("include", "skip"),
        per_section=False,
    )
    existing_lists: str | None = _setting(
        None,
        str,
        "For lists that are there before the first run: replace them, or keep their entries as pins.",
        choices=("replace", "keep"),
        per_section=False,
    )

    output: str | None = _setting(
        None,
        str,
        "Where lists go. By default front matter, or data on a site that takes its dates from git.",
        choices=("front-matter", "data"),
        per_section=False,
    )
    key: str = _setting(
        "recommendations",
        str,
        "The name of the front-matter key: one word that Hugo does not use itself.",
        pattern=_KEY,
        per_section=False,
    )
    link_base: str | None = _setting(
        None,
        str,
        "Write entries as prelims-cli does: this path from /, then /name/.",
        flag=None,
        pattern="(/.*)?",
    )
    lower_links: bool = _setting(True, bool, "With link_base, write the name in lower case.", flag=None)
    folder: str | None = _setting(
        None, str, "In a [section] table: the section is the posts in this folder of the site.", flag=None
    )

    by_section: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    #: The TOML file whose `[post]` tables are read and written, from the site.
    wishes_file: Path = Path(FILE)
    #: The site's own folder, when the run is on a copy of it.
    built_at: Path | None = field(default=None, repr=False)
    #: What reading the settings has to tell the user.
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, spec in specs(Settings).items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, spec.check(name, value))

    def overridden(self, **values: Any) -> Settings:
        """With these values in every section."""
        by_section = {
            section: {name: value for name, value in own.items() if name not in values}
            for section, own in self.by_section.items()
        }
        return replace(self, by_section=by_section, **values)

    def for_section(self, section: str, joined: Sequence[str] = ()) -> Settings:
        """The settings that hold in a section, which shares a pool with the `joined` ones."""
        merged = dict(self.by_section.get(section, {}))
        for other in joined:
            for name, value in self.by_section.get(other, {}).items():
                if name in POOL_SETTINGS and merged.setdefault(name, value) != value:
                    cause = f"the joined sections {' and '.join(joined)} differ in {name}"
                    raise PrelimsError(cause, "Give them one value.", file=FILE)
        return replace(self, **merged)
