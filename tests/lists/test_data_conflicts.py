"""The data file as git leaves it after a merge conflict."""

import random

import pytest

from prelims_action.errors import PrelimsError
from tests.lists.conftest import DataBlog
from tests.support import git

FILE, POST, PIN = "data/prelims/related.json", "posts/bread-0", "/posts/bike-0.md"


@pytest.fixture
def blog(blog):
    return DataBlog(blog.root).configure()


def merged(blog, on_each_branch, style="merge"):
    """Each branch adds posts and runs. Then `on_each_branch` may edit a list, which no run sees."""
    blog.fill().run()
    blog.commit()
    for branch in ("one", "two"):
        git(blog.root, "switch", "-c", branch, "main")
        blog.post(f"posts/bread-{branch}").run()
        on_each_branch(branch)
        blog.commit()
    git(blog.root, "-c", f"merge.conflictStyle={style}", "merge", "one", check=False)
    assert "<<<<<<<" in blog.read(FILE)
    return blog


@pytest.mark.parametrize("saved", [bytes, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")])
@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
def test_without_an_edit_it_is_written_again(blog, style, saved):
    merged(blog, lambda branch: None, style)
    plan = blog.write(FILE, saved((blog.root / FILE).read_bytes())).run()
    assert (["conflict" in warning.cause for warning in plan.warnings], blog.wishes()) == ([True], {})
    assert blog.related("posts/bread-one")
    assert blog.run().changed == []


def assert_stops(blog):
    before = blog.snapshot()
    with pytest.raises(PrelimsError, match=r"(?s)related.json.*merge conflict.*delete the file"):
        blog.run()
    assert blog.snapshot() == before


@pytest.mark.parametrize(("side", "flag"), [("one", "--theirs"), ("two", "--ours")])
@pytest.mark.parametrize("post", ["posts/garden-0", POST, "posts/bread-{}"])
def test_an_edit_on_either_side_stops_the_run_and_is_kept_by_the_advice(blog, side, flag, post):
    post = post.format(side)  # the first lies outside the conflict, and the last inside

    def edit(branch):
        if branch == side:
            blog.set_list(post, [PIN, *blog.related(post)])

    assert_stops(merged(blog, edit))
    git(blog.root, "checkout", flag, "--", FILE)
    blog.run()
    assert (blog.related(post)[0], blog.wishes()) == (PIN, {f"/{post}.md": {"pin": [PIN]}})


@pytest.mark.parametrize("removed", ["=======", ">>>>>>>"])
def test_a_half_resolved_conflict_stops_the_run_until_the_file_is_deleted(blog, removed):
    lines = merged(blog, lambda branch: None).read(FILE).splitlines(keepends=True)
    assert_stops(blog.write(FILE, "".join(line for line in lines if not line.startswith(removed))))
    (blog.root / FILE).unlink()
    assert blog.run().files == [FILE]


@pytest.mark.parametrize("seed", range(6))
def test_whatever_two_branches_did_no_edit_is_lost_and_none_is_made_up(blog, seed):
    dice, topics = random.Random(seed), ["bread", "bike", "garden"]
    edited = dice.choice(["one", "two", None])

    def live(branch):
        for step in range(dice.randint(1, 3)):
            blog.post(f"posts/{dice.choice(topics)}-{branch}{step}", f"date: 2020-0{dice.randint(1, 9)}-01")
            blog.run()
        if branch == edited:
            blog.set_list(POST, [PIN, *blog.related(POST)])

    merged(blog, live, dice.choice(["merge", "diff3"]))
    if edited:
        assert_stops(blog)
        return
    try:
        blog.run()
    except PrelimsError:  # git has mixed two lists
        assert_stops(blog)
        (blog.root / FILE).unlink()
        blog.run()
    assert blog.wishes() == {}
