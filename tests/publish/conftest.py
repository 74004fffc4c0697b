from contextlib import closing

import pytest

from tests.publish.github import GitHub
from tests.publish.runner import Runner


@pytest.fixture
def github(tmp_path):
    with closing(GitHub(tmp_path / "github")) as server:
        yield server


@pytest.fixture
def runner(github, blog):
    """Twelve posts have been pushed for the first time."""
    runner = Runner(github, blog.fill())
    runner.push()
    return runner


@pytest.fixture
def opened(runner):
    """The first pull request is open."""
    runner.run()
    return runner


@pytest.fixture
def merged(runner):
    """The base has its lists and its store."""
    runner.author.run()
    runner.push()
    return runner
