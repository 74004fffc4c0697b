"""What a user would want to know about their settings."""

from collections.abc import Iterator

from prelims_action.errors import PrelimsError
from prelims_action.pipeline.scope import TOP_LEVEL, named_by
from prelims_action.pipeline.survey import Survey
from prelims_action.site.content import logical_path
from prelims_action.site.datafile import data_file

_SMALL_POOL = 10


def advise(survey: Survey) -> Iterator[str]:
    scan, settings = survey.scan, survey.settings
    if (others := +scan.elsewhere) and not settings.sections:
        counts = [
            f"{'top-level pages' if name == TOP_LEVEL else name} ({others[name]})" for name in sorted(others)
        ]
        flags = " ".join(
            f"--section {name}" for name in [*sorted({p.source.section for p in scan.posts})[:2], min(others)]
        )
        yield f"Not taken as posts: {', '.join(counts)}. To choose sections, name each one, as in {flags}."
    pools = scan.pools()
    languages = [language for language, _ in pools]
    small = {
        group
        for (language, group), posts in pools.items()
        if len(posts) < _SMALL_POOL and languages.count(language) > 1
    }
    if small:
        yield (
            f"Fewer than {_SMALL_POOL} posts to choose from in: {', '.join(sorted(small))}. "
            "Sections in one language can share their posts, with --join a+b or --join '*'."
        )
    files = {post.source.file for post in scan.posts}
    for key in sorted({r.key for r in survey.store.records if r.file in files} - {settings.key.lower()}):
        yield f"The lists under the key {key!r} are no longer kept up. Delete them, or their links may die."
    starts_data = survey.output == "data" and not data_file(survey.config).exists()
    if starts_data and any(post.current for post in scan.posts):
        yield f"The lists under {settings.key!r} in posts are no longer kept up. Show those of the data file."
    if survey.output == "data" and not settings.output and survey.config.dates_from_git:
        yield "Lists go to a data file: this site dates its posts from git, and an edit would redate them."


def unused_settings(survey: Survey) -> Iterator[PrelimsError]:
    """A rule that names nothing is probably mistyped, and then keeps nothing out."""
    settings, sources = survey.settings, [entry.source for entry in survey.scan.entries.values()]
    fix = "Name posts by their path in the content folder, such as /posts/tea.md or /posts/digest-*."
    for own in [vars(settings), *settings.by_section.values()]:
        for glob in (*own.get("exclude", ()), *own.get("no_list", ())):
            if not any(named_by(glob, source) for source in sources):
                yield PrelimsError(f"the glob {glob!r} matches no page", fix)
    pages = {source.page for source in sources}
    for path in settings.by_post:
        if logical_path(path, survey.config) not in pages:
            yield PrelimsError(f'[post."{path}"] names no page', fix)
