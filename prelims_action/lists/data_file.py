"""Lists as one file in Hugo's data folder, by language and then by post."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from prelims_action.errors import PrelimsError
from prelims_action.files import relative, require_inside
from prelims_action.lists.edits import version_of
from prelims_action.lists.history import History
from prelims_action.lists.identities import Identities
from prelims_action.lists.mishaps import is_mishap
from prelims_action.lists.pages import SitePage
from prelims_action.lists.places import Replacement, Writes, place_name, read_or_empty

ListsByLanguage = dict[str, dict[str, list[str]]]

_CONFLICT = re.compile(rb"^<<<<<<<", re.MULTILINE)
_LINES = rb"(?>(?:(?![<|=>]{7}).*+\n)*)"
#: Its groups are the two sides. git may show their common ancestor between them.
_SIDES = re.compile(rb"(?m)^<{7}.*+\n(%s)(?:\|{7}.*+\n%s)?={7}.*+\n(%s)>{7}.*+\n?" % (_LINES, _LINES, _LINES))
_FIX = "Correct it there, or delete the file to have it written again."


def dump_lists(lists: ListsByLanguage) -> bytes:
    return (json.dumps(lists, indent=1, ensure_ascii=False, sort_keys=True) + "\n").encode() if lists else b""


def parse_lists(data: bytes) -> ListsByLanguage:
    try:
        languages = json.loads(data) if data.strip() else {}
    except (ValueError, RecursionError) as error:
        cause = f"it is not valid JSON: {getattr(error, 'msg', 'it cannot be read as text')}"
        fix = f"The last entry of a list takes no comma. {_FIX}"
        raise PrelimsError(cause, fix, line=getattr(error, "lineno", None)) from error
    if not isinstance(languages, dict) or not all(map(_holds_lists, languages.values())):
        raise PrelimsError("it does not hold lists of paths, by language and then by post", _FIX)
    return languages


def _holds_lists(posts: object) -> bool:
    return isinstance(posts, dict) and all(
        isinstance(entries, list) and all(isinstance(entry, str) for entry in entries)
        for entries in posts.values()
    )


class DataFile:
    name = place_name("data file")

    def __init__(self, who: Identities, history: History) -> None:
        self._who, self._history = who, history
        config = who.pages.config
        self._root, self._path = config.root, config.lists_file
        self.file = relative(self._path, config.root)
        self._data = read_or_empty(self._path)
        self._in_conflict = bool(_CONFLICT.search(self._data))
        try:
            if self._in_conflict:
                self._require_no_edit_in_conflict()
            self._found = {} if self._in_conflict else parse_lists(self._data)
        except PrelimsError as error:
            raise error.at(self.file) from None
        self._lists: dict[SitePage, list[str]] = {}
        for language, path, entries in _each(self._found):
            post = who.entry(path, language)
            page = post.page or who.page(post.identity)  # the latter if its language has a new name
            if page and (page not in self._lists or (post.page and not post.renamed)):
                self._lists[page] = entries

    def read(self, page: SitePage) -> list[str] | None:
        return self._lists.get(page)

    def file_of(self, page: SitePage) -> str:
        return self.file

    def plan(self, lists: Mapping[SitePage, list[str]]) -> Writes:
        """The file is to hold these lists, and no others but edited ones that wait for their post."""
        wanted: ListsByLanguage = {}
        for language, path in self._waiting():
            wanted.setdefault(language, {})[path] = self._found[language][path]
        for page, entries in lists.items():
            wanted.setdefault(page.source.language, {})[page.source.path] = entries
        if wanted == self._found and not self._in_conflict:
            return Writes()
        require_inside(self._path, self._root)
        fix = "It is written again. If you run on single sections, run on the others too."
        warnings = (
            [PrelimsError("it is in a merge conflict", fix, file=self.file)] if self._in_conflict else []
        )
        return Writes([Replacement(self.file, self._data, dump_lists(wanted))], warnings)

    def _waiting(self) -> Iterator[tuple[str, str]]:
        """A list was typed for a draft, or its post was withdrawn before a run could write the wish."""
        for language, path, entries in _each(self._found):
            page = self._who.entry(path, language).page
            if (not page or page.status == "unpublished") and self._is_edited(language, path, entries):
                yield language, path

    def _require_no_edit_in_conflict(self) -> None:
        """Git mixes the lines of neighbouring lists, so what looks like an edit is too unsure for a wish."""
        with suppress(PrelimsError):
            sides = (parse_lists(_SIDES.sub(side, self._data)) for side in (rb"\1", rb"\2"))
            if not any(self._is_edited(*own) for side in sides for own in _each(side)):
                return
        raise PrelimsError(
            "it is in a merge conflict, and may hold a list that you have edited",
            "If you have edited none since the last run, delete the file. "
            "Otherwise take the side with your edit, with `git checkout --ours` or `--theirs`.",
        )

    def _is_edited(self, language: str, path: str, entries: list[str]) -> bool:
        post = self._who.entry(path, language)
        latest, own = self._history.latest(post.identity, self.name), self._history.versions([post.identity])
        found = version_of([self._who.entry(entry, language) for entry in entries])
        can_tell = latest or (post.page and self._who.records)
        return bool(found and can_tell) and not is_mishap(found, latest, own, self._history.written)


def _each(lists: ListsByLanguage) -> Iterator[tuple[str, str, list[str]]]:
    return ((language, *own) for language, posts in lists.items() for own in posts.items())
