"""What happened to the posts: by git's diff, or else against the posts that the store recorded."""

from dataclasses import dataclass, field
from pathlib import Path

from prelims_action.git import Git
from prelims_action.pipeline.survey import Survey


@dataclass(frozen=True)
class Changes:
    """Files, relative to the site."""

    since: str  # a commit, or "store"
    added: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)  # from the new name to the old
    deleted: list[str] = field(default_factory=list)


def git_changes(site: Path, since: str, until: str | None = None) -> Changes | None:
    """Every file changed from a commit to another, or to the working tree. None without that commit."""
    git = Git(site)
    commit = git.commit(since)
    if commit is None:
        return None
    changes = Changes(commit)
    ends = [commit, until] if until else [commit]
    words = iter(git.words("diff", "--name-status", "--find-renames", "--relative", "-z", *ends, "--"))
    for status in words:
        file = next(words)
        if status.startswith("R"):
            changes.renamed[next(words)] = file
        else:
            {"A": changes.added, "D": changes.deleted}.get(status, changes.edited).append(file)
    if not until:
        changes.added.extend(git.words("ls-files", "--others", "--exclude-standard", "-z"))
    return changes


def among_posts(diff: Changes, survey: Survey) -> Changes:
    """Only posts are named, so that a draft's name goes no further."""
    posts = {post.source.file for post in survey.scan.posts}
    recorded = {record.file for record in survey.store.records}
    touched = {*diff.added, *diff.edited, *diff.renamed} & posts
    renamed = {new: old for new, old in diff.renamed.items() if new in posts and old in recorded}
    edited = touched & set(diff.edited) & recorded
    deleted = ({*diff.deleted, *diff.renamed.values()} & recorded) - set(renamed.values())
    return Changes(
        diff.since, sorted(touched - edited - renamed.keys()), sorted(edited), renamed, sorted(deleted)
    )


def store_changes(survey: Survey) -> Changes:
    now = {post.source.file: post.fingerprint for post in survey.scan.posts}
    before = {record.file: record.source for record in survey.store.records if record.file}
    elsewhere = {entry.source.file for entry in survey.scan.entries.values() if survey.is_elsewhere(entry)}
    gone = sorted(before.keys() - now.keys() - elsewhere)
    movable = {before[file]: file for file in gone}
    new = sorted(now.keys() - before.keys())
    renamed = {file: movable.pop(now[file]) for file in new if now[file] in movable}
    return Changes(
        "store",
        [file for file in new if file not in renamed],
        sorted(file for file in now.keys() & before.keys() if now[file] != before[file]),
        renamed,
        sorted(set(gone) - set(renamed.values())),
    )
