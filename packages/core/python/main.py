"""A worker of tsible's bridge. It answers requests on descriptor 3 by calling the installed ansible-core.

This file must run on any Python 3, so that an old installation gets a clear message.
"""

import gc
import importlib
import json
import os
import sys

OLDEST = (2, 16)
NEWEST_TESTED = (2, 20)


def main() -> None:
    # Importing Ansible leaves almost no garbage, so looking for it would only delay the first answer.
    gc.disable()
    try:
        from ansible.release import __version__ as version
    except ImportError:
        return refuse_requests('this Python has no ansible-core')
    number = tuple(int(part) for part in version.split('.')[:2])
    if number < OLDEST:
        return refuse_requests('it has ansible-core ' + version)
    # This directory is on the path for one import only, so that it cannot hide a library from a plugin.
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path.insert(0, here)
    importlib.import_module('tsible_bridge')
    sys.path[:] = [folder for folder in sys.path if folder != here]
    if number > NEWEST_TESTED:
        from tsible_bridge.interfaces import first_missing

        missing = first_missing()
        if missing is not None:
            return refuse_requests('it has ansible-core ' + version + ', which lacks ' + missing)
    from tsible_bridge.session import serve

    gc.freeze()
    gc.enable()
    serve()


def refuse_requests(reason: str) -> None:
    os.set_blocking(3, True)
    for line in os.fdopen(3):
        response = {'id': json.loads(line)['id'], 'error': {'kind': 'unsupported', 'message': reason}}
        os.write(3, json.dumps(response).encode() + b'\n')


main()
