"""A run's report as lines of text. The summary comes last, so that it stays on the screen."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from click import style

from prelims_action.pipeline.plan import Link, Related
from prelims_action.pipeline.result import Result
from prelims_action.report.wording import RUNNERS_GB, count, headroom_mb, inert, what_changed, wish_notes

if TYPE_CHECKING:  # a skipped run imports this module, and must not import numpy
    from prelims_action.pipeline.explain import Explanation


def run_lines(result: Result) -> Iterator[str]:
    plan = result.plan
    for related in plan.changed:
        yield from _list_lines(related)
    if plan.changed:
        yield ""
    warned = {warning.file for warning in plan.warnings}
    for skipped in dict.fromkeys(plan.skipped):
        if skipped.file not in warned:
            yield style(inert(f"Skipped {skipped.file}: {skipped.reason}."), dim=True)
    for warning in dict.fromkeys(map(str, plan.warnings)):
        yield style("Warning: ", fg="yellow") + inert(warning)
    yield from map(inert, [*plan.notes, *wish_notes(plan)])
    if len(plan.pools) > 1 or any("+" in name or name == "*" for _, name in plan.pools):
        pools = (
            f"{'all sections' if name == '*' else name} ({language}, {size:,})"
            for (language, name), size in plan.pools.items()
        )
        yield inert(f"Posts recommend each other within: {'; '.join(pools)}.")
    if changes := what_changed(plan.changes):
        since = "the last run" if plan.changes.since == "store" else plan.changes.since[:10]
        yield f"Since {since}: {changes}."

    models = " and ".join(sorted({recipe.name for recipe in plan.recipes.values()}))
    embedded = f"{plan.embedded:,} embedded ({models})" if models else f"{plan.embedded:,} embedded"
    lists = f"{count(len(plan.changed), 'list')} {'changed' if result.applied else 'would change'}"
    where = f" in {plan.data_file}" if plan.output == "data" and plan.data_file in plan.files else ""
    summary = f"{count(plan.posts, 'post')}, {embedded}, {lists}{where}."
    yield style(inert(summary), bold=True)
    stages = ", ".join(f"{name} {seconds:.1f}" for name, seconds in result.stages.items())
    yield f"Time: {result.seconds:.1f} s ({stages})."
    peak = result.peak_memory_mb
    fits = [f"{'fits' if headroom_mb(peak, gb) >= 0 else 'exceeds'} {gb} GB" for gb in RUNNERS_GB]
    yield f"Peak memory: {peak:,.0f} MB ({', '.join(fits)})."


def _list_lines(related: Related) -> Iterator[str]:
    yield style(inert(f"{related.post.title}"), bold=True) + style(inert(f"  {related.file}"), dim=True)
    for sign, colour, links in (("+", "green", related.added), ("-", "red", related.removed)):
        yield from (style(inert(f"  {sign} {_name(link)}"), fg=colour) for link in links)
    yield from (inert(f"  ~ {_name(link)} (renamed)") for link in related.renamed)
    if not related.before and not related.after:
        yield "  no related posts"
    elif not related.added and not related.removed and not related.renamed:
        change = "with new paths" if related.before == related.after else "in another order"
        yield f"  the same posts, {change}"


def _name(link: Link) -> str:
    return link.title or f"{link.path} (not a published page)"


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    yield style(inert(explanation.file), bold=True)
    yield from map(inert, [explanation.verdict, *explanation.remarks])
    if explanation.text:
        yield style(f"\nText embedded ({count(len(explanation.text), 'character')})", bold=True)
        yield from (inert(f"  {line}") for line in explanation.text.split("\n"))
    if explanation.candidates:
        names = list(explanation.candidates[-1].scores)
        yield style(f"\nPlace {''.join(f'{name:>9}' for name in names)}  Candidate", bold=True)
        for c in explanation.candidates:
            scores = "".join(f"{c.scores[name]:9.3f}" if c.scores else " " * 9 for name in names)
            rules = f"  [{'; '.join(c.rules)}]" if c.rules else ""
            yield inert(f"{c.place or '':>5} {scores}  {_name(c.link)} ({c.link.path}){rules}")
            if c.shared:
                yield style(inert(f"{' ' * (len(scores) + 10)}shared: {', '.join(c.shared)}"), dim=True)
