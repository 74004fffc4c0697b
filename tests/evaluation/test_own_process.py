import os
import subprocess
import sys
from functools import partial

import pytest

from prelims_action import PrelimsError
from prelims_action.evaluation.own_process import in_own_process

WAITER = """
import functools
from prelims_action.evaluation.own_process import in_own_process
in_own_process(functools.partial(exec, "import time; print('at work', flush=True); time.sleep(120)"))
"""


def test_a_process_that_dies_is_an_error_with_a_fix():
    with pytest.raises(PrelimsError, match=r"died.*smaller model"):
        in_own_process(partial(os._exit, 1))


def test_the_job_ends_when_the_command_is_killed():
    with subprocess.Popen([sys.executable, "-c", WAITER], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "at work\n"
        process.kill()
        assert process.communicate(timeout=60)[0] == ""  # the pipe closes only when all its writers have gone
