"""Rank one pool under its author's rules and wishes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import reduce

import numpy as np

from prelims_action.files import digest
from prelims_action.lists.current import CurrentLists
from prelims_action.lists.identities import Entry
from prelims_action.lists.pages import SitePage
from prelims_action.lists.wishes import PostWishes, WishTables
from prelims_action.pipeline.copies import Copies
from prelims_action.pipeline.embed import Embedded
from prelims_action.pipeline.pools import Pool
from prelims_action.pipeline.site import Post, Site
from prelims_action.ranking.rankings import RANKING_VERSION, choose, make_ranking, needs_terms, needs_vectors
from prelims_action.ranking.scores import Mask, Rows, blocks
from prelims_action.settings.schema import Settings


@dataclass(frozen=True, slots=True)
class Request:
    """A list to make."""

    post: Post
    wishes: PostWishes
    present: Sequence[Entry]  # these stay until clearly better ones come


def ranked_by(site: Site, embedded: Embedded, section: str) -> str:
    """A hash of how a section's lists are ranked. When it changes, they are ranked afresh."""
    recipe, settings = embedded.recipes.recipe_for(section), site.scope.settings(section)
    return digest(recipe.id, settings.ranking, str(RANKING_VERSION), *sorted(settings.join), length=6)


class RankedPool:
    def __init__(
        self, site: Site, pool: Pool, embedded: Embedded, lists: CurrentLists, tables: WishTables
    ) -> None:
        self._site, self._lists, self.posts = site, lists, pool.posts
        name = self._settings(pool.posts[0]).ranking
        self.ranking = make_ranking(
            name,
            np.array([embedded.vector(post) for post in pool.posts]) if needs_vectors(name) else None,
            [embedded.texts.terms[post] for post in pool.posts] if needs_terms(name) else None,
            pool.posts,
            embedded.reference(pool.posts[0]),
        )
        self.rows = {post.page: row for row, post in enumerate(pool.posts)}
        self._excluded = np.array([tables.of(post.page, post.wishes).exclude for post in pool.posts])
        self._copies = Copies(pool.posts, self._excluded)
        self._dates = np.array([post.date.timestamp() if post.date else np.nan for post in pool.posts])
        # One file mounted into several languages has one list, which must resolve in each of them.
        self._languages = defaultdict(set)
        for page in site.pages:
            if lists.home(page) is lists.front_matter:
                self._languages[page.source.file, page.source.page].add(page.source.language)

    def lists(self, requests: Sequence[Request]) -> Iterator[list[Entry]]:
        """The list for each request: its pins, then the best posts."""
        for block in blocks(len(self.posts)):
            if own := requests[block[0] : block[-1] + 1]:
                yield from self._lists_of(own)
        if rest := requests[len(self.posts) :]:
            yield from self.lists(rest)

    def _lists_of(self, requests: Sequence[Request]) -> Iterator[list[Entry]]:
        pins = list(map(self.pins, requests))
        masks = [mask for _, mask in self.bars(requests)]
        barred = reduce(np.logical_or, masks) if masks else None
        sizes = [request.wishes.top_k or self._settings(request.post).top_k for request in requests]
        places = [max(size - len(own), 0) for size, own in zip(sizes, pins, strict=True)]
        present, floored = list(map(self._present, requests)), [self.has_floor(own.post) for own in requests]
        chosen = choose(self.ranking, self._rows(requests), places, barred, present, floored)
        for request, own, columns in zip(requests, pins, chosen, strict=True):
            best = [self._lists.who.entry_for(self.posts[column].page) for column in columns]
            yield [] if request.wishes.no_list else own + best

    def has_floor(self, post: Post) -> bool:
        """The setting `min_score` takes the place of the ranking's own floor."""
        return self._settings(post).min_score is None

    def pins(self, request: Request) -> list[Entry]:
        """Those that can be in the list now."""
        languages, blocked = self._languages_of(request.post), request.wishes.blocked
        return [
            pin
            for pin in request.wishes.pins
            if pin.written
            and pin.identity not in blocked
            and (not pin.page or self._is_in(pin.page, languages))
        ]

    def _present(self, request: Request) -> list[int]:
        # Each entry that is gone gets a number of its own below zero, so that the list counts as changed.
        pinned = request.wishes.pinned
        entries = (entry for entry in request.present if entry.identity not in pinned)
        return [self.rows.get(entry.page, -n) if entry.page else -n for n, entry in enumerate(entries, 1)]

    def bars(self, requests: Sequence[Request]) -> Iterator[tuple[str, Mask]]:
        """Each rule in force, with the candidates that it keeps from these lists."""
        rows, settings = self._rows(requests), [self._settings(request.post) for request in requests]
        if self._excluded.any():
            yield "kept out of every list", self._excluded
        if (copies := self._copies.barred(rows)) is not None:
            yield "a copy", copies
        if any(own.max_age_days for own in settings):
            yield (
                "older than max_age_days",
                self._dates < np.array(list(map(self._oldest, settings)))[:, None],
            )
        if any(only_older := [own.only_older for own in settings]):
            yield "not older than this post", (self._dates >= self._dates[rows, None]) & np.c_[only_older]
        if any(own.min_score is not None for own in settings):
            lowest = [-np.inf if own.min_score is None else own.min_score for own in settings]
            yield "below min_score", self.ranking.relatedness(rows) < np.c_[lowest]
        if any(request.wishes.blocks for request in requests):
            yield "blocked for this post", self._mask([request.wishes.blocks for request in requests])
        if any(request.wishes.pins for request in requests):
            yield "pinned", self._mask([request.wishes.pins for request in requests])
        needs = [self._languages_of(request.post) for request in requests]
        if any(needs):
            absent = {need: [not self._is_in(post.page, need) for post in self.posts] for need in set(needs)}
            yield "not published in every language of this file", np.array([absent[need] for need in needs])

    def _mask(self, entries: Sequence[Iterable[Entry]]) -> Mask:
        """A rule about a post also applies to the copy that lists take in its place."""
        mask = np.zeros((len(entries), len(self.posts)), bool)
        for n, own in enumerate(entries):
            columns = [self.rows[entry.page] for entry in own if entry.page in self.rows]
            mask[n, [*columns, *self._copies.listed_as[columns]]] = True
        return mask

    def _oldest(self, settings: Settings) -> float:
        days = settings.max_age_days
        return (self._site.now - timedelta(days=days)).timestamp() if days else -np.inf

    def _rows(self, requests: Sequence[Request]) -> Rows:
        return np.array([self.rows[request.post.page] for request in requests])

    def _settings(self, post: Post) -> Settings:
        return self._site.scope.settings(post.section)

    def _languages_of(self, post: Post) -> frozenset[str]:
        """The other languages that show this post's list."""
        source = post.source
        return frozenset(self._languages.get((source.file, source.page), set()) - {source.language})

    def _is_in(self, page: SitePage, languages: Iterable[str]) -> bool:
        translations = (self._site.pages.at(page.source.page, language) for language in languages)
        return all(other and other.recommendable for other in translations)
