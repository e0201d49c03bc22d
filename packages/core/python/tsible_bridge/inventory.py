"""An inventory source that needs one of Ansible's plugins."""

import re
from typing import Any

from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader

from .channel import Request, RequestError
from .protocol import Wire
from .versions import api
from .wire import decode, encode

NAMES_THE_REASON = re.compile("'auto'|with (?:auto|toml) plugin")


def read(
    request: Request, loader: DataLoader, path: str, earlier: dict[str, Any], usesCache: bool
) -> dict[str, object]:
    inventory = InventoryManager(loader, sources=[path], parse=False)
    add_listing(inventory, earlier)
    # tsible has already warned of the names in earlier sources, and Ansible may meet them again while it parses.
    reported = list(request.messages)
    request.messages.clear()
    of_hosts = {name: dict(host.vars) for name, host in inventory.hosts.items()}
    of_groups = {name: dict(group.vars) for name, group in inventory.groups.items()}
    try:
        inventory.parse_sources(cache=usesCache)
    except Exception as error:
        # The error says only that no plugin could parse it. The reason is in the warnings.
        reasons = [message['text'] for message in request.messages if NAMES_THE_REASON.search(message['text'])]
        request.messages.clear()
        raise RequestError('failed', ' '.join(reasons) or str(error)) from error
    request.messages[:] = [message for message in request.messages if message not in reported]
    api.trust_inventory(loader, path)
    return {
        'hosts': [
            {'name': name, 'vars': encode_changes(of_hosts.get(name, {}), host.vars)}
            for name, host in inventory.hosts.items()
        ],
        'groups': [
            {
                'name': name,
                'hosts': [host.name for host in group.hosts],
                'children': [child.name for child in group.child_groups],
                'vars': encode_changes(of_groups.get(name, {}), group.vars | priority_of(group)),
            }
            for name, group in inventory.groups.items()
        ],
    }


def add_listing(inventory: InventoryManager, listing: dict[str, Any]) -> None:
    for host in listing['hosts']:
        inventory.add_host(host['name'])
        inventory.hosts[host['name']].vars = decode(host['vars'])
    groups = {group['name']: inventory.groups[inventory.add_group(group['name'])] for group in listing['groups']}
    for group in listing['groups']:
        added = groups[group['name']]
        added.vars = decode(group['vars'])
        for name in group['children']:
            added.add_child_group(groups[name])
        for name in group['hosts']:
            added.add_host(inventory.hosts[name])


def priority_of(group: Any) -> dict[str, int]:
    """Ansible keeps this variable apart from the others."""
    return {} if group.priority == 1 else {'ansible_group_priority': group.priority}


def encode_changes(before: dict[str, Any], after: dict[str, Any]) -> Wire:
    """Compares by identity, since comparing by value would decrypt a vault."""
    return encode(
        {name: value for name, value in after.items() if name not in before or before[name] is not value}, True
    )
