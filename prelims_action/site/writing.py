"""What of a post is read for ranking."""

from dataclasses import dataclass

from prelims_action.files import digest
from prelims_action.site.config import Config
from prelims_action.site.content import MARKUPS, Markup, Source
from prelims_action.site.frontmatter.document import Document, param, read_document
from prelims_action.site.values import Table, as_text

_SUMMARY_KEYS = ("abstract", "summary", "description", "excerpt")


@dataclass(frozen=True, slots=True)
class Writing:
    """All of a post that a ranking may see. Its tags are left out, because rankings are measured by them."""

    title: str
    body: str  # where the file has none, its abstract or the like
    markup: Markup = "markdown"

    @classmethod
    def of(cls, document: Document, ending: str) -> Writing:
        title, body = title_of(document.values), document.body.replace("\r\n", "\n")
        if body.strip():
            return cls(title, body, MARKUPS[ending])
        summaries = (as_text(param(document.values, key)).strip() for key in _SUMMARY_KEYS)
        return cls(title, "\n\n".join(dict.fromkeys(filter(None, summaries))))

    @property
    def fingerprint(self) -> str:
        # Stores hold fingerprints that were made with these two words.
        markup = {"markdown": "False", "html": "True"}.get(self.markup, self.markup)
        return digest(self.title, self.body, markup, length=16)

    def text(self, max_chars: int | None) -> str:
        from prelims_action.site.prose.clean import post_text  # a run with nothing new needs no parser

        return post_text(self.title, self.body, markup=self.markup, max_chars=max_chars)


def title_of(values: Table) -> str:
    return " ".join(as_text(values.get("title")).split())


def read_writing(config: Config, source: Source) -> Writing:
    return Writing.of(read_document(config.root / source.file), source.ending)
