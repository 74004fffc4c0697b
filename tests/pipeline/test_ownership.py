import json

import pytest

from prelims_action.pipeline.ownership import mark, owner
from prelims_action.site.frontmatter.document import read_document
from prelims_action.site.frontmatter.edit import with_list
from tests.support import git

MINE = ["/posts/garden-1/", "/posts/bike-1.md", "/tags/bread", "/about"]


def set_list(blog, name, entries):
    file = f"content/{name}.md"
    blog.write(file, with_list(read_document(blog.root / file), "recommendations", entries).data)


@pytest.fixture
def edited(blog):
    blog.fill().post("about").run()
    set_list(blog, "posts/bread-0", MINE)
    return blog


def test_an_edited_list_stays_until_its_key_is_deleted(edited):
    for reembed in (False, True, False):
        assert edited.run(reembed=reembed).edited_by_hand == ["content/posts/bread-0.md"]
        assert edited.related("posts/bread-0") == MINE
    assert edited.post("posts/bread-0").run().edited_by_hand == []
    assert len(edited.related("posts/bread-0")) == 3


def test_an_edited_list_loses_only_what_is_no_longer_published(edited):
    (edited.root / "content/posts/garden-1.md").unlink()
    edited.post("about", "draft: true").run()
    assert edited.related("posts/bread-0") == ["/posts/bike-1.md", "/tags/bread"]
    assert edited.run().edited_by_hand == ["content/posts/bread-0.md"]


def test_an_emptied_list_stays_empty(edited):
    set_list(edited, "posts/bread-0", [])
    edited.run()
    assert edited.related("posts/bread-0") == []


@pytest.mark.parametrize("rewritten", [False, True])
def test_an_edited_list_follows_its_post(edited, rewritten):
    if rewritten:
        edited.run()
    rename(edited, "posts/bread-0", "posts/moved", "More" * rewritten)
    edited.run()
    assert edited.related("posts/moved") == MINE


@pytest.mark.parametrize("spoil", ["draft: true\ntitle", "broken: [\ntitle"])
def test_an_edited_list_outlasts_a_spell_as_a_draft_or_a_typo(edited, spoil):
    text = edited.read("content/posts/bread-0.md")
    edited.write("content/posts/bread-0.md", text.replace("title", spoil)).run()
    edited.run()
    edited.write("content/posts/bread-0.md", text).run()
    assert edited.related("posts/bread-0") == MINE


def test_a_list_with_no_record_is_taken_over(blog):
    blog.fill().post("posts/bread-0", "recommendations: [/posts/bike-0/, /gone/]")
    plan = blog.run()
    assert plan.taken_over == 1
    assert [link.title for link in plan.lists[4].removed] == ["bike-0", None]
    assert blog.run().taken_over == 0


def test_a_line_by_line_merge_of_our_lists_is_ours():
    ours = (mark("xbc"), mark("aby"))
    assert owner(list("xby"), ours) == "us"
    assert owner(list("xbz"), ours) == owner(list("xy"), ours) == owner(list("bxc"), ours[:1]) == "person"


@pytest.mark.parametrize("side", ["--ours", "--theirs"])
@pytest.mark.parametrize("markers", [False, True])
def test_two_branches_merge_and_the_next_run_is_right(blog, markers, side):
    blog.fill(2).run()
    blog.commit()
    if markers:  # as GitHub merges: without the union driver
        blog.write(".git/info/attributes", "*.txt merge=text")
    for branch in ("one", "two"):
        git(blog.root, "switch", "-c", branch, "main")
        for n in range(1 + 5 * markers):
            blog.post(f"posts/bread-{branch}{n}")
        blog.run()
        blog.commit()
    git(blog.root, "merge", "one", check=False)
    conflicts = git(blog.root, "diff", "--name-only", "--diff-filter=U").split()
    assert any(file.startswith(".prelims") for file in conflicts) == markers
    git(blog.root, "checkout", side, "--", "content")
    plan = blog.run()
    assert (plan.embedded, plan.edited_by_hand, plan.warnings, plan.taken_over) == (0, [], [], 0)
    assert b"<<<<<<<" not in b"".join(blog.snapshot().values())
    assert blog.run().changed == []


def rename(blog, old, new, more=""):
    blog.write(f"content/{new}.md", blog.read(f"content/{old}.md") + more)
    (blog.root / f"content/{old}.md").unlink()


def test_an_edited_list_follows_a_post_that_it_names(edited):
    rename(edited, "posts/bike-1", "posts/cycle")
    edited.run()
    assert edited.related("posts/bread-0") == [MINE[0], "/posts/cycle.md", *MINE[2:]]


def test_an_edited_list_survives_a_rename_during_a_run_on_another_section(edited):
    edited.post("notes/a").run()
    rename(edited, "posts/bread-0", "posts/moved")
    edited.run(sections=["notes"])
    edited.run()
    assert edited.related("posts/moved") == MINE


def test_an_edited_list_may_be_edited_again_as_a_draft(edited):
    edited.post("posts/bread-0", "draft: true\nrecommendations: [/about]").run()
    edited.post("posts/bread-0", "recommendations: [/posts/bike-2.md]").run()
    assert edited.related("posts/bread-0") == ["/posts/bike-2.md"]


def test_a_list_a_body_and_a_name_may_change_at_once(blog):
    blog.fill().run()
    mine = [*blog.related("posts/bread-0"), "/posts/bike-0.md"]
    set_list(blog, "posts/bread-0", mine)
    rename(blog, "posts/bread-0", "posts/moved", "More")
    blog.run()
    assert blog.related("posts/moved") == mine


def test_another_key_and_back_changes_no_lists_owner(edited):
    edited.run()
    edited.run(key="related", top_k=2)
    edited.run(key="related", top_k=2)
    assert edited.run().edited_by_hand == ["content/posts/bread-0.md"]


def test_an_edited_list_is_carried_into_the_data_file(edited):
    edited.run(output="data")
    assert json.loads(edited.read("data/prelims/related.json"))["en"]["/posts/bread-0.md"] == MINE


def test_a_page_that_stops_being_a_post_loses_our_list_and_keeps_a_persons(edited):
    plan = edited.run(ignore=["bread-0", "bike-0"])
    assert (edited.related("posts/bike-0"), edited.related("posts/bread-0")) == ([], MINE)
    assert "content/posts/bike-0.md" in [related.file for related in plan.changed]
    edited.run()
    assert (len(edited.related("posts/bike-0")), edited.related("posts/bread-0")) == (3, MINE)


def test_a_section_that_is_not_chosen_loses_only_its_dead_entries(blog):
    blog.fill().fill(section="notes").run()
    withdrawn, deleted, kept = blog.related("notes/bike-1")
    set_list(blog, "notes/garden-3", [deleted])
    blog.post(withdrawn[1:-3], "draft: true")
    (blog.root / f"content{deleted}").unlink()
    blog.run(sections=["posts"])
    assert blog.related("notes/bike-1") == [kept]
    assert blog.related("notes/garden-3") == [deleted]
    assert blog.run(sections=["posts"]).edits == []
    blog.run()
    assert len(blog.related("notes/bike-1")) == 3


@pytest.mark.parametrize("change", [{"key": "related"}, {"output": "data"}])
def test_lists_that_are_left_behind_are_mentioned_once(blog, change):
    blog.fill().run()
    said = [any("no longer kept up" in note for note in blog.run(**change).notes) for _ in range(2)]
    assert said == [True, False]
