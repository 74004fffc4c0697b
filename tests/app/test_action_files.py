"""action.yml, the lock file and the docs agree with the code."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from ruamel.yaml import YAML

from prelims_action.app.action_inputs import read_inputs
from tests.support import ROOT
from tests.sync_action import FILES, synced

ACTION = YAML(typ="safe").load(ROOT / "action.yml")


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_inputs_and_outputs_follow_the_settings(file):
    assert file.read_text("utf-8") == synced(file), "Run: python -m tests.sync_action"


def test_each_input_is_passed_on_and_none_stands_in_a_script():
    """`act` passes inputs by itself, so only this notices one that GitHub would drop."""
    steps = ACTION["runs"]["steps"]
    (passed,) = (step["env"] for step in steps if step.get("id") == "run")
    assert {"site", "model", "token", "reembed", "mode", "top-k"} <= ACTION["inputs"].keys()
    for name in ACTION["inputs"]:
        assert passed[f"INPUT_{name.upper()}"] == f"${{{{ inputs.{name} }}}}"
    assert not any("${{" in step.get("run", "") for step in steps)
    assert [name for name, about in ACTION["inputs"].items() if "default" in about] == ["token"]


def test_inputs_get_their_types(monkeypatch):
    given = {
        "SECTIONS": "posts\n notes \n",
        "TOP-K": "5",
        "ONLY-OLDER": "False",
        "PREFIX": "query: ",
        "MODEL": "",
    }
    for name, value in given.items():
        monkeypatch.setenv(f"INPUT_{name}", value)
    wanted = {"sections": ("posts", "notes"), "top_k": 5, "only_older": False, "prefix": "query: "}
    assert read_inputs().settings == wanted | {"config": None}


def test_the_lock_holds_every_dependency_with_hashes_and_no_address():
    lock = (ROOT / "requirements" / "action.txt").read_text()
    pins = dict(re.findall(r"(?m)^([\w-]+)==(\S+).*\\\n +--hash=sha256:", lock))
    for line in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]:
        wanted = Requirement(line)
        assert pins.get(canonicalize_name(wanted.name), "0") in wanted.specifier, "Run: requirements/update"
        assert canonicalize_name(wanted.name) in pins
    assert "://" not in lock
