"""Workers are forked from the first process, so that Ansible is imported once."""

import atexit
import contextlib
import gc
import os
import signal
import socket as sockets

from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import action_loader, get_shell_plugin

from .channel import DESCRIPTOR, Forked, Request

CHILDREN: set[int] = set()


def fork(_request: Request, _loader: DataLoader, socket: str, stderr: str) -> int:
    """Returns the id of a new worker, which takes its requests from the socket."""
    # Loaded here once, and not again by each worker.
    action_loader.get('ansible.legacy.normal', class_only=True)
    get_shell_plugin('sh')
    gc.freeze()
    with sockets.socket(sockets.AF_UNIX) as connection, open(stderr, 'w') as errors:
        connection.connect(socket)
        pid = os.fork()
        # Both sides set the process group, so that it exists before either goes on.
        os.setpgid(pid, pid)
        if pid == 0:
            os.dup2(connection.fileno(), DESCRIPTOR)
            os.dup2(errors.fileno(), 2)
            CHILDREN.clear()
            raise Forked
    CHILDREN.add(pid)
    return pid


def wait(_request: Request, _loader: DataLoader, pid: int) -> str:
    """Says how a worker has ended."""
    CHILDREN.remove(pid)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return signal.Signals(-code).name if code < 0 else f'code {code}'


@atexit.register
def kill_children() -> None:
    """tsible kills its workers, but may itself have been killed."""
    for pid in CHILDREN:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
