"""A cache plugin as the store of facts."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import cache_loader

from .channel import Request, RequestError
from .protocol import Wire
from .supervision import reason_of
from .wire import decode, encode

load = functools.cache(cache_loader.get)


@contextlib.contextmanager
def cache_named(name: str) -> Iterator[Any]:
    path = cache_loader.find_plugin(name)
    if path is None:
        raise RequestError('missing', 'Ansible has no cache plugin of this name.')
    try:
        yield load(name)
    except Exception as error:
        raise RequestError('failed', f'{reason_of(error)} (in {path})') from None


def read(_request: Request, _loader: DataLoader, name: str, hosts: list[str]) -> Wire:
    """The facts of those hosts that the cache has."""
    facts = {}
    with cache_named(name) as cache:
        for host in hosts:
            with contextlib.suppress(KeyError):
                facts[host] = cache.get(host)
    return encode(facts)


def write(_request: Request, _loader: DataLoader, name: str, host: str, facts: Wire) -> None:
    """Without facts, the host is removed."""
    with cache_named(name) as cache:
        if facts is not None:
            cache.set(host, decode(facts))
        elif cache.contains(host):
            cache.delete(host)
