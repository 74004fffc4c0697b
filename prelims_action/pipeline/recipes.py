"""The recipe of each group of sections."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from prelims_action.embedding.choice import Wish, choose_recipe
from prelims_action.embedding.recipe import Recipe
from prelims_action.pipeline.scope import Scope
from prelims_action.progress import Progress
from prelims_action.settings.schema import Settings
from prelims_action.site.prose import CLEANER_VERSION
from prelims_action.store.store import Store


def wish_of(s: Settings) -> Wish:
    return Wish(
        s.model,
        s.revision,
        s.model_file,
        s.pooling,
        s.prefix,
        s.max_chars,
        s.precision,
        s.prompt_name,
        s.task,
    )


class Recipes:
    def __init__(self, site: Path, scope: Scope, store: Store, progress: Progress, *, refresh: bool) -> None:
        self._scope, self._manifest, self._lost = scope, store.manifest, store.lost_recipe
        self._choose = cache(
            lambda wish, stored: choose_recipe(wish, stored, site, progress, refresh=refresh)
        )
        self.chosen: dict[str, Recipe] = {}

    def of(self, group: str) -> Recipe:
        if group not in self.chosen:
            s = self._scope.settings(group)
            if self._lost and not s.model:
                raise self._lost
            self.chosen[group] = replace(
                self._choose(wish_of(s), self.stored(group)), cleaner=CLEANER_VERSION
            )
        return self.chosen[group]

    def stored(self, group: str) -> Recipe | None:
        return self._manifest.recipe_for(group) if self._manifest else None
