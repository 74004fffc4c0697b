"""Each peer in a virtual environment of its own, and processes timed from outside."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = {
    "ours": [str(ROOT)],
    "prelims-cli": ["prelims-cli[embedding]==0.0.11", "tokenizers<1"],
    "openvino": ["--no-deps", "openvino", "numpy", "packaging", "tokenizers<1"],  # without its telemetry
    "torch": ["-r", str(ROOT / "tests/oracle/requirements.txt")],
}
# A child's peak memory starts from its parent's, so a small process stands between us and it.
_MEASURE = """import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=sys.stderr).returncode
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status)"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


def measure(*command, cwd=ROOT, **environment):
    done = subprocess.run(
        [sys.executable, "-c", _MEASURE, *map(str, command)],
        cwd=cwd,
        env=os.environ
        | {"ORT_DISABLE_TELEMETRY": "1"}
        | {name: str(value) for name, value in environment.items()},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr[-3000:]}")
    return Cost(*map(float, done.stdout.split()))


def install(name, folder, *options):
    """Returns the seconds that it took."""
    start = time.perf_counter()
    measure(sys.executable, "-m", "venv", "--clear", folder)
    measure(folder / "bin/pip", "install", *options, *PACKAGES[name])
    return time.perf_counter() - start


def environment(name, work):
    """The `bin` folder of that environment, which is made once."""
    folder = work / "environments" / name
    if not (folder / "ready").exists():
        install(name, folder)
        (folder / "ready").touch()
    return folder / "bin"
