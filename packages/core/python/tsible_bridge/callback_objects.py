"""Builds the objects that Ansible passes to callbacks. docs/bridge.md lists the attributes that are filled in."""

import itertools
import uuid
from collections import defaultdict
from typing import Any

from ansible.executor.stats import AggregateStats
from ansible.inventory.host import Host
from ansible.parsing.dataloader import DataLoader
from ansible.playbook import Playbook
from ansible.playbook.block import Block
from ansible.playbook.handler import Handler
from ansible.playbook.included_file import IncludedFile
from ansible.playbook.play import Play
from ansible.playbook.role import Role
from ansible.playbook.task import Task

from .versions import api
from .wire import decode


class PlayVariables:
    """Stands for Ansible's variable manager. It has only the variables that need no host, unrendered."""

    def __init__(self, own: dict[str, Any], extra: dict[str, Any], magic: dict[str, Any]) -> None:
        self.extra_vars = extra
        self._variables = own | extra | magic

    def get_vars(self, *_arguments: object, **_keywords: object) -> dict[str, Any]:
        return self._variables | {'vars': dict(self._variables)}


class CallbackObjects:
    """Its methods are named after the kinds of `CallbackArgument` in protocol.ts."""

    def __init__(self, loader: DataLoader) -> None:
        self._loader = loader
        self._play = Play()
        self._tasks: dict[int, Task] = {}
        prefix, numbers = str(uuid.uuid4())[:24], itertools.count()
        self._uuids: dict[object, str] = defaultdict(lambda: f'{prefix}{next(numbers):012x}')

    def build(self, argument: dict[str, Any]) -> Any:
        ((kind, content),) = argument.items()
        return getattr(self, kind)(content)

    def host(self, name: str) -> Host:
        return Host(name)

    def playbook(self, given: dict[str, Any]) -> Playbook:
        playbook = Playbook(self._loader)
        playbook._file_name, playbook._basedir = given['path'], given['directory']
        self._loader.set_basedir(given['directory'])
        return playbook

    def play(self, given: dict[str, Any]) -> Play:
        play = self._play = Play()
        self._tasks.clear()
        keywords = decode(given['keywords'])
        play._variable_manager = PlayVariables(keywords['vars'], keywords.pop('extra_vars'), keywords.pop('magic_vars'))
        self._fill(play, keywords, given['path'])
        play._uuid = self._uuids[given['path']]
        return play

    def task(self, given: dict[str, Any]) -> Task:
        """Every call gets the same object for one run of a task, because some callbacks store things on it."""
        if given['id'] not in self._tasks:
            self._tasks[given['id']] = self._new_task(given)
        return self._tasks[given['id']]

    def result(self, given: dict[str, Any]) -> Any:
        task = self.task(given['task'])
        if given['delegate'] is not None:
            shared, task = task, self._new_task(given['task'])
            task._uuid, task.delegate_to = shared._uuid, given['delegate']
        data = decode(given['data'])
        api.add_reports(data, given['error'])
        fields = decode(given['task']['keywords'])
        return api.TaskResult(Host(given['host']), task, data, fields | {'name': task.get_name()})

    def included(self, given: dict[str, Any]) -> IncludedFile:
        variables = {} if given['label'] is None else {'item': given['label'], 'ansible_loop_var': 'item'}
        included = IncludedFile(given['target'], {}, variables, self.task(given['task']))
        for name in given['hosts']:
            included.add_host(Host(name))
        return included

    def stats(self, given: dict[str, Any]) -> AggregateStats:
        stats = AggregateStats()
        for host, counts in given['hosts']:
            stats.processed[host] = 1
            for name, count in counts.items():
                if count:
                    getattr(stats, name)[host] = count
        stats.custom = decode(given['custom'])
        return stats

    def _new_task(self, given: dict[str, Any]) -> Task:
        task = (Handler if given['isHandler'] else Task)(block=Block(play=self._play))
        self._fill(task, decode(given['keywords']), given['path'])
        task._uuid = self._uuids[given['definitionId']]
        api.complete_task(task, given['module'])
        if given['role'] is not None:
            role = task._role = Role(play=self._play)
            role._role_name, role._role_path = given['role']['name'], given['role']['path']
            role._role_collection = given['role']['collection']
        return task

    def _fill(self, target: Any, keywords: dict[str, Any], path: str) -> None:
        target._loader = self._loader
        target.get_path = lambda: path
        for name, value in keywords.items():
            setattr(target, name, value)
