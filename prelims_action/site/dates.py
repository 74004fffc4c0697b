"""A page's dates, from the keys and in the spellings that Hugo accepts."""

import re
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any

from prelims_action.errors import PrelimsError
from prelims_action.site.config import Language
from prelims_action.site.content import Source
from prelims_action.site.values import Table, as_number, as_table, as_text, as_texts

_PUBLISH = ["publishdate", "pubdate", "published"]
_MODIFIED = ["lastmod", "modified"]
_EXPIRY = ["expirydate", "unpublishdate"]
_DEFAULTS = {
    "date": ["date", *_PUBLISH, *_MODIFIED],
    "publishdate": [*_PUBLISH, "date"],
    "expirydate": _EXPIRY,
}
_ALIASES = {"publishdate": _PUBLISH, "lastmod": _MODIFIED, "expirydate": _EXPIRY}
DATE_KEYS = frozenset(_DEFAULTS["date"] + _EXPIRY)

_NUMERIC = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)"
    r"(?:[Tt ]+(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?([Zz]|[-+]\d\d(?::?\d\d)?)?( ?[A-Z]{3,5})?)?"
)
_WORDED = ("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y")
_FILE_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(?:[-T_ ](\d\d)[-:](\d\d)[-:](\d\d))?")


def page_date(which: str, values: Table, source: Source, language: Language) -> datetime | None:
    """`which` is date, publishdate or expirydate."""
    configured = [name.lower() for name in as_texts(as_table(language.values, "frontmatter").get(which))]
    for name in configured or [":default"]:
        if name == ":filename" and (match := _FILE_NAME.match(source.page.rpartition("/")[2].upper())):
            text = match[1] + (f"T{':'.join(match.groups()[1:])}" if match[2] else "")
            if moment := _from_text(text, language.zone):
                return moment
        for key in _DEFAULTS[which] if name == ":default" else _ALIASES.get(name, [name]):
            if moment := _parse(key, values.get(key), language.zone):
                return moment
    return None


def _parse(key: str, value: Any, zone: tzinfo) -> datetime | None:
    text = (value.isoformat() if isinstance(value, date) else as_text(value)).strip()
    if not text or (key == "published" and text.isalpha()):  # Jekyll's `published: true`
        return None
    seconds = as_number(value)
    if seconds is not None and abs(seconds) < 2e11:
        moment: datetime | None = datetime.fromtimestamp(0, UTC) + timedelta(seconds=max(seconds, 0))
    else:
        moment = _from_text(text, zone)
    if moment is None:
        raise PrelimsError(
            f"its {key}, {text[:40]!r}, is not a date that we can read, so we cannot tell if it is published",
            "Write it as 2026-01-31 or 2026-01-31T09:30:00+01:00.",
        )
    return moment if moment.year > 1 else None  # 0001-01-01 is Go's "no date"


def _from_text(text: str, zone: tzinfo) -> datetime | None:
    try:
        if match := _NUMERIC.fullmatch(text):
            year, month, day, hour, minutes, offset, named = match.groups("")
            offset = offset.upper() or ("Z" if named else "")
            moment = datetime.fromisoformat(
                f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}{minutes or ':00'}{offset}"
            )
        else:
            moment = _from_words(text)
    except ValueError, OverflowError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _from_words(text: str) -> datetime:
    from email.utils import parsedate_to_datetime

    for layout in _WORDED:
        try:
            return datetime.strptime(text, layout)
        except ValueError:
            continue
    return parsedate_to_datetime(text)  # the RFC 822, 850 and 1123 and Unix forms
