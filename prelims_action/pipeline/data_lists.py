"""The data file's part in a plan."""

from prelims_action.errors import PrelimsError
from prelims_action.files import require_inside
from prelims_action.pipeline.held import Held
from prelims_action.pipeline.plan import Plan
from prelims_action.pipeline.survey import Survey
from prelims_action.site.datafile import Lists, data_file, dump_lists


def plan_data_file(plan: Plan, survey: Survey, held: Held, new: Lists) -> None:
    """The file is to hold the `new` lists, and other sections' less whatever is no longer published."""
    lists = {language: dict(posts) for language, posts in new.items()}
    for language, posts in (held.data or {}).items():
        for path, entries in posts.items():
            entry = survey.scan.find(path, language)
            if entry and entry.status == "listed" and survey.is_elsewhere(entry):
                lists.setdefault(language, {})[path] = held.links.alive(entries, language)
    if held.data is not None and dump_lists(lists) == dump_lists(held.data):
        return
    file = data_file(survey.config)
    require_inside(file, survey.root)
    plan.data = file.relative_to(survey.root).as_posix(), dump_lists(lists)
    if held.data is None:
        fix = "It is written afresh; if you run on single sections, run on the others too."
        plan.warnings.append(PrelimsError("it is damaged or in conflict", fix, file=plan.data[0]))
