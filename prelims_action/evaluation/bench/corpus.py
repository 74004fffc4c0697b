"""The texts that a benchmark runs on, wherever they came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from prelims_action.settings.schema import Settings


@dataclass(frozen=True)
class Item:
    """One text, by language. It need not have every language."""

    texts: Mapping[str, str]
    pool: str = ""  # on a site, the sections whose posts it may be related to


class Twins(NamedTuple):
    """Two texts in one language that mean the same."""

    language: str
    first: str
    second: str


@dataclass(frozen=True)
class Corpus:
    items: Sequence[Item] = ()
    abbreviations: Sequence[Twins] = ()
    synonyms: Sequence[Twins] = ()
    pools: Mapping[str, Settings] = field(default_factory=dict)  # only a site has them
    notes: Sequence[str] = ()

    def __add__(self, other: Corpus) -> Corpus:
        return Corpus(
            [*self.items, *other.items],
            [*self.abbreviations, *other.abbreviations],
            [*self.synonyms, *other.synonyms],
            {**self.pools, **other.pools},
            [*self.notes, *other.notes],
        )

    @cached_property
    def languages(self) -> list[str]:
        """In the order that they have in the items with the most languages."""
        fullest = sorted(self.items, key=lambda item: -len(item.texts))
        return list(dict.fromkeys(language for item in fullest for language in item.texts))

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each distinct text, with its row among the vectors."""
        texts = [text for item in self.items for text in item.texts.values()]
        texts += [text for _, *both in (*self.abbreviations, *self.synonyms) for text in both]
        return {text: row for row, text in enumerate(dict.fromkeys(texts))}

    @cached_property
    def columns(self) -> dict[str, dict[int, int]]:
        """For each language: from the number of each item that has it, to the row of its text."""
        return {
            language: {
                n: self.rows[item.texts[language]]
                for n, item in enumerate(self.items)
                if language in item.texts
            }
            for language in self.languages
        }

    def shared(self, first: str, second: str) -> list[int]:
        """The numbers of the items that have both languages."""
        return [n for n in self.columns[first] if n in self.columns[second]]
