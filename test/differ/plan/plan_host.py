"""Puts a lab host into the starting states of many cases at once, and describes it. Only for a throw-away system.

plan_host.py prepare     once for each host
plan_host.py start       the starting states, which come on standard input; prints the state
plan_host.py state       prints the state, as JSON
plan_host.py sources     on the controller: builds the source files of each case below the working folder
"""

import hashlib
import json
import os
import pwd
import stat
import sys

from host import ACCOUNT_FILES, HOME, SAVED, build_sources, build_tree, read, shell, walk

SOURCES = '/srv/sources'
FOLDERS = [HOME, SOURCES, '/home', '/var/mail', '/etc/cron.d', '/var/spool/cron/crontabs']


def prepare():
    shell(rf"""sed -i -E 's,:(/root|/home/deploy):.*,:{HOME}:/bin/sh,' /etc/passwd
        mkdir -p {SAVED} {' '.join(FOLDERS)}; cp -p {' '.join(ACCOUNT_FILES)} {SAVED}""")


def append(path, line):
    with open(path, 'a', encoding='utf-8') as file:
        print(line, file=file)


def start(cases):
    shell(f"""find {' '.join(FOLDERS)} -mindepth 1 -delete
        cd {SAVED}; cp -p {' '.join(map(os.path.basename, ACCOUNT_FILES))} /etc""")
    for number, case in enumerate(cases):
        folder, own_id = f'{HOME}/{number}', case['id']
        append('/etc/passwd', f'keeper_{number}_:x:{own_id}:{own_id}::{folder}:/bin/sh')
        append('/etc/shadow', f'keeper_{number}_:!:20000:0:99999:7:::')
        append('/etc/group', f'crew_{number}_:x:{own_id}:')
        append('/etc/gshadow', f'crew_{number}_:!::')
        account = pwd.getpwnam(case.get('user', 'root'))
        os.mkdir(folder)
        build_tree(folder, case.get('files', []), (account.pw_uid, account.pw_gid), own_id)
        if 'sources' in case:
            build_sources(f'{SOURCES}/{number}', case['sources'], archives=False)
        for command in case.get('commands', []):
            os.system(f'({command}) >/dev/null 2>&1')


def describe(path):
    found = os.lstat(path)
    kind = {stat.S_IFDIR: 'directory', stat.S_IFLNK: 'link'}.get(stat.S_IFMT(found.st_mode), 'file')
    entry = {'type': kind, 'uid': found.st_uid, 'gid': found.st_gid, 'inode': found.st_ino}
    entry['changedAt'] = str(found.st_ctime_ns)
    if kind == 'link':
        entry['target'] = os.readlink(path)
    else:
        entry['mode'] = f'{stat.S_IMODE(found.st_mode):04o}'
    if kind == 'file':
        with open(path, 'rb') as file:
            entry['checksum'] = hashlib.sha1(file.read()).hexdigest()
    return entry


def state():
    paths = [*ACCOUNT_FILES, *(path for folder in FOLDERS for path in [folder, *walk(folder)])]
    accounts = {name: read(f'/etc/{name}') for name in ['passwd', 'shadow', 'group']}
    return {'files': {path: describe(path) for path in paths}, **accounts}


def main(command):
    os.umask(0o022)
    if command == 'prepare':
        prepare()
    elif command == 'sources':
        for number, case in enumerate(json.load(sys.stdin)):
            if 'sources' in case:
                build_sources(os.path.abspath(f'{number}/files'), case['sources'], archives=False)
    else:
        if command == 'start':
            start(json.load(sys.stdin))
        print(json.dumps(state()))


main(*sys.argv[1:])
