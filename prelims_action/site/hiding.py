"""The keys by which themes hide a page. Hugo itself knows nothing of them."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import tomli

from prelims_action.site.frontmatter.document import param
from prelims_action.site.values import Table, as_table, as_text, as_texts


@cache
def _rules() -> dict[str, Any]:
    """The partials read the same file."""
    return tomli.loads((Path(__file__).parents[1] / "hugo/data/prelims_hiding.toml").read_text("utf-8"))


def hiding_key(values: Table, kind: Literal["private", "hidden"]) -> str:
    """The first key of that kind that hides the page, or ""."""
    rules = _rules()
    present = values.keys() | as_table(values, "params").keys()
    for key in rules[kind]["when_set"]:
        first, _, inner = key.partition(".")
        if first in present:
            value = as_table(param(values, first)).get(inner) if inner else param(values, first)
            if as_text(value).strip().lower() not in rules["off"]:
                return str(key)
    for key, word in rules[kind]["when_holding"].items():
        if any(word in text.lower() for text in as_texts(param(values, key))):
            return str(key)
    return ""


def is_brought_back(values: Table) -> bool:
    """Whether the front matter says `prelims: {exclude: false}`."""
    return as_text(as_table(param(values, "prelims")).get("exclude")).lower() in ("false", "no", "off")
