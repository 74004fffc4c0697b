"""What a blog gives an evaluation to work with: labels, and text."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_PERCENTILES = (10, 50, 90, 100)


@dataclass(frozen=True)
class LabelSupply:
    tagged: int
    labels: int
    used_once: int
    look_alikes: list[list[str]]


@dataclass(frozen=True)
class Cap:
    max_chars: int
    posts_cut: int
    text_cut: float  # as a share of all text
    touched: int | None  # posts whose text differs under the cap that it is compared with


def label_supply(labels: Sequence[frozenset[str]]) -> LabelSupply:
    uses = Counter(label for own in labels for label in own)
    spellings = defaultdict(list)
    for label in sorted(uses):
        spellings[_bare(label)].append(label)
    alike = [group for group in spellings.values() if len(group) > 1]
    return LabelSupply(sum(map(bool, labels)), len(uses), list(uses.values()).count(1), alike)


def _bare(label: str) -> str:
    """Without separators, width or an English plural. `+` and `#` stay: C, C++ and C# are three."""
    return re.sub(r"(?<=[a-z]{3})s$", "", re.sub(r"[\s_./・-]", "", unicodedata.normalize("NFKC", label)))


def length_percentiles(lengths: Sequence[int]) -> dict[int, int]:
    return {share: round(np.percentile(lengths, share)) for share in _PERCENTILES}


def cap(lengths: Sequence[int], max_chars: int, other: int | None) -> Cap:
    over = [length - max_chars for length in lengths if length > max_chars]
    touched = None if other is None else sum(min(n, max_chars) != min(n, other) for n in lengths)
    return Cap(max_chars, len(over), sum(over) / max(sum(lengths), 1), touched)
