"""Plots as SVG, and the kinds that several reports draw."""

import io
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from prelims_action.report.document import Plot
from prelims_action.report.wording import inert

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from prelims_action.evaluation.statistics import Estimate

#: Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_WIDTH = 8
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # the browser sets the text, so every script shows
    "svg.hashsalt": "prelims",  # the same plot gives the same bytes
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


def svg(plot: Plot) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    data = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure((_WIDTH, plot.height), layout="constrained")
        axes = figure.subplots()
        axes.set_prop_cycle(color=COLOURS)
        plot.draw(axes)
        figure.savefig(data, format="svg", metadata={"Date": None, "Creator": None})
    return data.getvalue()


def label(name: str, most: int = 45) -> str:
    """A user's text, fit for a plot. In a legend, matplotlib would drop one that starts with `_`."""
    return " " * name.startswith("_") + inert(name if len(name) <= most else f"…{name[1 - most :]}")


def interval_plot(
    caption: str,
    rows: Sequence[str],
    series: Mapping[str, Sequence["Estimate | None"]],
    *,
    axis: str = "",
    line_at: float | None = None,
) -> Plot:
    """In each row, a dot and its interval for each series."""

    def draw(axes: "Axes") -> None:
        for n, (name, estimates) in enumerate(series.items()):
            shift, colour = (n - (len(series) - 1) / 2) * 0.7 / len(series), COLOURS[n % len(COLOURS)]
            known = {row + shift: estimate for row, estimate in enumerate(estimates) if estimate}
            if known:
                axes.plot(
                    [e.value for e in known.values()], list(known), "o", color=colour, label=label(name)
                )
            for y, estimate in known.items():
                if estimate.low is not None and estimate.high is not None:
                    axes.hlines(y, estimate.low, estimate.high, color=colour)
        if line_at is not None:
            axes.axvline(line_at, color="#59636e", linewidth=0.8)
        axes.set_yticks(range(len(rows)), list(map(label, rows)))
        axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=axis)
        axes.grid(axis="x", color="#e4e8ec")
        axes.set_axisbelow(True)
        if len(series) > 1:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return Plot(caption, draw, 0.8 + len(rows) * (0.16 + 0.13 * len(series)))
