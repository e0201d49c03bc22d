"""ansible-core 2.19 and later, which render only text that is tagged as trusted."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ansible._internal._templating import _jinja_bits
from ansible.errors import AnsibleUndefinedVariable
from ansible.executor.task_result import _RawTaskResult
from ansible.module_utils._internal._messages import ErrorSummary, Event, WarningSummary
from ansible.parsing import dataloader, vault
from ansible.template import Templar, is_trusted_as_template, trust_as_template
from ansible.utils.display import Display

DataLoader: Any = dataloader.DataLoader
EncryptedString: Any = vault.EncryptedString
TaskResult: Any = _RawTaskResult
REPORT_METHODS: tuple[str, ...] = ('_warning', '_deprecated')
PIPELINING_OPTIONS: dict[str, bool] = {}


class InTemplate(Mapping[str, Any]):
    """`Variables` as one layer of a template's context. Ansible prepares each value when it is read."""

    def __init__(self, variables: Mapping[str, Any], layers_of: Callable[[Any], Any]) -> None:
        self._variables = variables
        self._layers_of = layers_of
        self._prepared: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._prepared:
            (layer,) = self._layers_of({name: self._variables[name]})
            self._prepared[name] = layer[name]
        return self._prepared[name]

    def __contains__(self, name: object) -> bool:
        return name in self._variables

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)


def prepare_templates(variables_class: type[Any]) -> None:
    """Ansible builds a template's context only from exact dicts, which would have to hold every variable."""
    layers_of = _jinja_bits._flatten_and_lazify_vars

    def with_variables(mapping: Any) -> Any:
        if isinstance(mapping, variables_class):
            return [InTemplate(mapping, layers_of)]
        return [mapping] if isinstance(mapping, InTemplate) else layers_of(mapping)

    _jinja_bits._flatten_and_lazify_vars = with_variables


def capture_reports(note: Callable[[str, str], None]) -> None:
    Display._warning = lambda _, summary: note('warning', with_causes(summary.event))
    Display._deprecated = lambda _, summary: note('deprecation', summary.event.msg)


def with_causes(event: Any) -> str:
    return event.msg if event.chain is None else f'{event.msg} {with_causes(event.chain.event)}'


def version_hint(error: BaseException) -> str:
    return ''


def set_vault_secrets(secrets: list[tuple[str, Any]]) -> None:
    vault.VaultSecretsContext.initialize(vault.VaultSecretsContext(secrets))


def as_data(value: Any) -> Any:
    return value


def as_template(text: str) -> str:
    tagged: str = trust_as_template(text)
    return tagged


def is_template(text: Any) -> bool:
    return bool(is_trusted_as_template(text))


def trust_inventory(loader: Any, path: str) -> None:
    """Ansible's plugins tag the text themselves."""


def omit() -> str:
    return as_template('{{ omit }}')


def is_omit(text: Any) -> bool:
    return False


def encrypted(ciphertext: str) -> Any:
    return EncryptedString(ciphertext=ciphertext)


def host_variable(value: Any) -> Any:
    """Ansible expects `hostvars` to render its own values. An undefined one arrives as a template that says why."""
    if not is_template(value):
        return value
    try:
        return Templar(None, {}).template(value)
    except AnsibleUndefinedVariable as error:
        if _jinja_bits.TemplateContext.current(optional=True) is None:
            raise
        return _jinja_bits._undef(str(error))


def evaluate(loader: Any, variables: Any, expression: str) -> Any:
    return Templar(loader, variables).evaluate_expression(as_template(expression))


def complete_task(task: Any, name: str) -> None:
    task._resolved_action = name


def run_action(action: Any, variables: Any) -> dict[str, Any]:
    return dict(action.run(task_vars=variables))


def result_of_error(error: Any) -> dict[str, Any]:
    return dict(error.result_contribution)


def add_reports(data: dict[str, Any], error: str | None) -> None:
    if isinstance(data.get('warnings'), list):
        data['warnings'] = [WarningSummary(event=Event(msg=str(text))) for text in data['warnings']]
    if error is not None:
        data['exception'] = ErrorSummary(event=Event(msg=error))


def callback_methods(instance: Any) -> Any:
    instance._init_callback_methods()
    return instance._implemented_callback_methods


def result_for_callback(result: Any) -> Any:
    return result.as_callback_task_result()
