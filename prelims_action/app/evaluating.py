"""What `eval`, `compare` and `judge` share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from prelims_action.app.measuring import bootstrap_options, echo_report, html_option
from prelims_action.app.options import (
    report_option,
    setting_options,
    settings_from,
    write_json,
)
from prelims_action.app.progress import show_progress
from prelims_action.errors import PrelimsError
from prelims_action.evaluation.reports.rendering.document import Block
from prelims_action.evaluation.reports.rendering.page import write_page
from prelims_action.evaluation.variants import VARIANT_SETTINGS
from prelims_action.pipeline.read import read_site

if TYPE_CHECKING:
    from prelims_action.evaluation.assessment import Method
    from prelims_action.evaluation.loaded import LoadedSite

#: The settings that change the scores. Pins, blocks and other rules come after the ranking that is measured.
_MEASURED = (*VARIANT_SETTINGS, "sections", "join", "ignore", "top_k")
ranking_options = setting_options(*_MEASURED, "config", "output", "key")

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

variant_option = click.option(
    "--variant",
    "variants",
    multiple=True,
    metavar="KEY=VALUE[,...]",
    help="Settings to change, vectors=FILE.npz, lists=current, or default for no change. Repeatable.",
)
judgments_option = click.option(
    "--judgments", type=INPUT_FILE, help="Also score against a file from judge, or answers from elsewhere."
)
ks_option = click.option(
    "--k",
    "ks",
    multiple=True,
    type=click.IntRange(1, 50),
    help="Lengths of list. Repeatable.  [default: 3, 5, 10]",
)


def scoring_options[Command: Callable[..., Any]](command: Command) -> Command:
    help = "A front-matter key that holds tags. Repeatable.  [default: tags, categories]"
    tag_keys = click.option("--tag-key", "tag_keys", multiple=True, metavar="KEY", help=help)
    return tag_keys(bootstrap_options(report_option(html_option(command))))


def load_site(site: Path, flags: dict[str, Any]) -> tuple[LoadedSite, Method]:
    """`flags` are the settings, and the options of the method."""
    from prelims_action.evaluation.assessment import Method
    from prelims_action.evaluation.loaded import LoadedSite
    from prelims_action.evaluation.statistics import Bootstrap

    ks, tag_keys = flags.pop("ks", ()) or Method.more_ks, flags.pop("tag_keys") or Method.tag_keys
    bootstrap = Bootstrap(flags.pop("resamples"), flags.pop("seed"))
    read = read_site(site, settings_from(site, flags))
    given = {name: getattr(read.settings, name) for name in _MEASURED if flags.get(name) not in (None, ())}
    return LoadedSite(read, show_progress), Method(read.settings.top_k, ks, tag_keys, bootstrap, given)


def require_apart(outputs: Iterable[Path | None], kept: Path | None) -> None:
    for output in outputs:
        if output and kept and output.resolve() == kept.resolve():
            raise PrelimsError("the report would replace this file", "Name another one.", file=str(output))


def deliver(title: str, blocks: Iterable[Block], data: Any, report: Path | None, html: Path | None) -> None:
    blocks = list(blocks)
    write_json(report, data)
    write_page(html, title, blocks)
    echo_report(blocks)
