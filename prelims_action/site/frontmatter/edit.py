"""Set one key to a list of site paths, and prove that nothing else changed."""

from typing import Any

from prelims_action.errors import PrelimsError
from prelims_action.site.frontmatter import json_edit, toml_edit, yaml_edit
from prelims_action.site.frontmatter.document import NEWLINE, Document, param, param_path, split
from prelims_action.site.values import Table, as_table

_SPLICERS = {"yaml": yaml_edit.splice, "toml": toml_edit.splice, "json": json_edit.splice}


def current_list(values: Table, key: str) -> list[str] | None:
    """The paths under `key`, or None where it is absent. We never replace any other kind of value."""
    *parents, name = param_path(values, key)
    if name in as_table(values, *parents).repeated or (parents and "params" in values.repeated):
        raise PrelimsError(f"it has the key {key!r} twice", "Delete one of them.")
    value = param(values, key)
    if value is None:
        return None
    if not isinstance(value, list) or not all(isinstance(item, str) and item[:1] == "/" for item in value):
        fix = "Delete the key to get a list, or give us another name with the setting `key`."
        raise PrelimsError(f"its {key!r} is not a list of site paths, so it is left alone", fix)
    return [str(item) for item in value]


def with_list(document: Document, key: str, entries: list[str]) -> Document:
    if document.syntax is None:
        raise PrelimsError("it has no front matter to hold a list", "Give it front matter with a title.")
    if document.syntax == "org":
        raise PrelimsError("Org's front matter cannot hold a list of paths", "Use the data file as output.")
    if current_list(document.values, key) == entries:
        return document
    *parents, name = param_path(document.values, key)
    newline = NEWLINE.search(document.text, document.start)
    change = _SPLICERS[document.syntax](
        document.front_matter, (*parents, key), entries, newline[0] if newline else "\n"
    )
    text = document.text
    expected = document.values | {name: entries}
    if parents:
        expected = document.values | {"params": document.values["params"] | {name: entries}}
    try:
        edited = split(
            text[: document.start + change.start] + change.text + text[document.start + change.end :]
        )
        if _same(edited.values, expected, set()) and edited.body == document.body:
            return edited
    except PrelimsError, RecursionError:
        pass
    raise PrelimsError(
        f"its front matter has a form in which we cannot safely write {key!r}",
        "Write that key on a line of its own, with no anchor or alias, or delete it.",
    )


def _same(a: Any, b: Any, seen: set[tuple[int, int]]) -> bool:
    """Equality that visits a shared value once: a few YAML aliases can stand for millions of values."""
    if not isinstance(a, dict | list):
        return bool(a == b or (a != a and b != b))  # TOML has nan
    if (id(a), id(b)) in seen:
        return True
    seen.add((id(a), id(b)))
    if isinstance(a, list):
        return (
            isinstance(b, list)
            and len(a) == len(b)
            and all(_same(x, y, seen) for x, y in zip(a, b, strict=True))
        )
    return isinstance(b, dict) and a.keys() == b.keys() and all(_same(a[key], b[key], seen) for key in a)
