"""A connection plugin that calls back into tsible's own connection, which is already under become."""

import base64
import os
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.module_utils.common.text.converters import to_bytes, to_text
from ansible.playbook.play_context import PlayContext
from ansible.plugins.connection import ConnectionBase

from .channel import Request, RequestError
from .payloads import invocation_of
from .protocol import Callback


class Connection(ConnectionBase):
    has_pipelining = True
    transport = ''

    def __init__(self, play_context: PlayContext, request: Request, options: dict[str, Any]) -> None:
        # Actions check the connection's name: `reboot`, for example, refuses a local connection.
        self.transport = self._load_name = self.ansible_name = play_context.connection
        super().__init__(play_context)
        self._request = request
        self._options = options

    def get_option(self, option: str, hostvars: object = None) -> Any:
        return self._options[option]

    def set_option(self, option: str, value: object) -> None:
        self._options[option] = value

    def is_pipelining_enabled(self, wrap_async: bool = False) -> bool:
        return not wrap_async

    def _connect(self) -> 'Connection':
        self._connected = True
        return self

    def exec_command(self, cmd: str, in_data: bytes | None = None, sudoable: bool = True) -> tuple[int, bytes, bytes]:
        data = to_bytes(in_data or b'')
        # An action may set variables for its module in the command, which the long-lived Python never sees.
        invocation = None if '=' in to_text(cmd) else invocation_of(data)
        reply = invocation and self._call('runModule', **invocation)
        if not reply:
            reply = self._call('run', command=to_text(cmd), stdin=base64.b64encode(data).decode())
        return reply['rc'], base64.b64decode(reply['stdout']), to_bytes(reply['stderr'])

    def put_file(self, in_path: str, out_path: str) -> None:
        self._call('put', local=os.path.abspath(to_text(in_path)), remote=to_text(out_path))

    def fetch_file(self, in_path: str, out_path: str) -> None:
        self._call('fetch', local=os.path.abspath(to_text(out_path)), remote=to_text(in_path))

    def reset(self) -> None:
        self._call('reset')

    def close(self) -> None:
        self._connected = False

    def _call(self, name: Callback, **arguments: object) -> Any:
        try:
            return self._request.call(name, **arguments)
        except RequestError as error:
            raise (AnsibleConnectionFailure if error.kind == 'unreachable' else AnsibleError)(str(error)) from None
