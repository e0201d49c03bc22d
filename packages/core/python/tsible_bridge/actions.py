"""One task on one host, through Ansible's action layer. Loops, conditions and retries are tsible's."""
import sys

from ansible.errors import AnsibleActionFail, AnsibleActionSkip, AnsibleConnectionFailure
from ansible.playbook.play_context import PlayContext
from ansible.playbook.role import Role
from ansible.playbook.task import Task
from ansible.plugins import loader as plugins
from ansible.template import Templar

from .channel import Refusal
from .connection import Connection
from .variables import variables_of
from .wire import decode, encode


def run(request, loader, task, target):
    loader.set_basedir(task['searchPath'][-1])
    variables = variables_of(request)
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
        result = dict(action.run(task_vars=variables))
    except (AnsibleActionFail, AnsibleActionSkip) as error:
        ending = 'skipped' if isinstance(error, AnsibleActionSkip) else 'failed'
        result = {'msg': str(error), **error.result_contribution, ending: True}
    except AnsibleConnectionFailure as error:
        raise Refusal('unreachable', str(error)) from None
    finally:
        clean_up(action, loader)
    return encode(without_reports(result, request))


def action_name(module):
    routed = plugins.module_loader.find_plugin_with_context(module).action_plugin
    return routed or (module if plugins.action_loader.has_plugin(module) else 'ansible.legacy.normal')


def build_task(description, loader):
    task = Task()
    task.set_loader(loader)
    task.name = description['name']
    task.action = task._resolved_action = description['module']
    task.args = decode(description['args'])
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


def play_context(task, target):
    context = PlayContext()
    context.connection = target['kind']
    context.remote_addr = target['address']
    context.port = target['port']
    context.private_key_file = target['privateKeyFile']
    context.check_mode = task['checkMode']
    context.diff = task['diffMode']
    context.no_log = task['noLog']
    return context


def connect(request, context, target, variables):
    options = {'host': target['address'], 'port': target['port'], 'private_key_file': target['privateKeyFile']}
    connection = Connection(context, request, options)
    shell = connection._shell
    names = [name for name in ('ansible_remote_tmp', 'ansible_system_tmpdirs') if name in variables]
    shell.set_options(var_options={name: variables[name] for name in names})
    if target['becomeUser'] not in (None, 'root') and shell.get_option('remote_tmp').startswith('~'):
        # A service's account often has no home to write in.
        shell.set_option('remote_tmp', shell.get_option('system_tmpdirs')[0])
    return connection


def clean_up(action, loader):
    loader.cleanup_all_tmp_files()
    try:
        action.cleanup()
    except AnsibleConnectionFailure:
        # The result says more than that the host is gone.
        pass


def without_reports(result, request):
    for kind, key in (('warning', 'warnings'), ('deprecation', 'deprecations')):
        for report in result.pop(key, None) or []:
            text = report.event.msg if hasattr(report, 'event') else report['msg'] if isinstance(report, dict) else report
            request.messages.append({'kind': kind, 'text': str(text)})
    result.pop('exception', None)
    return result
