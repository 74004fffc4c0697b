"""This process's memory."""

import ctypes
import sys


def peak_memory_mb() -> float:
    """The most that this process or any child of it has held."""
    if sys.platform == "win32":
        import psutil

        return float(psutil.Process().memory_info().peak_wset) / 2**20
    import resource

    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def release_freed_memory() -> None:
    """glibc keeps freed memory for itself: hundreds of megabytes, after a tokenizer is loaded."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
