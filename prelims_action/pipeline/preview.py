"""Rank a site as a run would, and keep nothing in it: new vectors go to this machine's cache."""

from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from prelims_action.cache import Cache
from prelims_action.embedding.backends import open_encoder
from prelims_action.embedding.encoder import Encoder
from prelims_action.embedding.model import Model
from prelims_action.embedding.recipe import Recipe
from prelims_action.files import site_cache
from prelims_action.lists.current import CurrentLists
from prelims_action.pipeline.embed import Embedded, Embedder
from prelims_action.pipeline.planner import Planner
from prelims_action.pipeline.site import Post, Site
from prelims_action.progress import Advance, Progress, Unit, silent
from prelims_action.site.prose import CLEANER_VERSION
from prelims_action.store.manifest import Manifest
from prelims_action.store.store import Store
from prelims_action.store.vectors import Vectors

#: Each save of a draft leaves a vector. They are cleared out when there are this many more than posts.
_SPARE_VECTORS = 2000


@dataclass(frozen=True)
class Preview:
    planner: Planner
    lists: CurrentLists
    embedded: Embedded
    existing_lists: str | None


class Previewer:
    """One site, which may be looked at again after each change. A model, once loaded, stays loaded."""

    def __init__(self, root: Path, progress: Progress = silent) -> None:
        self._root, self.progress = root.resolve(), progress
        self._cached = _CachedVectors(site_cache(self._root, "vectors"))
        self._opened: dict[Recipe, tuple[Model, Encoder]] = {}
        self._recipes: Manifest | None = None

    def preview(self, site: Site) -> Preview:
        store = _StoreWithCache(site, self._cached.vectors)
        store.manifest = store.manifest or self._recipes  # choosing them again may ask the network
        lists = CurrentLists(site.pages, site.settings, store)
        existing_lists = lists.existing_lists(post.page for post in site.posts)
        embedded = Embedder(pieces=self._cached, progress=self.progress, encoders=self.encoder).embed(
            site, store
        )
        store.cache_keys(embedded)
        self._cached.prune(set(embedded.texts.vector_keys.values()))
        self._recipes = embedded.recipes
        return Preview(Planner(site, store, lists, embedded), lists, embedded, existing_lists)

    def encoder(self, recipe: Recipe) -> Encoder:
        return self._open(recipe)[1]

    def warm_up(self, recipe: Recipe, text: str) -> None:
        """Load now all that embedding many texts, one at a time, will need. A hosted model is not called."""
        if recipe.hosted:
            return
        model, encoder = self._open(recipe)
        if recipe.backend == "onnx":
            model.tokenizer.expect_many()
        list(encoder.encode([text]))

    def _open(self, recipe: Recipe) -> tuple[Model, Encoder]:
        if recipe not in self._opened:
            model = Model(recipe, self._root, self._progress, stays_loaded=True)
            self._opened[recipe] = model, open_encoder(model, self._progress, lambda note: None)
        return self._opened[recipe]

    def _progress(self, label: str, total: int, unit: Unit) -> AbstractContextManager[Advance]:
        """So that a change of `progress` reaches an encoder that is already open."""
        return self.progress(label, total, unit)


class _CachedVectors:
    """Each vector is saved at once, so that a killed build loses none. A read-only cache is no error."""

    def __init__(self, folder: Path) -> None:
        self.vectors = Vectors(folder)

    def find(self, key: str) -> NDArray[np.float16] | None:
        return self.vectors[key] if key in self.vectors else None

    def add(self, key: str, vector: NDArray[np.floating]) -> None:
        self.vectors[key] = vector
        with suppress(OSError):
            self.vectors.save_one(key)

    def prune(self, used: set[str]) -> None:
        if len(self.vectors) > len(used) + _SPARE_VECTORS:
            with suppress(OSError):
                self.vectors.save(used)


class _StoreWithCache(Store):
    """The site's store, filled up from the cache. It is never saved."""

    def __init__(self, site: Site, cached: Vectors) -> None:
        super().__init__(site.root)
        self.vectors.fill_from(cached)
        self._posts, self._cache = site.posts, Cache(site.root, "vector-keys")
        self._known: dict[str, bytes] = {}

    def vector_keys(self, recipe: Recipe) -> dict[str, str]:
        fingerprints = {_cache_key(post, recipe): post.page.fingerprint for post in self._posts}
        known = self._cache.read(fingerprints)
        self._known |= known
        return {fingerprints[name]: key.decode() for name, key in known.items()} | super().vector_keys(recipe)

    def cache_keys(self, embedded: Embedded) -> None:
        keys = {
            _cache_key(post, embedded.recipes.recipe_for(post.section)): key.encode()
            for post, key in embedded.texts.vector_keys.items()
            if post not in embedded.texts.changed
        }
        self._cache.write({name: key for name, key in keys.items() if name not in self._known}, keys)


def _cache_key(post: Post, recipe: Recipe) -> str:
    return f"{recipe.id} {CLEANER_VERSION} {post.page.fingerprint}"
