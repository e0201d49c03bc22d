"""Values as JSON. What JSON would lose is an object with one key, which names its type."""
import base64
import datetime
from collections.abc import Iterable, Mapping

from ansible.parsing.vault import EncryptedString
from ansible.template import is_trusted_as_template, trust_as_template

LARGEST_EXACT = 2**53 - 1


def encode(value, keep_templates=False):
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, (str, EncryptedString)):
        return {'template': str(value)} if keep_templates and is_trusted_as_template(value) else str(value)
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


def decode(data):
    if isinstance(data, list):
        return [decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    ((kind, content),) = data.items()
    return DECODERS[kind](content)


def decode_date(parts):
    if len(parts) == 3:
        return datetime.date(*parts)
    zone = datetime.timezone(datetime.timedelta(minutes=parts[7])) if len(parts) > 7 else None
    return datetime.datetime(*parts[:7], tzinfo=zone)


def undefined(reason):
    """Fails only where a plugin renders it. The reason is spelt in escapes, so that none of it is code."""
    escaped = ''.join(f'\\U{ord(character):08x}' for character in reason)
    return trust_as_template(f'{{% set reason = "{escaped}" %}}{{{{ undef(reason) }}}}')


DECODERS = {
    'bytes': base64.b64decode,
    'date': decode_date,
    'dict': lambda pairs: {decode(key): decode(item) for key, item in pairs},
    'float': float,
    'int': int,
    'omit': lambda _: trust_as_template('{{ omit }}'),
    'tuple': lambda items: tuple(decode(items)),
    'undefined': undefined,
}
