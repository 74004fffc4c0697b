"""A multilingual Hugo site, whose translations are the pairs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from prelims_action.embedding.recipe import DEFAULT_MODEL, PRESETS
from prelims_action.evaluation.bench.corpus import Corpus, Item
from prelims_action.pipeline.scan import Post, Scan, scan_site
from prelims_action.pipeline.scope import Scope
from prelims_action.settings.load import load_settings
from prelims_action.site.config import load_config
from prelims_action.site.content import find_sources
from prelims_action.site.frontmatter.document import param, read_document
from prelims_action.site.values import as_text

# Only its cap matters: texts are read whole, and cut later for each model. The site's store plays no part.
_WHOLE = replace(PRESETS[DEFAULT_MODEL], max_chars=100_000)


def read_translations(site: Path, sections: Sequence[str]) -> Corpus:
    """Of every section, top-level pages too, unless `sections` or the site's settings choose."""
    config, settings = load_config(site), load_settings(site, sections=sections or None)
    sources = find_sources(config)
    sections = settings.sections or Scope(config, settings, sources).sections
    scope = Scope(config, replace(settings, sections=tuple(sections)), sources)
    scan = scan_site(config, sources, scope, lambda group: _WHOLE, lambda *_: None, datetime.now(UTC))
    items = list(map(_item, _families(scan)))
    notes = list(map(str, scan.warnings))
    if copies := len(scan.posts) - sum(len(item.texts) for item in items):
        notes.append(f"Pages left out because they repeat another language's text: {copies:,}.")
    return Corpus(items, pools={item.pool: scope.settings(item.pool) for item in items}, notes=notes)


def _families(scan: Scan) -> Iterable[list[Post]]:
    """Posts that share a path or a translationKey, the default language first."""
    order = list(scan.config.languages)
    posts = sorted(scan.posts, key=lambda post: (order.index(post.source.language), post.source.path))
    keys: dict[str, str] = {}
    for post in posts:
        if key := as_text(param(read_document(scan.config.root / post.source.file).values, "translationkey")):
            keys.setdefault(post.source.page, f"key {key}")
    families = defaultdict(list)
    for post in posts:
        families[keys.get(post.source.page, post.source.page)].append(post)
    return families.values()


def _item(posts: list[Post]) -> Item:
    """An untranslated copy would be found by any model, so only the first of equal bodies is kept."""
    by_body: dict[str, tuple[str, str]] = {}
    for post in posts:
        title, _, body = (text := post.text or "").partition("\n")
        by_body.setdefault(body or title, (post.source.language, text))
    return Item(dict(by_body.values()), posts[0].group)
