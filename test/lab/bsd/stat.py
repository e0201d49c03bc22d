#!/usr/bin/python3 -IS
"""A stand-in for the stat of macOS and the BSDs. It has no -c, and -f takes the format."""

import getopt
import grp
import os
import pwd
import re
import sys

DIRECTIVE = re.compile(r'%(?:\.(\d))?([FSX]?)(.)', re.S)
NUMBERS = dict(
    zip('zpugidlbkr', ('size', 'mode', 'uid', 'gid', 'ino', 'dev', 'nlink', 'blocks', 'blksize', 'rdev'), strict=True)
)


def expand(match, path, status):
    digits, form, field = match.groups()
    if field == 'N':
        return path
    if field in 'amc':
        seconds, nanoseconds = divmod(getattr(status, f'st_{field}time_ns'), 10**9)
        return f'{seconds}.{nanoseconds:09}'[: len(str(seconds)) + 1 + int(digits)] if form == 'F' else str(seconds)
    if field not in NUMBERS:
        sys.exit(f'stat: {match.group()}: bad format')
    number = getattr(status, f'st_{NUMBERS[field]}')
    if form != 'S':
        return format(number, 'x' if form == 'X' else 'd')
    try:
        return (pwd.getpwuid if field == 'u' else grp.getgrgid)(number)[0]
    except KeyError:
        return f'({number})'


def status_of(path, follows):
    try:
        return os.stat(path, follow_symlinks=follows)
    except FileNotFoundError:
        # With -L, a broken link is described as itself.
        return os.lstat(path)


def main():
    try:
        pairs, paths = getopt.getopt(sys.argv[1:], 'FLf:lnqrst:x')
    except getopt.GetoptError as error:
        sys.exit(f'stat: illegal option -- {error.opt}')
    options = dict(pairs)
    code = 0
    for path in paths:
        try:
            status = status_of(path, '-L' in options)
        except OSError as error:
            print(f'stat: {path}: stat: {error.strerror}', file=sys.stderr)
            code = 1
            continue
        line = DIRECTIVE.sub(
            lambda match, path=path, status=status: expand(match, path, status), options.get('-f', '%N')
        )
        sys.stdout.buffer.write(os.fsencode(line + '\n'))
    sys.exit(code)


main()
