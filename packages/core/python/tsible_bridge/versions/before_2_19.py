"""ansible-core 2.16 to 2.18, which render any text that is not wrapped as unsafe.

The bridge keeps the rule of later versions: text is data unless it is known to come from one of the user's files.
"""

import functools
import os
from collections.abc import Callable, Mapping
from typing import Any

from ansible import constants
from ansible.errors import AnsibleError, AnsibleUndefinedVariable
from ansible.executor import task_result
from ansible.parsing import dataloader
from ansible.parsing.vault import VaultLib
from ansible.parsing.yaml.objects import AnsibleVaultEncryptedUnicode
from ansible.plugins.action import ActionBase
from ansible.release import __version__
from ansible.template import AnsibleUndefined, Templar
from ansible.utils.display import Display
from ansible.utils.unsafe_proxy import AnsibleUnsafe, wrap_var

EncryptedString: Any = AnsibleVaultEncryptedUnicode
REPORT_METHODS: tuple[str, ...] = ('warning', 'deprecated')
PIPELINING_OPTIONS: dict[str, bool] = {'pipelining': True}

OMIT = f'__omit_place_holder__{os.urandom(20).hex()}'
VAULT = VaultLib()
# A plain string does not say where it came from, so the text of the user's files is remembered.
TRUSTED_TEXTS: set[str] = set()


class TrustingLoader(dataloader.DataLoader):
    def load_from_file(self, *arguments: Any, **keywords: Any) -> Any:
        data = super().load_from_file(*arguments, **keywords)
        trust_all(data)
        return data


class Result(task_result.TaskResult):
    """Also has the public names of later versions, so that callbacks get the same attributes on each."""

    host = property(lambda self: self._host)
    task = property(lambda self: self._task)
    result = property(lambda self: self._result)
    task_fields = property(lambda self: self._task_fields)


DataLoader: Any = TrustingLoader
TaskResult: Any = Result


def trust_all(data: Any) -> None:
    if isinstance(data, (Mapping, list)):
        for item in data.values() if isinstance(data, Mapping) else data:
            trust_all(item)
    elif isinstance(data, str) and not isinstance(data, AnsibleUnsafe):
        TRUSTED_TEXTS.add(data)


def returning_data(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def wrapped(*arguments: Any, **keywords: Any) -> Any:
        return wrap_var(function(*arguments, **keywords))

    return wrapped


def prepare_templates(variables_class: type[Any]) -> None:
    # Ansible leaves a command's output unwrapped, and also what a template takes from `hostvars` or from a dict's keys.
    ActionBase._low_level_execute_command = returning_data(ActionBase._low_level_execute_command)
    Templar.do_template = returning_data(Templar.do_template)


def capture_reports(note: Callable[[str, str], None]) -> None:
    def warning(_display: Any, msg: str, formatted: bool = False) -> None:
        note('warning', str(msg).strip().removeprefix('* ').lstrip())

    def deprecated(display: Any, msg: str, version: Any = None, removed: bool = False, *rest: Any, **more: Any) -> None:
        if removed:
            raise AnsibleError(display.get_deprecation_message(msg, version, removed, *rest, **more))
        if constants.DEPRECATION_WARNINGS:
            note('deprecation', str(msg))

    Display.warning, Display.deprecated = warning, deprecated


def version_hint(error: BaseException) -> str:
    cause = getattr(error, 'orig_exc', None) or error
    is_lacking = isinstance(cause, (ImportError, AttributeError))
    return f' (This is ansible-core {__version__}. The plugin may need a later one.)' if is_lacking else ''


def set_vault_secrets(secrets: list[tuple[str, Any]]) -> None:
    VAULT.secrets = secrets


def as_data(value: Any) -> Any:
    return wrap_var(value)


def as_template(text: str) -> str:
    TRUSTED_TEXTS.add(text)
    return text


def is_template(text: Any) -> bool:
    return isinstance(text, str) and not isinstance(text, AnsibleUnsafe) and text in TRUSTED_TEXTS


def trust_inventory(loader: Any, path: str) -> None:
    """Only the TOML plugin reads the user's text without `load_from_file`."""
    if path.endswith('.toml'):
        from ansible.plugins.inventory.toml import toml_loads

        trust_all(toml_loads(loader._get_file_contents(path)[0].decode()))


def omit() -> str:
    return OMIT


def is_omit(text: Any) -> bool:
    return isinstance(text, str) and text == OMIT


def encrypted(ciphertext: str) -> Any:
    value = EncryptedString(ciphertext)
    value.vault = VAULT
    return value


def host_variable(value: Any) -> Any:
    """Ansible takes these as already rendered. The only template among them stands for an undefined value."""
    if not is_template(value):
        return value
    try:
        return Templar(None).template(value)
    except AnsibleUndefinedVariable as error:
        return AnsibleUndefined(hint=str(error))


def evaluate(loader: Any, variables: Any, expression: str) -> Any:
    """A template gives text, so a function takes the value from inside it."""
    values = []

    def keep(value: Any) -> Any:
        values.append(value)
        # Ansible fails on an undefined value when it prints it.
        return value

    variables['tsible_keep'] = keep
    Templar(loader, variables).template(f'{{{{ tsible_keep({expression}) }}}}', convert_data=False)
    return values[0]


def complete_task(task: Any, name: str) -> None:
    task.resolved_action = name
    task.untemplated_args = task.args


def run_action(action: Any, variables: Any) -> dict[str, Any]:
    result = dict(action.run(task_vars=variables))
    if result.get('rc') == 127 and 'you probably need to set the interpreter' in str(result.get('msg')):
        # tsible recognises a missing Python by the wording of later versions.
        result['msg'] = f"The module interpreter '{action._used_interpreter.lstrip('#!')}' was not found."
    return result


def result_of_error(error: Any) -> dict[str, Any]:
    return dict(error.result)


def add_reports(data: dict[str, Any], error: str | None) -> None:
    """Warnings are already text. `exception` would be a traceback, which tsible does not have."""


def callback_methods(instance: Any) -> Any:
    return frozenset(dir(instance))


def result_for_callback(result: Any) -> Any:
    return Result(result._host, result._task, result.clean_copy()._result, result._task_fields)
