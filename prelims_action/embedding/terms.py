"""A text as counts of its subwords and of pairs of them, which needs no word splitter for any language."""

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding.tokenizer import Tokenizer

#: Part of the key of stored terms. Raise it when `count_terms` changes.
TERMS_VERSION = 1
#: How much of a post is counted, whatever the model's cap.
TERMS_CHARS = 32_000
#: Terms below this are the tokenizer's ids; the rest are hashes of pairs.
FIRST_PAIR = 2**20

_TITLE_WEIGHT = 3

#: Sorted. The upper 24 bits of each are the term, the lower 8 its count.
Terms = NDArray[np.uint32]


def count_terms(tokenizer: Tokenizer, text: str) -> Terms:
    """`text` is a post's cleaned text, its title on the first line."""
    text = text[:TERMS_CHARS].lower()
    whole, title = (_with_pairs(tokenizer.plain(part)) for part in (text, text.partition("\n")[0]))
    terms, counts = np.unique(np.concatenate([whole, *[title] * (_TITLE_WEIGHT - 1)]), return_counts=True)
    return np.asarray(terms.astype(np.uint32) << 8 | counts.clip(max=255), np.uint32)


def _with_pairs(ids: NDArray[np.int32]) -> NDArray[np.uint64]:
    singles = ids.astype(np.uint64)
    mixed = (singles[:-1] * FIRST_PAIR + singles[1:]) * np.uint64(0x9E3779B97F4A7C15) >> 32
    return np.concatenate([singles, FIRST_PAIR + mixed % (2**24 - FIRST_PAIR)])
