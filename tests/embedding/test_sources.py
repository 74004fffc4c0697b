"""Downloads, by the real hub client from a server on loopback."""

import json
import shutil
import time

import numpy as np
import pytest
from huggingface_hub import constants

from prelims_action.embedding.sources import Hub, drop_other_models
from prelims_action.errors import PrelimsError
from prelims_action.progress import silent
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


@pytest.mark.parametrize("variable", ["HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"])
def test_a_timeout_of_years_does_not_stop_a_download(hub, blog, monkeypatch, variable):
    monkeypatch.setenv(variable, "1500000000")
    assert "6 embedded (bekko-a25m)" in command("run", blog.root).stdout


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


@pytest.mark.parametrize(("fault", "cause"), [(403, "answered 403"), ("cut", "onnx/model.onnx")])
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


@pytest.fixture
def client(hub, monkeypatch, tmp_path):
    """The hub's client in this process, which read its environment when it was imported."""
    template = hub.address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", hub.address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    monkeypatch.delenv("HF_TOKEN", raising=False)


@pytest.mark.parametrize("status", [401, 403, 429])
def test_a_refusal_names_the_token_and_the_token_is_sent(hub, client, monkeypatch, status):
    hub.fault, hub.token = status, "hf_madeUp"
    with pytest.raises(PrelimsError, match=f"answered {status}.*HF_TOKEN"):
        Hub("some/model", COMMIT, silent).fetch("config.json")
    monkeypatch.setenv("HF_TOKEN", hub.token)
    assert Hub("some/model", COMMIT, silent).fetch("config.json").is_file()


def test_models_that_are_no_longer_used_are_dropped(hub, client, tmp_path):
    old, new = (Hub(f"some/{n}", str(n) * 40, silent).fetch("config.json").resolve() for n in (1, 2))
    drop_other_models(tmp_path / "hub", {"2" * 40})
    assert (old.exists(), new.exists()) == (False, True)


def test_external_data_loads_from_the_hubs_shared_blobs(tmp_path):
    """Each file is a link to a link into a folder of its own. ONNX Runtime before 1.32 refuses that."""
    from prelims_action.embedding.publisher_graph import PublisherNetwork

    repository = tmp_path / "models--some--model"
    snapshot = repository / "snapshots" / COMMIT / "onnx"
    for n, file in enumerate(sorted(TINY_MODEL.glob("onnx/dynamo.onnx*"))):
        shared, blob = tmp_path / "blobs" / f"{n:02}" / f"{n:064}", repository / "blobs" / str(n)
        for folder in (shared.parent, blob.parent, snapshot):
            folder.mkdir(parents=True, exist_ok=True)
        blob.symlink_to(shutil.copy(file, shared))
        (snapshot / file.name).symlink_to(blob)
    assert len(list(snapshot.iterdir())) == 2
    assert len(PublisherNetwork(snapshot / "dynamo.onnx", "mean", 1)(np.arange(5, dtype=np.int32))) == 5
