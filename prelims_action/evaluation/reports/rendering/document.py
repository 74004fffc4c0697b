"""A report as values, which `text` prints and `page` turns into HTML. Every string is plain text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class ReportTable:
    """Columns from `numbers_from` on are aligned to the right. A cell of several lines is a list."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers_from: int | None = 1

    def is_number(self, column: int) -> bool:
        return self.numbers_from is not None and column >= self.numbers_from


@dataclass(frozen=True)
class Plot:
    """It is drawn only for a page. `height` is in inches, without the legend."""

    caption: str
    draw: Callable[[Axes], object]
    height: float = 3


@dataclass(frozen=True)
class Callout:
    """A conclusion or a warning."""

    text: str


@dataclass(frozen=True)
class Code:
    """Lines for the reader to copy."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Contents:
    """On a page, links to the sections that are beside it."""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    folded: bool = False  # closed on a page
    page_only: bool = False  # too long for a terminal


Block = str | Callout | Code | Contents | ReportTable | Plot | Section
