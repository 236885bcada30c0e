"""A subprocess that exchanges lines of JSON, under a timeout and a memory limit."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

lazy import psutil  # The child imports this module too, and does not use psutil.

_MAX_REPLY_BYTES = 2**28
_MAX_PROCESSES = 64


class ProcessTerminated(BaseException):
    """The child has exited. A BaseException, so `except Exception` in a test cannot catch it."""

    def __init__(self, status: str, reason: str) -> None:
        self.status, self.reason = status, reason


class ChildProcess:
    def __init__(
        self,
        command: list[str],
        directory: Path,
        env: dict[str, str],
        megabytes: int | None = None,
        user_id: int | None = None,
    ) -> None:
        self._process = psutil.Popen(
            command,
            cwd=directory,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            user=user_id,
            group=user_id,
            extra_groups=None if user_id is None else [],
        )
        self._process_tree = {self._process}
        self._ignore_process_errors = contextlib.suppress(psutil.Error, OSError)
        self._megabytes = megabytes
        self._timeout = self._deadline = float("inf")
        self._termination: ProcessTerminated | None = None
        self._closing = threading.Event()
        self._monitor_thread = threading.Thread(target=self._watch_process, daemon=True)
        self._monitor_thread.start()

    def send_request(self, request: dict[str, Any], timeout: float) -> dict[str, Any]:
        self._timeout, self._deadline = timeout, time.monotonic() + timeout
        try:
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
            return dict(json.loads(self._process.stdout.readline(_MAX_REPLY_BYTES)))
        except OSError, ValueError, TypeError, RecursionError:
            self.close()
            raise self._termination or ProcessTerminated("crashed", "made Python quit") from None
        finally:
            self._deadline = float("inf")

    def close(self) -> None:
        """Kill the process and its descendants."""
        self._closing.set()
        self._monitor_thread.join()
        for pipe in (self._process.stdin, self._process.stdout):
            with self._ignore_process_errors:
                pipe.close()

    def _watch_process(self) -> None:
        while not self._closing.wait(0.25) and self._process.poll() is None:
            if termination := self._check_limits():
                self._termination = termination
                break
        with self._ignore_process_errors:
            self._process_tree.update(self._process.children(recursive=True))
        if sys.platform != "win32":
            with self._ignore_process_errors:
                os.killpg(self._process.pid, signal.SIGKILL)
        for process in self._process_tree:
            with self._ignore_process_errors:
                process.kill()
        self._process.wait()

    def _check_limits(self) -> ProcessTerminated | None:
        if time.monotonic() > self._deadline:
            return ProcessTerminated("timeout", f"was stopped after {self._timeout:g} s")
        if self._megabytes is not None:
            with self._ignore_process_errors:
                processes = [self._process, *self._process.children(recursive=True)]
                self._process_tree.update(processes)
                if len(processes) > _MAX_PROCESSES:
                    return ProcessTerminated("crashed", f"started over {_MAX_PROCESSES} processes")
                if (
                    sum(process.memory_info().rss for process in processes)
                    > self._megabytes * 2**20
                ):
                    return ProcessTerminated("out of memory", f"took over {self._megabytes} MB")
        return None


def serve_requests(handler: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    """Run `handler` on each request, in the child. Its stdin and stdout become the null device."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    null_device = os.open(os.devnull, os.O_RDWR)
    os.dup2(null_device, 0)
    os.dup2(null_device, 1)
    original_pid = os.getpid()
    for line in requests:
        reply = handler(json.loads(line))
        if os.getpid() != original_pid:  # `handler` forked, and this is the copy
            break
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()
    os._exit(0)  # without waiting for any thread that the code left running
