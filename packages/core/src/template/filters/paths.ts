import { relative, resolve } from 'node:path';
import { ValueError } from '../../errors/index.js';
import { Tuple, type Value } from '../../values/index.js';
import type { CallContext } from '../call.js';
import { expandUser, globFiles } from '../controller-files.js';
import { arg, defineFilter } from '../define.js';
import { joinPath, normalPath, realPath, splitDrive, splitPath } from '../python/paths.js';
import { convert } from '../signature.js';

const OF_ONE_PATH: Record<string, (path: string, context: CallContext) => Value> = {
  basename: (path) => splitPath(path)[1],
  dirname: (path) => splitPath(path)[0],
  normpath: normalPath,
  splitext: (path) => new Tuple(/^((?:.*\/)?\.*[^./][^/]*)(\.[^./]*)$/s.exec(path)?.slice(1) ?? [path, '']),
  realpath: (path, { environment }) => realPath(path, environment.cwd),
  expanduser: (path, { environment }) => expandUser(path, environment),
  expandvars: (path, { environment: { env } }) =>
    path.replace(/\$(?:(\w+)|\{([^}]*)\})/g, (whole, bare?: string, braced = '') =>
      Object.hasOwn(env, bare ?? braced) ? (env[bare ?? braced] ?? whole) : whole,
    ),
  fileglob: (pattern, { environment }) => globFiles(pattern, environment.cwd),
  win_basename: (path) => splitPath(splitDrive(path)[1], '\\/')[1],
  win_dirname: (path) => splitDrive(path)[0] + splitPath(splitDrive(path)[1], '\\/')[0],
  win_splitdrive: (path) => new Tuple(splitDrive(path)),
};

export const pathFilters = Object.entries(OF_ONE_PATH).map(([name, apply]) =>
  defineFilter({
    name: `ansible.builtin.${name}`,
    input: arg.str(),
    apply: (path, _, context) => apply(path, context),
  }),
);

export const relpath = defineFilter({
  name: 'ansible.builtin.relpath',
  input: arg.str(),
  args: { start: arg.optional(arg.str()) },
  apply(path, { start = '.' }, { environment: { cwd } }) {
    if (path === '') throw new ValueError('bad-argument', 'no path specified');
    return relative(resolve(cwd, start), resolve(cwd, path)) || '.';
  },
});

export const pathJoin = defineFilter({
  name: 'ansible.builtin.path_join',
  input: arg.any(),
  apply: (parts) => (typeof parts === 'string' ? parts : joinPath(pathsIn(parts))),
});

export const commonpath = defineFilter({
  name: 'ansible.builtin.commonpath',
  input: arg.any(),
  apply(value) {
    const paths = typeof value === 'string' ? [] : pathsIn(value);
    const roots = new Set(paths.map((path) => (path.startsWith('/') ? '/' : '')));
    if (roots.size !== 1)
      throw new ValueError('bad-argument', 'it needs a list of paths, all absolute or all relative');
    const [first = [], ...others] = paths.map((path) => path.split('/').filter((part) => part !== '' && part !== '.'));
    const differs = first.findIndex((part, index) => others.some((other) => other[index] !== part));
    return [...roots].join('') + (differs === -1 ? first : first.slice(0, differs)).join('/');
  },
});

function pathsIn(value: Value): string[] {
  const paths = convert(arg.sequence(), value, 'its input').map((path) => convert(arg.str(), path, 'each path'));
  if (paths.length === 0) throw new ValueError('bad-argument', 'it needs at least one path');
  return paths;
}
