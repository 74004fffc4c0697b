"""Carry out a plan. Nothing else touches a user's posts."""

import difflib
import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from prelims_action.errors import PrelimsError
from prelims_action.files import replace_file
from prelims_action.pipeline.ownership import mark
from prelims_action.pipeline.plan import Plan
from prelims_action.pipeline.planner import edited_document
from prelims_action.store.store import Mark, Record, Store


def apply(plan: Plan, root: Path, store: Store) -> None:
    """The store learns each new list before the post does, so that after a kill both versions are ours."""
    pending = {edit.file: mark(edit.after) for edit in plan.edits}
    store.save(plan.manifest, [_with_list(record, pending, keep_old=True) for record in plan.records])
    for edit in plan.edits:
        try:
            replace_file(root / edit.file, edited_document(root, edit, plan.key)[1].data)
        except PrelimsError as error:
            plan.warnings.append(error.at(edit.file))
            del pending[edit.file]
    if plan.edits:
        store.save_records(_with_list(record, pending, keep_old=False) for record in plan.records)
    missed = {edit.file for edit in plan.edits} - pending.keys()
    plan.lists = [replace(r, after=r.before, changed=False) if r.file in missed else r for r in plan.lists]
    if plan.data and plan.data[1]:
        replace_file(root / plan.data[0], plan.data[1])
    elif plan.data:
        (root / plan.data[0]).unlink()


def _with_list(record: Record, lists: dict[str, Mark], *, keep_old: bool) -> Record:
    if record.file not in lists or record.theirs is not None:
        return record
    return replace(record, ours=(*record.ours * keep_old, lists[record.file]))


def unified_diff(plan: Plan, root: Path) -> Iterator[bytes]:
    """What applying the plan would change, as `git apply` reads it. The store is left out."""
    for edit in plan.edits:
        before, after = edited_document(root, edit, plan.key)
        yield from _file_diff(edit.file, before.data, after.data)
    if plan.data:
        file, data = plan.data
        yield from _file_diff(file, (root / file).read_bytes() if (root / file).exists() else b"", data)


def _file_diff(file: str, before: bytes, after: bytes) -> Iterator[bytes]:
    names = [
        f"{side}/{file}\t".encode() if data else b"/dev/null" for side, data in (("a", before), ("b", after))
    ]
    old, new = (io.BytesIO(data).readlines() for data in (before, after))
    for line in difflib.diff_bytes(difflib.unified_diff, old, new, names[0], names[1]):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
