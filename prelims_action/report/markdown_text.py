"""A user's text inside GitHub's Markdown."""

import re

from prelims_action.report.wording import inert

_MARKUP = re.compile(r"[\\`*_~\[\]<>&|$#!]")
# GitHub finds these after parsing, when a backslash is gone; a zero-width space breaks them.
_LINKED = re.compile(
    r"""[@\#]                              # mentions, addresses, issues and so closing keywords
      | :(?=\S) | /(?=/) | \.(?=[^\W\d])   # emoji, URLs and domains
      | (?<=[a-z])-(?=\d)                  # GH-1, and a repository's own autolinks
      | [0-9a-f]{6}(?=[0-9a-f])            # commits
    """,
    re.IGNORECASE | re.VERBOSE,
)


def text(words: str, limit: int = 120) -> str:
    """It reads the same, and does nothing. For use within a line: after a bullet's text or in a cell."""
    line = inert(" ".join(words.split()))
    line = line if len(line) <= limit else f"{line[: limit - 1]}…"
    return _MARKUP.sub(r"\\\g<0>", _LINKED.sub("\\g<0>\u200b", line))
