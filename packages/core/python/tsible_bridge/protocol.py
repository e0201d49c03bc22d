"""The types of what tsible sends. packages/core/src/bridge/protocol.ts declares the whole protocol."""

from typing import Any, Literal, TypeAlias, TypedDict

# A value in the form that wire.py writes.
Wire: TypeAlias = Any

Callback: TypeAlias = Literal['names', 'variable', 'run', 'runModule', 'put', 'fetch', 'reset']
ErrorKind: TypeAlias = Literal['failed', 'missing', 'undefined', 'unreachable', 'unsupported']
HostPluginKind: TypeAlias = Literal['connection', 'become']
PluginKind: TypeAlias = Literal['filter', 'test', 'lookup']


class Message(TypedDict):
    kind: str
    text: str


class VaultPassword(TypedDict):
    id: str
    password: str


class Setup(TypedDict):
    secrets: list[VaultPassword]
    owners: list[str]
    playbookFolders: list[str]


class RoleDescription(TypedDict):
    name: str
    path: str


class TaskDescription(TypedDict):
    module: str
    name: str
    args: Wire
    checkMode: bool
    diffMode: bool
    noLog: bool
    searchPath: list[str]
    role: RoleDescription | None
    delegate: str | None
    delegatesFacts: bool


class TargetDescription(TypedDict):
    kind: str
    address: str
    port: int | None
    privateKeyFile: str | None
    becomeUser: str | None
    isImplicit: bool


class Entity(TypedDict):
    name: str
    isHost: bool
    vars: Wire
    groups: list[str]


class ConfiguredPlugin(TypedDict):
    name: str
    variables: Wire


class CallbackChoice(TypedDict):
    name: str
    path: str | None
    isEnabled: bool
    isStdout: bool


class CallbackCall(TypedDict):
    method: str
    arguments: list[dict[str, Any]]
    keywords: dict[str, bool]
