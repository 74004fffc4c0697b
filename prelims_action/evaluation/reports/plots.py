"""The plot that several reports draw: scores with their intervals."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from prelims_action.evaluation.reports.rendering.document import Plot
from prelims_action.evaluation.reports.rendering.svg import COLOURS
from prelims_action.evaluation.statistics import Estimate
from prelims_action.report.wording import inert

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GREY, LIGHT_GREY = "#59636e", "#e4e8ec"
PERCENT = "{x:.0%}"


def label(name: str, most: int = 45) -> str:
    """A user's text, short enough for a plot."""
    short = inert(name if len(name) <= most else f"…{name[1 - most :]}")
    return f" {short}" if short.startswith("_") else short  # or matplotlib would leave it out of a legend


def interval_plot(
    caption: str,
    rows: Sequence[str],
    series: Mapping[str, Sequence[Estimate | None]],
    chances: Sequence[float | None],
) -> Plot:
    """In each row, a dot and its interval for each series, and a grey mark at the chance level."""

    def draw(axes: Axes) -> None:
        for n, (name, estimates) in enumerate(series.items()):
            shift, colour = (n - (len(series) - 1) / 2) * 0.7 / len(series), COLOURS[n % len(COLOURS)]
            known = {row + shift: estimate for row, estimate in enumerate(estimates) if estimate}
            values = [estimate.value for estimate in known.values()]
            axes.plot(values, list(known), "o", color=colour, label=label(name), clip_on=not values)
            for y, estimate in known.items():
                if estimate.low is not None and estimate.high is not None:
                    axes.hlines(y, estimate.low, estimate.high, color=colour)
        if levels := {row: chance for row, chance in enumerate(chances) if chance is not None}:
            axes.plot(list(levels.values()), list(levels), "|", color=GREY, ms=16, mew=2, label="By chance")
        axes.set_yticks(range(len(rows)), [textwrap.fill(label(row), 16) for row in rows])
        axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xticks=[0, 0.25, 0.5, 0.75, 1])
        axes.xaxis.set_major_formatter(PERCENT)
        axes.grid(axis="x", color=LIGHT_GREY)
        axes.set_axisbelow(True)

    return Plot(caption, draw, 0.7 + len(rows) * max(0.5, 0.2 + 0.13 * len(series)))
