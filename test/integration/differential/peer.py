"""Answers lines of JSON, [name, arguments...], with what Python or Ansible makes of them."""

import configparser
import json
import re
import shlex
import sys
import warnings

from ansible._internal._templating._jinja_common import Marker
from ansible.parsing.splitter import parse_kv
from ansible.parsing.vault import VaultLib, VaultSecret
from ansible.plugins.loader import init_plugin_loader
from ansible.template import Templar, trust_as_template

warnings.simplefilter('ignore')
init_plugin_loader()

# Ansible keeps a fault in a marker, which it raises only if that is used. tsible may raise it at once.
markers = []
make_marker = Marker.__init__
Marker.__init__ = lambda marker, *arguments, **named: markers.append(make_marker(marker, *arguments, **named))


def template(text, variables):
    return Templar(variables=variables).template(trust_as_template(text))


def ini(text):
    parser = configparser.RawConfigParser(inline_comment_prefixes=(';',))
    parser.read_string(text)
    return {f'{section}.{key}': value for section in parser.sections() for key, value in parser.items(section)}


def matches(pattern, text):
    return [[match.group(0), *match.groups()] for match in re.finditer(pattern, text)]


def vault(sealed, password):
    lib = VaultLib([('default', VaultSecret(password.encode()))])
    plain = lib.decrypt(sealed)
    return [plain.hex(), lib.encrypt(plain).decode()]


CALLS = {
    'template': template,
    'ini': ini,
    'key-value': parse_kv,
    'shell-words': shlex.split,
    'regex': matches,
    'json': lambda text: json.dumps(json.loads(text)),
    'vault': vault,
}

for line in sys.stdin:
    name, *arguments = json.loads(line)
    markers.clear()
    try:
        answer = json.dumps({'value': CALLS[name](*arguments), 'hadFault': bool(markers)}, allow_nan=False)
    except Exception as error:
        answer = json.dumps({'error': str(error)})
    print(answer, flush=True)
