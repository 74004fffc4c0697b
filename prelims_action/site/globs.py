"""Hugo's globs: `*` stays within a folder, `**` does not, `{a,b}` is a choice, and case is ignored."""

import re
from collections.abc import Iterable
from functools import cache

from prelims_action.errors import PrelimsError

_PART = re.compile(r"/\*\*/|\*\*|\[!?[^\]]+\]|\\.|.", re.DOTALL)
_MEANINGS = {"/**/": "/(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:"}


def matches(glob: str, text: str) -> bool:
    return bool(compile_glob(glob).fullmatch(text))


def selects(globs: Iterable[str], text: str) -> bool:
    """A list in which the first glob that matches decides, and `! glob` decides against."""
    globs = list(globs)
    for glob in globs:
        if matches(glob.removeprefix("! "), text):
            return not glob.startswith("! ")
    return all(glob.startswith("! ") for glob in globs)


@cache
def compile_glob(glob: str) -> re.Pattern[str]:
    pattern, depth = "", 0
    for part in _PART.findall(glob):
        if depth and part in (",", "}"):
            pattern += "|" if part == "," else ")"
        elif part.startswith("[") and len(part) > 1:
            pattern += re.sub(r"^\[!", "[^", part)
        else:
            pattern += _MEANINGS.get(part) or re.escape(part[-1])
        depth += (part == "{") - (part == "}" and depth > 0)
    try:
        return re.compile(pattern, re.IGNORECASE | re.DOTALL)
    except re.error as error:
        raise PrelimsError(f"{glob!r} is not a glob", "Close each { and [ in it.") from error
