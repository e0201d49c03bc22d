"""A host's variables, fetched from tsible one by one. To render them all would run every lookup in them."""

from collections.abc import ItemsView, Iterable, Iterator, KeysView, ValuesView
from typing import Any

from ansible.vars.hostvars import HostVars

from .channel import Request
from .versions import api
from .wire import decode

ABSENT = object()


class Remote:
    """One mapping on tsible's side: the task's variables, `hostvars`, or a host in it."""

    def __init__(self, request: Request, path: list[str], absent: Iterable[str] = ()) -> None:
        self._request = request
        self._path = path
        self._known: dict[object, Any] = dict.fromkeys(absent, ABSENT)

    def get(self, name: object) -> Any:
        if name not in self._known:
            self._known[name] = self._fetch(name) if isinstance(name, str) else ABSENT
        return self._known[name]

    def require(self, name: str) -> Any:
        value = self.get(name)
        if value is ABSENT:
            raise KeyError(name)
        return value

    def names(self) -> list[str]:
        return list(self._request.call('names', path=self._path))

    def _fetch(self, name: str) -> Any:
        path = [*self._path, str(name)]
        found = self._request.call('variable', path=path)
        if found['kind'] == 'mapping':
            return Nested(Remote(self._request, path))
        return decode(found['value']) if found['kind'] == 'value' else ABSENT


class Nested(HostVars):
    """Ansible's templates accept no other kind of lazy mapping."""

    def __init__(self, remote: Remote) -> None:
        self._remote = remote

    def __getitem__(self, name: str) -> Any:
        return api.host_variable(self._remote.require(name))

    raw_get = __getitem__

    def __contains__(self, name: object) -> bool:
        return self._remote.get(name) is not ABSENT

    def __iter__(self) -> Iterator[str]:
        return iter(self._remote.names())

    def __len__(self) -> int:
        return len(self._remote.names())

    def __repr__(self) -> str:
        return repr(dict(self))


class Variables(dict[str, Any]):
    """Plugins expect a dict that they may copy and change. The dict itself holds only what was set on this side."""

    def __init__(self, remote: Remote, own: Iterable[tuple[str, Any]] = ()) -> None:
        super().__init__(own)
        self._remote = remote

    def __missing__(self, name: str) -> Any:
        return self._remote.require(name)

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or self._remote.get(name) is not ABSENT

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._remote.names(), *super().keys()]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return True

    def __or__(self, other: Any) -> Any:
        merged = self.copy()
        merged.update(other)
        return merged

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def setdefault(self, name: str, default: Any = None) -> Any:
        self[name] = self.get(name, default)
        return self[name]

    def keys(self) -> Any:
        return KeysView(self)

    def items(self) -> Any:
        return ItemsView(self)

    def values(self) -> Any:
        return ValuesView(self)

    def copy(self) -> 'Variables':
        return Variables(self._remote, super().items())

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> 'Variables':
        return self.copy()


def variables_of(request: Request, source: str = 'task', absent: Iterable[str] = ()) -> Variables:
    return Variables(Remote(request, [source], absent))
