"""Run a job in a process of its own, so that its peak memory can be measured alone."""

import multiprocessing
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from prelims_action.errors import PrelimsError
from prelims_action.parallel import end_with_parent


def in_own_process[Value](job: Callable[[], Value]) -> Value:
    # A process forked from this one would start with this one's peak memory.
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    try:
        with ProcessPoolExecutor(1, context, end_with_parent) as executor:
            return executor.submit(job).result()
    except BrokenProcessPool as error:
        fix = "It may have run out of memory: choose a smaller model, or a lower --max-chars."
        raise PrelimsError("the process that ran the model died", fix) from error
