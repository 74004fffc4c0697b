"""From ranked lists to a plan."""

import os
import stat
from pathlib import Path

from prelims_action.errors import PrelimsError
from prelims_action.files import require_inside
from prelims_action.pipeline.advice import advise, unused_settings
from prelims_action.pipeline.changes import Changes
from prelims_action.pipeline.held import Held
from prelims_action.pipeline.links import link_to
from prelims_action.pipeline.ownership import mark, owner
from prelims_action.pipeline.plan import Edit, Plan, Related
from prelims_action.pipeline.pool import Pool
from prelims_action.pipeline.scan import Post
from prelims_action.pipeline.survey import Survey
from prelims_action.pipeline.texts import method_of
from prelims_action.site.content import Source
from prelims_action.site.datafile import Lists, data_file, dump_lists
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
        default = survey.config.default_language.name
        for post, sources in sorted(ranked, key=lambda pair: pair[0].source.language != default):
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
        self._file = data_file(survey.config)
        self._old_data = held.data
        self._data = self._data_to_keep()
        self._marks: dict[str, tuple[tuple[Mark, ...], Mark | None]] = {}

    def add(self, post: Post, entries: list[str]) -> None:
        source = post.source
        if self._plan.output == "data":
            self._data.setdefault(source.language, {})[source.path] = entries
            self._show(post, self._held.entries(post) or [], entries)
            self._marks[source.file] = self._history.written(post), None
        elif source.file not in self._marks:  # a file in several languages holds one list
            self._marks[source.file] = self._add_to_front_matter(post, entries)
        record = Record(
            source.file,
            source.language,
            post.fingerprint,
            method_of(post.recipe),
            *post.keys,
            *self._marks[source.file],
        )
        self._plan.records.append(record)

    def finish(self) -> Plan:
        plan, root = self._plan, self._survey.root
        if self._old_data is None or dump_lists(self._data) != dump_lists(self._old_data):
            require_inside(self._file, root)
            plan.data = self._file.relative_to(root).as_posix(), dump_lists(self._data)
        if self._old_data is None:
            fix = "It is written afresh; if you run on single sections, run on the others too."
            plan.warnings.append(
                PrelimsError("it is damaged or in conflict", fix, file=str(self._file.relative_to(root)))
            )
        plan.lists.sort(key=lambda related: (related.file, related.language))
        return plan

    def _add_to_front_matter(self, post: Post, entries: list[str]) -> tuple[tuple[Mark, ...], Mark | None]:
        """Returns what the post's record is to say of its list until an edit is made."""
        plan, current, ours = self._plan, post.current, self._history.written(post)
        whose = owner(current, ours)
        if whose == "person":
            entries = [
                entry for entry in current or () if not self.links.is_dead(entry, post.source.language)
            ]
            plan.edited_by_hand.append(post.source.file)
        try:
            if post.foreign:
                raise post.foreign
            if entries != (current or []):
                edit = Edit(post.source.file, current, entries)
                edited_document(self._survey.root, edit, plan.key)
                plan.edits.append(edit)
            plan.taken_over += whose == "nobody"
        except PrelimsError as error:
            plan.warnings.append(error.at(post.source.file))
            entries = current or []
        self._show(post, current or [], entries)
        return (ours, mark(entries)) if whose == "person" else ((mark(current or ()),), None)

    def _show(self, post: Post, before: list[str], after: list[str]) -> None:
        source = post.source
        old, new = (
            [self.links.describe(entry, source.language) for entry in side] for side in (before, after)
        )
        self._plan.lists.append(
            Related(source.file, source.language, link_to(source, post.title), old, new, before != after)
        )

    def _data_to_keep(self) -> Lists:
        """Other sections' lists, less whatever is no longer published."""
        kept: Lists = {}
        for language, posts in (self._old_data or {}).items():
            for path, entries in posts.items():
                entry = self._survey.scan.find(path, language)
                if entry and entry.status == "listed" and not self._survey.scope.includes(entry.source):
                    kept.setdefault(language, {})[path] = [
                        e for e in entries if not self.links.is_dead(e, language)
                    ]
        return kept
