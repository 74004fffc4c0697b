"""The plots that only `model bench` draws."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from prelims_action.evaluation.bench.bench import ModelResult
from prelims_action.evaluation.reports.plots import LIGHT_GREY, PERCENT, label
from prelims_action.evaluation.reports.rendering.document import Plot
from prelims_action.evaluation.reports.rendering.svg import COLOURS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_WITH_FIGURES = 7
_MARKERS = "osD^v"


def heat_map(result: ModelResult, languages: Sequence[str]) -> Plot:
    def draw(axes: Axes) -> None:
        cells = np.full((len(languages), len(languages)), np.nan)
        for direction in result.directions:
            row, column = languages.index(direction.source), languages.index(direction.target)
            cells[row, column] = r1 = direction.r1.value
            if len(languages) <= _MOST_WITH_FIGURES:
                axes.text(column, row, f"{r1:.0%}", ha="center", va="center", color="k" if r1 > 0.5 else "w")
        image = axes.imshow(cells, vmin=0, vmax=1, cmap="viridis", interpolation="none", aspect="auto")
        axes.figure.colorbar(image, label="R@1", format=PERCENT, location="top", aspect=30)
        names = [label(name, 15) for name in languages]
        crowded = len(names) > 4 or max(map(len, names)) > 5
        axes.set_xticks(range(len(names)), names, rotation=90 if crowded else 0)
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel="Looked for in", ylabel="Text in")

    return Plot(
        "How often the translation comes first, for each pair of languages. White: no translations.",
        draw,
        min(1.8 + 0.3 * len(languages), 6),
    )


def quality_against_speed(results: Sequence[ModelResult]) -> Plot:
    def draw(axes: Axes) -> None:
        speeds = [1 / result.cost.seconds_per_text for result in results if result.cost.seconds_per_text]
        for n, (result, speed) in enumerate(zip(results, speeds, strict=True)):
            colour, marker, r1 = COLOURS[n % len(COLOURS)], _MARKERS[n % len(_MARKERS)], result.r1
            axes.plot(speed, r1.value, marker, color=colour, label=label(result.model), clip_on=False)
            if r1.low is not None and r1.high is not None:
                axes.vlines(speed, r1.low, r1.high, color=colour)
        axes.set(xlim=(0, max(speeds) * 1.1), ylim=(0, 1), xlabel="Texts per second", ylabel="R@1")
        axes.yaxis.set_major_formatter(PERCENT)
        axes.grid(color=LIGHT_GREY)
        axes.set_axisbelow(True)

    return Plot("Quality against speed. Up and to the right is better.", draw)
