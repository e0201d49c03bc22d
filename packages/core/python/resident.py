"""The long-lived Python on a host. It has Ansible's module_utils loaded, and forks to run each module.

tsible sends this file on standard input, and then one request on each line. A reply has the form that tsible's shells
use: the module's output, then a marker on each stream. If this process exits before it has signalled `begun`, the
module has not run, and tsible starts another process or runs the module in the ordinary way.

It must run on Python 3.7, and writes nothing to the host's disk.
"""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib
import importlib.machinery
import importlib.util
import json
import os
import select
import site
import sys
import threading
import time
from types import CodeType, ModuleType
from typing import Any

LOADER = 'ansible.module_utils._internal._ansiballz._loader'
# The path that tracebacks and __file__ show. Nothing is there.
ROOT = '/ansible_payload.zip/'
# How long a daemon's output is awaited after the module has exited, as in Ansible.
QUIET_SECONDS = 1.0
# module_utils looks for C libraries such as libselinux when it is imported, and glibc reads its locales only once.
SYSTEM_FILES = ('/etc/ld.so.cache', '/usr/lib/locale', '/usr/lib/locale/locale-archive')


class PayloadImporter:
    """Imports the files of the current module's payload. Sources and compiled code are kept by digest."""

    def __init__(self) -> None:
        self.manifest: dict[str, str] = {}
        self.imported: dict[str, str] = {}
        self._manifests: dict[str, dict[str, str]] = {}
        self._sources: dict[str, bytes] = {}
        self._codes: dict[str, CodeType] = {}

    def select_payload(self, request: dict[str, Any]) -> None:
        self._sources.update((digest, text.encode('latin-1')) for digest, text in request['sources'].items())
        if request['manifest'] is not None:
            self._manifests[request['payload']] = request['manifest']
        self.manifest = self._manifests[request['payload']]
        for path in request['manifest'] or ():
            # The error is raised again, in the module's own process, if the file is imported.
            with contextlib.suppress(SyntaxError, ValueError):
                self._compile(path)

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> Any:
        path = self._path_of(name)
        if path not in self.manifest:
            return None
        loader: Any = self
        spec = importlib.machinery.ModuleSpec(name, loader, origin=ROOT + path)
        spec.has_location = True
        if path.endswith('/__init__.py'):
            spec.submodule_search_locations = [os.path.dirname(ROOT + path)]
        return spec

    def create_module(self, _spec: object) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = self._path_of(module.__name__)
        self.imported[path] = self.manifest[path]
        exec(self._compile(path), module.__dict__)

    def get_code(self, name: str) -> CodeType:
        return self._compile(self._path_of(name))

    def get_source(self, name: str) -> str:
        return importlib.util.decode_source(self.get_data(ROOT + self._path_of(name)))

    def get_data(self, path: str) -> bytes:
        digest = self.manifest.get(path[len(ROOT) :])
        if digest is None:
            raise FileNotFoundError(path)
        return self._sources[digest]

    def _path_of(self, name: str) -> str:
        stem = name.replace('.', '/')
        return stem + '/__init__.py' if stem + '/__init__.py' in self.manifest else stem + '.py'

    def _compile(self, path: str) -> CodeType:
        key = path + self.manifest[path]
        if key not in self._codes:
            self._codes[key] = compile(self._sources[self.manifest[path]], ROOT + path, 'exec', dont_inherit=True)
        return self._codes[key]


class Installation:
    """The state of every file that a newly started Python could read differently from this one."""

    def __init__(self) -> None:
        folders = [*sys.path, *site.getsitepackages(), site.getusersitepackages()]
        hooks = [os.path.join(folder, name) for folder in folders for name in names_in(folder) if name.endswith('.pth')]
        loaded = [getattr(module, '__file__', None) for module in list(sys.modules.values())]
        files = [path for path in loaded if path and not path.startswith(ROOT)]
        self._paths = {sys.executable, *SYSTEM_FILES, *folders, *hooks, *files}
        self._states = self._read()

    def has_changed(self) -> bool:
        return self._read() != self._states

    def _read(self) -> list[tuple[int, int] | None]:
        return [state_of(path) for path in self._paths]


def names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def state_of(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns


def serve() -> dict[str, Any] | None:
    """Returns a request in the child that must run it. In the parent, returns None when it is time to exit."""
    importer = PayloadImporter()
    finder: Any = importer
    sys.meta_path.insert(0, finder)
    directory = os.getcwd()
    installation = None
    for line in iter(sys.stdin.buffer.readline, b''):
        request: dict[str, Any] = json.loads(line)
        importer.select_payload(request)
        if installation is None:
            importlib.import_module(LOADER)
            importlib.import_module('pkgutil')
            installation = Installation()
            # The collector would otherwise touch, and so copy, all of this process's memory in each child.
            gc.freeze()
        elif installation.has_changed() or not importer.imported.items() <= importer.manifest.items():
            return None
        # The directory may have been deleted and made again.
        os.chdir(directory)
        marker = request['marker']
        write_all(1, (marker + 'begun;').encode())
        pipes = {1: os.pipe(), 2: os.pipe()}
        pid = os.fork()
        if pid == 0:
            redirect(pipes)
            return request
        status = relay(pid, pipes)
        code = 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
        write_all(1, f'{marker}end {code};'.encode())
        write_all(2, f'{marker}end;'.encode())
    return None


def redirect(pipes: dict[int, tuple[int, int]]) -> None:
    empty = os.open(os.devnull, os.O_RDONLY)
    os.dup2(empty, 0)
    os.close(empty)
    for stream, (reader, writer) in pipes.items():
        os.dup2(writer, stream)
        os.close(reader)
        os.close(writer)


def relay(pid: int, pipes: dict[int, tuple[int, int]]) -> int:
    """Passes the child's output on, and returns its wait status."""
    streams = {}
    for stream, (reader, writer) in pipes.items():
        os.close(writer)
        streams[reader] = stream
    status = None
    while streams:
        ready = select.select(list(streams), [], [], QUIET_SECONDS)[0]
        for reader in ready:
            data = os.read(reader, 65536)
            if data:
                write_all(streams[reader], data)
            else:
                os.close(reader)
                del streams[reader]
        if not ready:
            ended, result = os.waitpid(pid, os.WNOHANG)
            if ended:
                status = result
                break
    for reader in streams:
        os.close(reader)
    return os.waitpid(pid, 0)[1] if status is None else status


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def exit_early(code: object, preloaded: set[str]) -> None:
    """Exits without Python's teardown, which takes longer than most modules. Returns if that could do any work."""
    if threading.active_count() > 1 or not isinstance(code, (int, type(None))):
        return
    atexit._run_exitfuncs()
    # The collector lists only what the module has made, since all else is frozen.
    if any(map(has_finalizer, gc.get_objects())) or any(map(is_extension, sys.modules.keys() - preloaded)):
        return
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        if stream is not None and not stream.closed:
            stream.flush()
    os._exit(code or 0)


def has_finalizer(value: object) -> bool:
    kind = type(value)
    return hasattr(kind, '__del__') and not (kind.__module__ == '_io' and getattr(value, 'closed', False))


def is_extension(name: str) -> bool:
    """Compiled code may have buffers and exit handlers that Python cannot see."""
    return isinstance(getattr(sys.modules[name], '__loader__', None), importlib.machinery.ExtensionFileLoader)


def main() -> None:
    request = serve()
    if request is None:
        return
    # An earlier task may have changed the time zone.
    time.tzset()
    preloaded = set(sys.modules)
    try:
        sys.modules[LOADER].run_module(
            json_params=request['params'].encode(),
            profile=request['profile'],
            module_fqn=request['module'],
            modlib_path=ROOT,
            extensions={},
        )
    except SystemExit as ending:
        # A probe that fails leaves the exit to Python.
        with contextlib.suppress(Exception):
            exit_early(ending.code, preloaded)
        raise


main()
