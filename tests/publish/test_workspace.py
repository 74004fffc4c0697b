"""The committed tree goes in, and the workspace stays as it was."""

import json
import re
import shutil
import subprocess

import pytest

from prelims_action.files import cache_folder
from tests.publish.github import CREDENTIAL, TOKEN
from tests.support import TINY_MODEL, Blog, git


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_detached_dirty_workspace_with_hooks_and_credentials(runner, github, tmp_path):
    workspace = runner.checkout().post("posts/generated").post("posts/bread-0", body="Altered.")
    git(workspace.root, "checkout", "--detach")
    git(workspace.root, "add", "content/posts/generated.md")
    for hook in ("pre-commit", "pre-push", "reference-transaction", "post-index-change"):
        workspace.write(f".git/hooks/{hook}", f"#!/bin/sh\ntouch {tmp_path}/hook-ran\n")
        (workspace.root / ".git/hooks" / hook).chmod(0o755)
    for scope in ("--local", f"--file={tmp_path}/global"):
        git(workspace.root, "config", scope, f"http.{github.url}/.extraheader", "Authorization: basic kept")
        git(workspace.root, "config", scope, "core.hooksPath", workspace.root / ".git/hooks")
    before = everything(workspace.root)
    run = runner.run(workspace, env={"GIT_CONFIG_GLOBAL": tmp_path / "global"})
    assert run.outputs["posts"] == "12"
    assert everything(workspace.root) == before
    assert not (tmp_path / "hook-ran").exists()
    runner.author.run()
    assert runner.proposed().snapshot() == runner.author.snapshot()


def test_the_token_is_in_no_argument_and_no_file(runner, tmp_path, monkeypatch):
    workspace, real, seen = runner.checkout(), subprocess.run, []

    def watched(arguments, **details):
        seen.append(repr(arguments).encode())
        if "push" in arguments:  # our temporary repository is at its fullest
            seen.extend(everything(details["cwd"]).values())
        return real(arguments, **details)

    monkeypatch.setattr(subprocess, "run", watched)
    runner.run(workspace)
    seen += [*everything(tmp_path).values(), *everything(cache_folder()).values()]
    assert any(b'[remote "origin"]' in data and b"promisor" in data for data in seen)
    assert not any(secret.encode() in data for data in seen for secret in (TOKEN, CREDENTIAL))


def test_line_ends_modes_and_odd_names_survive(runner, github):
    author, name = runner.author, 'content/posts/a "b" [ü]*.png/index.md'
    author.write(name, "---\r\ntitle: Odd\r\n---\r\nflour\r\n").write("static/a.png", b"\x89PNG")
    (author.root / name).chmod(0o755)
    author.commit()
    author.write(".gitattributes", "*.md text eol=crlf\n").write(".gitignore", ".prelims\n")
    git(author.root, "add", ".gitattributes", ".gitignore")
    git(author.root, "commit", "-m", "Attributes")
    git(author.root, "push", github.bare, "main")
    assert runner.run().outputs["posts"] == "13"
    numbers = git(github.bare, "diff", "--numstat", "main", runner.branch).splitlines()
    assert {line.split()[1] for line in numbers} == {"0"}
    assert "mode change" not in git(github.bare, "diff", "--summary", "main", runner.branch)
    assert {".prelims/store.json"} <= set(runner.proposed_files())
    assert "static/a.png" not in runner.proposed_files()


def test_a_sparse_partial_checkout(runner):
    assert runner.run(runner.checkout("--filter=blob:none", "--sparse")).outputs["changed"] == "12"


def test_ignore_patterns_see_the_workspaces_paths_and_not_ours(runner):
    runner.author.post("posts/secret/one").post("posts/hidden")
    workspace = runner.checkout()
    patterns = [
        f"^{re.escape(str(workspace.root))}/content/posts/secret$",
        "blog/content/posts/hid",
        "prelims-action-",
    ]
    runner.author.write("hugo.toml", f"ignoreFiles = {json.dumps(patterns)}")
    runner.push()
    assert runner.run(workspace).outputs["posts"] == "12"
    assert not any(file.startswith("config") for file in runner.proposed_files())


def test_posts_mounted_from_outside_the_site(runner):
    mount = '[[module.mounts]]\nsource = "../content"\ntarget = "content"'
    Blog(runner.author.root / "site").write("hugo.toml", mount).configure('output = "data"')
    runner.push()
    assert runner.run(site="site").outputs["changed"] == "12"
    assert "site/data/prelims/related.json" in runner.proposed_files()


def test_a_model_folder_beside_the_site_gives_a_steady_recipe(runner, github):
    shutil.copytree(TINY_MODEL, runner.author.root / "model")
    Blog(runner.author.root / "site").write("hugo.toml", "").write("prelims.toml", 'model = "../model"').fill(
        1
    )
    runner.push()
    workspace = runner.checkout()
    runner.run(workspace, site="site")
    assert "up to date" in runner.run(workspace, site="site").log


def test_posts_in_a_submodule_are_reported_and_a_theme_is_not(runner, github):
    for path in ("content/notes", "themes/plain"):
        (runner.author.root / path).mkdir(parents=True)
        git(runner.author.root, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{path}")
    runner.push()
    run = runner.run()
    assert "content/notes: it is a submodule" in runner.pull["body"]
    assert "themes" not in run.log
    assert not {"content/notes", "themes/plain"} & set(runner.proposed_files())


def test_unpublished_pages_are_only_counted(merged):
    listed = merged.author.related("posts/bread-1")[0].removesuffix(".md")
    merged.author.post(listed[1:], "draft: true").post("posts/secret-plan", "date: 2999-01-01")
    merged.author.write("content/posts/secret-broken.md", "---\ndraft: true\nsecret: [\n---\nText")
    merged.push()
    run = merged.run()
    for shown in (run.log, run.summary, merged.pull["body"]):
        assert "secret" not in shown
        assert listed.rpartition("/")[2] not in shown.replace("\u200b", "")
        assert "3 unpublished pages" in shown
        assert "1 file could not be read" in shown


def test_titles_and_names_give_the_runner_no_command(runner):
    title = json.dumps("::error::x ##[error]y\n::stop-commands::z")
    runner.author.write("content/posts/a##[error].md", f"---\ntitle: {title}\nprelims: 1\n---\nflour")
    runner.push()
    log = runner.run().log
    assert "##[" not in log
    assert re.findall(r"(?m)^\s*::([\w-]+)", log) == ["warning"]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"mode": "pull_request"}, "Did you mean 'pull-request'?"),
        ({"top_k": "many"}, "top-k cannot be 'many'"),
        ({"reembed": "yes"}, "Give true or false"),
        ({"memory_budget": "nan"}, "memory-budget cannot be"),
        ({"site": "nowhere"}, "nowhere: there is no such folder"),
        ({"site": "content"}, "blog/content: there is no Hugo site here"),
        ({"shard": "1/2"}, "Name a folder with the input `pieces`"),
        ({"base": "gone"}, "has no branch 'gone'"),
        ({"token": ""}, "`token` is empty"),
        ({"env": {"GITHUB_API_URL": ""}}, "GITHUB_API_URL is not set"),
        ({"env": {"GITHUB_REPOSITORY": "owner/other"}}, "in another repository"),
    ],
)
def test_bad_input_is_explained(runner, inputs, message):
    assert message in runner.run(status=2, **inputs).log
