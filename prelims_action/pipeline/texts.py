"""What of a post is read, and the keys under which the store keeps what is made from it."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from prelims_action.embedding.recipe import Recipe
from prelims_action.embedding.terms import TERMS_CHARS, TERMS_VERSION
from prelims_action.files import digest
from prelims_action.site.content import HTML, Source
from prelims_action.site.frontmatter.document import Document
from prelims_action.site.values import as_text


@dataclass(frozen=True, slots=True)
class Writing:
    """All of a post that a ranking may see. Its tags are not here: they are the referee."""

    title: str
    body: str
    is_html: bool

    @classmethod
    def of(cls, document: Document, source: Source) -> "Writing":
        title = " ".join(as_text(document.values.get("title")).split())
        return cls(title, document.body.replace("\r\n", "\n"), source.ending in HTML)

    @property
    def fingerprint(self) -> str:
        return digest(self.title, self.body, str(self.is_html), length=16)

    def text(self, max_chars: int | None) -> str:
        from prelims_action.site.prose.clean import post_text  # a run with nothing new needs no parser

        return post_text(self.title, self.body, is_html=self.is_html, max_chars=max_chars)


class Keys(NamedTuple):
    vector: str
    terms: str


def chars_read(recipe: Recipe) -> int:
    """The model sees the first `recipe.max_chars` of these."""
    return max(recipe.max_chars, TERMS_CHARS)


def keys_of(text: str, recipe: Recipe) -> Keys:
    return Keys(digest(recipe.id, text[: recipe.max_chars]), digest(method_of(recipe), text[:TERMS_CHARS]))


@cache
def method_of(recipe: Recipe) -> str:
    return digest(recipe.id, str(TERMS_VERSION), str(TERMS_CHARS), length=8)
