"""Text to token ids."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding.sources import reading
from prelims_action.embedding.vocabulary import Part, open_vocabulary
from prelims_action.memory import release_freed_memory

Ids = NDArray[np.int32]

# Loading parts is the quicker way for about this many characters, with a charge for each part.
_PARTS_BUDGET = 300_000
_PART_CHARGE = 10_000


class Tokenizer:
    """A multilingual vocabulary takes a second to load, so the first few texts get only a part of it."""

    def __init__(self, file: Path) -> None:
        self._file, self._loaded, self._loading, self._budget = file, None, threading.Lock(), _PARTS_BUDGET
        self._parts: dict[str, _Partial] = {}  # by the texts that are still to come
        with reading(file):
            self._vocabulary = open_vocabulary(file)
            release_freed_memory()
            if self._vocabulary:
                self._unmerged = _Partial(self._vocabulary.unmerged())
            # The special tokens around a text, found by looking for plain words among them.
            some = self._unmerged.loaded if self._vocabulary else self._whole()
            words, wrapped = (some.encode("a b c", add_special_tokens=wrap).ids for wrap in (False, True))
            start = next(n for n in range(len(wrapped)) if wrapped[n : n + len(words)] == words)
        self._before, self._after = wrapped[:start], wrapped[start + len(words) :]

    def expect(self, texts: Sequence[str]) -> None:
        """Load one part for all these texts, unless the whole is the quicker way."""
        self._budget -= sum(map(len, texts)) + _PART_CHARGE
        if self._vocabulary and self._budget > 0 and texts:
            part = _Partial(self._vocabulary.for_text(np.concatenate([*map(self._unmerged.plain, texts)])))
            self._parts.update(dict.fromkeys(texts, part))

    def expect_many(self) -> None:
        self._budget = 0

    def plain(self, text: str) -> Ids:
        if text not in self._parts:
            self.expect([text])
        part = self._parts.pop(text, None)
        return part.plain(text) if part else _plain(self._whole(), text)

    def spell(self, token: int) -> str:
        return str(self._whole().decode([token]))

    def for_model(self, text: str, max_tokens: int) -> Ids:
        """With the model's special tokens, cut at its limit, and not padded."""
        room = max_tokens - len(self._before) - len(self._after)
        return np.array([*self._before, *self.plain(text)[:room].tolist(), *self._after], np.int32)

    def _whole(self) -> Any:
        with self._loading:
            if self._loaded is None:
                with reading(self._file):
                    self._loaded = _load(self._file)
            return self._loaded


class _Partial:
    def __init__(self, part: Part) -> None:
        self.loaded, self._ids = _load(part.definition), part.ids

    def plain(self, text: str) -> Ids:
        return self._ids[_plain(self.loaded, text)]


def _plain(loaded: Any, text: str) -> Ids:
    return np.array(loaded.encode(text, add_special_tokens=False).ids, np.int32)


def _load(definition: Path | str) -> Any:
    from tokenizers import Tokenizer as Library

    loaded: Any = (
        Library.from_str(definition) if isinstance(definition, str) else Library.from_file(str(definition))
    )
    if hasattr(loaded, "compile"):
        loaded.padding = loaded.truncation = None
        return loaded.compile()
    loaded.no_padding()  # before 1.0, which transformers still asks for
    loaded.no_truncation()
    return loaded
