import shutil

import pytest
from ruamel.yaml import YAML

from prelims_action import load_settings
from prelims_action.app.init import PARTIAL
from tests.support import EXAMPLE, ROOT, Blog, command, git, hugo

MODULE = ROOT / "prelims_action" / "hugo"


@pytest.fixture
def site(blog):
    (blog.root / "prelims.toml").unlink()
    blog.fill(1).fill(1, "notes").post("about").commit()
    return blog


def test_it_writes_three_files_and_says_what_is_left(site):
    before = site.snapshot()
    said = command("init", site.root).stdout
    assert site.snapshot().keys() - before.keys() == {
        ".github/workflows/prelims.yml",
        "prelims.toml",
        PARTIAL,
    }
    assert (
        site.read(".github/workflows/prelims.yml")
        == (ROOT / "examples/workflows/pull-request.yml").read_text()
    )
    assert load_settings(site.root).sections == ("notes", "posts")
    assert site.read(PARTIAL) == (EXAMPLE / PARTIAL).read_text() == (MODULE / PARTIAL).read_text()
    assert "Allow GitHub Actions to create and approve pull requests" in said
    assert '{{ partial "prelims/related.html" . }}' in said


def test_it_overwrites_nothing(site):
    for file in (".github/workflows/prelims.yml", "prelims.toml", PARTIAL):
        site.write(file, "# mine")
    before = site.snapshot()
    assert command("init", site.root).stdout.count("Kept") == 3
    assert site.snapshot() == before


def test_a_site_in_a_subfolder_of_a_clone_on_another_branch(tmp_path):
    origin = Blog(tmp_path / "origin").write("my site/hugo.toml", "").write("my site/content/posts/a.md", "A")
    origin.commit()
    git(origin.root, "branch", "-m", "live/site")
    git(tmp_path, "clone", origin.root, "clone")
    git(tmp_path / "clone", "switch", "-c", "main")
    command("init", "my site", "--action", "someone/fork@v2", cwd=tmp_path / "clone")
    workflow = YAML(typ="safe").load(tmp_path / "clone/.github/workflows/prelims-my-site.yml")
    step = workflow["jobs"]["related"]["steps"][-1]
    assert workflow["on"]["push"]["branches"] == ["live/site"]
    assert (step["uses"], step["with"]["site"]) == ("someone/fork@v2", "my site")


def test_outside_a_repository_nothing_is_written(blog):
    before = blog.snapshot()
    done = command("init", blog.root)
    assert (done.returncode, blog.snapshot()) == (2, before)
    assert "git init" in done.stderr


def test_the_module_translates_skips_missing_pages_and_is_silent_without_a_list(blog):
    shutil.copytree(MODULE, blog.root / "themes" / "prelims")
    blog.write("hugo.toml", 'defaultContentLanguage = "de"\n[[module.imports]]\npath = "prelims"')
    blog.write("layouts/single.html", '[{{ partial "prelims/related.html" . }}]')
    blog.post("posts/a", "recommendations: [/posts/gone.md, /posts/b.md, /posts/draft.md]")
    blog.post("posts/b").post("posts/draft", "draft: true")
    done = hugo(blog.root)
    assert done.returncode == 0, done.stderr
    page = blog.read("public/posts/a/index.html")
    assert ">Ähnliche Beiträge</h2>" in page
    assert page.count("<li>") == page.count('<a href="/posts/b/">b</a>') == 1
    assert blog.read("public/posts/b/index.html") == "[]"
