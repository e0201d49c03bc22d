"""Callback plugins. They have a worker to themselves, in which Ansible's display prints as it normally does."""

import atexit
import threading
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import partial
from typing import Any

from ansible import context
from ansible.errors import AnsibleError
from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import callback_loader
from ansible.utils import color
from ansible.utils.context_objects import CLIArgs
from ansible.utils.display import Display

from .callback_objects import CallbackObjects
from .channel import Request
from .protocol import CallbackCall, CallbackChoice, Wire
from .supervision import Capture, TimedOut, file_of, reason_of, time_limit
from .versions import api
from .wire import decode

# Saved on import, before the session replaces them.
DISPLAY_METHODS = {name: getattr(Display, name) for name in ('display', *api.REPORT_METHODS)}
RUNNING: list['Callbacks'] = []


@dataclass
class Plugin:
    name: str
    path: str | None
    is_stdout: bool
    instance: Any = None
    methods: Container[str] = ()


class Callbacks:
    def __init__(self, loader: DataLoader, timeout: int) -> None:
        self._objects = CallbackObjects(loader)
        self._timeout = timeout
        self._capture = Capture()
        self._plugins: list[Plugin] = []
        self._current = Plugin('', None, False)
        self._output: list[dict[str, object]] = []
        self._problems: list[dict[str, object]] = []
        self._restore_display()

    def load(self, choice: CallbackChoice) -> None:
        plugin = Plugin(choice['name'], choice['path'], choice['isStdout'])
        if self._supervise(plugin, 'could not be loaded', partial(instantiate, plugin, choice['isEnabled'])):
            self._plugins.append(plugin)

    def dispatch(self, calls: list[CallbackCall]) -> bool:
        """Returns whether a stdout callback has handled all the calls."""
        is_shown = any(plugin.is_stdout and plugin.instance for plugin in self._plugins)
        for call in calls:
            arguments = [self._objects.build(argument) for argument in call['arguments']]
            for plugin in self._plugins:
                work = partial(notify, plugin, call, arguments)
                if plugin.instance and not self._supervise(plugin, f'failed in {call["method"]}', work):
                    is_shown = is_shown and not plugin.is_stdout
        return is_shown

    def finish(self) -> None:
        """Does what the end of a process would: waits for the plugins' threads, and runs their exit handlers."""
        everyone = Plugin(', '.join(plugin.name for plugin in self._plugins), None, False)
        for work in (vars(threading)['_shutdown'], atexit._run_exitfuncs):
            self._supervise(everyone, 'did not finish', work)

    def report(self, is_shown: bool) -> dict[str, object]:
        report = {'output': self._output, 'problems': self._problems, 'isShown': is_shown}
        self._output, self._problems = [], []
        return report

    def _supervise(self, plugin: Plugin, what: str, work: Callable[[], object]) -> bool:
        self._current = plugin
        try:
            with time_limit(self._timeout):
                work()
        except TimedOut as error:
            plugin.instance = None
            self._note_problem(f'{what}, and is switched off', reason_of(error))
        except (Exception, SystemExit) as error:
            self._note_problem(what, reason_of(error))
        else:
            return True
        finally:
            self._collect_output(is_direct=True)
        return False

    def _note_problem(self, what: str, reason: str) -> None:
        self._problems.append({'name': self._current.name, 'path': self._current.path, 'what': what, 'reason': reason})

    def _collect_output(self, is_direct: bool) -> None:
        for stream, text in self._capture.take():
            self._output.append({'stream': stream, 'text': text, 'isOfStdoutCallback': self._current.is_stdout})
            if is_direct and not self._current.is_stdout:
                self._note_problem('prints directly', "A callback should print with Ansible's Display")

    def _restore_display(self) -> None:
        def display(*arguments: Any, **keywords: Any) -> None:
            self._collect_output(is_direct=True)
            DISPLAY_METHODS['display'](*arguments, **keywords)
            self._collect_output(is_direct=False)

        for name, method in (DISPLAY_METHODS | {'display': display}).items():
            setattr(Display, name, method)


def instantiate(plugin: Plugin, is_enabled: bool) -> None:
    kind = callback_loader.get(plugin.name, class_only=True)
    if kind is None:
        raise AnsibleError('Ansible has no callback plugin of this name')
    plugin.path = file_of(kind)
    waits = getattr(kind, 'CALLBACK_NEEDS_ENABLED', False) or getattr(kind, 'CALLBACK_NEEDS_WHITELIST', False)
    if not plugin.is_stdout and (getattr(kind, 'CALLBACK_TYPE', None) == 'stdout' or (waits and not is_enabled)):
        return
    instance = callback_loader.get(plugin.name)
    plugin.methods = api.callback_methods(instance)
    instance.set_options()
    plugin.instance = instance


def notify(plugin: Plugin, call: CallbackCall, arguments: list[Any]) -> None:
    instance = plugin.instance
    for method in (call['method'], 'v2_on_any'):
        if instance.disabled or method not in plugin.methods:
            continue
        # Each plugin gets its own copy of a result, which it may change.
        own = [api.result_for_callback(each) if isinstance(each, api.TaskResult) else each for each in arguments]
        instance._current_task_result = own[0] if own and isinstance(arguments[0], api.TaskResult) else None
        getattr(instance, method)(*own, **call['keywords'])


def start(
    _request: Request, loader: DataLoader, plugins: list[CallbackChoice], options: Wire, hasColor: bool, timeout: int
) -> dict[str, object]:
    # The fork server's exit handlers would remove the directory that the other workers use.
    atexit._clear()
    context.CLIARGS = CLIArgs(decode(options))
    Display().verbosity = context.CLIARGS['verbosity']
    color.ANSIBLE_COLOR = hasColor
    callbacks = Callbacks(loader, timeout)
    RUNNING.append(callbacks)
    for choice in plugins:
        callbacks.load(choice)
    return callbacks.report(callbacks.dispatch([]))


def call(_request: Request, _loader: DataLoader, calls: list[CallbackCall]) -> dict[str, object]:
    return RUNNING[0].report(RUNNING[0].dispatch(calls))


def finish(_request: Request, _loader: DataLoader) -> dict[str, object]:
    RUNNING[0].finish()
    return RUNNING[0].report(True)
