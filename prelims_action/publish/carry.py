"""Start a run from what our branch already proposes, and tell its result against the base.

The recipe, the vectors and each list come from the branch, unless the base has changed them
since the branch was made. A list always travels with its record, which says whose list it is.
"""

from contextlib import suppress
from dataclasses import replace

from prelims_action.errors import PrelimsError
from prelims_action.pipeline.links import Links
from prelims_action.pipeline.plan import Plan, Related
from prelims_action.pipeline.survey import Survey
from prelims_action.publish.export import Export
from prelims_action.publish.repository import Commit
from prelims_action.site.datafile import Lists, read_lists
from prelims_action.site.frontmatter.document import Document, read_document, split
from prelims_action.site.frontmatter.edit import current_list, with_list
from prelims_action.store.store import FOLDER, Record, Store

MANIFEST = f"{FOLDER}/store.json"
_RECORDS = f"{FOLDER}/posts/"


class Carry:
    def __init__(self, export: Export, branch: Commit | None) -> None:
        self._export, self._settings = export, export.settings
        #: The base's own.
        self.records = Store(export.root).records
        self._posts: dict[str, Document] = {}  # as on the base, of the posts whose list was carried
        self._data: Lists | None = None  # likewise, if the data file was
        if branch:
            self._start, self._theirs = export.files_in(branch.parent), export.files_in(branch.id)
            if self._untouched(MANIFEST) or export.files.get(MANIFEST) == self._theirs.get(MANIFEST):
                self._carry_data()
                self._carry_lists(self._carry_store())

    def _untouched(self, file: str) -> bool:
        return self._export.files.get(file) == self._start.get(file)

    def _read(self, files: dict[str, str], names: list[str]) -> dict[str, bytes]:
        return self._export.repository.read({name: files[name] for name in names if name in files})

    def _carry_data(self) -> None:
        export, file = self._export, self._export.data_file
        if self._untouched(file) and file in self._theirs:
            self._data = read_lists(export.root / file) or {}
            export.write(file, self._read(self._theirs, [file])[file])

    def _carry_store(self) -> list[Record]:
        """Keep both sides' vectors; of two with one key the later counts. Returns the branch's records."""
        export = self._export
        Store(export.root).save_records([])
        names = [name for name in self._theirs if name.startswith(f"{FOLDER}/")]
        for name, data in self._read(self._theirs, names).items():
            joins = name.endswith(".txt") and export.files.get(name) not in (None, self._theirs[name])
            below = (export.root / name).read_bytes() if joins and not name.startswith(_RECORDS) else b""
            export.write(name, below + data)
        return Store(export.root).records

    def _carry_lists(self, records: list[Record]) -> None:
        base = self._export.files
        files = {record.file for record in records if record.file in base}
        differing = sorted(file for file in files if base[file] != self._theirs.get(file))
        by_hand = {record.file for record in records if record.theirs is not None}
        start, theirs = self._read(self._start, differing), self._read(self._theirs, differing)
        agreed = files.difference(differing)
        for file in (start.keys() & theirs.keys()) - by_hand:
            with suppress(PrelimsError):  # the run itself reports a post that cannot be read or edited
                if self._carry_list(file, self._list(start[file]), self._list(theirs[file])):
                    agreed.add(file)
        known = {record.file for record in self.records}
        # These let the run see that a post which only the branch knew has been moved or deleted.
        gone = [r for r in records if r.file and r.file not in base and r.file not in known]
        Store(self._export.root).save_records(
            [
                *(record for record in records if record.file in agreed),
                *(record for record in self.records if record.file not in agreed),
                *(replace(record, ours=(), theirs=None) for record in gone),
            ]
        )

    def _list(self, data: bytes) -> list[str] | None:
        return current_list(split(data.decode("utf-8", "surrogateescape")).values, self._settings.key)

    def _carry_list(self, file: str, start: list[str] | None, proposed: list[str] | None) -> bool:
        """Whether the post now holds the branch's list."""
        document = read_document(self._export.root / file)
        current = current_list(document.values, self._settings.key)
        if current == start != proposed and proposed is not None:
            self._export.write(file, with_list(document, self._settings.key, proposed).data)
            self._posts[file] = document
        return current == proposed or file in self._posts

    def settle(self, plan: Plan) -> Plan:
        """Redo each carried edit from the base's own bytes, and give the plan as the base sees it."""
        if not self._posts and self._data is None:
            return plan
        export, key = self._export, self._settings.key
        survey = Survey(export.root, self._settings)
        kept = {related.file for related in plan.lists if plan.output != "data"} & self._posts.keys()
        for file, document in self._posts.items():
            entries = self._list((export.root / file).read_bytes()) or []
            differs = file in kept and entries != (current_list(document.values, key) or [])
            export.write(file, (with_list(document, key, entries) if differs else document).data)
        if dropped := self._posts.keys() - kept:
            survey.store.save_records(self._as_on_base(survey.store.records, dropped))
        links, data = Links(survey), read_lists(export.root / export.data_file) or {}
        known = {record.file for record in self.records}
        foreign = [file for file in kept - known if current_list(self._posts[file].values, key) is not None]
        lists = [self._against_base(related, plan, links, data) for related in plan.lists]
        return replace(plan, lists=lists, taken_over=plan.taken_over + len(foreign))

    def _as_on_base(self, records: list[Record], files: set[str]) -> list[Record]:
        """These files keep the base's lists after all, so their records must name those."""
        marks = {record.file: record.ours for record in self.records}
        return [replace(r, ours=marks.get(r.file, ())) if r.file in files else r for r in records]

    def _against_base(self, related: Related, plan: Plan, links: Links, data: Lists) -> Related:
        if plan.output == "data" and self._data is not None:
            before, after = (
                lists.get(related.language, {}).get(related.post.path, []) for lists in (self._data, data)
            )
        elif plan.output != "data" and related.file in self._posts:
            before = current_list(self._posts[related.file].values, plan.key) or []
            after = self._list((self._export.root / related.file).read_bytes()) or []
        else:
            return related
        described = [links.describe(entry, related.language) for entry in before]
        return replace(related, before=described, changed=before != after)
