"""A text as counts of its subwords, which needs no word splitter for any language."""

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding.tokenizer import Tokenizer

#: Part of the key of stored terms. Raise it when `count_terms` changes.
TERMS_VERSION = 1
#: How much of a post is counted. Counting is cheap, so it may read past the model's cap.
TERMS_CHARS = 8000

#: Sorted. The upper 24 bits of each are the term, the lower 8 its count.
Terms = NDArray[np.uint32]


def count_terms(tokenizer: Tokenizer, text: str) -> Terms:
    """`text` is a post's cleaned text, its title on the first line."""
    terms, counts = np.unique(tokenizer.plain(text[:TERMS_CHARS].lower()), return_counts=True)
    return np.asarray(terms.astype(np.uint32) << 8 | counts.clip(max=255), np.uint32)
