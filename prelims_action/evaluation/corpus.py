"""A site's posts as an evaluation needs them: whole texts, labels and links."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from prelims_action.evaluation.links.markup import find_anchors, without
from prelims_action.evaluation.links.targets import Targets
from prelims_action.pipeline.scan import TAG_KEYS, Post, labels_of
from prelims_action.pipeline.survey import Survey
from prelims_action.pipeline.texts import Writing, chars_read
from prelims_action.site.pages import read_pages
from prelims_action.site.values import Table


@dataclass(frozen=True, eq=False)
class Article:
    post: Post
    values: Table  # its front matter
    writing: Writing
    unlinked: Writing  # without its links to other posts, words and all
    linked: frozenset[str]  # the logical paths of those posts

    @property
    def file(self) -> str:
        return self.post.source.file

    @property
    def title(self) -> str:
        return self.post.title or self.post.source.path

    @cached_property
    def text(self) -> str:
        """Uncut. Cleaning is slow, so the scan's text serves where it is whole."""
        scanned = self.post.text
        return scanned if scanned and len(scanned) < chars_read(self.post.recipe) else self.writing.text(None)

    @cached_property
    def unlinked_text(self) -> str:
        return self.unlinked.text(None) if self.linked else self.text

    def labels(self, keys: Sequence[str] = TAG_KEYS) -> frozenset[str]:
        return labels_of(self.values, keys)


#: By a name such as "posts (en)", each in the order of its paths.
Pools = dict[str, list[Article]]


def read_pools(survey: Survey) -> Pools:
    survey.require_posts()
    posts = {post.source: post for post in survey.scan.posts}
    read = [
        (posts[page.source], page.values, Writing.of(page.document, page.source))
        for page in read_pages(survey.config, survey.sources, survey.now)
        if page.source in posts and page.document and page.values is not None
    ]
    targets = Targets(survey.config, [(post, values) for post, values, _ in read])
    pools = defaultdict(list)
    for post, values, writing in read:
        name = f"{'all sections' if post.group == '*' else post.group} ({post.source.language})"
        pools[name].append(_article(post, values, writing, targets))
    return dict(sorted(pools.items(), key=lambda pool: (-len(pool[1]), pool[0])))


def linked_pairs(pool: Sequence[Article]) -> list[tuple[int, int]]:
    """The posts of which one links to the other, as positions in the pool, the lower first."""
    rows = {article.post.source.page: row for row, article in enumerate(pool)}
    links = ((row, rows[page]) for row, article in enumerate(pool) for page in article.linked if page in rows)
    return sorted({(min(link), max(link)) for link in links})


def _article(post: Post, values: Table, writing: Writing, targets: Targets) -> Article:
    found = {anchor: targets.find(anchor.target, post.source) for anchor in find_anchors(writing.body)}
    links = {anchor: page for anchor, page in found.items() if page and page != post.source.page}
    unlinked = replace(writing, body=without(writing.body, links))
    return Article(post, values, writing, unlinked, frozenset(links.values()))
