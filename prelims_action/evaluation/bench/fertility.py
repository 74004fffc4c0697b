"""How finely a model's tokenizer cuts each language."""

from collections.abc import Sequence
from dataclasses import dataclass

from prelims_action.evaluation.bench.corpus import Corpus


@dataclass(frozen=True)
class Fertility:
    relative: float | None  # its tokens for each token of the same texts in the reference language
    tokens_per_byte: float


def reference_language(corpus: Corpus) -> str:
    return next((name for name in corpus.languages if name in ("en", "english")), corpus.languages[0])


def fertilities(corpus: Corpus, tokens: Sequence[int]) -> dict[str, Fertility]:
    """`tokens` has a count for each text of the corpus."""
    reference = reference_language(corpus)
    sizes = [len(text.encode(errors="replace")) for text in corpus.rows]
    result = {}
    for language, rows in corpus.columns.items():
        shared = corpus.shared(language, reference)
        own, base = (sum(tokens[corpus.columns[name][n]] for n in shared) for name in (language, reference))
        per_byte = sum(tokens[row] for row in rows.values()) / sum(sizes[row] for row in rows.values())
        result[language] = Fertility(own / base if base else None, per_byte)
    return result
