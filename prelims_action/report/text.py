"""A document as lines for a terminal."""

from collections.abc import Iterable, Iterator
from unicodedata import combining, east_asian_width

from click import style

from prelims_action.report.document import Block, Callout, Section, Table
from prelims_action.report.wording import inert


def text_lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, str):
            yield inert(block)
        elif isinstance(block, Callout):
            yield style(inert(block.text), bold=True)
        elif isinstance(block, Table):
            yield from table_lines(block)
        elif isinstance(block, Section) and not block.folded:
            yield from ("", style(inert(block.title), bold=True, underline=True))
            yield from text_lines(block.blocks)


def table_lines(table: Table) -> Iterator[str]:
    rows = [[inert(cell.replace("\n", "; ")) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    numbers_from = len(widths) if table.numbers_from is None else table.numbers_from
    for number, row in enumerate(rows):
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [cell + gaps[n] if n < numbers_from else gaps[n] + cell for n, cell in enumerate(row)]
        line = f"  {'  '.join(cells)}".rstrip()
        yield line if number else style(line, dim=True)


def _width(text: str) -> int:
    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)
