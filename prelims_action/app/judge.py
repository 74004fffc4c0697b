"""`prelims-action judge`."""

import tempfile
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from prelims_action.app import evaluating
from prelims_action.app.measuring import require_eval_extra
from prelims_action.app.options import echo_lines, site_argument
from prelims_action.errors import PrelimsError
from prelims_action.files import digest
from prelims_action.report.wording import count, inert

if TYPE_CHECKING:
    from prelims_action.evaluation.assessment import Method
    from prelims_action.evaluation.judging.questionnaire import Questionnaire
    from prelims_action.evaluation.judging.records import Judgments
    from prelims_action.evaluation.loaded import LoadedSite


@click.command("judge", short_help="Judge the lists of two variants in your browser.")
@site_argument
@evaluating.variant_option
@click.option(
    "--judgments",
    "file",
    default="judgments.json",
    type=click.Path(dir_okay=False, path_type=Path),
    show_default=True,
    help="Where the answers are kept. If it exists, judging goes on where it stopped.",
)
@click.option(
    "--sample", default=60, type=click.IntRange(1), show_default=True, help="The size of the random sample."
)
@click.option("--port", default=0, type=click.IntRange(0, 65535), help="On 127.0.0.1.  [default: a free one]")
@click.option("--open", "browse", is_flag=True, help="Open the page in your browser.")
@click.option("--score", is_flag=True, help="Serve no page, and score the answers so far.")
@click.option("--block", is_flag=True, help="Serve no page, and block the posts that you judged unrelated.")
@evaluating.scoring_options
@evaluating.ranking_options
def command(
    site: Path,
    variants: tuple[str, ...],
    file: Path,
    sample: int,
    port: int,
    browse: bool,
    score: bool,
    block: bool,
    report: Path | None,
    html: Path | None,
    **flags: Any,
) -> None:
    """Judge the lists of two variants in your browser, without knowing which variant listed what."""
    require_eval_extra()
    from prelims_action.evaluation.judging.questionnaire import Questionnaire

    evaluating.require_apart((report, html), file)
    loaded, method = evaluating.load_site(site, flags)
    # A report holds the scores, which could sway a person who is still judging.
    scores = score or report or html
    if block:
        _block(loaded, file)
    if scores:
        _score(loaded, method, file, report, html)
    if block or scores:
        return
    with _alone(file):
        judgments = _resume(file, variants) if file.exists() else _start(loaded, method, variants, sample)
        questionnaire = Questionnaire(judgments, file.resolve(), loaded.pools)
        judgments.save(file.resolve())
        drawn = questionnaire.progress().sample
        echo_lines([f"The first {drawn:,} posts are a random sample. You get the result after those."])
        _serve(questionnaire, port, browse, lambda: report_page(loaded, method, file))
    progress = questionnaire.progress()
    echo_lines(["", f"{sum(progress.done):,} of {len(progress.done):,} are judged."])
    if progress.sample_done:
        _score(loaded, method, file, None, None)
    else:
        echo_lines(["Run the same command to go on, or add --score for the result so far."])


def _start(loaded: LoadedSite, method: Method, spelled: tuple[str, ...], sample: int) -> Judgments:
    from prelims_action.evaluation.judging.drawing import new_judgments
    from prelims_action.evaluation.variants import parse_variant, require_comparable

    variants = list(map(parse_variant, spelled))
    require_comparable(variants)
    if len(variants) > 2:
        fix = "Give two. compare --judgments can score any others against your answers."
        raise PrelimsError("the page shows two variants at a time", fix)
    return new_judgments(loaded, variants, method, sample)


def _resume(file: Path, spelled: tuple[str, ...]) -> Judgments:
    from prelims_action.evaluation.judging.records import read_judgments
    from prelims_action.evaluation.variants import parse_variant

    judgments = read_judgments(file)
    if spelled and {parse_variant(text).name for text in spelled} != set(judgments.variants):
        cause = f"it holds the judging of {' and '.join(map(repr, judgments.variants))}"
        fix = "Leave --variant out to go on with it, or name a new file with --judgments."
        raise PrelimsError(cause, fix, file=str(file))
    return judgments


def _serve(questionnaire: Questionnaire, port: int, browse: bool, report: Callable[[], str]) -> None:
    from prelims_action.evaluation.judging.server import JudgingServer

    with JudgingServer(questionnaire, port, report) as server, suppress(KeyboardInterrupt):
        echo_lines(
            [
                f"Open {server.url}",
                "The address is new each time, so a page that is still open no longer works.",
                "Each answer is saved at once. Stop with Ctrl-C.",
            ]
        )
        if browse:
            webbrowser.open(server.url)
        server.serve_forever()


def report_page(loaded: LoadedSite, method: Method, file: Path) -> str:
    from prelims_action.evaluation.evaluate import evaluate_shown
    from prelims_action.evaluation.reports.rendering.page import page
    from prelims_action.evaluation.reports.whole import judgment_blocks

    result = evaluate_shown(loaded, method, file)
    return page(f"Judgments on {result.title}", judgment_blocks(result, _offer(loaded, file)))


def _score(loaded: LoadedSite, method: Method, file: Path, report: Path | None, html: Path | None) -> None:
    from prelims_action.evaluation.evaluate import evaluate_shown
    from prelims_action.evaluation.reports.whole import evaluation_data, judgment_blocks

    result = evaluate_shown(loaded, method, file)
    evaluating.deliver(
        f"Judgments on {result.title}",
        judgment_blocks(result, _offer(loaded, file)),
        evaluation_data(result),
        report,
        html,
    )


def _offer(loaded: LoadedSite, file: Path) -> str:
    from prelims_action.evaluation.judging.blocks import NewBlocks

    if not (blocks := NewBlocks(loaded, file)).count:
        return ""
    return (
        "To keep the posts that you judged unrelated out of those lists, run the same judge command with "
        f"--block. It adds {count(blocks.count, 'block')} to {blocks.file}."
    )


def _block(loaded: LoadedSite, file: Path) -> None:
    from prelims_action.evaluation.judging.blocks import NewBlocks

    blocks = NewBlocks(loaded, file)
    blocks.write()
    added = f"Added {count(blocks.count, 'block')} to {blocks.file}. The next run updates the lists."
    echo_lines([inert(added) if blocks.count else "There is nothing new to block."])


@contextmanager
def _alone(file: Path) -> Iterator[None]:
    """Two pages on one file would each save over the other's answers."""
    from filelock import FileLock, Timeout

    lock = FileLock(Path(tempfile.gettempdir()) / f"prelims-action-{digest(str(file.resolve()))}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise PrelimsError(
            "another judge command has it open", "Stop that one first.", file=str(file)
        ) from error
    try:
        yield
    finally:
        lock.release()
