import { posix } from 'node:path';
import { globToRegExp, type Host, type HostPlan } from '@tsible/core/module';

const GLOB = /[*?]|\[.*\]/;

/** Whether a `creates` or `removes` path exists among the planned files. */
export async function existsInPlan(host: Host, plan: HostPlan, path: string, globs: boolean): Promise<boolean> {
  if (!globs || !GLOB.test(path)) return (await host.files.inspect([{ path }])).files[0].stat !== undefined;
  const names = path.split('/');
  const first = names.findIndex((name) => GLOB.test(name));
  const patterns = names.slice(first).filter((name) => name !== '');
  const root = names.slice(0, first).join('/') || (path.startsWith('/') ? '/' : '.');
  const query = { path: root, tree: { depth: patterns.length, throughLinks: true } };
  const [{ tree, treeFault }] = (await host.files.inspect([query])).files;
  const found = [...tree.keys()].some((name) => matches(name.split(posix.sep), patterns));
  if (!found && treeFault !== undefined) plan.noteUnknown(`Not all of ${root} could be read.`);
  return found;
}

/** As in a shell, only a pattern that starts with a dot matches a name that does. */
function matches(names: readonly string[], patterns: readonly string[]): boolean {
  return (
    names.length === patterns.length &&
    patterns.every((pattern, at) => {
      const name = names[at] ?? '';
      return globToRegExp(pattern).test(name) && (!name.startsWith('.') || pattern.startsWith('.'));
    })
  );
}
