"""Vars plugins. tsible decides their order and precedence, and reads `group_vars` and `host_vars` itself."""

import functools
from typing import Any

from ansible.errors import AnsibleError
from ansible.inventory.group import Group
from ansible.inventory.host import Host
from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import vars_loader
from ansible.vars.plugins import _plugin_should_run

from .channel import Request, RequestError
from .protocol import Entity
from .supervision import Capture, TimedOut, file_of, reason_of, time_limit
from .wire import decode, encode

capture = functools.cache(Capture)


def load(request: Request, _loader: DataLoader, name: str, isEnabled: bool, timeout: int) -> dict[str, object]:
    """The plugin's file, and the stages in which it runs."""
    capture()
    try:
        with time_limit(timeout):
            plugin = vars_loader.get(name)
            if plugin is None:
                raise AnsibleError('Ansible has no vars plugin of this name')
            is_active = isEnabled or not getattr(plugin, 'REQUIRES_ENABLED', False)
            stages = [stage for stage in ('inventory', 'task') if is_active and _plugin_should_run(plugin, stage)]
    except (Exception, SystemExit, TimedOut) as error:
        raise RequestError('failed', reason_of(error)) from None
    note_printed(request)
    return {'path': file_of(plugin), 'stages': stages}


def read(
    request: Request, loader: DataLoader, name: str, directory: str, entities: list[Entity], timeout: int
) -> list[dict[str, object]]:
    """An error is returned with its host or group, because it matters only if the run uses that one."""
    plugin = vars_loader.get(name)
    loader.set_basedir(directory)
    answers: list[dict[str, object]] = []
    for entity in entities:
        try:
            with time_limit(timeout):
                found = plugin.get_vars(loader, directory, [build_entity(entity)])
                if not isinstance(found, dict):
                    raise AnsibleError(f'It returned {type(found).__name__}, not a dict')
                answers.append({'vars': encode(found, True)})
        except TimedOut as error:
            raise RequestError('failed', reason_of(error)) from None
        except (Exception, SystemExit) as error:
            answers.append({'error': reason_of(error)})
    note_printed(request)
    return answers


def build_entity(entity: Entity) -> Any:
    built = Host(entity['name']) if entity['isHost'] else Group(entity['name'])
    built.vars = decode(entity['vars'])
    groups = [Group(name) for name in entity['groups']]
    if entity['isHost']:
        built.groups = groups
    else:
        built.parent_groups = groups
    return built


def note_printed(request: Request) -> None:
    request.messages.extend({'kind': 'notice', 'text': text} for _, text in capture().take())
