"""From ranked lists to a plan."""

import os
import stat
from pathlib import Path

from prelims_action.errors import PrelimsError
from prelims_action.files import require_inside
from prelims_action.pipeline.advice import advise, unused_settings
from prelims_action.pipeline.changes import Changes
from prelims_action.pipeline.data_lists import plan_data_file
from prelims_action.pipeline.held import Held
from prelims_action.pipeline.links import link_to
from prelims_action.pipeline.ownership import mark, owner
from prelims_action.pipeline.plan import Edit, Plan, Related
from prelims_action.pipeline.pool import Pool
from prelims_action.pipeline.scan import Entry, Post
from prelims_action.pipeline.survey import Survey
from prelims_action.pipeline.texts import method_of
from prelims_action.site.content import Source
from prelims_action.site.datafile import Lists
from prelims_action.site.frontmatter.document import Document, read_document
from prelims_action.site.frontmatter.edit import current_list, with_list
from prelims_action.store.manifest import Manifest
from prelims_action.store.store import Mark, Record


def make_plan(survey: Survey, diff: Changes | None) -> Plan:
    with survey.meter.stage("rank"):
        held = Held(survey, diff)
        ranked: list[tuple[Post, list[Source]]] = []
        warnings: list[PrelimsError] = []
        for posts in survey.scan.pools().values():
            pool = Pool(survey, posts)
            ranked += pool.lists(held.incumbents)
            warnings += pool.warnings
    with survey.meter.stage("plan"):
        planner = _Planner(survey, held, warnings)
        # A file that is several posts holds one list: its innermost mount's, or the default language's.
        default = survey.config.default_language.name
        for post, sources in sorted(
            ranked, key=lambda pair: (len(pair[0].source.path), pair[0].source.language != default)
        ):
            planner.add(post, [held.links.spell(source) for source in sources])
        return planner.finish()


def edited_document(root: Path, edit: Edit, key: str) -> tuple[Document, Document]:
    """The file as it is now, and with the edit made."""
    path = root / edit.file
    require_inside(path, root)
    document = read_document(path)
    if not path.stat().st_mode & stat.S_IWUSR or not os.access(path.parent, os.W_OK):
        raise PrelimsError("it is read-only, so its list is not written", "Make it and its folder writable.")
    if current_list(document.values, key) != edit.before:
        raise PrelimsError("its list was edited during this run, and is left as it is", "Run again.")
    return document, with_list(document, key, edit.after)


class _Planner:
    def __init__(self, survey: Survey, held: Held, warnings: list[PrelimsError]) -> None:
        self._survey, self._held, self.links, self._history = survey, held, held.links, held.history
        kept, chosen = self._history.others(), survey.recipes.chosen
        kept_files = {record.file for record in kept}
        groups = {
            survey.scope.group(e.source) for e in survey.scan.entries.values() if e.source.file in kept_files
        }
        stored = {
            group: recipe for group in groups | chosen.keys() if (recipe := survey.recipes.stored(group))
        }
        self._plan = Plan(
            output=survey.output,
            key=survey.settings.key,
            manifest=Manifest.of(stored | chosen or {"": survey.recipes.of("")}),
            recipes=chosen,
            recipe_changed=any(
                stored[group].id != chosen[group].id for group in stored.keys() & chosen.keys()
            ),
            changes=held.changes,
            embedded=survey.embedded,
            pools={name: len(posts) for name, posts in survey.scan.pools().items()},
            skipped=survey.scan.skipped,
            warnings=[*survey.store.warnings, *survey.scan.warnings, *warnings, *unused_settings(survey)],
            notes=[*survey.notes, *advise(survey)],
            records=kept,
        )
        self._data: Lists = {}
        self._marks: dict[str, tuple[tuple[Mark, ...], Mark | None]] = {}

    def add(self, post: Post, entries: list[str]) -> None:
        plan, source, current = self._plan, post.source, post.current
        ours = self._history.written(source.file, current)
        whose = owner(current, ours)
        if whose == "person":
            entries = self.links.alive(current or [], source.language)
            plan.edited_by_hand.append(source.file)
        if plan.output == "data":
            self._data.setdefault(source.language, {})[source.path] = entries
            self._show(source, post.title, self._held.entries(post) or [], entries)
            self._marks[source.file] = ours, mark(current or ()) if whose == "person" else None
        elif source.file not in self._marks:
            entries = self._edit(source, post.title, current, entries, post.foreign)
            plan.taken_over += whose == "nobody"
            self._marks[source.file] = (
                (ours, mark(entries)) if whose == "person" else ((mark(current or ()),), None)
            )
        facts = (source.file, source.language, post.fingerprint, method_of(post.recipe), *post.keys)
        plan.records.append(Record(*facts, plan.key.lower(), *self._marks[source.file]))

    def finish(self) -> Plan:
        plan = self._plan
        if plan.output != "data":
            for entry in {entry.source.file: entry for entry in self._history.abandoned()}.values():
                self._edit(entry.source, entry.title, entry.current, [], None)
            for entry in {entry.source.file: entry for entry in self._history.unattended()}.values():
                self._prune(entry)
        plan_data_file(plan, self._survey, self._held, self._data)
        plan.lists.sort(key=lambda related: (related.file, related.language))
        plan.edited_by_hand = sorted(set(plan.edited_by_hand))
        return plan

    def _prune(self, entry: Entry) -> None:
        """Entries spelled with a `link_base` are left, since this run may not know which one it was."""
        current = entry.current or []
        alive = self.links.alive(current, entry.source.language)
        if alive != current and not any(spelled.endswith("/") for spelled in current):
            self._edit(entry.source, entry.title, current, alive, None)

    def _edit(
        self,
        source: Source,
        title: str,
        current: list[str] | None,
        entries: list[str],
        foreign: PrelimsError | None,
    ) -> list[str]:
        """Plan the edit if it can be made. Returns the list that the file will hold."""
        try:
            if foreign:
                raise foreign
            if entries != (current or []):
                edit = Edit(source.file, current, entries)
                edited_document(self._survey.root, edit, self._plan.key)
                self._plan.edits.append(edit)
        except PrelimsError as error:
            self._plan.warnings.append(error.at(source.file))
            entries = current or []
        self._show(source, title, current or [], entries)
        return entries

    def _show(self, source: Source, title: str, before: list[str], after: list[str]) -> None:
        old, new = (
            [self.links.describe(entry, source.language) for entry in side] for side in (before, after)
        )
        self._plan.lists.append(
            Related(source.file, source.language, link_to(source, title), old, new, before != after)
        )
