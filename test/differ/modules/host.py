"""Puts a lab host into a case's starting state, and describes its state after each step. Only for a throw-away system.

host.py prepare          once for each host
host.py start FILE N     the starting state of case N in FILE; prints the state
host.py state            prints the state, as JSON
host.py sources FILE     on the controller: builds the source files of each case beside FILE
"""

import json
import os
import re
import stat
import sys

HOME = '/srv/case'
SAVED = '/var/lib/differ'
OLD_TIME = 1500000000
ACCOUNT_FILES = ['/etc/passwd', '/etc/group', '/etc/shadow', '/etc/gshadow', '/etc/subuid', '/etc/subgid']
FOLDERS = [
    HOME,
    '/home',
    '/var/mail',
    '/etc/cron.d',
    '/var/spool/cron/crontabs',
    '/etc/demo',
    '/etc/apt/sources.list.d',
]
PACKAGES = {
    'base_1.0': '',
    'base_2.0': '',
    'app_1.0': 'Depends: demo-base\nRecommends: demo-extra\n',
    'app_2.0': 'Depends: demo-base (>= 2.0)\n',
    'pinned_1.0': 'Depends: demo-base (= 1.0)\n',
    'extra_1.0': '',
    'mailer_1.0': 'Provides: demo-virtual\n',
    'rival_1.0': 'Conflicts: demo-extra\n',
    'heir_1.0': 'Conflicts: demo-mailer\nReplaces: demo-mailer\n',
    'broken_1.0': 'Depends: demo-nowhere\n',
}


def shell(script):
    if os.system('set -e; exec >/dev/null\n' + script) != 0:
        sys.exit('failed: ' + script)


def write(path, text):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, 'w', encoding='utf-8', newline='') as file:
        file.write(text)


def read(path):
    with open(path, 'rb') as file:
        return file.read().decode(errors='backslashreplace')


def prepare():
    """Both login users get the case's folder as their home. For speed, dpkg and apt know only the demo packages."""
    for package, relations in PACKAGES.items():
        name, version = package.split('_')
        root = f'{SAVED}/build/{package}'
        write(
            f'{root}/DEBIAN/control',
            f'Package: demo-{name}\nVersion: {version}\nArchitecture: all\n'
            f'Maintainer: a <a@example.test>\n{relations}Description: demo\n',
        )
        write(f'{root}/DEBIAN/conffiles', f'/etc/demo/{name}\n')
        write(f'{root}/etc/demo/{name}', f'{version}\n')
        shell(f'mkdir -p /srv/repo; dpkg-deb -Zgzip -b {root} /srv/repo/{package}.deb')
    shell(rf"""
        hostname twin; echo 127.0.0.1 localhost twin > /etc/hosts
        cd /srv/repo
        for deb in *.deb; do
          dpkg-deb -f $deb
          printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' $deb $(wc -c < $deb) $(sha256sum < $deb | cut -c-64)
        done > Packages
        rm -rf /etc/apt/apt.conf.d/* /etc/apt/preferences.d/* /etc/apt/sources.list.d/*
        rm -rf /var/lib/apt/lists/* /var/lib/dpkg/triggers/File
        echo 'deb [trusted=yes] file:/srv/repo ./' > /etc/apt/sources.list
        dpkg -s dpkg | grep -E '^(Package|Status|Architecture|Version|Maintainer|Description):' > {SAVED}/status
        cp {SAVED}/status /var/lib/dpkg/status
        apt-get update -qq
        userdel guarded; groupadd -g 4100 crew; useradd -u 4100 -g crew -M -d /nonexistent keeper
        sed -i -E 's,:(/root|/home/deploy):.*,:{HOME}:/bin/sh,' /etc/passwd
        mkdir -p {' '.join(FOLDERS)}; cp -p {' '.join(ACCOUNT_FILES)} {SAVED}""")


def build_tree(root, entries, owner=None, foreign_id=4100):
    """An entry whose place is taken, or lies below a file or a link, is left out."""
    for entry in entries:
        path = os.path.join(root, entry['path'])
        parent = os.path.dirname(path)
        if os.path.lexists(path) or os.path.realpath(parent) != parent:
            continue
        try:
            os.makedirs(parent, exist_ok=True)
            build_entry(root, path, entry)
        except OSError:
            continue
    for path in [root, *walk(root)]:
        entry = next((entry for entry in entries if os.path.join(root, entry['path']) == path), {})
        if owner is not None:
            os.lchown(path, *([foreign_id, foreign_id] if entry.get('foreign') else owner))
        if 'mode' in entry and not os.path.islink(path):
            os.chmod(path, int(entry['mode'], 8) | (0o111 if entry['kind'] == 'directory' else 0))
        os.utime(path, (OLD_TIME, OLD_TIME), follow_symlinks=False)


def build_entry(root, path, entry):
    if entry['kind'] == 'directory':
        os.mkdir(path)
    elif entry['kind'] == 'link':
        os.symlink(entry['target'], path)
    elif entry['kind'] == 'hard':
        os.link(os.path.join(root, entry['target']), path, follow_symlinks=False)
    else:
        write(path, entry['text'])


def build_sources(root, entries, archives=True):
    """The same tree as a folder and as archives."""
    os.makedirs(f'{root}/tree')
    write(f'{root}/one.conf', 'port = 80\n')
    write(f'{root}/page.j2', '{% for n in [1, 2] %}\nline {{ n }}\n{% endfor %}\nend\n')
    build_tree(f'{root}/tree', [*entries, {'kind': 'file', 'path': 'always', 'text': 'always\n'}])
    if not archives:
        return
    shell(f"""cd {root}/tree; tar --sort=name -cf ../dot.tar .; tar --sort=name -C .. -czf ../top.tar.gz tree
        find . -mindepth 1 | sort | zip -qyX ../flat.zip -@""")


def start(case):
    import pwd

    shell(f"""mkdir -p /etc/demo; find {' '.join(FOLDERS)} -mindepth 1 -delete; rm -rf /srv/sources; chmod 00755 {HOME}
        cd {SAVED}; cp -p {' '.join(map(os.path.basename, ACCOUNT_FILES))} /etc
        cp status /var/lib/dpkg; rm -f /var/lib/apt/extended_states /var/lib/dpkg/info/demo-*""")
    account = pwd.getpwnam(case.get('user', 'root'))
    build_tree(HOME, case.get('files', []), (account.pw_uid, account.pw_gid))
    if 'sources' in case:
        build_sources('/srv/sources', case['sources'])
    for command in case.get('commands', []):
        os.system(f'({command}) >/dev/null 2>&1')


def walk(root):
    for folder, folders, files in os.walk(root):
        folders.sort()
        yield from (os.path.join(folder, name) for name in sorted(folders + files))


def describe(path, names):
    found = os.lstat(path)
    entry = {'mode': stat.filemode(found.st_mode), 'owner': f'{found.st_uid}:{found.st_gid}'}
    if stat.S_ISLNK(found.st_mode):
        entry['target'] = os.readlink(path)
    if stat.S_ISREG(found.st_mode):
        entry['text'] = read(path)
        if found.st_mtime < OLD_TIME * 1.1:
            entry['mtime'] = found.st_mtime
    if found.st_nlink > 1 and not stat.S_ISDIR(found.st_mode):
        entry['sameAs'] = names.setdefault(found.st_ino, path)
    return entry


def state():
    names = {}
    found = {
        path: describe(path, names) for folder in FOLDERS if os.path.exists(folder) for path in [folder, *walk(folder)]
    }
    for path in ACCOUNT_FILES:
        saved = read(f'{SAVED}/{os.path.basename(path)}').splitlines()
        lines = read(path).splitlines()
        found[path] = {
            'added': [line for line in lines if line not in saved],
            'removed': [line for line in saved if line not in lines],
        }
    marks = read('/var/lib/apt/extended_states') if os.path.exists('/var/lib/apt/extended_states') else ''
    for name, status, version in re.findall(
        r'^Package: (demo-.*)\nStatus: (.*)\n(?:.+\n)*?Version: (.*)', read('/var/lib/dpkg/status'), re.M
    ):
        found[name] = {
            'status': status,
            'version': version,
            'automatic': bool(re.search(f'Package: {name}\n.*\nAuto-Installed: 1', marks)),
        }
    return found


def main(command, path=None, number=None):
    os.umask(0o022)
    cases = path and json.loads(read(path))
    if command == 'prepare':
        prepare()
    elif command == 'sources':
        for index, case in enumerate(cases):
            if 'sources' in case:
                build_sources(f'{os.path.dirname(path)}/{index}/files', case['sources'])
    else:
        if command == 'start':
            start(cases[int(number)])
        print(json.dumps(state()))


if __name__ == '__main__':
    main(*sys.argv[1:])
