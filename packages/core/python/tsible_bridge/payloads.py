"""Takes a built module apart, so that tsible can run it in the host's long-lived Python."""

import ast
import base64
import hashlib
import io
import json
import os
import re
import shlex
import zipfile

from ansible import constants

from .versions import VERSION

# The versions whose wrapper this file and resident.py know. With any other, the module runs in its own wrapper.
KNOWN_WRAPPERS = ((2, 19), (2, 20))
CALL = b'\n    _ansiballz_main(\n'
# A module that starts another Python, or lists its own files, needs the zip file that Ansible's wrapper writes.
NEEDS_ZIP_FILE = re.compile(rb'\b(?:_modlib_path|iter_modules|walk_packages|importlib\.resources|zipimport)\b')
# For each zip file seen so far, its digest and the file that holds it unpacked.
UNPACKED: dict[bytes, tuple[str, str] | None] = {}


def invocation_of(wrapper: bytes) -> dict[str, object] | None:
    """The arguments of the `runModule` callback, or None if this is not a module that can run that way."""
    if VERSION not in KNOWN_WRAPPERS:
        return None
    start, call, rest = wrapper.rpartition(CALL)
    interpreter = start[2 : start.find(b'\n')].decode()
    if not call or not re.fullmatch(r'[\w/.+ -]+', interpreter):
        return None
    written = dict(line.removesuffix(b',').split(b'=', 1) for line in rest.split(b'\n') if b'=' in line)
    zip_text = written[b'zip_data']
    if zip_text not in UNPACKED:
        UNPACKED[zip_text] = unpack(zip_text)
    unpacked = UNPACKED[zip_text]
    if unpacked is None or written[b'extensions'] != b'{}' or written[b'rlimit_nofile'] != b'0':
        return None
    module, params, profile = (
        ast.literal_eval(written[key].decode()) for key in (b'module_fqn', b'params', b'profile')
    )
    return {
        'interpreter': shlex.split(interpreter),
        'payload': unpacked[0],
        'payloadFile': unpacked[1],
        'module': module,
        'params': params,
        'profile': profile,
    }


def unpack(zip_text: bytes) -> tuple[str, str] | None:
    digest = digest_of(zip_text)
    path = os.path.join(constants.DEFAULT_LOCAL_TMP, f'{digest}.json')
    if os.path.exists(path):
        return digest, path
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(zip_text))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    if any(NEEDS_ZIP_FILE.search(source) for name, source in files.items() if not name.endswith('/_loader.py')):
        return None
    manifest = {name: digest_of(source) for name, source in files.items()}
    sources = {manifest[name]: source.decode('latin-1') for name, source in files.items()}
    # Another worker may be writing the same file.
    with open(f'{path}.{os.getpid()}', 'w') as file:
        json.dump({'manifest': manifest, 'sources': sources}, file)
    os.rename(file.name, path)
    return digest, path


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
