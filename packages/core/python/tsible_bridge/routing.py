"""Resolves the names of modules and plugins, through Ansible's loaders and the collections' routing tables."""

from ansible.errors import AnsibleError
from ansible.parsing.dataloader import DataLoader
from ansible.playbook.play import Play
from ansible.plugins.loader import action_loader, filter_loader, lookup_loader, module_loader, test_loader

from .channel import Request
from .protocol import PluginKind
from .templates import exists


def find_module(_request: Request, _loader: DataLoader, name: str, collections: list[str]) -> dict[str, object]:
    """Its full name if it is found; otherwise the last name that routing led to."""
    search = [*collections, 'ansible.legacy'] if collections else None
    contexts = [
        loader.find_plugin_with_context(name, collection_list=search) for loader in (module_loader, action_loader)
    ]
    for context in contexts:
        if context.resolved:
            return {'isFound': True, 'name': context.resolved_fqcn or name}
    routed = [step for step in contexts[0].redirect_list if not step.startswith('ansible.builtin.')]
    return {'isFound': False, 'name': routed[-1] if routed else name}


def matching_defaults(request: Request, loader: DataLoader, name: str, keys: list[str]) -> list[str]:
    """The keys of `module_defaults` that apply to a module."""

    def applies(key: str) -> bool:
        if not key.startswith('group/'):
            return find_module(request, loader, key, []) == {'isFound': True, 'name': name}
        group = key.removeprefix('group/')
        try:
            return name in Play()._resolve_group(group if group.count('.') > 1 else f'ansible.builtin.{group}')[1]
        except AnsibleError:
            # It may be a group of tsible's own modules, whose collection need not be installed.
            return False

    return [key for key in keys if applies(key)]


def has_plugin(_request: Request, _loader: DataLoader, kind: PluginKind, name: str) -> bool:
    return exists({'filter': filter_loader, 'test': test_loader, 'lookup': lookup_loader}[kind], name)


def own_plugins(_request: Request, _loader: DataLoader, kind: PluginKind, names: list[str]) -> list[str]:
    """Those of the names that one of the project's own folders defines."""
    loader = filter_loader if kind == 'filter' else test_loader
    found = {name: loader.get(name) for name in names if exists(loader, name)}
    return [name for name, plugin in found.items() if not plugin.ansible_name.startswith('ansible.builtin.')]
