"""A recipe's files and tokenizer, each fetched when it is first needed."""

import threading
from collections.abc import Sequence
from pathlib import Path

from prelims_action.embedding.recipe import Recipe
from prelims_action.embedding.sources import open_source
from prelims_action.embedding.tokenizer import Ids, Tokenizer
from prelims_action.memory import release_freed_memory
from prelims_action.progress import Progress


class Model:
    def __init__(self, recipe: Recipe, site: Path, progress: Progress, *, stays_loaded: bool = False) -> None:
        """One that `stays_loaded` spends memory so that later texts are embedded at once."""
        self.recipe, self.stays_loaded = recipe, stays_loaded
        self.source = open_source(recipe.model, recipe.revision, site, progress)
        self._tokenizer: Tokenizer | None = None
        self._loading = threading.Lock()

    @property
    def has_tokenizer(self) -> bool:
        return self.recipe.backend == "onnx" or "tokenizer.json" in self.recipe.companions

    @property
    def folder(self) -> Path:
        return self.source.fetch("tokenizer.json").parent

    def fetch_weights(self) -> Path:
        file, *_ = (self.source.fetch(name) for name in (self.recipe.file, *self.recipe.companions))
        return file

    @property
    def tokenizer(self) -> Tokenizer:
        with self._loading:
            if self._tokenizer is None:
                self._tokenizer = Tokenizer(self.source.fetch("tokenizer.json"))
            return self._tokenizer

    def expect(self, texts: Sequence[str]) -> None:
        """Call it before `ids` of several texts, which are then quicker."""
        self.tokenizer.expect([self.recipe.prefix + text for text in texts])

    def ids(self, text: str) -> Ids:
        return self.tokenizer.for_model(self.recipe.prefix + text, self.recipe.max_tokens)

    def close_tokenizer(self) -> None:
        if self.stays_loaded:
            return
        with self._loading:
            self._tokenizer = None
        release_freed_memory()
