"""A host's variables, fetched from tsible one by one. To render them all would run every lookup in them."""
from collections.abc import ItemsView, KeysView, Mapping, ValuesView

from ansible._internal._templating import _jinja_bits
from ansible.vars.hostvars import HostVars

from .wire import decode

ABSENT = object()


class Remote:
    """One mapping on tsible's side: the task's variables, `hostvars`, or a host in it."""

    def __init__(self, request, path):
        self._request = request
        self._path = path
        self._known = {}

    def get(self, name):
        if name not in self._known:
            self._known[name] = self._fetch(name) if isinstance(name, str) else ABSENT
        return self._known[name]

    def names(self):
        return self._request.call('names', path=self._path)

    def _fetch(self, name):
        path = [*self._path, str(name)]
        found = self._request.call('variable', path=path)
        if found['kind'] == 'mapping':
            return Nested(Remote(self._request, path))
        return decode(found['value']) if found['kind'] == 'value' else ABSENT


class Nested(HostVars):
    """Ansible's templates accept no other kind of lazy mapping."""

    def __init__(self, remote):
        self._remote = remote

    def __getitem__(self, name):
        value = self._remote.get(name)
        if value is ABSENT:
            raise KeyError(name)
        return value

    raw_get = __getitem__

    def __contains__(self, name):
        return self._remote.get(name) is not ABSENT

    def __iter__(self):
        return iter(self._remote.names())

    def __len__(self):
        return len(self._remote.names())

    def __repr__(self):
        return repr(dict(self))


class Variables(dict):
    """Plugins expect a dict that they may copy and change. The dict itself holds only what was set on this side."""

    def __init__(self, remote, own=()):
        super().__init__(own)
        self._remote = remote

    def __missing__(self, name):
        return Nested(self._remote)[name]

    def __contains__(self, name):
        return super().__contains__(name) or self._remote.get(name) is not ABSENT

    def __iter__(self):
        return iter(dict.fromkeys([*self._remote.names(), *super().keys()]))

    def __len__(self):
        return sum(1 for _ in self)

    def __bool__(self):
        return True

    def __or__(self, other):
        merged = self.copy()
        merged.update(other)
        return merged

    def get(self, name, default=None):
        return self[name] if name in self else default

    def setdefault(self, name, default=None):
        self[name] = self.get(name, default)
        return self[name]

    def keys(self):
        return KeysView(self)

    def items(self):
        return ItemsView(self)

    def values(self):
        return ValuesView(self)

    def copy(self):
        return Variables(self._remote, super().items())

    __copy__ = copy

    def __deepcopy__(self, _memo):
        return self.copy()


class InTemplate(Mapping):
    """`Variables` as one layer of a template's context. Ansible prepares each value when it is read."""

    def __init__(self, variables, layers_of):
        self._variables = variables
        self._layers_of = layers_of
        self._prepared = {}

    def __getitem__(self, name):
        if name not in self._prepared:
            (layer,) = self._layers_of({name: self._variables[name]})
            self._prepared[name] = layer[name]
        return self._prepared[name]

    def __contains__(self, name):
        return name in self._variables

    def __iter__(self):
        return iter(self._variables)

    def __len__(self):
        return len(self._variables)


def admit_to_templates():
    """Ansible builds a template's context only from exact dicts, which would have to hold every variable."""
    layers_of = _jinja_bits._flatten_and_lazify_vars

    def with_variables(mapping):
        if isinstance(mapping, Variables):
            return [InTemplate(mapping, layers_of)]
        return [mapping] if isinstance(mapping, InTemplate) else layers_of(mapping)

    _jinja_bits._flatten_and_lazify_vars = with_variables


def variables_of(request, source='task'):
    return Variables(Remote(request, [source]))
