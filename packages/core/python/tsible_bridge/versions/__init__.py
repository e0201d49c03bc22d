"""All that differs between versions of ansible-core. The rest of the bridge calls `api`."""

from collections.abc import Callable
from typing import Any, Protocol

from ansible.release import __version__

VERSION = tuple(int(part) for part in __version__.split('.')[:2])


class Api(Protocol):
    DataLoader: Any
    EncryptedString: Any
    TaskResult: Any
    # The methods of Display that `capture_reports` replaces.
    REPORT_METHODS: tuple[str, ...]
    # What tsible's connection must have among its options for modules to be pipelined.
    PIPELINING_OPTIONS: dict[str, bool]

    def prepare_templates(self, variables_class: type[Any]) -> None:
        """Lets templates read variables of that class, and keeps what they produce from being rendered again."""

    def capture_reports(self, note: Callable[[str, str], None]) -> None:
        """Sends each warning and deprecation to `note`, with its kind."""

    def version_hint(self, error: BaseException) -> str:
        """What to add to the message of an error that may come from a plugin written for a later version."""

    def set_vault_secrets(self, secrets: list[tuple[str, Any]]) -> None: ...

    def as_data(self, value: Any) -> Any:
        """Marks a scalar so that Ansible never renders it."""

    def as_template(self, text: str) -> str: ...

    def is_template(self, text: Any) -> bool:
        """Whether text that an inventory or vars plugin returned may be rendered."""

    def trust_inventory(self, loader: Any, path: str) -> None:
        """Is called when a source has been parsed, so that templates written in it count as such."""

    def omit(self) -> str: ...

    def is_omit(self, text: Any) -> bool: ...

    def encrypted(self, ciphertext: str) -> Any: ...

    def host_variable(self, value: Any) -> Any:
        """A decoded value as `hostvars` gives it."""

    def evaluate(self, loader: Any, variables: Any, expression: str) -> Any: ...

    def complete_task(self, task: Any, name: str) -> None:
        """Sets what Ansible's loader would, on a task that has its arguments. `name` is the module's full name."""

    def run_action(self, action: Any, variables: Any) -> dict[str, Any]: ...

    def result_of_error(self, error: Any) -> dict[str, Any]:
        """What an AnsibleActionFail or AnsibleActionSkip adds to the result."""

    def add_reports(self, data: dict[str, Any], error: str | None) -> None:
        """Puts a result's warnings and error in the form that callbacks expect."""

    def callback_methods(self, instance: Any) -> Any:
        """The names of the methods to call on a new callback plugin."""

    def result_for_callback(self, result: Any) -> Any:
        """A copy, which the plugin may change."""


api: Api
if VERSION < (2, 19):
    from . import before_2_19

    api = before_2_19
else:
    from . import since_2_19

    api = since_2_19
