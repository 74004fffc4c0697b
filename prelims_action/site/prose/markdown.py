"""Markdown to HTML, without its math."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

# Pandoc's rule for `$x$`, and no CJK inside, because prices in those scripts have no spaces between them.
_DOLLARS = re.compile(
    r"\$\$[^$`]{1,4000}\$\$|(?<![0-9A-Za-z])\$(?!\s)[^$`\n\u2e80-\uffff]{1,500}(?<!\s)\$(?![0-9A-Za-z])"
)
_BRACKETS = re.compile(
    r"\\{1,2}\(([^\\`]|\\(?!\\?[()])){1,500}+\\{1,2}\)|\\{1,2}\[([^\\`]|\\(?!\\?[\[\]])){1,4000}+\\{1,2}\]"
)
# `\[1\]` is also how Markdown escapes brackets, and `$10` starts a price: those need a sign of TeX inside.
_TEX = re.compile(r"\\[A-Za-z]|[\^={]|\w_\w|^\\+\(\s*\w\s*\\+\)$")
_ENVIRONMENT = re.compile(r"\\begin(\{\w+\*?\})")
_MAX_DISPLAY_LINES = 100
_HEADING_ATTRIBUTES = re.compile(r"\{[#.][^{}<>\n]*\}(?=</h\d>)")


def _inline_math(state: StateInline, silent: bool) -> bool:
    is_dollar = state.src[state.pos] == "$"
    match = (_DOLLARS if is_dollar else _BRACKETS).match(state.src, state.pos, state.posMax)
    if match and (match[0][1].isdigit() or not is_dollar) and not _TEX.search(match[0]):
        return False
    if match:
        state.pos = match.end()
    return bool(match)


def _display_math(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """A formula on lines of its own, which Markdown could take for a heading or a list."""

    def line(n: int) -> str:
        return state.src[state.bMarks[n] + state.tShift[n] : state.eMarks[n]].rstrip()

    if not state.src.startswith(("$$", "\\[", "\\begin{"), state.bMarks[first] + state.tShift[first]):
        return False
    opener = line(first)
    if environment := _ENVIRONMENT.match(opener):
        closer, start = f"\\end{environment[1]}", first
    elif opener == "\\[":
        closer, start = "\\]", first + 1
    elif opener[0] == "$" and "$" not in opener[2:]:
        closer, start = "$$", first + 1
    else:
        return False
    for n in range(start, min(limit, first + _MAX_DISPLAY_LINES)):
        if not line(n):
            break
        if line(n).endswith(closer):
            state.line = state.line if silent else n + 1
            return True
    return False


# Past `maxNesting`, the rest of a post is dropped in silence; a list takes two levels for each step.
_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
_PARSER.use(footnote_plugin, inline=False, move_to_end=False).use(deflist_plugin)
_PARSER.inline.ruler.before("escape", "math", _inline_math)
_PARSER.block.ruler.before("fence", "math", _display_math, {"alt": ["paragraph"]})
# Addresses are dropped, so none needs checking or encoding, and one that is refused would become text.
_PARSER.validateLink = lambda url: True  # type: ignore[method-assign]
_PARSER.normalizeLink = lambda url: ""  # type: ignore[method-assign]
for _token in ("footnote_ref", "footnote_reference_open", "footnote_reference_close", "image"):
    _PARSER.add_render_rule(_token, lambda *_: "")


def to_html(markdown: str) -> str:
    return _HEADING_ATTRIBUTES.sub("", _PARSER.render(markdown))
