"""action.yml, the lock file and the docs agree with the code."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from ruamel.yaml import YAML

from prelims_action.app.action_inputs import read_inputs, with_inputs_for_flags
from tests.support import ROOT
from tests.sync_action import FILES, synced

ACTION = YAML(typ="safe").load(ROOT / "action.yml")


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_inputs_and_outputs_follow_the_settings(file):
    assert file.read_text("utf-8") == synced(file), "Run: python -m tests.sync_action"


def test_each_step_that_runs_our_code_gets_the_inputs_and_none_stands_in_a_script():
    """`act` passes inputs by itself, so only this notices a step to which GitHub would give none."""
    steps = ACTION["runs"]["steps"]
    ours = [step["env"]["PRELIMS_INPUTS"] for step in steps if "entrypoint.py" in step.get("run", "")]
    assert ours == ["${{ toJSON(inputs) }}"] * 3
    assert {"site", "model", "token", "reembed", "mode", "top-k"} <= ACTION["inputs"].keys()
    assert not any("${{" in step.get("run", "") for step in steps)
    assert [name for name, about in ACTION["inputs"].items() if "default" in about] == ["token"]


@pytest.mark.parametrize(
    ("advice", "expected"),
    [
        ("Choose another model: --model granite-97m.", "Choose another model: `model: granite-97m`."),
        ("Or run with --reembed.", "Or run with `reembed: true`."),
        ("Use --pooling graph for that.", "Use `pooling: graph` for that."),
        ("Give it with --model-file, or not.", "Give it with the input `model-file`, or not."),
        ("Lower --max-chars and retry.", "Lower the input `max-chars` and retry."),
        ("Choose with --section: a, b.", "Choose with the input `sections`: a, b."),
        ("As in --section posts --section /.", "As in the input `sections` with posts and /."),
        ("Give --pooling mean or --pooling cls.", "Give `pooling: mean` or `pooling: cls`."),
        ("Run `prelims-action run --dry-run`.", "Run `prelims-action run --dry-run`."),
    ],
)
def test_advice_names_inputs_and_not_flags(advice, expected):
    assert with_inputs_for_flags(advice) == expected


@pytest.mark.parametrize("form", ["composite", "docker"])
def test_inputs_get_their_types(monkeypatch, form):
    given = {
        "SECTIONS": "posts\n notes \n",
        "TOP-K": "5",
        "ONLY-OLDER": "False",
        "PREFIX": "query: ",
        "MODEL": "",
    }
    if form == "composite":
        monkeypatch.setenv(
            "PRELIMS_INPUTS", json.dumps({name.lower(): value for name, value in given.items()})
        )
    for name, value in given.items() if form == "docker" else ():
        monkeypatch.setenv(f"INPUT_{name}", value)
    wanted = {"sections": ("posts", "notes"), "top_k": 5, "only_older": False, "prefix": "query: "}
    assert read_inputs().settings == wanted | {"config": None}


def test_no_step_assumes_where_a_system_keeps_python():
    assert "bin/python" not in str(ACTION["runs"])


def test_vectors_and_the_model_are_saved_after_a_failure_and_no_example_prevents_that():
    """A time limit on the step that uses the Action would cancel these steps too."""
    steps = {step["name"]: step for step in ACTION["runs"]["steps"]}
    for name in ("See what the caches hold", "Save the vectors", "Save the model"):
        assert steps[name]["if"].startswith("always() && ")
    workflows = map(YAML(typ="safe").load, (ROOT / "examples" / "workflows").iterdir())
    used = [step for workflow in workflows for job in workflow["jobs"].values() for step in job["steps"]]
    assert used
    assert not any("timeout-minutes" in step for step in used)


def test_the_lock_holds_every_dependency_with_hashes_and_no_address():
    lock = (ROOT / "requirements" / "action.txt").read_text()
    pins = dict(re.findall(r"(?m)^([\w-]+)==(\S+).*\\\n +--hash=sha256:", lock))
    for line in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]:
        wanted = Requirement(line)
        assert pins.get(canonicalize_name(wanted.name), "0") in wanted.specifier, "Run: requirements/update"
        assert canonicalize_name(wanted.name) in pins
    assert "://" not in lock


def test_each_place_that_installs_us_names_the_same_python():
    wanted = (ROOT / ".python-version").read_text().strip()
    for name in (
        "action.yml",
        "Dockerfile",
        ".pre-commit-hooks.yaml",
        ".ci/run",
        "README.md",
        "CONTRIBUTING.md",
        "docs/getting-started.md",
        "docs/hosting.md",
    ):
        named = re.findall(
            r"""(?:python|python:|--python |PYTHON_VERSION\W+)(3\.\d+)""", (ROOT / name).read_text("utf-8")
        )
        assert set(named) == {wanted}, name


def test_ruff_holds_all_that_the_check_for_a_change_imports_to_an_older_python():
    script = "import sys, entrypoint, prelims_action.app.action_skip; [print(own.__file__) for name, own in sys.modules.items() if name.startswith(('prelims_action', 'entrypoint'))]"
    files = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=ROOT, text=True).splitlines()
    held = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["ruff"]["per-file-target-version"]
    names = set()
    for pattern in held:
        start, *choices = re.split("[{,}]", pattern.removesuffix(".py"))
        names |= {ROOT / f"{start}{choice}.py" for choice in choices[:-1] or [""]}
    assert names == set(map(Path, files))
