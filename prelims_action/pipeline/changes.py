"""What happened to the posts: by git's diff, or else against the posts that the store recorded."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from prelims_action.git import Git

if TYPE_CHECKING:  # a skipped run imports this module, and must not import numpy
    from prelims_action.lists.identities import Identities
    from prelims_action.pipeline.site import Site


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


def among_posts(diff: Changes, site: Site, who: Identities) -> Changes:
    """Only posts are named, so that a draft's name goes no further."""
    posts = {post.source.file for post in site.posts}
    recorded = {record.file for records in who.records.values() for record in records}
    touched = {*diff.added, *diff.edited, *diff.renamed} & posts
    gone = {*diff.deleted, *diff.renamed.values()} & recorded
    moves = diff.renamed | store_changes(site, who).renamed
    renamed = {new: old for new, old in moves.items() if new in touched and old in gone}
    edited = touched & set(diff.edited) & recorded
    added, deleted = touched - edited - renamed.keys(), gone - set(renamed.values())
    return Changes(diff.since, sorted(added), sorted(edited), renamed, sorted(deleted))


def store_changes(site: Site, who: Identities) -> Changes:
    before = {post: [r for r in records if r.ranked_by] for post, records in who.records.items()}
    added, edited, renamed = set(), set(), {}
    for post in site.posts:
        file, records = post.source.file, before.pop(who.of[post.page], [])
        if not records:
            added.add(file)
        elif all(record.file not in (file, "") for record in records):
            renamed[file] = records[0].file
        elif all(record.fingerprint != post.page.fingerprint for record in records):
            edited.add(file)
    gone = (post for post in before if not ((page := who.page(post)) and site.is_left_alone(page)))
    deleted = {record.file for post in gone for record in before[post] if record.file}
    return Changes("store", sorted(added), sorted(edited), renamed, sorted(deleted))
