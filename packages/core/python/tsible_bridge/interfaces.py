"""Checks that an ansible-core newer than the tested ones still has the internals that the bridge uses."""

import importlib
import inspect
import pkgutil

# What importing the bridge does not prove, each with the parameters that the bridge passes or receives.
NEEDED = {
    'ansible._internal._templating._jinja_bits:_flatten_and_lazify_vars': ('mapping',),
    'ansible.errors:AnsibleActionFail.result_contribution': (),
    'ansible.executor.task_result:_RawTaskResult': ('host', 'task', 'return_data', 'task_fields'),
    'ansible.executor.task_result:_RawTaskResult.as_callback_task_result': (),
    'ansible.inventory.manager:InventoryManager': ('sources', 'parse'),
    'ansible.inventory.manager:InventoryManager.parse_sources': ('cache',),
    'ansible.parsing.vault:VaultSecretsContext.initialize': (),
    'ansible.playbook.play:Play._resolve_group': (),
    'ansible.plugins.action:ActionBase': ('task', 'connection', 'play_context', 'loader', 'templar'),
    'ansible.plugins.action:ActionBase.cleanup': (),
    'ansible.plugins.callback:CallbackBase._init_callback_methods': (),
    'ansible.plugins.connection:ConnectionBase.exec_command': ('cmd', 'in_data', 'sudoable'),
    'ansible.plugins.connection:ConnectionBase.is_pipelining_enabled': ('wrap_async',),
    'ansible.plugins.loader:PluginLoader.find_plugin_with_context': ('collection_list',),
    'ansible.template:Templar.evaluate_expression': (),
    'ansible.utils.display:Display._deprecated': (),
    'ansible.utils.display:Display._warning': (),
}


def first_missing() -> str | None:
    try:
        importlib.import_module('tsible_bridge.session')
    except (ImportError, AttributeError) as error:
        return f'something that the bridge imports ({error})'
    for name, parameters in NEEDED.items():
        label = name.replace(':', '.')
        try:
            found = pkgutil.resolve_name(name)
        except (ImportError, AttributeError):
            return label
        for parameter in parameters:
            if parameter not in inspect.signature(found).parameters:
                return f"the parameter '{parameter}' of {label}"
    return None
