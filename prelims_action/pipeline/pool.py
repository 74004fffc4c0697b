"""Rank one pool under its author's rules."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import reduce

import numpy as np

from prelims_action.errors import PrelimsError
from prelims_action.pipeline.scan import Post
from prelims_action.pipeline.survey import Survey
from prelims_action.ranking.rankings import choose, make_ranking, needs_terms, needs_vectors
from prelims_action.ranking.scores import Mask, Rows, blocks
from prelims_action.site.content import Source, logical_path


class Pool:
    def __init__(self, survey: Survey, posts: list[Post]) -> None:
        self._scan, self._now, self.posts = survey.scan, survey.now, posts
        self.settings = survey.scope.settings(posts[0].group)
        name, store = self.settings.ranking, survey.store
        self.ranking = make_ranking(
            name,
            np.stack([store.vectors[post.keys.vector] for post in posts]) if needs_vectors(name) else None,
            [store.terms[post.keys.terms] for post in posts] if needs_terms(name) else None,
        )
        self.warnings: list[PrelimsError] = []
        self._columns = {post.source.page: n for n, post in enumerate(posts)}
        self._excluded = np.array([post.control.exclude for post in posts])
        self._dates = np.array([post.date.timestamp() if post.date else np.nan for post in posts])
        # One file mounted into several languages has one list, which must resolve in each of them.
        self._languages = defaultdict(set)
        if survey.output == "front-matter":
            for entry in survey.scan.entries.values():
                self._languages[entry.source.file, entry.source.page].add(entry.source.language)
        self.pins = [self._pins(post) for post in posts]

    def lists(self, incumbents: Callable[[Post], list[str]]) -> Iterator[tuple[Post, list[Source]]]:
        """`incumbents` gives the logical paths in a post's present list."""
        k = self.settings.top_k
        for rows in blocks(len(self.posts)):
            masks = [mask for _, mask in self.bars(rows)]
            barred = reduce(np.logical_or, masks) if masks else None
            held = [self._held(row, incumbents(self.posts[row])) for row in rows]
            places = [max(k - len(self.pins[row]), 0) for row in rows]
            for row, columns in zip(rows, choose(self.ranking, rows, places, barred, held), strict=True):
                post = self.posts[row]
                yield (
                    post,
                    [] if post.control.no_list else self.pins[row] + [self.posts[n].source for n in columns],
                )

    def _held(self, row: int, pages: list[str]) -> list[int]:
        pinned = [source.page for source in self.pins[row]]
        # Each entry that is gone gets a number of its own below zero, and so keeps its place open.
        return [self._columns.get(page, -n) for n, page in enumerate(pages, 1) if page not in pinned]

    def bars(self, rows: Rows) -> Iterator[tuple[str, Mask]]:
        """Each rule in force, with the candidates that it keeps from these rows' lists."""
        settings = self.settings
        if self._excluded.any():
            yield "kept out of every list", self._excluded
        if settings.max_age_days:
            oldest = (self._now - timedelta(days=settings.max_age_days)).timestamp()
            yield "older than max_age_days", self._dates < oldest
        if settings.only_older:
            yield "not older than this post", self._dates >= self._dates[rows, None]
        if settings.min_score is not None:
            yield "below min_score", self.ranking.relatedness(rows) < settings.min_score
        posts = [self.posts[row] for row in rows]
        named = {
            "blocked for this post": [self._blocked(post) for post in posts],
            "pinned": [{source.page for source in self.pins[row]} for row in rows],
        }
        for rule, pages in named.items():
            if any(pages):
                mask = np.zeros((len(rows), len(self.posts)), bool)
                for n, own in enumerate(pages):
                    mask[n, [self._columns[page] for page in own if page in self._columns]] = True
                yield rule, mask
        needs = [frozenset(self._languages[post.source.file, post.source.page]) for post in posts]
        if any(len(languages) > 1 for languages in needs):
            absent = {
                need: [not self._listed(p.source.page, need) for p in self.posts] for need in set(needs)
            }
            yield "not published in every language of this file", np.array([absent[need] for need in needs])

    def _listed(self, page: str, languages: frozenset[str]) -> bool:
        entries = (self._scan.entries.get((language, page)) for language in languages)
        return all(entry and entry.status == "listed" for entry in entries)

    def _blocked(self, post: Post) -> set[str]:
        return {logical_path(path, self._scan.config) for path in post.control.block}

    def _pins(self, post: Post) -> list[Source]:
        pins: list[Source] = []
        fix = "Name a post by its path in the content folder, such as /posts/tea.md."
        for n, path in enumerate(post.control.pin, 1):
            entry = self._scan.find(path, post.source.language)
            languages = frozenset(
                {post.source.language, *self._languages[post.source.file, post.source.page]}
            )
            if not entry or not self._listed(entry.source.page, languages):
                # By its number, since its name may be a draft's.
                cause = f"its pin number {n} names no published post in its language"
                self.warnings.append(PrelimsError(cause, fix, file=post.source.file))
            elif entry.source not in (post.source, *pins) and entry.source.page not in self._blocked(post):
                pins.append(entry.source)
        for n, path in enumerate(post.control.block, 1):
            if not self._scan.find(path, post.source.language):
                cause = f"its block number {n} names no page in its language"
                self.warnings.append(PrelimsError(cause, fix, file=post.source.file))
        return pins
