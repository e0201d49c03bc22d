"""Connection and become plugins. A worker holds one connection, and runs shell commands over it."""

import base64
import os
import shlex
import tempfile
from typing import Any

from ansible import constants
from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.parsing.dataloader import DataLoader
from ansible.playbook.play_context import PlayContext
from ansible.plugins.loader import become_loader, connection_loader

from .channel import Request, RequestError
from .protocol import ConfiguredPlugin, HostPluginKind
from .supervision import file_of
from .wire import decode

# The play context's attributes that older plugins read in place of their options.
CONTEXT_VARIABLES = {
    'remote_addr': 'ansible_host',
    'remote_user': 'ansible_user',
    'port': 'ansible_port',
    'password': 'ansible_password',
    'private_key_file': 'ansible_private_key_file',
    'executable': 'ansible_shell_executable',
    'timeout': 'ansible_timeout',
}
OPEN: list['PluginConnection'] = []


def describe(_request: Request, _loader: DataLoader, kind: HostPluginKind, name: str) -> dict[str, object]:
    """The plugin's file, and the variables that set its options."""
    plugins = connection_loader if kind == 'connection' else become_loader
    plugin = plugins.get(name, class_only=True)
    if plugin is None:
        raise RequestError('missing', f'Ansible has no {kind} plugin of this name.')
    is_for_windows = '.ps1' in getattr(plugin, 'module_implementation_preferences', ())
    if is_for_windows or getattr(plugin, 'force_persistence', False) or getattr(plugin, 'name', None) == 'runas':
        raise RequestError('failed', 'It is for Windows or for network devices, and tsible needs a POSIX shell.')
    return {'path': file_of(plugin), 'variables': list(constants.config.get_plugin_vars(kind, plugin._load_name))}


def execute(
    _request: Request,
    _loader: DataLoader,
    connection: ConfiguredPlugin,
    become: ConfiguredPlugin | None,
    directory: str,
    command: str,
    stdin: str,
) -> dict[str, object]:
    """The first request opens the connection, and later ones reuse it."""
    try:
        if not OPEN:
            OPEN.append(PluginConnection(connection, become, directory))
        rc, stdout, stderr = OPEN[0].run(command, base64.b64decode(stdin))
    except AnsibleConnectionFailure as error:
        raise RequestError('unreachable', str(error)) from None
    return {'rc': rc, 'stdout': base64.b64encode(stdout).decode(), 'stderr': base64.b64encode(stderr).decode()}


def disconnect(_request: Request, _loader: DataLoader, isReset: bool) -> None:
    """A reset also ends a login that would outlive the run, such as ssh's master connection."""
    while OPEN:
        plugin = OPEN.pop().plugin
        if isReset:
            plugin.reset()
        plugin.close()


class PluginConnection:
    def __init__(self, connection: ConfiguredPlugin, become: ConfiguredPlugin | None, directory: str) -> None:
        variables = decode(connection['variables'])
        context = PlayContext()
        context.connection = connection['name']
        for attribute, name in CONTEXT_VARIABLES.items():
            if name in variables:
                setattr(context, attribute, variables[name])
        self._shell: str = context.executable
        self.plugin = connection_loader.get(connection['name'], context, new_stdin=None)
        self.plugin.set_options(var_options=variables)
        if connection['name'] == 'local':
            self.plugin.cwd = directory
        self._become: Any = None
        if become is not None:
            method = become_loader.get(become['name'])
            method.set_options(var_options=decode(become['variables']))
            # A plugin such as chroot has a fixed user, which tsible does not know.
            is_same_user = self.plugin.default_user and self.plugin.default_user == method.get_option('become_user')
            if constants.BECOME_ALLOW_SAME_USER or not is_same_user or self.plugin.has_option('remote_user'):
                self._become = method
                self.plugin.set_become_plugin(method)

    def run(self, command: str, stdin: bytes) -> tuple[int, bytes, bytes]:
        become = self._become
        if self.plugin.has_pipelining and not (
            become and (become.require_tty or not getattr(become, 'pipelining', True))
        ):
            return self._execute(command, stdin)
        return self._run_with_files(command, stdin)

    def _execute(self, command: str, stdin: bytes | None = None, as_login: bool = False) -> tuple[int, bytes, bytes]:
        if self._become and not as_login:
            command = self._become.build_become_command(command, self.plugin._shell)
        if self.plugin.allow_executable:
            command = shlex.join([self._shell, '-c', command])
        rc, stdout, stderr = self.plugin.exec_command(command, in_data=stdin, sudoable=not as_login)
        return rc, as_bytes(stdout), as_bytes(stderr)

    def _run_with_files(self, command: str, stdin: bytes) -> tuple[int, bytes, bytes]:
        """For a plugin that takes no input, or that puts a terminal in the way, each stream is a file on the host."""
        remote = f'/tmp/.tsible-{os.urandom(12).hex()}'
        self._run_as_login(f'umask 077 && mkdir {remote} && : >{remote}/out && : >{remote}/err')
        try:
            with tempfile.TemporaryDirectory() as local:
                with open(f'{local}/in', 'wb') as file:
                    file.write(stdin)
                self.plugin.put_file(f'{local}/in', f'{remote}/in')
                user = self._become and self._become.get_option('become_user')
                if user and user != 'root':
                    self._run_as_login(f'setfacl -m {shlex.quote(f"u:{user}:rwx")} {remote} {remote}/*')
                # The input may hold secrets, so it is deleted once open. A timeout kills this worker before `finally`.
                streams = f'<{remote}/in >>{remote}/out 2>>{remote}/err'
                rc, _, errors = self._execute(f'{{ rm -f {remote}/in; {command}; }} {streams}')
                return rc, self._fetch(remote, local, 'out'), errors + self._fetch(remote, local, 'err')
        finally:
            self._execute(f'rm -rf {remote}', as_login=True)

    def _run_as_login(self, command: str) -> None:
        rc, stdout, stderr = self._execute(command, as_login=True)
        if rc != 0:
            raise AnsibleError(f'`{command}` failed on the host: {(stderr or stdout).decode(errors="replace").strip()}')

    def _fetch(self, remote: str, local: str, name: str) -> bytes:
        self.plugin.fetch_file(f'{remote}/{name}', f'{local}/{name}')
        with open(f'{local}/{name}', 'rb') as file:
            return file.read()


def as_bytes(output: str | bytes) -> bytes:
    """Some plugins return text, against their contract."""
    return output.encode(errors='surrogateescape') if isinstance(output, str) else output
