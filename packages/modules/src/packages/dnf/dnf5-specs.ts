// dnf5's command line matches less than dnf 4's does, and than Ansible's module. These turn specs into what it matches.
import type { Host } from '@tsible/core/module';
import type { DnfCli } from './cli.js';
import { isOpaque } from './rpm.js';

/** Replaces the name of a group or an environment with its id. */
export async function withGroupIds(cli: DnfCli, specs: readonly string[]): Promise<readonly string[]> {
  if (!specs.some((spec) => spec.startsWith('@'))) return specs;
  const tables = `${await cli.run(['group', 'list', '--hidden'])}\n${await cli.run(['environment', 'list'])}`;
  const rows = Array.from(tables.matchAll(/^(\S+) +(.+?) +(?:yes|no)$/gm), ([, id = '', name = '']) => ({ id, name }));
  return specs.map((spec) => {
    const wanted = /^@\^?(.*)/.exec(spec)?.[1]?.toLowerCase();
    const row = rows.find(({ id }) => id === wanted) ?? rows.find(({ name }) => name.toLowerCase() === wanted);
    return row === undefined ? spec : `@${row.id}`;
  });
}

/** Replaces what no installed package is called with the packages that provide it. */
export async function withProviders(
  host: Host,
  cli: DnfCli,
  specs: readonly string[],
  root: string,
): Promise<string[]> {
  const byName = await host.runAll(specs.map((spec) => ({ argv: ['rpm', '--root', root, '-qa', '--', spec] })));
  const resolved: string[] = [];
  for (const [at, spec] of specs.entries()) {
    const query = ['repoquery', '--installed', `--whatprovides=${spec}`, '--queryformat=%{full_nevra}\\n'];
    const providers = isOpaque(spec) || byName[at]?.stdout ? null : (await cli.run(query)).match(/^\S+$/gm);
    resolved.push(...(providers ?? [spec]));
  }
  return resolved;
}
