"""Filters, tests and lookups. Their arguments are passed as variables, so nothing in them is ever rendered."""

import re

from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import PluginLoader, filter_loader, lookup_loader, test_loader

from .channel import Request, RequestError
from .protocol import PluginKind, Wire
from .variables import variables_of
from .versions import api
from .wire import decode, encode

ARGUMENTS = '*tsible_positional, **tsible_keywords'
KINDS = {
    'filter': (filter_loader, 'tsible_input | {name}({arguments})'),
    'test': (test_loader, 'tsible_input is {name}({arguments})'),
    'lookup': (lookup_loader, 'query("{name}", {arguments})'),
}
FOUND: set[tuple[PluginKind, str]] = set()


def call(
    request: Request,
    loader: DataLoader,
    kind: PluginKind,
    name: str,
    subject: Wire,
    positional: Wire,
    keywords: Wire,
    searchPath: list[str],
) -> Wire:
    plugins, expression = KINDS[kind]
    if (kind, name) not in FOUND and not exists(plugins, name):
        raise RequestError('missing', name)
    FOUND.add((kind, name))
    variables = variables_of(request)
    variables.update(
        tsible_input=decode(subject),
        tsible_positional=decode(positional),
        tsible_keywords=decode(keywords),
        ansible_search_path=searchPath,
    )
    loader.set_basedir(searchPath[-1])
    return encode(api.evaluate(loader, variables, expression.format(name=name, arguments=ARGUMENTS)))


def exists(plugins: PluginLoader, name: str) -> bool:
    """`map` and `lookup` take the name from data, which must not become code."""
    if not re.fullmatch(r'[\w.-]+' if plugins is lookup_loader else r'[\w.]+', name):
        return False
    try:
        return plugins.get(name, class_only=True) is not None
    except KeyError:
        return False
