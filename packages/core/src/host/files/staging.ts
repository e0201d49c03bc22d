import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { pathWord, word } from './script.js';

/**
 * Begins a script that stages files. The one in `$_t` is removed however the script ends, short of SIGKILL or a crash.
 * What those leave, `_sweep` removes later: a stage is named after its machine, which may share the folder, and its shell.
 */
export const STAGING = `_t=; trap '[ -z "$_t" ] || rm -f "$_t"' EXIT; trap 'exit 1' HUP INT PIPE TERM
_h=; { read -r _h </proc/sys/kernel/hostname; } 2>/dev/null; _h=.tsible-\${_h%%[./]*}_
_sweep() {
  [ -d /proc/$$ ] || return 0
  for _s in "$1/$_h"*-*; do
    _p=\${_s##*/"$_h"}
    [ -d "/proc/\${_p%%-*}" ] || { [ ! -e "$_s" ] && [ ! -L "$_s" ]; } || rm -f "$_s" 2>/dev/null
  done
}`;

/** The word for a free file name. Its dot keeps it out of the globs that read folders of settings. */
export function stageName(suffix = ''): string {
  return `"$_h"$$-${word(randomUUID().slice(0, 8) + suffix)}`;
}

/** The word for a path with that name beside `path`, which holds wherever the script then goes. */
export function stageBeside(path: string, name: string): string {
  return `${path.startsWith('/') ? '' : '$PWD/'}${word(posix.dirname(path))}/${name}`;
}

/** The commands that remove what dead shells have staged beside these paths. */
export function sweepCommands(paths: readonly string[]): string[] {
  return [...new Set(paths.map((path) => posix.dirname(path)))].map((folder) => `_sweep ${pathWord(folder)}`);
}
