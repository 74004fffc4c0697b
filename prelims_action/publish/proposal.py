"""Run the job on a commit, and make a commit of what it changed."""

from dataclasses import dataclass, replace

from prelims_action.files import digest
from prelims_action.pipeline.plan import Plan
from prelims_action.publish.carry import MANIFEST, Carry
from prelims_action.publish.export import Export
from prelims_action.publish.job import Job
from prelims_action.publish.repository import Commit, Repository
from prelims_action.report.wording import count
from prelims_action.store.store import FOLDER, Record


@dataclass(frozen=True)
class Proposal:
    plan: Plan  # told against the base
    fresh: dict[str, str]  # the files that are "new" or "edited" since the base's lists were made
    commit: Commit | None  # None where neither a list nor the recipe differs
    #: Hashes of the lists proposed, and of all that they were made from.
    marks: tuple[str, str]


def prepare(
    repository: Repository, site: str, job: Job, base: str, branch: Commit | None
) -> tuple[Export, Carry]:
    with job.meter.stage("check out"):
        export = Export(repository, base, site, job.given)
        return export, Carry(export, branch)


def propose(repository: Repository, site: str, job: Job, base: str, branch: Commit | None = None) -> Proposal:
    export, carry = prepare(repository, site, job, base, branch)
    plan = job.run(export.root, export.settings, job.pushed(repository, site, base))
    with job.meter.stage("commit"):
        plan = carry.settle(plan)
        commit = _commit(export, plan)
        files = export.files_in(commit.id)
    differs = {name: files.get(name) != export.files.get(name) for name in (MANIFEST, export.data_file)}
    plan = replace(
        plan,
        recipe_changed=differs[MANIFEST] and MANIFEST in export.files,
        warnings=[*export.submodule_warnings(), *plan.warnings],
    )
    lists = [(r.file, r.language, [link.path for link in r.after]) for r in plan.changed]
    posts = sorted((r.file, export.files.get(r.file, "")) for r in plan.lists)
    marks = (
        digest(repr(lists), files[MANIFEST]),
        digest(repr(posts), repr(export.settings), export.files.get(MANIFEST, "")),
    )
    worthwhile = plan.changed or any(differs.values())
    return Proposal(plan, _fresh(plan, carry.records), commit if worthwhile else None, marks)


def _commit(export: Export, plan: Plan) -> Commit:
    root = export.root
    store = {file.relative_to(root).as_posix() for file in (root / FOLDER).rglob("*") if file.is_file()}
    store |= {file for file in export.files if file.startswith(f"{FOLDER}/")}
    lists = {related.file for related in plan.changed if plan.output != "data"} | {export.data_file}
    # Through any symbolic link to the file that git tracks.
    real = [(root / file).resolve() for file in sorted(store | lists)]
    top = export.repository.folder
    paths = [path.relative_to(top).as_posix() for path in real if path.is_relative_to(root.resolve())]
    message = f"Update related posts\n\n{count(len(plan.changed), 'list')} changed."
    return export.repository.inspect(export.repository.commit(export.commit, paths, message))


def _fresh(plan: Plan, before: list[Record]) -> dict[str, str]:
    sources = {record.file: record.source for record in before}
    known = set(sources.values())
    # Before there is a store, a post that has a list is no new one, and its list's changes matter.
    listed = set() if before else {related.file for related in plan.lists if related.before}
    return {
        record.file: "edited" if record.file in sources else "new"
        for record in plan.records
        if record.file and record.source not in known and record.file not in listed
    }
