import type { Stats } from 'node:fs';
import { ValueError } from '../../errors/index.js';
import { isVaultFile, statOf } from '../controller-files.js';
import { arg, defineTest } from '../define.js';
import { joinPath } from '../python/paths.js';

const entry = (path: string): Stats | undefined => statOf(path, { follow: false });

const CHECKS = [
  { name: 'exists', aliases: [], holds: (path: string) => statOf(path) !== undefined },
  { name: 'link_exists', aliases: [], holds: (path: string) => entry(path) !== undefined },
  { name: 'file', aliases: ['is_file'], holds: (path: string) => statOf(path)?.isFile() },
  { name: 'directory', aliases: ['is_dir'], holds: (path: string) => statOf(path)?.isDirectory() },
  { name: 'link', aliases: ['is_link'], holds: (path: string) => entry(path)?.isSymbolicLink() },
  { name: 'mount', aliases: ['is_mount'], holds: isMount },
  {
    name: 'vaulted_file',
    aliases: [],
    holds: isVaultFile,
  },
];

export const fileTests = CHECKS.map(({ name, aliases, holds }) =>
  defineTest({
    name: `ansible.builtin.${name}`,
    aliases,
    input: arg.str(),
    apply(path, _, context) {
      if (path === '' && holds !== isVaultFile) return false;
      const absolute = joinPath([context.environment.cwd, path]);
      context.plan?.onControllerPath(absolute);
      return context.once(`${name} ${path}`, () => holds(absolute) === true);
    },
  }),
);

export const abs = defineTest({
  name: 'ansible.builtin.abs',
  aliases: ['is_abs'],
  input: arg.str(),
  apply: (path) => path.startsWith('/'),
});

export const sameFile = defineTest({
  name: 'ansible.builtin.same_file',
  aliases: ['is_same_file'],
  input: arg.str(),
  args: { f2: arg.str() },
  apply(path, { f2 }, { environment }) {
    const [a, b] = [path, f2].map((name) => (name === '' ? undefined : statOf(joinPath([environment.cwd, name]))));
    if (a === undefined || b === undefined) throw new ValueError('file-not-found', `'${a ? f2 : path}' does not exist`);
    return a.ino === b.ino && a.dev === b.dev;
  },
});

function isMount(path: string): boolean {
  const [own, parent] = [entry(path), statOf(`${path}/..`)];
  return own?.isDirectory() === true && (own.dev !== parent?.dev || own.ino === parent.ino);
}
