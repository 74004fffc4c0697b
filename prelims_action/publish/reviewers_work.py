"""What a person has committed to our branch, apart from what we generate, merged with the base.

Such a branch is never rewritten. Each update adds two commits: one that holds the base and the person's
work alone, and on it one with our lists.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from prelims_action.errors import PrelimsError
from prelims_action.lists.wishes_file import read_wishes, with_wishes
from prelims_action.publish.export import Export
from prelims_action.publish.job import Job
from prelims_action.publish.repository import Checkout, Commit, TreeItem
from prelims_action.publish.trailers import Trailers, base_of
from prelims_action.settings.schema import Wishes
from prelims_action.site.frontmatter.document import split_bytes
from prelims_action.site.frontmatter.edit import current_list, with_list
from prelims_action.site.values import parse
from prelims_action.store import FOLDER

_FILE_MODE = "100644"
_Files = dict[str, TreeItem | None]


class ConflictError(Exception):
    """Files that are not ours have changed in different ways on the base and on the branch."""

    def __init__(self, files: list[str]) -> None:
        self.files = files

    def warning(self, unpublished: Collection[str]) -> PrelimsError:
        names = list(dict.fromkeys("an unpublished page" if f in unpublished else f for f in self.files))
        shown = ", ".join([*names[:5], "…"] if len(names) > 5 else names)
        return PrelimsError(
            f"the base and the pull request's branch have changed {shown} in different ways",
            "Resolve that conflict on the branch, and the next run goes on.",
        )


@dataclass(frozen=True)
class ReviewersWork:
    commit: Commit  # the base and that work, with none of our lists
    start: str  # the newest commit of the base that the branch holds
    trailers: Trailers  # the clicks that still count beside it
    follows_branch: bool  # false where the base's history was rewritten, and the old one must not return


def reviewers_work(checkout: Checkout, job: Job, base: str, tip: Commit) -> ReviewersWork:
    repository = checkout.repository
    start, own = repository.fork_point(base, tip.id)
    made_for = next(filter(None, map(base_of, own)), "")
    rewritten = not start or made_for in {commit.id for commit in own}
    if rewritten:
        start = made_for or tip.parents[0]
    if tip.sealed:
        tree, trailers = repository.inspect(tip.parents[0]).tree, Trailers.of(tip)
    else:
        last = next((commit for commit in own if commit.sealed), None)
        try:
            tree, trailers = _without_our_lists(checkout, job, start, tip, last)
        except PrelimsError as error:
            error.cause += ", on the pull request's branch" if error.file else ""
            raise
    merged = _merged(checkout, job, start, base, tree)
    parents = [base] if rewritten else [tip.id] if start == base else [tip.id, base]
    message = "Keep the reviewer's changes, and bring in the base"
    return ReviewersWork(repository.commit(merged, parents, message), start, trailers, not rewritten)


def _without_our_lists(
    checkout: Checkout, job: Job, start: str, tip: Commit, last: Commit | None
) -> tuple[str, Trailers]:
    """The tip's tree, with edited lists turned into wishes. `last` is our newest commit below it."""
    repository, export = checkout.repository, Export(checkout, tip.id, job.given)
    plan = job.run(export.root, export.settings, None, dry_run=True, reembed=False)
    before, files = checkout.files(start), export.files
    ours, below = (checkout.files(last.id), checkout.files(last.parents[0])) if last else (files, files)
    changed = {name for name in before.keys() | files.keys() if before.get(name) != files.get(name)}
    generated = {name for name in changed if name.startswith(f"{FOLDER}/") or name == plan.data_file}
    result: _Files = {name: before.get(name) for name in generated}

    posts = {related.file for related in plan.lists} | {
        name for name in ours if ours[name] != below.get(name)
    }
    posts = (posts & changed & files.keys()) - generated - {plan.wishes_file}
    old = repository.read({name: before[name] for name in posts & before.keys()})
    for name, data in repository.read({name: files[name] for name in posts}).items():
        with suppress(PrelimsError):  # the run itself reports a post that cannot be edited
            entries = _list_in(old.get(name, b""), plan.key)
            if name in old and _with_list(data, plan.key, ["/"]) == _with_list(old[name], plan.key, ["/"]):
                result[name] = TreeItem(files[name].mode, before[name].id)
            elif _list_in(data, plan.key) != entries:
                result[name] = repository.store(_with_list(data, plan.key, entries), files[name].mode)

    # Once a person has edited the wishes, the whole file counts as their work, with their clicks.
    name, trailers = plan.wishes_file, Trailers()
    if write := next((write for write in plan.writes if write.file == name), None):
        export.require_committable([name])
        result[name] = repository.store(write.contents(export.root)[1], _FILE_MODE)
    elif last and files.get(name) == ours.get(name) != below.get(name):
        result[name], trailers = below.get(name), Trailers.of(last)
    return checkout.with_entries(tip.tree, result), trailers


def _merged(checkout: Checkout, job: Job, start: str, base: str, theirs: str) -> str:
    repository = checkout.repository
    trees = [repository.inspect(start).tree, repository.inspect(base).tree, theirs]
    merged, conflicts = repository.merge(*trees)
    if conflicts:
        export = Export(checkout, theirs, job.given)
        sides: list[_Files] = [{}, {}, {}]
        for name, versions in _agreeing(export, trees, conflicts):
            for side, entry in zip(sides, versions, strict=True):
                side[name] = entry
        merged, conflicts = repository.merge(*map(checkout.with_entries, trees, sides, strict=True))
    if conflicts:
        raise ConflictError(list(map(checkout.from_site, conflicts)))
    return merged


def _agreeing(export: Export, trees: list[str], conflicts: list[str]) -> Iterator[tuple[str, list[TreeItem]]]:
    """Each file's three versions (start, base, branch), changed to agree on their lists and wishes."""
    checkout, key = export.checkout, export.settings.key
    sides = [checkout.files(tree) for tree in trees]
    for name in map(checkout.from_site, conflicts):
        found = checkout.repository.read({str(n): side[name] for n, side in enumerate(sides) if name in side})
        versions = [found.get(str(n), b"") for n in range(3)]
        with suppress(PrelimsError):
            if name == export.wishes_file:
                versions = _with_merged_wishes(*versions)
            else:
                versions = [_with_list(data, key, _list_in(versions[1], key)) for data in versions]
            modes = [side[name].mode if name in side else _FILE_MODE for side in sides]
            yield name, list(map(checkout.repository.store, versions, modes, strict=True))


def _with_merged_wishes(start: bytes, base: bytes, theirs: bytes) -> list[bytes]:
    """If only one side has changed a setting, the wishes of both go into that side's text."""
    old, ours, new = tables = [read_wishes(data) for data in (start, base, theirs)]
    merged = {
        path: _merged_wishes(*(asdict(side.get(path, Wishes())) for side in tables))
        for path in old.keys() | ours.keys() | new.keys()
    }
    settings = [parse(data.decode("utf-8-sig"), "toml") | {"post": None} for data in (start, base, theirs)]
    if settings[2] in settings[:2]:
        text, own = base, ours
    elif settings[0] == settings[1]:
        text, own = theirs, new
    else:  # git may yet merge the settings, once the wishes agree
        return [with_wishes(data, merged) for data in (start, base, theirs)]
    return [with_wishes(text, {path: table for path, table in merged.items() if table != own.get(path)})] * 3


def _merged_wishes(start: Mapping[str, Any], base: Mapping[str, Any], theirs: Mapping[str, Any]) -> Wishes:
    def merged(old: Any, ours: Any, new: Any) -> Any:
        if new == old or ours == old or not isinstance(old, tuple):
            return ours if new == old else new
        return tuple(e for e in dict.fromkeys([*new, *ours]) if e not in old or (e in ours and e in new))

    return Wishes(**{name: merged(start[name], base[name], theirs[name]) for name in start})


def _list_in(data: bytes, key: str) -> list[str]:
    return current_list(split_bytes(data).values, key) or []


def _with_list(data: bytes, key: str, entries: list[str]) -> bytes:
    return with_list(split_bytes(data), key, entries).data
