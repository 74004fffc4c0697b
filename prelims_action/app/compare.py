"""`prelims-action compare`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from prelims_action.app import evaluating
from prelims_action.app.measuring import require_eval_extra
from prelims_action.app.options import site_argument
from prelims_action.errors import PrelimsError
from prelims_action.evaluation.reports.rendering.document import Callout, Section

if TYPE_CHECKING:
    from prelims_action.evaluation.assessment import Method
    from prelims_action.evaluation.loaded import LoadedSite
    from prelims_action.evaluation.study import Comparison


@click.command("compare")
@site_argument
@evaluating.variant_option
@click.option("--study", type=evaluating.INPUT_FILE, help="Run every comparison in this TOML file.")
@evaluating.judgments_option
@evaluating.ks_option
@evaluating.scoring_options
@evaluating.ranking_options
def command(
    site: Path,
    variants: tuple[str, ...],
    study: Path | None,
    judgments: Path | None,
    report: Path | None,
    html: Path | None,
    **flags: Any,
) -> None:
    """Say which of some variants gives SITE better lists. Each is compared with the first."""
    require_eval_extra()
    from prelims_action.evaluation.reports.whole import study_blocks
    from prelims_action.evaluation.study import Comparison, read_study
    from prelims_action.evaluation.variants import parse_variant, require_comparable

    if study and variants:
        raise PrelimsError("a study file has its own variants", "Give --study or --variant, not both.")
    comparisons = read_study(study) if study else [Comparison("", list(map(parse_variant, variants)))]
    require_comparable(comparisons[0].variants)
    comparisons = [replace(own, judgments=own.judgments or judgments) for own in comparisons]
    for kept in (study, *(own.judgments for own in comparisons)):
        evaluating.require_apart((report, html), kept)
    loaded, method = evaluating.load_site(site, flags)
    title = f"Related posts of {loaded.site.root.name}, compared"
    if not study:
        section, _, data = _compare(loaded, method, comparisons[0])
        evaluating.deliver(title, section.blocks, data, report, html)
        return
    done = [_attempt(loaded, method, own) for own in comparisons]
    parts = [data for _, _, data in done]
    blocks = study_blocks([(section, headline) for section, headline, _ in done])
    evaluating.deliver(title, blocks, {"comparisons": parts}, report, html)
    if failed := [part for part in parts if "error" in part]:
        raise PrelimsError(f"{len(failed)} of {len(parts)} comparisons could not be made", "See why above.")


#: A comparison's part of the report, its answer in one line, and its JSON.
_Outcome = tuple[Section, str, dict[str, Any]]


def _compare(loaded: LoadedSite, method: Method, comparison: Comparison) -> _Outcome:
    from prelims_action.evaluation.evaluate import evaluate
    from prelims_action.evaluation.reports.whole import evaluation_blocks, evaluation_data

    own = replace(method, tag_keys=comparison.tag_keys or method.tag_keys)
    result = evaluate(loaded, comparison.variants, own, comparison.judgments, comparison.name)
    data = evaluation_data(result)
    return Section(result.title, list(evaluation_blocks(result))), data["answer"]["headline"], data


def _attempt(loaded: LoadedSite, method: Method, comparison: Comparison) -> _Outcome:
    """If one model fails to load, the other comparisons of the study are still made."""
    try:
        return _compare(loaded, method, comparison)
    except PrelimsError as error:
        name, why = comparison.name, f"This comparison failed: {error}"
        return Section(name, [Callout(why)]), why, {"title": name, "error": str(error)}
