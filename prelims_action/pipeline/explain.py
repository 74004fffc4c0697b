"""Why a file is or is not a post, and how its list came about."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from prelims_action.errors import PrelimsError, suggest
from prelims_action.pipeline.embed import embed_missing
from prelims_action.pipeline.links import Link, link_to
from prelims_action.pipeline.planner import make_plan
from prelims_action.pipeline.pool import Pool
from prelims_action.pipeline.scan import Post
from prelims_action.pipeline.survey import Survey
from prelims_action.pipeline.texts import Writing
from prelims_action.site.content import logical_path
from prelims_action.site.frontmatter.document import read_document


@dataclass(frozen=True)
class Candidate:
    link: Link
    place: int | None  # in the list
    scores: dict[str, float]
    rules: list[str]


@dataclass(frozen=True)
class Explanation:
    file: str
    verdict: str
    text: str = ""
    candidates: list[Candidate] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def explain(survey: Survey, name: str, count: int = 10) -> Explanation:
    """`name` is the post's file, or its path in a list."""
    file = _find_file(survey, name)
    posts = [post for post in survey.scan.posts if post.source.file == file]
    if not posts:
        return Explanation(file, f"It is not a post: {_why_not(survey, file)}.")
    post = posts[0]
    embed_missing(survey)
    plan = make_plan(survey, None)
    pool = Pool(survey, survey.scan.pools()[post.source.language, post.group])
    listed = next(related.after for related in plan.lists if related.file == file)
    remarks = [str(warning) for warning in plan.warnings if warning.file == file]
    if file in plan.edited_by_hand:
        remarks.append(
            f"A person has edited its list, so it stays. Delete the key {plan.key!r} to hand it back."
        )
    if post.control.no_list:
        remarks.append("It is set to get no list.")
    if post.control.exclude:
        remarks.append("It is kept out of every other post's list.")
    return Explanation(
        file,
        f"It is a post: one of {len(pool.posts)} in {post.group} ({post.source.language}), "
        f"embedded with {post.recipe.name} and ranked by {pool.settings.ranking}.",
        Writing.of(read_document(survey.root / file), post.source).text(post.recipe.max_chars),
        _candidates(pool, post, listed, count),
        remarks,
    )


def _candidates(pool: Pool, post: Post, listed: list[Link], count: int) -> list[Candidate]:
    row = pool.posts.index(post)
    rows = np.array([row])
    cosines = pool.ranking.scores(rows)
    bars = [(rule, np.atleast_2d(mask)[0]) for rule, mask in pool.bars(rows)]
    pinned = {source.path for source in pool.pins[row]}
    places = {link.path: place for place, link in enumerate(listed, 1)}
    candidates = []
    for n, column in enumerate(c for c in np.argsort(-cosines[0], kind="stable") if c != row):
        other = pool.posts[column]
        path = other.source.path
        if n < count or path in places:
            rules = ["pinned"] if path in pinned else [rule for rule, mask in bars if mask[column]]
            scores = {"cosine": float(cosines[0, column])}
            candidates.append(
                Candidate(link_to(other.source, other.title), places.pop(path, None), scores, rules)
            )
    outside = [link for link in listed if link.path in places]
    return [
        Candidate(link, places[link.path], {}, ["pinned"] * (link.path in pinned)) for link in outside
    ] + candidates


def _find_file(survey: Survey, name: str) -> str:
    for path in (Path(name).resolve(), (survey.root / name).resolve()):
        if path.is_file() and path.is_relative_to(survey.root):
            return path.relative_to(survey.root).as_posix()
    sources = [entry.source for entry in survey.scan.entries.values()]
    page, default = (
        logical_path(name.removeprefix("content/"), survey.config),
        survey.config.default_language.name,
    )
    if named := [source for source in sources if source.page == page]:
        return min(named, key=lambda s: (s.path.strip("/") != name.strip("/"), s.language != default)).file
    nearest = suggest(name, [source.file for source in sources])
    fix = nearest if nearest.startswith("Did") else "Give a post's file, such as content/posts/tea.md."
    raise PrelimsError(f"the site has no file or page {name!r}", fix)


def _why_not(survey: Survey, file: str) -> str:
    for skipped in survey.scan.skipped:
        if skipped.file == file:
            return skipped.reason
    for source in survey.sources:
        if source.file == file:
            if source.kind == "branch":
                return "it is a list page"
            section = survey.scope.section(source)
            return f"its section is not chosen; --section {section} takes it"
    return (
        "Hugo makes no page of it, by its name, its place, a symbolic link, a mount's filter or ignoreFiles"
    )
