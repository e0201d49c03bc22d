"""Watches a plugin that runs without a task naming it: limits its time, and captures what it prints."""

import contextlib
import fcntl
import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from types import FrameType
from typing import Any

from ansible.errors import AnsibleError

from .versions import api


class TimedOut(BaseException):
    """Not an Exception, so that a plugin's own error handling does not swallow it."""


@contextlib.contextmanager
def time_limit(seconds: int) -> Iterator[None]:
    """Zero means no limit."""

    def interrupt(_number: int, _frame: FrameType | None) -> None:
        raise TimedOut(f'It did not return within {seconds} s, which is the setting plugin_timeout')

    signal.signal(signal.SIGALRM, interrupt)
    # The alarm repeats, in case the plugin catches it.
    signal.setitimer(signal.ITIMER_REAL, seconds, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def reason_of(error: BaseException) -> str:
    reason = str(error) if isinstance(error, (AnsibleError, TimedOut)) else f'{type(error).__name__}: {error}'
    return reason + api.version_hint(error)


def file_of(plugin: Any) -> str:
    return str(plugin._original_path)


class Capture:
    """Takes over this process's stdout and stderr, so that it also gets the output of threads and subprocesses."""

    def __init__(self) -> None:
        for descriptor in (1, 2):
            with tempfile.TemporaryFile() as file:
                os.dup2(file.fileno(), descriptor)
            fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_APPEND)

    def take(self) -> list[tuple[str, str]]:
        """The text that each stream has got since the last call."""
        taken = []
        for name, descriptor, stream in (('stdout', 1, sys.stdout), ('stderr', 2, sys.stderr)):
            stream.flush()
            if size := os.fstat(descriptor).st_size:
                taken.append((name, os.pread(descriptor, size, 0).decode(errors='replace')))
                os.ftruncate(descriptor, 0)
        return taken
