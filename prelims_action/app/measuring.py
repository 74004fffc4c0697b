"""What the commands that measure share."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any

import click

from prelims_action.app.options import echo_lines, file_option
from prelims_action.errors import PrelimsError
from prelims_action.evaluation.reports.rendering.document import Block, Callout
from prelims_action.evaluation.reports.rendering.text import text_lines

#: About the height of a terminal.
_SCREEN_LINES = 24
html_option = file_option("--html", "Also write the report, with plots, to this HTML file.")


def bootstrap_options[Command: Callable[..., Any]](command: Command) -> Command:
    command = click.option(
        "--seed", default=0, type=click.IntRange(0), show_default=True, help="For everything drawn at random."
    )(command)
    return click.option(
        "--resamples",
        default=1000,
        type=click.IntRange(100, 100_000),
        show_default=True,
        help="How many resamples are drawn to find the range of a score.",
    )(command)


def echo_report(blocks: Sequence[Block]) -> None:
    """The answer is at the top of a report. If it would scroll out of sight, it is repeated at the end."""
    lines = list(text_lines(blocks))
    if len(lines) > _SCREEN_LINES and isinstance(blocks[0], Callout):
        lines += text_lines(["", blocks[0], "The top of this report says more."])
    echo_lines(lines)


def require_eval_extra() -> None:
    """Call it before importing anything that computes statistics or draws."""
    if missing := [name for name in ("scipy", "matplotlib", "tabulate") if not find_spec(name)]:
        raise PrelimsError(
            f"measuring needs {', '.join(missing)}, which a plain install leaves out",
            'Install the extra: in a clone of prelims-action, run pip install ".[eval]".',
        )
