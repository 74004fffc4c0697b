"""Downloads, by the real hub client from a server on loopback."""

import json

import pytest

from tests.hub import COMMIT, serve_model
from tests.support import TINY_MODEL, command


@pytest.fixture
def hub(tmp_path, monkeypatch, blog):
    with serve_model(TINY_MODEL) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.address)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        (blog.fill(2).root / "prelims.toml").unlink()
        yield server


def test_the_default_model_is_fetched_at_its_pinned_commit_and_runs_on_our_graph(hub, blog):
    done = command("run", blog.root)
    assert "6 embedded (bekko-a25m)" in done.stdout
    assert "publisher" not in done.stdout
    assert "Downloading onnx/model.onnx" in done.stderr
    assert "\r" not in done.stderr
    prefix = "/hotchpotch/bekko-embedding-v1-a25m/resolve/44f0b8af0f487acd0ccf1a7cb7ae7a29a6dfc09c/"
    fetched = {path.removeprefix(prefix) for path in hub.requests if not path.startswith("/api/")}
    assert fetched == {"tokenizer.json", "config.json", "onnx/model.onnx"}


def test_a_hub_model_is_pinned_and_kept_and_then_needs_no_network(hub, blog):
    assert (
        command("run", blog.root, "--model", "some/model", "--model-file", "onnx/dynamo.onnx").returncode == 0
    )
    assert json.loads(blog.read(".prelims/store.json"))["recipe"]["revision"] == COMMIT
    hub.requests.clear()
    blog.post("posts/new")
    assert "1 embedded (some/model)" in command("run", blog.root).stdout
    assert hub.requests == []


@pytest.mark.parametrize(("fault", "cause"), [("refuse", "answered 403"), ("cut", "onnx/model.onnx")])
def test_a_failed_download_writes_nothing_and_the_next_run_recovers(hub, blog, fault, cause):
    hub.fault, before = fault, blog.snapshot()
    done = command("run", blog.root)
    assert done.returncode == 2
    assert cause in done.stderr
    assert "--model granite-97m" in done.stderr
    assert "Traceback" not in done.stderr
    assert blog.snapshot() == before
    hub.fault = None
    assert command("run", blog.root).returncode == 0
