"""Several settings in one argument, such as `max_chars=2000,prefix="query: "`."""

import re
from collections.abc import Mapping
from typing import Any

from prelims_action.errors import PrelimsError
from prelims_action.settings.schema import Spec, checked

_ASSIGNMENT = re.compile(
    r"""([\w-]+)=(?:"([^"]*)"|'([^']*)'|(?!["'])(.*?))(?:[, ] *(?=[\w-]+=)|\Z)""", re.DOTALL
)


def parse_assignments(text: str, known: Mapping[str, Spec]) -> dict[str, Any]:
    """A value runs to the next key, so it needs no quotes. A key that takes a list may be repeated."""
    values: dict[str, Any] = {}
    position = 0
    while position < len(text):
        match = _ASSIGNMENT.match(text, position)
        key = match[1].lower().replace("-", "_") if match else ""
        kind = known[key].kind if key in known else str
        if not match or (key in values and kind is not tuple):
            fix = 'Write each key once, as in max_chars=2000,prefix="query: ".'
            raise PrelimsError(f"{text!r} cannot be read", fix)
        value, position = "".join(match.groups("")[1:]), match.end()
        if kind is tuple:
            values[key] = [*values.get(key, ()), value]
        else:
            values[key] = int(value) if kind is int and value.isdecimal() else value
    return checked(values, known)
