"""Time prelims-action beside its peers, on any Hugo site. Needs Linux and the `test` extra."""

import argparse
import os
from pathlib import Path

from benchmarks.speed.rows import Bench

PARTS = ("embedding", "longest", "runs", "large", "largest", "cold")


def line(row):
    cells = [
        row.work,
        f"{row.ours.seconds:.2f} s",
        f"{row.ours.peak_mb:,.0f} MB",
        row.peer,
        "",
        "",
        "",
        row.remark,
    ]
    if row.theirs:
        ratio = row.theirs.seconds / row.ours.seconds
        cells[4:7] = f"{row.theirs.seconds:.2f} s", f"{row.theirs.peak_mb:,.0f} MB", f"**{ratio:.1f}×**"
    return f"| {' | '.join(cells)} |"


def plot(rows, file):
    from matplotlib.figure import Figure

    rows = [row for row in reversed(rows) if row.theirs]
    figure = Figure((10, 0.9 + 0.36 * len(rows)), layout="constrained")
    labels = [f"{row.work} ({row.peer})" for row in rows]
    titles = {"seconds": "Times as fast as the peer", "peak_mb": "Peer's peak memory over ours"}
    for axes, (field, title) in zip(figure.subplots(1, 2, sharey=True), titles.items(), strict=True):
        ratios = [getattr(row.theirs, field) / getattr(row.ours, field) for row in rows]
        axes.bar_label(axes.barh(labels, ratios, color="#3b6ea5"), fmt="%.1f×", padding=3)
        axes.axvline(1, color="#444", linewidth=0.8, linestyle=":")
        axes.set(title=title, xlim=(0, max(ratios) * 1.2))
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, dpi=110)


parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
parser.add_argument("site", type=Path)
parser.add_argument(
    "--work", type=Path, default=Path("build/benchmarks"), help="kept between runs; about 6 GB"
)
parser.add_argument("--only", choices=PARTS, action="append")
parser.add_argument("--repeats", type=int, default=3)
parser.add_argument("--plot", type=Path, metavar="FILE.png")
arguments = parser.parse_args()

for name in (
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "PYTHONDONTWRITEBYTECODE",
):  # every tool runs as it ships
    os.environ.pop(name, None)
bench, measured = Bench(arguments.site.resolve(), arguments.work.resolve(), arguments.repeats), []
print("| Work | Ours | Peak | Peer | Theirs | Peak | Speed | |\n|---|--:|--:|---|--:|--:|--:|---|")
for part in arguments.only or PARTS:
    for result in getattr(bench, part)():
        measured.append(result)
        print(line(result), flush=True)
if arguments.plot:
    plot(measured, arguments.plot)
