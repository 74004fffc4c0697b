"""Vectors and terms of any text under any recipe. Vectors stay on this machine, never in the site."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding.model import Model
from prelims_action.embedding.recipe import Recipe
from prelims_action.embedding.terms import Terms, count_terms
from prelims_action.evaluation.trial import embed_into, open_pieces
from prelims_action.files import cache_folder, digest
from prelims_action.pipeline.survey import Survey
from prelims_action.pipeline.texts import chars_read, keys_of
from prelims_action.store.pieces import Pieces


@dataclass(frozen=True)
class Cost:
    """Of embedding some texts, without loading the model."""

    texts: int
    seconds: float
    peak_memory_mb: float


class Cache:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._pieces: dict[Recipe, Pieces] = {}
        self._terms: dict[tuple[str, str], Terms] = {}
        self._model: Model | None = None

    def vectors(self, recipe: Recipe, texts: Sequence[str]) -> NDArray[np.float16]:
        self.fill(recipe, texts)
        return np.array([self._find(recipe, keys_of(text, recipe).vector) for text in texts])

    def fill(self, recipe: Recipe, texts: Sequence[str]) -> Cost | None:
        """Embed what neither the cache nor the site's store has. None if that is nothing."""
        keyed = {keys_of(text, recipe).vector: text for text in texts}
        missing = {key: text for key, text in keyed.items() if self._find(recipe, key) is None}
        if not missing:
            return None
        survey = self._survey
        del self._pieces[recipe]  # to be read again, with what the other process adds
        trial = embed_into(_folder(recipe), recipe, missing, survey.root, survey.progress)
        survey.notes += trial.notes
        return Cost(len(missing), trial.seconds, trial.peak_memory_mb)

    def largest_cost(self, recipe: Recipe, new: Cost | None) -> Cost | None:
        """Of this site's largest job so far, so that a comparison on warm vectors still has one to show."""
        file = _folder(recipe) / f"cost-{digest(str(self._survey.root))}.json"
        try:
            known = Cost(**json.loads(file.read_bytes()))
        except (OSError, ValueError, TypeError):
            known = None
        if new and (not known or new.texts >= known.texts):
            file.write_text(json.dumps(asdict(new)))
            return new
        return known

    def terms(self, recipe: Recipe, texts: Sequence[str]) -> list[Terms]:
        return [self._terms_of(recipe, text[: chars_read(recipe)]) for text in texts]

    def _terms_of(self, recipe: Recipe, text: str) -> Terms:
        survey, key = self._survey, (recipe.revision, text)
        if (stored := keys_of(text, recipe).terms) in survey.store.terms:
            return survey.store.terms[stored]
        if key not in self._terms:
            if not self._model or self._model.recipe != recipe:
                self._model = Model(recipe, survey.root, survey.progress)
            self._terms[key] = count_terms(self._model.tokenizer, text)
        return self._terms[key]

    def _find(self, recipe: Recipe, key: str) -> NDArray[np.float16] | None:
        if recipe not in self._pieces:
            self._pieces[recipe] = open_pieces(_folder(recipe))
        stored = self._survey.store.vectors
        return stored[key] if key in stored else self._pieces[recipe].find(key)


def _folder(recipe: Recipe) -> Path:
    return cache_folder() / "vectors" / recipe.id
