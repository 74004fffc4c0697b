"""A Go template, read as far as needed to find a place in it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

_STRING = r""""(?>(?:\\.|[^"\\\n])*)"|`[^`]*+`|'(?:\\.|[^'\\])'"""
_ACTION = re.compile(
    rf"\{{\{{(?:-\s)?\s*+(?:/\*.*?(?:\*/\s*+-?\}}\}}|\Z)|((?>(?:{_STRING}|(?!\s-\}}\}}|\}}\}}).)*))(?:\s-)?(?:\}}\}}|\Z))",
    re.DOTALL,
)
_OPENERS = ("if", "with", "range", "define", "block")
_CALL = re.compile(
    r'(?:\b(?:partial(?:Cached)?|partials\.Include(?:Cached)?)|(\.Render))\s+["`]([^"`]+)["`]\s*(\S*)'
)


@dataclass(eq=False)
class Action:
    """One `{{ … }}` that is not a comment."""

    start: int
    end: int
    code: str
    code_start: int
    commented_out: bool  # it stands in an HTML comment
    branches: list[Action]  # the `if`, `else`, `with` and the like that hold it, outermost first
    block: list[Action] = field(default_factory=list)  # for one of those: all from its opener to `end`

    @cached_property
    def words(self) -> str:
        """The code with its strings blanked, at the same length."""
        return re.sub(_STRING, lambda string: "~" * len(string[0]), self.code)

    @cached_property
    def keyword(self) -> str:
        match = re.match(r"(if|else|with|range|define|block|end|return)\b", self.code)
        return match[0] if match else ""

    @property
    def variable(self) -> str:
        """The variable that it assigns to, or ""."""
        match = re.match(r"(\$\w+)\s*:?=", self.code)
        return match[1] if match else ""

    @property
    def prints(self) -> bool:
        return not (self.keyword or self.variable or self.commented_out)

    @property
    def moves_dot(self) -> bool:
        return bool(re.match(r"(else\s+)?(with|range)\b", self.code))

    @property
    def page(self) -> str:
        """How to name, at this place, the page that the template was called with."""
        return "$" if any(branch.moves_dot for branch in self.branches) else "."


@dataclass(frozen=True)
class TemplateCall:
    action: Action
    name: str
    is_view: bool  # by `.Render`, and not a partial
    passes_page: bool


@dataclass(frozen=True)
class Template:
    file: Path
    path: str  # below `layouts`
    theme: str  # "" for the site's own

    @cached_property
    def text(self) -> str:
        return self.file.read_bytes().decode("utf-8-sig", "surrogateescape")

    @cached_property
    def actions(self) -> list[Action]:
        return read_actions(self.text)

    @cached_property
    def calls(self) -> list[TemplateCall]:
        """The other templates that it calls by a fixed name."""
        return [
            TemplateCall(action, name, bool(view), bool(view) or argument in (".", "$"))
            for action in self.actions
            if not action.commented_out
            for view, name, argument in _CALL.findall(action.code)
        ]


def read_actions(text: str) -> list[Action]:
    actions = []
    branches: list[Action] = []
    commented_out, position = False, 0
    for match in _ACTION.finditer(text):
        if marks := re.findall("<!--|-->", text[position : match.start()]):
            commented_out = marks[-1] == "<!--"
        position = match.end()
        if not match[1]:
            continue
        action = Action(*match.span(), match[1].rstrip(), match.start(1), commented_out, [*branches])
        if action.keyword in ("else", "end") and branches:
            action.block = branches.pop().block
            action.branches.pop()
        if action.keyword in (*_OPENERS, "else", "end"):
            action.block.append(action)
        if action.keyword in (*_OPENERS, "else"):
            branches.append(action)
        actions.append(action)
    return actions
