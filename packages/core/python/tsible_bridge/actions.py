"""One task on one host, through Ansible's action layer. Loops, conditions and retries are tsible's."""

import contextlib
import sys
from typing import Any

from ansible.errors import AnsibleActionFail, AnsibleActionSkip, AnsibleConnectionFailure
from ansible.parsing.dataloader import DataLoader
from ansible.playbook.play_context import PlayContext
from ansible.playbook.role import Role
from ansible.playbook.task import Task
from ansible.plugins import loader as plugins
from ansible.plugins.action import ActionBase
from ansible.template import Templar

from .channel import Request, RequestError
from .connection import Connection
from .protocol import TargetDescription, TaskDescription, Wire
from .variables import Variables, variables_of
from .versions import api
from .wire import decode, encode


def run(
    request: Request, loader: DataLoader, task: TaskDescription, target: TargetDescription, absent: list[str]
) -> Wire:
    loader.set_basedir(task['searchPath'][-1])
    variables = variables_of(request, absent=absent)
    own = variables if task['delegate'] is None else variables_of(request, 'delegate')
    if task['delegate'] is not None:
        variables['ansible_delegated_vars'] = {task['delegate']: own}
    if target['isImplicit']:
        own.setdefault('ansible_python_interpreter', sys.executable)
    context = play_context(task, target)
    action = plugins.action_loader.get(
        action_name(task['module']),
        task=build_task(task, loader),
        connection=connect(request, context, target, own),
        play_context=context,
        loader=loader,
        templar=Templar(loader, variables),
        shared_loader_obj=plugins,
    )
    try:
        result = api.run_action(action, variables)
    except (AnsibleActionFail, AnsibleActionSkip) as error:
        ending = 'skipped' if isinstance(error, AnsibleActionSkip) else 'failed'
        result = {'msg': str(error), **api.result_of_error(error), ending: True}
    except AnsibleConnectionFailure as error:
        raise RequestError('unreachable', str(error)) from None
    finally:
        clean_up(action, loader)
    return encode(without_reports(result, request))


def action_name(module: str) -> str:
    routed = plugins.module_loader.find_plugin_with_context(module).action_plugin
    return routed or (module if plugins.action_loader.has_plugin(module) else 'ansible.legacy.normal')


def build_task(description: TaskDescription, loader: DataLoader) -> Task:
    task = Task()
    task.set_loader(loader)
    task.name = description['name']
    task.action = description['module']
    task.args = decode(description['args'])
    api.complete_task(task, description['module'])
    task.check_mode = description['checkMode']
    task.diff = description['diffMode']
    task.no_log = description['noLog']
    task.delegate_to = description['delegate']
    task.delegate_facts = description['delegatesFacts']
    # tsible's connection sets the task's environment.
    task.environment = []
    task.get_search_path = lambda: list(description['searchPath'])
    if description['role'] is not None:
        task._role = Role()
        task._role._role_name, task._role._role_path = description['role']['name'], description['role']['path']
    return task


def play_context(task: TaskDescription, target: TargetDescription) -> PlayContext:
    context = PlayContext()
    context.connection = target['kind']
    context.remote_addr = target['address']
    context.port = target['port']
    context.private_key_file = target['privateKeyFile']
    context.check_mode = task['checkMode']
    context.diff = task['diffMode']
    context.no_log = task['noLog']
    return context


def connect(request: Request, context: PlayContext, target: TargetDescription, variables: Variables) -> Connection:
    options = {'host': target['address'], 'port': target['port'], 'private_key_file': target['privateKeyFile']}
    connection = Connection(context, request, options | api.PIPELINING_OPTIONS)
    shell = connection._shell
    names = [name for name in ('ansible_remote_tmp', 'ansible_system_tmpdirs') if name in variables]
    shell.set_options(var_options={name: variables[name] for name in names})
    if target['becomeUser'] not in (None, 'root') and shell.get_option('remote_tmp').startswith('~'):
        # A service's account often has no home to write in.
        shell.set_option('remote_tmp', shell.get_option('system_tmpdirs')[0])
    return connection


def clean_up(action: ActionBase, loader: DataLoader) -> None:
    loader.cleanup_all_tmp_files()
    # The task's own result is more useful than an error from cleaning up on a host that is gone.
    with contextlib.suppress(AnsibleConnectionFailure):
        action.cleanup()


def without_reports(result: dict[str, Any], request: Request) -> dict[str, Any]:
    """Moves warnings and deprecations from the result to the request's messages."""
    for kind, key in (('warning', 'warnings'), ('deprecation', 'deprecations')):
        for report in result.pop(key, None) or []:
            request.messages.append({'kind': kind, 'text': text_of(report)})
    result.pop('exception', None)
    return result


def text_of(report: Any) -> str:
    if hasattr(report, 'event'):
        return str(report.event.msg)
    return str(report['msg'] if isinstance(report, dict) else report)
