"""The loop of a worker. Nothing of Ansible is imported before its version is known to fit."""
import atexit
import os
import shutil

from .channel import Channel

SUPPORTED = ('2.19', '2.20')


def serve():
    # tsible removes it too, but may itself have been killed.
    atexit.register(shutil.rmtree, os.environ['ANSIBLE_LOCAL_TEMP'], ignore_errors=True)
    channel = Channel(load())
    while True:
        channel.receive()


def load():
    try:
        from ansible.release import __version__ as version
    except ImportError:
        return refusing('this Python has no ansible-core')
    if '.'.join(version.split('.')[:2]) not in SUPPORTED:
        return refusing(f'it has ansible-core {version}')
    from .session import Session

    return Session().answer


def refusing(reason):
    return lambda request: request.channel.send(id=request.id, error={'kind': 'unsupported', 'message': reason})
