"""Values as JSON. What JSON would lose is an object with one key, which names its type."""

import base64
import datetime
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from .protocol import Wire
from .versions import api

LARGEST_EXACT = 2**53 - 1


def encode(value: Any, keep_templates: bool = False) -> Wire:
    if value is None or isinstance(value, bool):
        return value
    if api.is_omit(value):
        return {'omit': True}
    if isinstance(value, (str, api.EncryptedString)):
        return {'template': str(value)} if keep_templates and api.is_template(value) else str(value)
    if isinstance(value, int):
        return int(value) if abs(value) <= LARGEST_EXACT else {'int': str(int(value))}
    if isinstance(value, float):
        return {'float': repr(float(value))}
    if isinstance(value, bytes):
        return {'bytes': base64.b64encode(value).decode()}
    if isinstance(value, datetime.datetime):
        offset = value.utcoffset()
        zone = [] if offset is None else [offset // datetime.timedelta(minutes=1)]
        return {'date': [*value.timetuple()[:6], value.microsecond, *zone]}
    if isinstance(value, datetime.date):
        return {'date': [value.year, value.month, value.day]}
    if isinstance(value, Mapping):
        return {'dict': [[encode(key), encode(item, keep_templates)] for key, item in value.items()]}
    if isinstance(value, Iterable):
        return [encode(item, keep_templates) for item in value]
    return str(value)


def decode(data: Wire) -> Any:
    if isinstance(data, list):
        return [decode(item) for item in data]
    if not isinstance(data, dict):
        return api.as_data(data)
    ((kind, content),) = data.items()
    return DECODERS[kind](content)


def decode_date(parts: list[int]) -> datetime.date:
    if len(parts) == 3:
        return datetime.date(*parts)
    zone = datetime.timezone(datetime.timedelta(minutes=parts[7])) if len(parts) > 7 else None
    year, month, day, hour, minute, second, microsecond = parts[:7]
    return datetime.datetime(year, month, day, hour, minute, second, microsecond, zone)


def undefined(reason: str) -> Any:
    """Fails only where a plugin renders it. The reason is spelt in escapes, so that none of it is code."""
    escaped = ''.join(f'\\U{ord(character):08x}' for character in reason)
    return api.as_template(f'{{% set reason = "{escaped}" %}}{{{{ undef(reason) }}}}')


DECODERS: dict[str, Callable[[Any], Any]] = {
    'bytes': lambda text: api.as_data(base64.b64decode(text)),
    'date': decode_date,
    'dict': lambda pairs: {decode(key): decode(item) for key, item in pairs},
    'float': float,
    'int': int,
    'omit': lambda _: api.omit(),
    'template': api.as_template,
    'tuple': lambda items: tuple(decode(items)),
    'undefined': undefined,
    'vault': api.encrypted,
}
