"""A connection plugin that calls back into tsible's own connection, which is already under become."""
import base64
import os

from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.module_utils.common.text.converters import to_bytes, to_text
from ansible.plugins.connection import ConnectionBase

from .channel import Refusal


class Connection(ConnectionBase):
    has_pipelining = True
    transport = None

    def __init__(self, play_context, request, options):
        # Actions go by it: `reboot`, for one, refuses a local connection.
        self.transport = self._load_name = self.ansible_name = play_context.connection
        super().__init__(play_context)
        self._request = request
        self._options = options

    def get_option(self, option, hostvars=None):
        return self._options[option]

    def set_option(self, option, value):
        self._options[option] = value

    def is_pipelining_enabled(self, wrap_async=False):
        return not wrap_async

    def _connect(self):
        self._connected = True
        return self

    def exec_command(self, cmd, in_data=None, sudoable=True):
        stdin = base64.b64encode(to_bytes(in_data or b'')).decode()
        reply = self._call('run', command=to_text(cmd), stdin=stdin)
        return reply['rc'], base64.b64decode(reply['stdout']), to_bytes(reply['stderr'])

    def put_file(self, in_path, out_path):
        self._call('put', local=os.path.abspath(to_text(in_path)), remote=to_text(out_path))

    def fetch_file(self, in_path, out_path):
        self._call('fetch', local=os.path.abspath(to_text(out_path)), remote=to_text(in_path))

    def reset(self):
        self._call('reset')

    def close(self):
        self._connected = False

    def _call(self, name, **arguments):
        try:
            return self._request.call(name, **arguments)
        except Refusal as refusal:
            raise (AnsibleConnectionFailure if refusal.kind == 'unreachable' else AnsibleError)(str(refusal)) from None
