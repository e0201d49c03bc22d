"""A worker of tsible's bridge. It answers requests on descriptor 3 by calling the installed ansible-core.

This file must run on any Python 3, so that an old installation gets a clear message.
"""

import importlib
import json
import os
import sys

SUPPORTED = ('2.19', '2.20')


def main() -> None:
    try:
        from ansible.release import __version__ as version
    except ImportError:
        return refuse_requests('this Python has no ansible-core')
    if '.'.join(version.split('.')[:2]) not in SUPPORTED:
        return refuse_requests('it has ansible-core ' + version)
    # This directory is on the path for one import only, so that it cannot hide a library from a plugin.
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path.insert(0, here)
    importlib.import_module('tsible_bridge')
    sys.path[:] = [folder for folder in sys.path if folder != here]
    from tsible_bridge.session import serve

    serve()


def refuse_requests(reason: str) -> None:
    os.set_blocking(3, True)
    for line in os.fdopen(3):
        response = {'id': json.loads(line)['id'], 'error': {'kind': 'unsupported', 'message': reason}}
        os.write(3, json.dumps(response).encode() + b'\n')


main()
