"""Which paragraph should link to which post. docs/writing.md says how well it does."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prelims_action.ranking.scores import Mask, Scores, best
from prelims_action.ranking.terms import Terms
from prelims_action.ranking.tfidf import TfIdf

#: Beside 1 for a paragraph's words. How related two whole posts are says the most.
_MEANING_WEIGHT, _POSTS_WEIGHT = 0.5, 3
#: The cosine of words that a paragraph needs with a related post, and with any other.
_WORDS_IF_RELATED, _WORDS_ALONE = 0.03, 0.15


class Match(NamedTuple):
    paragraph: int
    post: int


class Matcher:
    """One post's paragraphs against the posts of its pool."""

    def __init__(
        self,
        paragraphs: Sequence[Terms],
        posts: Sequence[Terms],
        vectors: tuple[NDArray[np.floating], NDArray[np.floating]] | None = None,
    ) -> None:
        """`vectors` are those of the paragraphs and of the posts."""
        self._count, self._tfidf = len(posts), TfIdf([*posts, *paragraphs], None)
        self._words = self._tfidf.cosines(self._count + np.arange(len(paragraphs)))[:, : self._count]
        self._meaning = None if vectors is None else vectors[0] @ vectors[1].astype(np.float32).T

    def best(self, scores: Scores, is_related: Mask, wanted: Mask, count: int) -> list[Match]:
        """Up to `count` of the `wanted` posts, the best first, each with its best paragraph.

        `scores` and `is_related` compare each post with the whole post of these paragraphs.
        """
        if not wanted.any():
            return []
        words = self._words[:, wanted]
        fit = _standardized(np.sqrt(words))
        if self._meaning is not None:
            meaning = self._meaning[:, wanted]
            fit += _MEANING_WEIGHT * _standardized(meaning - meaning.mean(axis=1, keepdims=True))
        fit[words < np.where(is_related[wanted], _WORDS_IF_RELATED, _WORDS_ALONE)] = -np.inf
        totals, posts = (
            fit.max(axis=0) + _POSTS_WEIGHT * _standardized(scores[wanted]),
            np.flatnonzero(wanted),
        )
        return [Match(int(fit[:, n].argmax()), int(posts[n])) for n in best(totals[None], count)[0]]

    def best_paragraph(self, post: int, among: range) -> Match | None:
        """By words alone, for a post that is known to be related. None if no paragraph shares enough."""
        words = self._words[among, post]
        return Match(among[int(words.argmax())], post) if words.max() >= _WORDS_IF_RELATED else None

    def shared_terms(self, match: Match) -> dict[int, float]:
        return self._tfidf.shared_terms(self._count + match.paragraph, match.post)


def _standardized(values: Scores) -> Scores:
    return np.asarray((values - values.mean()) / max(float(values.std()), 1e-6))
