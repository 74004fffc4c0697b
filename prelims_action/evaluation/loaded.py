"""A site and its variants, read and ready to measure: which posts a variant covers, and how it ranks them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding.recipe import Recipe
from prelims_action.errors import PrelimsError
from prelims_action.evaluation.cache import VectorCache
from prelims_action.evaluation.corpus import Article, Pools, linked_pairs, read_pools
from prelims_action.evaluation.imports import read_lists, read_texts, read_vectors
from prelims_action.evaluation.names import Names
from prelims_action.evaluation.rankers import PoolLists, Scorer
from prelims_action.evaluation.trial import Cost
from prelims_action.evaluation.variants import Variant
from prelims_action.lists.current import CurrentLists
from prelims_action.pipeline.copies import Copies
from prelims_action.pipeline.recipes import choose_recipes
from prelims_action.pipeline.site import Site
from prelims_action.progress import Progress, silent
from prelims_action.ranking.rankings import make_ranking, needs_terms, needs_vectors
from prelims_action.store.store import Store


class LoadedSite:
    """What all variants on one site share."""

    def __init__(self, site: Site, progress: Progress = silent) -> None:
        self.site, self.progress, self.store, self.notes = site, progress, Store(site.root), list[str]()
        recipes = cache(lambda: choose_recipes(site, self.store, progress))
        self.pools = read_pools(site, lambda section: recipes().recipe_for(section))
        self.cache = VectorCache(site.root, self.store, progress, self.notes)
        self.names = Names(self.pools, site.config.default_language.name)

    def load(self, variant: Variant) -> LoadedVariant:
        return (
            ListedVariant(self, variant)
            if variant.current or variant.lists is not None
            else RankedVariant(self, variant)
        )

    def covered(self, variants: Iterable[LoadedVariant]) -> Pools:
        """The pools, cut to the posts that every variant covers, if at least two are left."""
        ranked = [variant for variant in variants if isinstance(variant, RankedVariant)]
        pools = {
            name: [article for article in pool if all(variant.covers(article) for variant in ranked)]
            for name, pool in self.pools.items()
        }
        if max(map(len, self.pools.values())) < 2:
            raise PrelimsError("no pool has two posts, so there are no lists", "Check --section and --join.")
        if max(map(len, pools.values())) < 2:
            fix = "Give files that were made from the same posts."
            raise PrelimsError("no two posts of a pool are in the files of every variant", fix)
        return {name: pool for name, pool in pools.items() if len(pool) > 1}

    def by_file[Value](self, origin: Path, read: Callable[[Path], Mapping[str, Value]]) -> dict[str, Value]:
        values = read(origin)
        files = self.names.files(values, origin)
        if unknown := len(values) - len(files):  # not named, because one may be a draft
            self.notes.append(
                f"{origin.name}: {unknown:,} of its {len(values):,} names are not among the posts measured."
            )
        return {file: values[name] for name, file in files.items()}


class ListedVariant:
    """Lists made before. They have no scores, and may have been made from the words of links."""

    def __init__(self, loaded: LoadedSite, variant: Variant) -> None:
        self.name = variant.name
        if variant.lists is None:
            self._lists = _current_lists(loaded.site, loaded.store)
            return
        given = (
            loaded.by_file(variant.lists, read_lists) if isinstance(variant.lists, Path) else variant.lists
        )
        self._lists = {file: [loaded.names.file(name) or "" for name in own] for file, own in given.items()}

    def lists(self, pool: Sequence[Article]) -> PoolLists:
        rows = {article.file: row for row, article in enumerate(pool)}
        return [
            [rows[file] for file in dict.fromkeys(self._lists.get(own, ())) if file in rows and file != own]
            for own in rows
        ]


class RankedVariant:
    def __init__(self, loaded: LoadedSite, variant: Variant) -> None:
        self.name, self._cache, site = variant.name, loaded.cache, loaded.site
        settings = site.settings.overridden(**variant.settings)
        self._scope = site.scope.with_settings(settings)
        varied = replace(site, settings=settings, scope=self._scope)
        self._recipes = cache(lambda: choose_recipes(varied, loaded.store, loaded.progress))
        self._wants_fast = variant.settings.get("precision") == "fast"
        self._texts = loaded.by_file(variant.texts, read_texts) if variant.texts else None
        self._vectors: dict[str, NDArray[np.floating]] = {}
        for file in variant.vectors:
            self._vectors |= loaded.by_file(file, read_vectors)

    def covers(self, article: Article) -> bool:
        return all(article.file in given for given in (self._vectors, self._texts) if given)

    def ranking(self, pool: Sequence[Article]) -> str:
        return self._scope.settings(pool[0].post.section).ranking

    def recipe(self, pool: Sequence[Article]) -> Recipe | None:
        """None where no model is run."""
        if self._vectors or not needs_vectors(self.ranking(pool)):
            return None
        recipe = self._recipes().recipe_for(pool[0].post.section)
        # A site stays with exact precision after fast was refused. A variant that names fast still gets it.
        return replace(recipe, precision="fast", fast_refused=False) if self._wants_fast else recipe

    def hides_links(self, pool: Sequence[Article]) -> bool:
        return not (self._vectors and needs_vectors(self.ranking(pool)))

    def texts(self, pool: Sequence[Article], *, unlinked: bool = False) -> list[str]:
        if self._texts:
            return [self._texts[article.file][unlinked] for article in pool]
        return [article.unlinked_text if unlinked else article.text for article in pool]

    def embed(self, pools: Pools, *, unlinked: bool) -> tuple[int, Cost | None]:
        """Load each model once for all pools. Gives the number of texts embedded now, and a cost."""
        wanted: dict[Recipe, list[str]] = {}
        for pool in pools.values():
            if recipe := self.recipe(pool):
                wanted.setdefault(recipe, []).extend(self.texts(pool))
                if unlinked and linked_pairs(pool):
                    wanted[recipe] += self.texts(pool, unlinked=True)
        new = {recipe: self._cache.fill(recipe, texts) for recipe, texts in wanted.items()}
        costs = [cost for recipe in new if (cost := self._cache.largest_cost(recipe, new[recipe]))]
        embedded = sum(cost.texts for cost in new.values() if cost)
        if not costs:
            return embedded, None
        texts, seconds = sum(cost.texts for cost in costs), sum(cost.seconds for cost in costs)
        return embedded, Cost(
            texts,
            seconds,
            sum(cost.load_seconds for cost in costs),
            max(cost.peak_memory_mb for cost in costs),
        )

    def prepare(self, pool: Sequence[Article], *, unlinked: bool = False) -> Callable[[], Scorer]:
        """Gather the vectors and terms. What is returned does the ranking's own work, which can be timed."""
        name, texts = self.ranking(pool), self.texts(pool, unlinked=unlinked)
        recipe, terms = self.recipe(pool), None
        vectors = self._cache.vectors(recipe, texts) if recipe else self._given_vectors(pool)
        if needs_terms(name):
            terms = self._cache.terms(texts)
        posts = [article.post for article in pool]
        reference = self._cache.reference(recipe) if recipe and terms else None
        copies = Copies(posts, np.zeros(len(posts), bool))
        return lambda: Scorer(make_ranking(name, vectors, terms, posts, reference), len(pool), copies)

    def _given_vectors(self, pool: Sequence[Article]) -> NDArray[np.floating] | None:
        if not self._vectors:
            return None
        vectors = [self._vectors[article.file] for article in pool]
        if len(set(map(len, vectors))) > 1:
            cause = f"the vectors of {self.name} differ in length within one pool"
            raise PrelimsError(cause, "Give each pool the vectors of one model.")
        return np.array(vectors)


LoadedVariant = ListedVariant | RankedVariant


def _current_lists(site: Site, store: Store) -> dict[str, list[str]]:
    current, lists = CurrentLists(site.pages, site.settings, store), {}
    for post in site.posts:
        found = (entry.page for entry in current.entries(post.page, current.home(post.page)))
        lists[post.source.file] = [page.source.file for page in found if page]
    if not any(lists.values()):
        fix = "Make them with prelims-action run. For prelims-cli's lists, give its file to --config."
        raise PrelimsError(f"no post has a list of other posts under {site.settings.key!r}", fix)
    return lists
