"""An inventory source that needs one of Ansible's plugins."""

from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader

from .channel import Request, RequestError
from .wire import encode


def read(request: Request, loader: DataLoader, path: str) -> dict[str, object]:
    try:
        inventory = InventoryManager(loader, sources=[path], parse=False)
        inventory.parse_sources(cache=True)
    except Exception as error:
        # The error says only that no plugin could parse it. The reason is in the warnings.
        reasons = [message['text'] for message in request.messages if "'auto'" in message['text']]
        request.messages.clear()
        raise RequestError('failed', ' '.join(reasons) or str(error)) from error
    return {
        'hosts': [{'name': name, 'vars': encode(host.vars, True)} for name, host in inventory.hosts.items()],
        'groups': [
            {
                'name': name,
                'hosts': [host.name for host in group.hosts],
                'children': [child.name for child in group.child_groups],
                'vars': encode(group.vars, True),
            }
            for name, group in inventory.groups.items()
        ],
    }
