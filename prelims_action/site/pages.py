"""Read every content file of a site, and give Hugo's verdict on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from prelims_action.errors import PrelimsError
from prelims_action.files import is_utf8
from prelims_action.site.config import Config
from prelims_action.site.content import HTML, MARKDOWN, Source, ancestors
from prelims_action.site.dates import page_date
from prelims_action.site.frontmatter.document import Document, read_document
from prelims_action.site.publishing import is_listed, require_unambiguous, why_unpublished, with_cascades
from prelims_action.site.values import Table

Status = Literal["listed", "unlisted", "unpublished", "unreadable", "no page"]


@dataclass(frozen=True)
class Page:
    source: Source
    status: Status
    reason: str = ""  # why it is not listed
    document: Document | None = None
    values: Table | None = None  # its front matter, with what cascades to it
    date: datetime | None = None
    error: PrelimsError | None = None


def read_pages(config: Config, sources: list[Source], now: datetime) -> Iterator[Page]:
    """One page at a time, so that a large site's text is never in memory at once."""
    branches: dict[tuple[str, str], Table | PrelimsError] = {}
    for source in sources:
        if source.kind == "branch" and not source.hidden:
            try:
                branches[source.language, source.page] = _read(source, config).values
            except PrelimsError as error:
                branches[source.language, source.page] = error.at(source.file)
    for source in sources:
        if source.hidden:
            yield Page(source, "no page", source.hidden)
        elif source.kind == "branch" or source.page == "/":
            yield Page(source, "unlisted", "it is a list page")
        else:
            above = [branches.get((source.language, page), Table()) for page in ancestors(source.page)]
            try:
                yield _judge(source, above, config, now)
            except PrelimsError as error:
                yield Page(source, "unreadable", error.cause, error=error.at(source.file))


def _read(source: Source, config: Config) -> Document:
    if not is_utf8(source.file):
        raise PrelimsError("its name is not UTF-8, so no list can name it", "Rename it.")
    if source.ending not in MARKDOWN + HTML and source.kind != "branch":
        raise PrelimsError(f"we read Markdown and HTML, not .{source.ending}", "Convert it to take part.")
    document = read_document(config.root / source.file)
    require_unambiguous(document.values)
    return document


def _judge(source: Source, above: list[Table | PrelimsError], config: Config, now: datetime) -> Page:
    language = config.languages[source.language]
    parents = []
    for parent in above:
        if isinstance(parent, PrelimsError):
            cause = f"it may be a draft by a cascade in {parent.file}, which cannot be read: {parent.cause}"
            raise PrelimsError(cause, f"Mend that file. {parent.fix}")
        parents.append(parent)
    document = _read(source, config)
    values = with_cascades(document.values, source, [*parents, language.values, config.values])
    if reason := why_unpublished(values, source, language, now):
        return Page(source, "unpublished", reason, document, values)
    if not is_listed(values):
        return Page(source, "unlisted", "its build options say not to list it", document, values)
    return Page(source, "listed", "", document, values, page_date("date", values, source, language))
