"""The wishes that a person states by editing a list."""

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import chain

from prelims_action.lists.history import History, Version
from prelims_action.lists.identities import Entry, Identities
from prelims_action.lists.mishaps import in_order, is_mishap, is_small_change
from prelims_action.lists.pages import SitePage


@dataclass(frozen=True)
class Edit:
    pins: Sequence[Entry]  # all of the list's, old and new, in its order
    blocks: Sequence[Entry] = ()
    length: int | None = None  # set where the list is to keep exactly these entries


def version_of(entries: Sequence[Entry]) -> Version:
    return tuple(entry.identity for entry in entries)


def is_ours(
    page: SitePage,
    found: Sequence[Entry],
    place: str,
    who: Identities,
    history: History,
    others: Set[Version],
) -> bool:
    """Whether a list is one that we left there, or what git or an editor made of such lists.

    `others` are the lists of other posts that it may be a copy of.
    """
    post = who.of[page]
    latest = history.latest(post, place)
    if not found or version_of(found) in latest:
        return True
    own = history.versions([post, *who.namesakes(page.source.path, page.source.language)])
    same_text = any(record.fingerprint == page.fingerprint for record in who.records.get(post, ()))
    for reading in chain(_readings(page, found, own, who), _before_replacing(found, latest, who)):
        typed = same_text and post not in reading and is_small_change(reading, latest or [()])
        if is_mishap(reading, latest, own, frozenset() if typed else others):
            return True
    return False


def _readings(
    page: SitePage, found: Sequence[Entry], own: Set[Version], who: Identities
) -> Iterator[Version]:
    """A path may once have been another post's. A translation starts as a copy from another language."""
    language, known = page.source.language, {identity for version in own for identity in version}
    yield version_of(found)
    choices = [[entry.identity, *who.namesakes(entry.spelled, language)] for entry in found]
    yield tuple(min(own, key=lambda identity: identity not in known) for own in choices)
    yield tuple(min(own, key=lambda identity: identity == own[0]) for own in choices)
    for other in who.pages.config.languages.keys() - {language}:
        yield version_of([who.entry(entry.spelled, other) for entry in found])


def _before_replacing(
    found: Sequence[Entry], latest: Collection[Version], who: Identities
) -> Iterator[Version]:
    """A post was renamed with search and replace, and withdrawn before any run saw its new path."""

    def old(entry: Entry, identity: str) -> str:
        texts = {record.fingerprint for record in who.records.get(identity, ())}
        is_same = not entry.written and (not entry.page or entry.page.fingerprint in texts)
        return identity if is_same and not who.page(identity) else entry.identity

    return (tuple(map(old, found, version, strict=True)) for version in latest if len(version) == len(found))


def nearest(found: Sequence[Entry], latest: Collection[Version]) -> Version:
    """The version that was edited, or none."""
    entries = set(version_of(found))
    return min(latest, key=lambda version: (len(entries ^ set(version)), version), default=())


def edit_of(
    found: Sequence[Entry],
    before: Version,
    ranked: Sequence[Entry],
    earlier: Set[Version],
    pinned: Set[str],
    blocked: Set[str],
) -> Edit | None:
    """What `found` asks for, beyond the changes from `before` that the ranking makes too.

    `earlier` are the lists that the post has had, and `pinned` and `blocked` its present wishes.
    """
    ours = version_of(ranked)
    if not before:
        live = [entry.identity for entry in found if entry.written]
        is_ranked = live and len(found) >= len(ours) and set(live) <= set(ours) and in_order(live, ours)
        return None if is_ranked else Edit(found)
    identities = version_of(found)
    added = {identity for identity in identities if identity not in before and identity not in ours}
    blocks = [entry for entry in ranked if entry.identity in before and entry.identity not in identities]
    kept = [e.identity for e in found if e.written and e.identity not in added and e.identity not in blocked]
    orders = [before, ours, *(earlier & {identities})]  # a restored list brings back its own order
    moved = next(kept[:n] for n in range(len(kept) + 1) if any(in_order(kept[n:], own) for own in orders))
    if not (added or blocks or moved):
        return None
    wanted = added | set(moved) | (pinned - blocked)
    return Edit([entry for entry in found if entry.identity in wanted], blocks)
