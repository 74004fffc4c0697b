"""`prelims-action explain`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from prelims_action.app.options import (
    echo_lines,
    setting_options,
    settings_from,
    site_argument,
)
from prelims_action.app.progress import show_progress
from prelims_action.pipeline.explain import explain
from prelims_action.pipeline.survey import Survey
from prelims_action.report.terminal import explanation_lines


@click.command("explain")
@click.argument("post")
@site_argument
@setting_options()
@click.option("--candidates", default=10, type=click.IntRange(1), show_default=True, help="How many to show.")
def command(post: str, site: Path, candidates: int, **flags: Any) -> None:
    """Say why POST is or is not a post, what text stands for it, and how its list came about."""
    survey = partial(Survey, site, settings_from(site, flags), progress=show_progress)
    echo_lines(explanation_lines(explain(survey, post, candidates)))
