"""Loads Ansible once, and runs ansible-playbook in a fresh fork for each line of JSON: [folder, arguments].

The output goes to the file `stdout` in that folder, and the exit code is the answer.
"""

import importlib
import json
import os
import sys

from ansible.cli.playbook import main

# Ansible would import these in each run, or for each task.
for plugin in ('filter.core', 'filter.mathstuff', 'test.core', 'connection.local', 'shell.sh', 'strategy.linear'):
    importlib.import_module(f'ansible.plugins.{plugin}')


def run(folder, arguments):
    os.chdir(folder)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open('stdout', os.O_WRONLY | os.O_CREAT), 1)
    os.dup2(os.open('stderr', os.O_WRONLY | os.O_CREAT), 2)
    main(['ansible-playbook', *arguments])


while line := sys.stdin.readline():
    if os.fork() == 0:
        run(*json.loads(line))
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
