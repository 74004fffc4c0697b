"""The parts of a report about one pool."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from prelims_action.evaluation.reports.figures import listed, percent, quoted
from prelims_action.evaluation.reports.measures import measure_blocks
from prelims_action.evaluation.reports.plots import GREY, label
from prelims_action.evaluation.reports.rendering.document import Block, Callout, Plot, ReportTable, Section
from prelims_action.evaluation.reports.verdict import pool_verdict
from prelims_action.evaluation.results import PoolResult, Shape
from prelims_action.report.wording import count

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LOOK_ALIKES = 8


def pool_section(pool: PoolResult, k: int) -> Section:
    return Section(f"{pool.name}: {count(len(pool.posts), 'post')}", list(_blocks(pool, k)))


def lists_section(pool: PoolResult) -> Section:
    rows = []
    for post, lists in zip(pool.posts, zip(*pool.lists.values(), strict=True), strict=True):
        shared = set.intersection(*map(set, lists))
        cells = [
            "\n".join(f"{'•' if n in shared else '≠'} {pool.posts[n].title}" for n in own) for own in lists
        ]
        rows.append((len(shared) - max(map(len, lists)), [post.title, *cells]))
    rows.sort(key=lambda row: row[0])
    blocks: list[Block] = [ReportTable(["Post", *pool.lists], [cells for _, cells in rows], None)]
    if len(pool.lists) > 1:
        blocks.insert(0, "Posts whose lists differ most come first. ≠ marks a post that not every list has.")
    return Section(f"Each post's lists: {pool.name}", blocks, page_only=True)


def _blocks(pool: PoolResult, k: int) -> Iterator[Block]:
    yield from map(Callout, pool_verdict(pool, k))
    yield from _supply(pool)
    if pool.has_choice(k):
        yield from measure_blocks(pool.measures, k)
        if pool.saw_links:
            names = listed(map(quoted, pool.saw_links))
            yield f"{names} could see the words of your links, which makes links easier to find."
        yield Section("How the lists are spread", list(_spread(pool, k)), folded=True)
    yield Section("How long the posts are", list(_lengths(pool)), folded=True)


def _supply(pool: PoolResult) -> Iterator[str]:
    supply = pool.supply
    yield (
        f"{count(supply.tagged, 'tagged post')} ({supply.tagged / len(pool.posts):.0%}), with "
        f"{count(supply.tags, 'tag')} ({supply.used_once:,} used only once). Pairs of posts that share "
        f"a tag: {pool.same_tag_pairs:,}. Pairs in which one links to the other: {pool.linked_pairs:,}."
    )
    if alike := [" / ".join(group) for group in supply.look_alikes]:
        shown = alike if len(alike) <= _MOST_LOOK_ALIKES else [*alike[:_MOST_LOOK_ALIKES], "…"]
        yield f"These may be two spellings of one tag: {'; '.join(shown)}"


def _spread(pool: PoolResult, k: int) -> Iterator[Block]:
    compared = len(pool.lists) > 1

    def cells(shape: Shape) -> dict[str, str]:
        any_tag, hubs, changes = shape.any_tag, shape.hubs, shape.changes
        row = {
            "Variant": shape.variant,
            "List of": str(shape.k),
            "In no list": f"{hubs.unrecommended:,} ({hubs.unrecommended / len(pool.posts):.0%})",
            "Most lists": f"{hubs.highest:,}",
            "Top five": percent(hubs.top_5_share),
        }
        if pool.same_tag_pairs:
            row["Share a tag"] = f"{any_tag.hits:,}/{any_tag.scored:,}"
            row["Tag pairs listed"] = percent(any_tag.recall)
        if compared:
            row["Other posts"] = f"{changes.members:,}" if changes else ""
            row["Other order"] = f"{changes.order_only:,}" if changes else ""
        return row

    yield (
        "These figures describe the lists. They do not show which variant is better. In no list: posts that "
        "are never recommended. Most lists: how often the most recommended post is listed. Top five: the "
        "share of all places that the five most recommended posts take."
    )
    if pool.same_tag_pairs:
        yield (
            "Share a tag: of the places where both posts have tags, those where they share one. "
            "Tag pairs listed: of all pairs that share a tag, those in which one lists the other."
        )
    if compared:
        yield "Other posts, other order: the lists that differ in that way from those of the first variant."
    rows = list(map(cells, pool.shapes))
    yield ReportTable(list(rows[0]), [list(row.values()) for row in rows])

    def draw(axes: Axes) -> None:
        for shape in pool.shapes:
            if shape.k == k:
                axes.plot(shape.hubs.in_degrees, "o-", markersize=4, label=label(shape.variant))
        axes.set(xlabel="Number of lists that a post is in", ylabel="Posts", ylim=(0, None))
        axes.locator_params(integer=True)

    yield Plot(f"How often posts are recommended, with lists of {k}.", draw, 2.2)


def _lengths(pool: PoolResult) -> Iterator[Block]:
    short, median, long, longest = pool.length_percentiles.values()
    yield (
        f"Without markup, a typical post has {median:,} characters. "
        f"Four in five have {short:,} to {long:,}, and the longest has {longest:,}."
    )
    for max_chars, posts, share in dict.fromkeys(
        (cap.max_chars, cap.posts_cut, cap.text_cut) for cap in pool.caps.values()
    ):
        yield f"max_chars = {max_chars} cuts {count(posts, 'post')}, and {percent(share)} of all text."
    for name, own in pool.caps.items():
        if own.touched:
            yield f"The other max_chars of {quoted(name)} changes the text of {count(own.touched, 'post')}."
    lengths = [post.length for post in pool.posts]
    limits = {cap.max_chars for cap in pool.caps.values()}
    # A few very long posts would push all the others into the first bar.
    end = max(min(longest, 2 * long), 10)

    def draw(axes: Axes) -> None:
        axes.hist([min(length, end) for length in lengths], 20, range=(0, end), rwidth=0.9)
        for max_chars in sorted(limits):
            if max_chars <= end:
                axes.axvline(max_chars, color=GREY, linestyle="--", label=f"max_chars = {max_chars}")
        axes.set(xlabel="Characters", ylabel="Posts")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.locator_params(integer=True, nbins=5)

    note = " The last bar also holds all longer posts." if longest > end else ""
    yield Plot(f"Lengths of the posts.{note}", draw, 2)
