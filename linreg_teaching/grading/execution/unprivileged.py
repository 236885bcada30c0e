"""Confine a notebook where the grader is root and bubblewrap is unavailable. Linux only."""

import contextlib
import ctypes
from collections.abc import Iterator
from pathlib import Path

import psutil

_NOBODY_ID = 65534
_PR_SET_CHILD_SUBREAPER = 36


@contextlib.contextmanager
def use_unprivileged_user(private_directory: Path) -> Iterator[int]:
    """Yield a user ID with no access to `private_directory`. On exit, kill its descendants."""
    original_mode = private_directory.stat().st_mode
    private_directory.chmod(0o700)
    # An orphaned process becomes a child of this one, so that a daemon cannot outlive grading.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    try:
        yield _NOBODY_ID
    finally:
        while _kill_descendants(_NOBODY_ID):
            pass
        private_directory.chmod(original_mode)


def _kill_descendants(user_id: int) -> bool:
    """Kill this process's descendants that run as `user_id`, and return whether there were any."""
    killed = []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.uids().real == user_id:
                killed.append(process)
                process.kill()
    psutil.wait_procs(killed, timeout=1)
    return bool(killed)
