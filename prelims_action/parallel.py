"""Share pure Python work among the CPUs."""

import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

# For fewer items than this, starting a process costs more time than it saves.
_ITEMS_FOR_A_WORKER = 50
_ITEMS_IN_A_MESSAGE = 16


def usable_cpus(quota_file: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """The CPUs this process may use: its affinity, within a container's quota."""
    cpus = os.process_cpu_count() or 1
    if quota_file.exists():
        quota, period = quota_file.read_text().split()
        if quota != "max":
            cpus = min(cpus, math.ceil(int(quota) / int(period)))
    return cpus


@contextmanager
def in_parallel[Item, Value](
    work: Callable[[Item], Value], items: Sequence[Item]
) -> Iterator[Iterator[Value]]:
    """The result for each item, in their order. The work goes on while the caller does something else.

    Workers are forked, since other kinds would run a calling program's main module again.
    That is safe only on Linux and with no other thread. Otherwise this process does the work.
    """
    workers = min(usable_cpus(), len(items) // _ITEMS_FOR_A_WORKER)
    if workers < 2 or sys.platform != "linux" or threading.active_count() > 1:
        yield map(work, items)
        return

    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    def results(from_workers: Iterator[Value]) -> Iterator[Value]:
        done = 0
        with suppress(BrokenExecutor):  # a worker was killed
            for value in from_workers:
                done += 1
                yield value
        yield from map(work, items[done:])

    with ExitStack() as stack:
        from_workers: Iterator[Value] = iter(())
        with suppress(OSError, BrokenExecutor):  # such as in a sandbox without semaphores
            pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker)
            stack.callback(pool.shutdown, cancel_futures=True)
            from_workers = pool.map(work, items, chunksize=_ITEMS_IN_A_MESSAGE)
        yield results(from_workers)


def _start_worker() -> None:
    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the pool ends it, after its present items


def end_with_parent() -> None:
    """For a child process, which would otherwise stay after the command is killed."""
    import multiprocessing

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    # Ctrl-C reaches this process too. It is to end at once, and leave the message to the command.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()
