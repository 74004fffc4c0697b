"""Write a list of strings in each syntax, keeping the comments of the list that it replaces."""

import json
import re
from dataclasses import dataclass, field

_PLAIN_YAML = re.compile(r"/[\w./()+ -]*[\w/]")
_INVISIBLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_LINE_BREAK = re.compile(r"[\r\n]")


@dataclass(frozen=True)
class Splice:
    start: int
    end: int
    text: str


@dataclass
class Comments:
    """The comments inside a list."""

    opening: str = ""  # on its first line
    beside: dict[str, str] = field(default_factory=dict)  # after an entry, which they follow
    loose: list[str] = field(default_factory=list)

    @classmethod
    def within(cls, text: str, start: int, end: int, items: list[tuple[str, int, int]]) -> Comments:
        """`items` are the old entries and their spans; whatever `#` lies between them is a comment."""
        comments = cls()
        gap_starts = [(None, start), *((entry, stop) for entry, _, stop in items)]
        for (entry, gap), stop in zip(gap_starts, [*(begin for _, begin, _ in items), end], strict=True):
            for own_line, line in enumerate(_LINE_BREAK.split(text[gap:stop])):
                if "#" not in line:
                    continue
                comment = line[len(line.partition("#")[0].rstrip()) :]
                if own_line or entry in comments.beside:
                    comments.loose.append(comment.lstrip())
                elif entry is None:
                    comments.opening = comment
                else:
                    comments.beside[entry] = comment
        return comments

    def __bool__(self) -> bool:
        return bool(self.opening or self.beside or self.loose)

    def lines(self, entries: list[str], written: list[str]) -> list[str]:
        orphans = [comment.lstrip() for entry, comment in self.beside.items() if entry not in entries]
        listed = [line + self.beside.get(entry, "") for entry, line in zip(entries, written, strict=True)]
        return [*self.loose, *orphans, *listed]


def quote(entry: str) -> str:
    """One spelling that YAML, TOML and JSON all read as this string."""
    return _INVISIBLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(entry, ensure_ascii=False))


def one_line(entries: list[str]) -> str:
    return f"[{', '.join(map(quote, entries))}]"


def bracketed(entries: list[str], comments: Comments, indent: str, newline: str) -> str:
    """An entry to a line, so that diffs are small."""
    if not entries and not comments:
        return "[]"
    written = [quote(entry) + ("," if n < len(entries) else "") for n, entry in enumerate(entries, 1)]
    lines = "".join(f"{newline}{indent}  {line}" for line in comments.lines(entries, written))
    return f"[{comments.opening}{lines}{newline}{indent}]"


def dashed(entries: list[str], comments: Comments, indent: str, newline: str) -> str:
    """What follows the colon of a YAML key."""
    written = [f"- {entry if _PLAIN_YAML.fullmatch(entry) else quote(entry)}" for entry in entries]
    lines = "".join(f"{newline}{indent}{line}" for line in comments.lines(entries, written))
    return f"{'' if entries else ' []'}{comments.opening}{lines}"


def line_start(text: str, position: int) -> int:
    return max(text.rfind("\n", 0, position), text.rfind("\r", 0, position)) + 1


def line_end(text: str, position: int) -> int:
    return re.compile(r"[^\r\n]*").match(text, position).end()  # type: ignore[union-attr]


def indent_at(text: str, position: int) -> str:
    """The white space that starts the line of `position`."""
    line = text[line_start(text, position) : position]
    return line[: len(line) - len(line.lstrip(" \t"))]
