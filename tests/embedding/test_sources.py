"""Downloads, by the real hub client from a server on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support import TINY_MODEL, command

COMMIT = "c0ffee" + "0" * 34


class Hub(BaseHTTPRequestHandler):
    """Serves the tiny model under any name."""

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path.startswith("/api/"):
            files = [
                {"rfilename": str(p.relative_to(TINY_MODEL))} for p in TINY_MODEL.rglob("*") if p.is_file()
            ]
            data = json.dumps({"id": "a/b", "sha": COMMIT, "siblings": files}).encode()
        else:
            data = (TINY_MODEL / self.path.split("/", 5)[5]).read_bytes()
        if self.server.fault == "cut" and self.command == "GET" and self.path.endswith(".onnx"):
            data = data[:1000]
        self.send_response(403 if self.server.fault == "refuse" else 200)
        self.send_header(
            "X-Repo-Commit", COMMIT if self.path.startswith("/api/") else self.path.split("/")[4]
        )
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data * (self.command == "GET"))

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch, blog):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.requests, server.fault = [], None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    (blog.fill(2).root / "prelims.toml").unlink()
    yield server
    server.shutdown()
    server.server_close()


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
