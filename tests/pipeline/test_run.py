"""A blog's life, through the library."""

import shutil
from datetime import UTC, datetime

import pytest

from prelims_action import PrelimsError
from tests.judge import judge
from tests.support import EXAMPLE, TOPICS, Blog, git


@pytest.mark.parametrize("output", ["front-matter", "data"])
def test_hugo_finds_no_fault_in_the_example(example, output):
    counts, faults = judge(example.root, "--output", output, "--min-score", "-1")
    assert faults == []
    assert counts == {"posts": 33, "lists by length": {3: 33}, "output": output}


def test_the_real_model_keeps_the_examples_lists_on_topic(granite, example):
    shutil.copy(EXAMPLE / "prelims.toml", example.root)
    plan = example.run()
    assert plan.recipes["posts"].name == granite
    bread = next(related for related in plan.lists if related.file == "content/posts/yudane-shokupan.ja.md")
    assert {"パン作り" in example.read(f"content{link.path}") for link in bread.after} == {True}


@pytest.mark.parametrize("ranking", ["hybrid", "cosine", "lexical"])
def test_a_second_run_needs_no_model_and_touches_nothing(blog, model, ranking):
    first = blog.fill().run(model=str(model), ranking=ranking)
    assert (first.posts, first.embedded, len(first.changed)) == (12, 12 * (ranking != "lexical"), 12)
    shutil.rmtree(model)
    (blog.root / "prelims.toml").unlink()
    times = {path: path.stat().st_mtime_ns for path in blog.root.rglob("*")}
    second = blog.run(ranking=ranking)
    assert (second.embedded, second.changed) == (0, [])
    assert times == {path: path.stat().st_mtime_ns for path in blog.root.rglob("*")}


def test_only_new_text_is_embedded(blog):
    blog.fill().run()
    blog.write("content/posts/bike-0.md", blog.read("content/posts/bike-0.md") + "More.")
    blog.write("content/posts/bike-1.md", blog.read("content/posts/bike-1.md").replace("[bike]", "[cycle]"))
    blog.write("content/posts/bike-2.md", blog.read("content/posts/bike-2.md").replace("\n", "\r\n"))
    (blog.root / "content/posts/bread-0.md").rename(blog.root / "content/posts/Bread-0.md")
    plan = blog.run()
    assert plan.embedded == 1
    assert plan.changes.edited == ["content/posts/bike-0.md"]
    assert plan.changes.renamed == {"content/posts/Bread-0.md": "content/posts/bread-0.md"}
    assert "/posts/bread-0.md" not in blog.all_text()
    assert "/posts/Bread-0.md" in blog.related("posts/bread-1")
    assert blog.run(reembed=True).embedded == 12


@pytest.mark.parametrize("output", ["front-matter", "data"])
@pytest.mark.parametrize("front", [None, "draft: true", "expiryDate: 2020-01-01", "build: {list: never}"])
def test_a_withdrawn_post_leaves_every_list_and_the_store(blog, front, output):
    blog.fill().run(output=output)
    blog.post("posts/bread-0", front) if front else (blog.root / "content/posts/bread-0.md").unlink()
    assert blog.run().changes.deleted == ["content/posts/bread-0.md"]
    assert "bread-0.md" not in blog.all_text()
    assert b"".join(blog.snapshot(".prelims/vectors").values()).count(b"\n") == 11


def test_a_near_copy_that_is_a_draft_is_never_seen(blog):
    blog.fill().post("posts/secret", "draft: true", TOPICS["bread"] + " on bread-0.")
    plan = blog.run()
    assert plan.embedded == 12
    assert "secret.md" not in blog.all_text()
    assert [(skipped.file, skipped.unpublished) for skipped in plan.skipped] == [
        ("content/posts/secret.md", True)
    ]


def test_a_post_joins_when_its_date_comes(blog):
    blog.fill().post("posts/bread-9", "date: 2100-01-01")
    assert blog.run().posts == 12
    assert blog.run(now=datetime(2100, 1, 2, tzinfo=UTC)).embedded == 1


def test_a_clone_embeds_nothing_and_a_fresh_run_agrees(blog, tmp_path):
    blog.fill().commit()
    git(tmp_path, "clone", blog.root, "fresh")
    blog.run()
    blog.commit()
    git(tmp_path, "clone", "-c", "core.autocrlf=true", blog.root, "clone")
    plan = Blog(tmp_path / "clone").run()
    assert (plan.embedded, plan.changed, git(tmp_path / "clone", "status", "--short")) == (0, [], "")
    Blog(tmp_path / "fresh").run()
    assert Blog(tmp_path / "fresh").snapshot() == blog.snapshot()


def test_gits_diff_is_reported_without_drafts(blog):
    blog.fill().run()
    before = blog.commit()
    git(blog.root, "mv", "content/posts/bike-0.md", "content/posts/moved.md")
    git(blog.root, "rm", "content/posts/garden-0.md")
    blog.post("posts/secret", "draft: true").commit()
    blog.post("posts/new", body="Another thing entirely").post("posts/bread-1", "tags: [other]")
    changes = blog.run(since=before).changes
    assert (changes.since, changes.added, changes.edited) == (
        before,
        ["content/posts/new.md"],
        ["content/posts/bread-1.md"],
    )
    assert changes.renamed == {"content/posts/moved.md": "content/posts/bike-0.md"}
    assert changes.deleted == ["content/posts/garden-0.md"]
    assert blog.run(since="0" * 40).changes.since == "store"


def test_pools_are_by_language_and_section(blog):
    blog.write("hugo.toml", "[languages.en]\n[languages.fr]").fill(1).fill(1, "notes").post("about")
    plan = blog.post("posts/bike-0.fr").post("posts/pain.fr").run()
    assert plan.pools == {("en", "notes+posts"): 6, ("fr", "posts"): 2}
    plan = blog.run(join=["none"])
    assert plan.warnings == []
    assert plan.pools == {("en", "notes"): 3, ("en", "posts"): 3, ("fr", "posts"): 2}
    assert blog.related("posts/pain.fr") == ["/posts/bike-0.fr.md"]
    assert blog.related("about") is None
    assert "--section /" in plan.notes[0]
    blog.post("notes/bread-0", body=TOPICS["bread"])  # no longer a copy
    assert blog.run(join=["posts+notes"], sections=["notes"]).pools[("en", "notes+posts")] == 6
    assert "/posts/bread-0.md" in blog.related("notes/bread-0")
    assert blog.run(sections=["/"]).pools == {("en", "/"): 1}


def test_main_sections_are_the_default_and_a_flat_site_is_all_posts(blog, tmp_path):
    blog.write("hugo.toml", 'params.mainSections = ["Notes"]').fill(1).fill(1, "notes")
    assert blog.run().pools == {("en", "notes"): 3}
    flat = Blog(tmp_path / "flat").write("config.yaml", "").configure().post("a").post("b")
    assert flat.run().pools == {("en", "/"): 2}


@pytest.mark.parametrize("output", ["front-matter", "data"])
def test_a_run_on_one_section_keeps_the_others(blog, output):
    blog.configure('join = "none"').fill(2).post("notes/a").post("notes/b").run(output=output)
    before = blog.snapshot()
    assert blog.run(sections=["notes"]).changes.deleted == []
    assert blog.snapshot() == before


def test_a_new_recipe_embeds_everything_and_is_kept(blog):
    blog.fill(1).post("notes/a").post("notes/b").run()
    plan = blog.run(sections=["posts"], pooling="cls")
    assert (plan.embedded, plan.recipe_changed) == (3, True)
    plan = blog.run()
    assert (plan.embedded, plan.recipes["posts"].pooling, plan.recipes["notes"].pooling) == (0, "cls", "mean")


def test_a_file_in_two_languages_lists_only_what_both_have(blog):
    mounts = [("content/en", "en"), ("content/en", "fr"), ("content/extra", "en")]
    config = "".join(
        f'[[module.mounts]]\nsource = "{s}"\ntarget = "content"\nlang = "{x}"\n' for s, x in mounts
    )
    blog.write("hugo.toml", f"[languages.en]\n[languages.fr]\n{config}")
    blog.post("en/p/bread-0").post("en/p/bike-0").post("extra/p/bread-1").run()
    assert blog.related("en/p/bread-0") == ["/p/bike-0.md"]
    assert len(blog.related("extra/p/bread-1")) == 2
    assert judge(blog.root)[1] == []


def test_a_site_dated_by_git_gets_a_data_file(blog):
    blog.write("hugo.toml", "enableGitInfo = true").fill(1)
    before = blog.snapshot("content")
    assert blog.run().files == ["data/prelims/related.json"]
    assert blog.snapshot("content") == before
    assert blog.run().changed == []
    blog.run(output="front-matter")
    assert blog.snapshot("data") == {}
    assert len(blog.related("posts/bike-0")) == 2


@pytest.mark.parametrize("ranking", ["hybrid", "cosine", "lexical"])
def test_odd_posts_get_right_lists(blog, ranking):
    blog.post("p/a").run(ranking=ranking)
    assert blog.related("p/a") == []
    blog.write("content/p/copy.md", blog.read("content/p/a.md"))
    blog.post("p/photo", body="![](me.jpg)").post("p/empty", body=" ").write(
        "content/p/bare.md", "![](a.png)"
    )
    plan = blog.run(ranking=ranking)
    assert blog.related("p/a") == ["/p/photo.md"]
    assert blog.related("p/photo") == ["/p/a.md"]
    assert [skipped.reason for skipped in plan.skipped] == [
        "it has no front matter and no title",
        "its body is empty",
    ]


def test_one_bad_file_is_a_warning_and_is_not_recommended(blog):
    blog.fill(1).write("content/posts/open.md", "---\ntitle: T\nText")
    blog.post("posts/mine", "recommendations: Read Dune").post("posts/locked")
    (blog.root / "content/posts/locked.md").chmod(0o444)
    before = blog.snapshot("content")
    plan = blog.run()
    causes = {warning.file.removeprefix("content/posts/"): warning.cause for warning in plan.warnings}
    for name, cause in {
        "open.md": "never closed",
        "mine.md": "left alone",
        "locked.md": "read-only",
    }.items():
        assert cause in causes[name]
        assert blog.read(f"content/posts/{name}").encode() == before[f"content/posts/{name}"]
    assert len(plan.changed) == 3
    assert "open.md" not in blog.all_text()


def test_no_site_and_no_posts_are_errors(blog):
    with pytest.raises(PrelimsError, match="no Hugo site here"):
        Blog(blog.root / "nowhere").run()
    with pytest.raises(PrelimsError, match=r"no published post .*draft"):
        blog.post("p/a", "draft: true").run()
    assert not (blog.root / ".prelims").exists()


def test_the_last_post_can_be_withdrawn(blog):
    blog.post("p/a").run()
    assert blog.post("p/a", "draft: true").run().posts == 0
    assert "a.md" not in blog.all_text()


def test_a_dry_run_writes_nothing(blog):
    before = blog.fill(1).snapshot()
    assert len(blog.run(dry_run=True).changed) == 3
    assert blog.snapshot() == before


@pytest.mark.parametrize("main", ['mainSections = ["posts"]', ""])
def test_a_language_folder_inside_another_gets_its_own_lists(blog, main):
    blog.write("hugo.toml", f'{main}\n[languages.en]\n[languages.fr]\ncontentDir = "content/fr"')
    blog.fill(1).fill(1, "fr/posts").run()
    assert sorted(blog.related("fr/posts/bike-0")) == ["/posts/bread-0.md", "/posts/garden-0.md"]


def test_a_plus_may_stand_in_a_sections_name(blog):
    blog.fill(1, "c++").post("c/a").configure('[section."c++"]\ntop_k = 1').run()
    assert len(blog.related("c++/bike-0")) == 1
    assert blog.run(join=["c+++c"]).pools == {("en", "c+c++"): 4}
