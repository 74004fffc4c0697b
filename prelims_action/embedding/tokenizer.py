"""Text to token ids."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]


class Tokenizer:
    def __init__(self, file: Path) -> None:
        import tokenizers

        loaded: Any = tokenizers.Tokenizer.from_file(str(file))
        if hasattr(loaded, "compile"):
            loaded.padding = loaded.truncation = None
            loaded = loaded.compile()
        else:  # before 1.0, which transformers still asks for
            loaded.no_padding()
            loaded.no_truncation()
        self._encode, self._decode = loaded.encode, loaded.decode
        # The special tokens around a text, found by looking for a plain word among them.
        word, wrapped = self.plain("a").tolist(), self._encode("a").ids
        start = next(n for n in range(len(wrapped)) if wrapped[n : n + len(word)] == word)
        self._before, self._after = wrapped[:start], wrapped[start + len(word) :]

    def plain(self, text: str) -> Ids:
        return np.array(self._encode(text, add_special_tokens=False).ids, np.int32)

    def spell(self, token: int) -> str:
        return str(self._decode([token]))

    def for_model(self, text: str, max_tokens: int) -> Ids:
        """With the model's special tokens, cut at its limit, and not padded."""
        room = max_tokens - len(self._before) - len(self._after)
        return np.array([*self._before, *self.plain(text)[:room].tolist(), *self._after], np.int32)
