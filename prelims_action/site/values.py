"""YAML, TOML and JSON as Hugo sees them: keys have no case, and scalars are cast when used."""

import json
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from typing import Any, Literal

import tomli
from ruamel.yaml import events
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import YAMLError

from prelims_action.errors import PrelimsError, first_line

Syntax = Literal["yaml", "toml", "json"]
MAX_DEPTH = 50
_MAX_MERGED = 200

# Hugo reads these as text, where libyaml refuses them or takes them for line breaks.
_UNREADABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_UNSEEN = {
    "[:=]\xa0|\xa0=": "Replace the no-break space there with a plain one.",
    "(?m)^\t": "Correct that line, and indent with spaces, not tabs.",
    "\r(?!$)(?!\n)": "Save it with LF or CRLF line endings.",
    r'"[^"\\\n]*+\\[^"\\]': "Write a path with /, or put text that has backslashes in single quotes.",
}
_NULLS = {"", "~", "null", "Null", "NULL"}
_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?")


class Bare(str):
    """An unquoted YAML scalar, as written: whether `010` or `no` is text depends on who asks."""

    __slots__ = ()


class Table(dict[str, Any]):
    """A mapping with lower-case keys. The last of two spellings wins, and is noted in `repeated`."""

    repeated: Set[str] = frozenset()

    def add(self, key: str, value: Any) -> None:
        key = key.lower()
        if key in self:
            self.repeated = self.repeated or set()
            self.repeated |= {key}
        self[key] = value


@dataclass(slots=True)
class Node:
    """A YAML value and the characters that it spans."""

    value: Any
    start: int
    end: int
    flow: bool = False
    children: list[Node] = field(default_factory=list)  # for a mapping: key, value, key, value


def parse(text: str, syntax: Syntax) -> Table:
    try:
        return _parse(text, syntax)
    except PrelimsError as error:
        # The parser's words do not help with a fault that cannot be seen.
        nearby = "\n".join(text.split("\n")[max((error.line or 0) - 2, 0) : error.line or 0])
        error.fix = next((fix for sign, fix in _UNSEEN.items() if re.search(sign, nearby)), error.fix)
        raise


def _parse(text: str, syntax: Syntax) -> Table:
    try:
        if syntax == "yaml":
            data = compose_yaml(text).value
        else:
            data = _fold(tomli.loads(text) if syntax == "toml" else json.loads(text), 0)
    except (ValueError, RecursionError) as error:
        raise invalid(
            syntax, getattr(error, "msg", first_line(error)), getattr(error, "lineno", None)
        ) from error
    if data is not None and not isinstance(data, Table):
        raise invalid(syntax, "it is not a set of keys and values", 1)
    return data or Table()


def invalid(syntax: str, problem: str, line: int | None) -> PrelimsError:
    fix = "Correct that line; text that holds a colon or starts with a sign needs quotes."
    return PrelimsError(f"this is not valid {syntax.upper()}: {problem}", fix, line=line)


def _too_deep() -> PrelimsError:
    return PrelimsError(f"its values are nested more than {MAX_DEPTH} deep", "Flatten them.")


def _fold(value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise _too_deep()
    if isinstance(value, list):
        return [_fold(item, depth + 1) for item in value]
    if isinstance(value, dict):
        folded = Table()
        for key, item in value.items():
            folded.add(key, _fold(item, depth + 1))
        return folded
    return value


def compose_yaml(text: str) -> Node:
    """Built from parser events, so no tag or date can fail, and an alias is shared, never expanded."""
    stream = iter(CParser(_UNREADABLE.sub("\ufffd", text)).get_event, None)
    try:
        roots = [_compose(e, stream, {}, 0) for e in stream if isinstance(e, events.NodeEvent)]
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise invalid("yaml", getattr(error, "problem", first_line(error)), mark and mark.line + 1) from error
    if len(roots) > 1:
        raise invalid("yaml", "it holds more than one document", None)
    return roots[0] if roots else Node(None, 0, 0)


def _compose(event: Any, stream: Iterator[Any], anchors: dict[str, Any], depth: int) -> Node:
    node = Node(None, event.start_mark.index, event.end_mark.index)
    if isinstance(event, events.AliasEvent):
        if event.anchor not in anchors:
            raise invalid("yaml", f"*{event.anchor} names no anchor", event.start_mark.line + 1)
        node.value = anchors[event.anchor]
        return node
    if isinstance(event, events.ScalarEvent):
        node.value = event.value if event.style else None if event.value in _NULLS else Bare(event.value)
    else:
        if depth >= MAX_DEPTH:
            raise _too_deep()
        while not isinstance(inner := next(stream), events.CollectionEndEvent):
            node.children.append(_compose(inner, stream, anchors, depth + 1))
        node.flow = event.flow_style
        # A block's own end mark swallows the comments after it.
        node.end = inner.end_mark.index if node.flow else node.children[-1].end
        values = [child.value for child in node.children]
        node.value = values if isinstance(event, events.SequenceStartEvent) else _pair_up(values)
    if event.anchor:
        anchors[event.anchor] = node.value
    return node


def _pair_up(values: list[Any]) -> Table:
    pairs = Table()
    for key, value in zip(values[::2], values[1::2], strict=True):
        pairs.add(as_text(key), value)
    for inherited in as_list(pairs.pop("<<", None)):
        if len(as_table(inherited)) > _MAX_MERGED:
            raise PrelimsError(f"it merges more than {_MAX_MERGED} keys with <<", "Write them out.")
        for key, value in as_table(inherited).items():
            pairs.setdefault(key, value)
    return pairs


def as_bool(value: Any) -> bool:
    """Hugo's cast, and also a bare `yes` or `on`, which Hugo took as true until 0.152."""
    if isinstance(value, Bare):
        return value.lower() in ("true", "t", "yes", "y", "on") or bool(as_number(value))
    if isinstance(value, str):
        return value in ("1", "t", "T", "true", "True", "TRUE")
    return isinstance(value, int | float) and bool(value)


def as_number(value: Any) -> float | None:
    if isinstance(value, Bare):
        return float(value) if _NUMBER.fullmatch(value) else None
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def as_text(value: Any) -> str:
    if value is None or isinstance(value, dict | list):
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def as_texts(value: Any) -> list[str]:
    return [text for item in as_list(value) if (text := as_text(item))]


def as_table(value: Any, *path: str) -> Table:
    """The table at `path` below `value`, or an empty one."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, Table) else Table()
