"""What a worker keeps between requests, and how a request becomes an answer."""

import atexit
import os
import shutil
import warnings
from collections.abc import Callable

from ansible.errors import AnsibleUndefinedVariable
from ansible.parsing.vault import VaultSecret
from ansible.plugins.loader import add_all_plugin_dirs, init_plugin_loader
from ansible.utils.collection_loader import AnsibleCollectionConfig
from ansible.utils.display import Display

from . import (
    actions,
    callbacks,
    fact_cache,
    forks,
    host_plugins,
    inventory,
    routing,
    templates,
    variables,
    vars_plugins,
)
from .channel import Channel, Forked, Request, RequestError
from .protocol import Setup
from .supervision import reason_of
from .versions import api

OPERATIONS: dict[str, Callable[..., object]] = {
    'action': actions.run,
    'defaults': routing.matching_defaults,
    'fork': forks.fork,
    'wait': forks.wait,
    'inventory': inventory.read,
    'module': routing.find_module,
    'plugin': templates.call,
    'has-plugin': routing.has_plugin,
    'own-plugins': routing.own_plugins,
    'load-vars-plugin': vars_plugins.load,
    'vars': vars_plugins.read,
    'start-callbacks': callbacks.start,
    'call-callbacks': callbacks.call,
    'finish-callbacks': callbacks.finish,
    'read-facts': fact_cache.read,
    'write-facts': fact_cache.write,
    'host-plugin': host_plugins.describe,
    'exec': host_plugins.execute,
    'disconnect': host_plugins.disconnect,
}


def serve() -> None:
    # tsible removes the directory too, but may itself have been killed.
    atexit.register(shutil.rmtree, os.environ['ANSIBLE_LOCAL_TEMP'], ignore_errors=True)
    session = Session()
    try:
        Channel(session.answer).serve()
    except Forked:
        serve_as_worker(session)


def serve_as_worker(session: 'Session') -> None:
    code = 1
    try:
        Channel(session.answer).serve()
    except SystemExit as request:
        code = request.code if isinstance(request.code, int) else 0
    finally:
        # The exit handlers would remove the temporary directory that the other workers use.
        os._exit(code)


class Session:
    def __init__(self) -> None:
        self.loader = api.DataLoader()
        self._is_ready = False
        self._requests: list[Request] = []
        # Ansible prints a warning once. Here each task must report its own.
        api.capture_reports(self._note)
        Display.display = lambda _, msg, *args, **kwargs: self._note('notice', str(msg))
        api.prepare_templates(variables.Variables)
        warnings.simplefilter('ignore')

    def answer(self, request: Request) -> None:
        self._requests.append(request)
        try:
            self._set_up(request.setup)
            outcome = {'value': OPERATIONS[request.operation](request, self.loader, **request.arguments)}
        except Exception as error:
            outcome = {'error': describe(error)}
        finally:
            self._requests.pop()
        request.channel.send(id=request.id, messages=request.messages, **outcome)

    def _set_up(self, setup: Setup | None) -> None:
        if setup is None:
            return
        if not self._is_ready:
            secrets = [(secret['id'], VaultSecret(secret['password'].encode())) for secret in setup['secrets']]
            self.loader.set_vault_secrets(secrets)
            api.set_vault_secrets(secrets)
            init_plugin_loader([])
            self._is_ready = True
        AnsibleCollectionConfig.playbook_paths = setup['playbookFolders']
        for owner in setup['owners']:
            add_all_plugin_dirs(owner)

    def _note(self, kind: str, text: str) -> None:
        if self._requests:
            self._requests[-1].messages.append({'kind': kind, 'text': text})


def describe(error: Exception) -> dict[str, str]:
    if isinstance(error, RequestError):
        return {'kind': error.kind, 'message': str(error)}
    if isinstance(error, AnsibleUndefinedVariable):
        return {'kind': 'undefined', 'message': str(error)}
    return {'kind': 'failed', 'message': reason_of(error)}
