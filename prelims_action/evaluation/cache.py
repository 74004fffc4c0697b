"""Vectors and terms of any text under any recipe. Vectors stay on this machine, never in the site."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding.recipe import Recipe
from prelims_action.evaluation.trial import Cost, cache_of, open_cache, try_model
from prelims_action.files import digest
from prelims_action.pipeline.texts import vector_key
from prelims_action.progress import Progress
from prelims_action.ranking.reference import REFERENCE_TEXTS, Reference, measure_reference
from prelims_action.ranking.terms import Terms, count_terms
from prelims_action.store.pieces import Pieces
from prelims_action.store.store import Store


class VectorCache:
    def __init__(self, site: Path, store: Store, progress: Progress, notes: list[str]) -> None:
        self._site, self._store, self._progress, self._notes = site, store, progress, notes
        self._pieces: dict[Recipe, Pieces] = {}
        self._terms: dict[str, Terms] = {}

    def vectors(self, recipe: Recipe, texts: Sequence[str]) -> NDArray[np.float16]:
        self.fill(recipe, texts)
        return np.array([self._find(recipe, vector_key(text, recipe)) for text in texts])

    def fill(self, recipe: Recipe, texts: Sequence[str]) -> Cost | None:
        """Embed what neither the cache nor the site's store has. None if that is nothing."""
        keyed = {vector_key(text, recipe): text for text in texts}
        missing = [text for key, text in keyed.items() if self._find(recipe, key) is None]
        if not missing:
            return None
        del self._pieces[recipe]  # to be read again, with what the other process adds
        trial = try_model(recipe, missing, self._progress, self._site, cache_of(recipe))
        self._notes += trial.notes
        return trial.cost

    def largest_cost(self, recipe: Recipe, new: Cost | None) -> Cost | None:
        """Of this site's largest job so far, so that there is a cost to show when all vectors are cached."""
        file = cache_of(recipe) / f"cost-{digest(str(self._site))}.json"
        try:
            known = Cost(**json.loads(file.read_bytes()))
        except OSError, ValueError, TypeError:
            known = None
        if new and (not known or new.texts >= known.texts):
            file.write_text(json.dumps(asdict(new)))
            return new
        return known

    def reference(self, recipe: Recipe) -> Reference:
        stored = self._store.manifest.references.get(recipe.id) if self._store.manifest else None
        return Reference(*stored) if stored else measure_reference(self.vectors(recipe, REFERENCE_TEXTS))

    def terms(self, texts: Sequence[str]) -> list[Terms]:
        self._terms |= {text: count_terms(text) for text in texts if text not in self._terms}
        return [self._terms[text] for text in texts]

    def _find(self, recipe: Recipe, key: str) -> NDArray[np.float16] | None:
        if recipe not in self._pieces:
            self._pieces[recipe] = open_cache(cache_of(recipe))
        stored = self._store.vectors
        return stored[key] if key in stored else self._pieces[recipe].find(key)
