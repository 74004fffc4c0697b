"""Keep what shortcodes say, and drop their syntax and their code."""

import re

_TAG = re.compile(r"\{\{[<%](?:/\*)?\s*(/?)\s*([\w./-]*)((?:(?!\{\{[<%]).)*?)[>%]\}\}", re.DOTALL)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*+)"|`([^`]*)`)""", re.DOTALL)
_PROSE_ATTRIBUTES = {
    "title",
    "caption",
    "summary",
    "text",
    "label",
    "name",
    "description",
    "quote",
    "heading",
}
_CODE = {
    *("highlight", "code", "codeblock", "code-toggle", "terminal", "console", "script", "style", "comment"),
    *("mermaid", "chart", "echarts", "plotly", "goat", "plantuml", "graphviz", "katex", "math", "qr"),
}
_ADDRESSES = {"ref", "relref"}


def strip_shortcodes(text: str) -> str:
    tags = list(_TAG.finditer(text))
    closers = _closers(tags)
    pieces, position = [], 0
    for n, tag in enumerate(tags):
        if tag.start() >= position:
            pieces += [text[position : tag.start()], "" if n in closers else _words(tag)]
            position = closers.get(n, tag).end()
    return "".join([*pieces, text[position:]])


def _closers(tags: list[re.Match[str]]) -> dict[int, re.Match[str]]:
    """For each shortcode that wraps code, the tag that ends it."""
    opened: dict[str, int] = {}
    closers = {}
    for n, tag in enumerate(tags):
        name = tag[2].lower()
        if name in _CODE and not tag[1]:
            opened[name] = n
        elif name in opened:
            closers[opened.pop(name)] = tag
    return closers


def _words(tag: re.Match[str]) -> str:
    if tag[2] in _ADDRESSES:
        return "https://ref"  # keeps a link's syntax whole, and goes with the other addresses
    if tag[2] in ("icon", "param"):
        return ""
    attributes = _ATTRIBUTE.findall(tag[3])
    words = [a.replace('\\"', '"') or b for name, a, b in attributes if name.lower() in _PROSE_ATTRIBUTES]
    return "".join(f"{' '.join(text.split())} " for text in words if text)
