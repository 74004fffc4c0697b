"""Open a site for any command: its configuration, its store and its posts."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from prelims_action.embedding.recipe import Recipe
from prelims_action.errors import PrelimsError
from prelims_action.pipeline.meter import Meter
from prelims_action.pipeline.recipes import Recipes
from prelims_action.pipeline.scan import Entry, scan_site
from prelims_action.pipeline.scope import Scope
from prelims_action.pipeline.texts import Keys, method_of
from prelims_action.progress import Progress, silent
from prelims_action.ranking.rankings import needs_terms, needs_vectors
from prelims_action.settings.schema import Settings
from prelims_action.site.config import load_config
from prelims_action.site.content import find_sources
from prelims_action.site.datafile import data_file
from prelims_action.store.store import Store


class Survey:
    """Making one reads the site and writes nothing."""

    def __init__(
        self,
        site: Path,
        settings: Settings,
        *,
        reembed: bool = False,
        progress: Progress = silent,
        now: datetime | None = None,
        meter: Meter | None = None,
        fast_refused: Collection[Recipe] = (),
    ) -> None:
        self.settings, self.reembed, self.progress = settings, reembed, progress
        self.now, self.meter = now or datetime.now(UTC), meter or Meter()
        self.notes = list(settings.notes)
        self.embedded, self._fast_refused = 0, fast_refused
        with self.meter.stage("read"):
            self.config = load_config(site, settings.built_at)
            self.root = self.config.root
            self.sources = sources = find_sources(self.config)
            self.scope = Scope(self.config, settings, sources)
            self.store = Store(self.root)
            self.recipes = Recipes(self.root, self.scope, self.store, progress, refresh=reembed)
            self._keys = {(r.source, r.method): Keys(r.vector, r.terms) for r in self.store.records}
            self.scan = scan_site(self.config, sources, self.scope, self._recipe_of, self._known, self.now)

    @cached_property
    def output(self) -> str:
        """A site that has the data file keeps it until told otherwise."""
        wants_data = self.config.dates_from_git or data_file(self.config).exists()
        return self.settings.output or ("data" if wants_data else "front-matter")

    def _recipe_of(self, group: str) -> Recipe:
        if (recipe := self.recipes.of(group)) in self._fast_refused:
            self.recipes.chosen[group] = recipe = replace(recipe, precision="exact", fast_refused=True)
        return recipe

    def _known(self, fingerprint: str, recipe: Recipe, settings: Settings) -> Keys | None:
        keys = self._keys.get((fingerprint, method_of(recipe)))
        if self.reembed or not keys:
            return None
        has_vector = keys.vector in self.store.vectors or not needs_vectors(settings.ranking)
        return (
            keys
            if has_vector and (keys.terms in self.store.terms or not needs_terms(settings.ranking))
            else None
        )

    def is_elsewhere(self, entry: Entry) -> bool:
        """It may still be a post, of which this run can say nothing."""
        return entry.status == "unreadable" or (
            entry.status == "listed" and not self.scope.includes(entry.source)
        )

    def require_posts(self) -> None:
        if self.scan.posts:
            return
        errors = {error.file: str(error) for error in self.scan.warnings}
        reasons = [errors.get(s.file, f"{s.file}: {s.reason}") for s in self.scan.skipped[:3]]
        others = ", ".join(sorted(+self.scan.elsewhere))
        fix = f"Choose with --section: {others}." if others else "Publish one in its content folder."
        raise PrelimsError(
            "the site has no published post", fix, file=str(self.root), private="; ".join(reasons)
        )
