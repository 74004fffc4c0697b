"""`act` runs the real action.yml and the example workflows on the example blog, against gitea.

    python -m tests.e2e.act [--model MODEL] [--picture FILE.png]

Needs root, and act, gitea, ip, pip and uv on PATH; for the picture, chromium. The locked packages are
downloaded first. The rest runs in a network namespace of its own, where there is only loopback.
"""

import argparse
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from prelims_action.publish.remote import Remote
from tests.e2e.gitea import NAME, URL, patiently, running
from tests.support import EXAMPLE, ROOT, TINY_MODEL, Blog, git

WORKFLOWS = ROOT / "examples" / "workflows"
NEW_POST = """---
title: "Focaccia from spare starter"
date: 2025-06-01
---
Spare sourdough starter makes a good focaccia. Mix a wet dough, fold it three times, let it rise
overnight in the fridge, dimple it with olive oil and bake it in a hot oven until the crust is golden.
"""


class Stage:
    def __init__(self, work, gitea, model):
        self.work, self.gitea, self.runs = work, gitea, 0
        self.remote = Remote(URL, f"{URL}/api/v1", NAME, gitea.token)
        os.environ.update(self.remote.git_environment())  # for the author's pushes; act gets a copy without
        self.blog = Blog(
            shutil.copytree(EXAMPLE, work / "blog", ignore=shutil.ignore_patterns(".prelims", "public"))
        )
        self.blog.write("prelims.toml", f"model = {json.dumps(model)}\n").commit()
        git(self.blog.root, "remote", "add", "origin", self.remote.url)
        (work / "storage").mkdir()
        (work / "action").mkdir()
        for name in ("action.yml", "entrypoint.py", "prelims_action", "requirements"):
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, work / "action" / name)

    def tips(self):
        lines = git(self.blog.root, "ls-remote", "--heads", "origin").splitlines()
        return {line.rpartition("/")[2]: line.split()[0] for line in lines}

    def push(self, **how):
        before = self.tips().get("main", "0" * 40)
        git(self.blog.root, "push", "origin", "main")
        patiently(self._seen, AssertionError)
        return self.act("push", {"ref": "refs/heads/main", "before": before}, **how)

    def _seen(self):
        """gitea learns of a first push in the background."""
        assert not self.gitea.api(f"/repos/{NAME}")["empty"]

    def merge(self, number):
        before = self.tips()["main"]
        self.gitea.merge(number)
        git(self.blog.root, "pull", "--ff-only", "origin", "main")
        return self.act("push", {"ref": "refs/heads/main", "before": before})

    def act(self, event, payload, workflow="pull-request.yml", *options, read_only=False):
        self.runs += 1
        home = self.work / f"run-{self.runs}"
        Blog(home).write("event.json", json.dumps(payload))
        context = {"SERVER_URL": URL, "API_URL": self.remote.api, "REPOSITORY": NAME}
        command = ["act", event, "-W", WORKFLOWS / workflow, "-e", home / "event.json", *options]
        command += [
            "-P",
            "ubuntu-latest=-self-hosted",
            "--container-daemon-socket",
            "-",
            "-s",
            "GITHUB_TOKEN",
        ]
        command += ["--action-offline-mode", "--no-cache-server", "--no-skip-checkout", *self._stand_ins()]
        command += [f"--env=GITHUB_{name}={value}" for name, value in context.items()]
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith("GIT_CONFIG")
        } | {
            "ACT_DISABLE_VERSION_CHECK": "1",
            "GITHUB_TOKEN": self.gitea.read_only_token if read_only else self.gitea.token,
            "XDG_CACHE_HOME": str(home),
            "XDG_CONFIG_HOME": str(home),
            "STAND_IN_STORAGE": str(self.work / "storage"),
            "UV_FIND_LINKS": str(self.work / "wheels"),
            "UV_OFFLINE": "1",
        }
        done = subprocess.run(
            command, cwd=self.blog.root, env=environment, capture_output=True, text=True, timeout=600
        )
        log = done.stdout + done.stderr
        assert bool(done.returncode) == read_only, log
        for secret in (self.remote.token, self.remote.credential):
            assert secret not in log + json.dumps(self.gitea.pulls())
            found = subprocess.run(["grep", "-rlFf", "-", home, self.work / "storage"], input=secret.encode())
            assert found.returncode == 1, "the token is in a file"
        return log

    def _stand_ins(self):
        yield f"--local-repository=OWNER/prelims-action@v1={self.work / 'action'}"
        texts = "".join(file.read_text() for file in [ROOT / "action.yml", *WORKFLOWS.iterdir()])
        for name, commit in set(re.findall(r"uses: ([\w-]+/[\w-]+)\S*@([0-9a-f]{40})", texts)):
            yield f"--local-repository={name}@{commit}={Path(__file__).parent / 'stand-ins' / name}"


def expect(what, holds, log):
    assert holds, f"{log}\nFailed: {what}"
    print(f"ok: {what}", flush=True)


def story(stage, picture):
    def states():
        return [pull["state"] for pull in stage.gitea.pulls()]

    def body():
        return stage.gitea.pulls()[-1]["body"]

    log = stage.push(read_only=True)
    expect("a token that may not push gets the lines to add", "contents: write" in log and not states(), log)
    expect("the packages are cached", "Main Save the packages" in log, log)

    log = stage.push()
    expect("the failed job's vectors come from the cache", "33 posts, 0 embedded" in log, log)
    expect("a first push opens a pull request", states() == ["open"] and "**33 lists**" in body(), log)
    expect("the draft is not named", "rye-exp" not in log + body(), log)

    stage.blog.post("posts/pumps", body="A floor pump fills a bicycle tire faster than a mini pump.").commit()
    log = stage.push()
    updated = states() == ["open"] and body().startswith("In this push, 1 post added: **34 lists**")
    expect("a second push updates it, and embeds one post", updated and "34 posts, 1 embedded" in log, log)
    expect("the packages come from the cache", "Main Save the packages" not in log, log)

    log = stage.merge(1)
    expect("a merge opens no new one", states() == ["closed"] and "0 embedded" in log, log)
    expect("the merged post has its list", len(stage.blog.related("posts/pumps")) == 3, log)

    stage.blog.write("content/posts/focaccia.md", NEW_POST).commit()
    log = stage.push()
    expect("the next post opens the next one", states() == ["closed", "open"], log)
    if picture:
        from tests.e2e.picture import take_picture

        take_picture(stage.gitea.pulls()[-1]["html_url"], picture)

    manual = {"ref": "refs/heads/main", "inputs": {"reembed": "true"}}
    log = stage.act("workflow_dispatch", manual)
    expect("a manual re-embed embeds every post", "35 posts, 35 embedded" in log and len(states()) == 2, log)

    tips, described = stage.tips(), body()
    log = stage.act("schedule", {"ref": "refs/heads/main"})
    expect("a scheduled run then changes nothing", (stage.tips(), body()) == (tips, described), log)

    log = stage.act("workflow_dispatch", manual, "shards.yml", "--matrix=shard:1", "--matrix=shard:2")
    shares = [int(n) for n in re.findall(r"\| (\d+) posts? embedded\.", log)]
    rest = len(shares) == 2 and all(shares) and f"35 posts, {35 - sum(shares)} embedded" in log
    expect("two of four shards run, and the last job embeds the rest", rest and stage.tips() == tips, log)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=str(TINY_MODEL), help="a folder, or a preset in HF_HUB_CACHE")
    parser.add_argument("--picture", type=Path)
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "act must not reach a network"
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        with running(options.inside / "gitea") as gitea:
            story(Stage(options.inside, gitea, options.model), options.picture)
        return
    with tempfile.TemporaryDirectory() as work:
        os.chmod(work, 0o755)
        lock = ROOT / "requirements" / "action.txt"
        subprocess.run(["pip", "download", "-q", "--no-deps", "-r", lock, "-d", f"{work}/wheels"], check=True)
        again = [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--inside", work]
        sys.exit(subprocess.run(["unshare", "-n", *again]).returncode)


if __name__ == "__main__":
    main()
