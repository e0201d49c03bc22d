import { type Installed, installRequirements } from '@tsible/library';
import { CommandLineError } from '../../options/errors.js';
import type { Session } from '../command.js';
import type { Operands } from './operands.js';

export async function install(
  { args, chosen, output, interrupts }: Session<string>,
  { kind, names }: Operands,
): Promise<void> {
  if (args.has('requirements') === names.length > 0) throw new CommandLineError('Give either names or a file with -r.');
  args.refuseTogether('skipDependencies', 'forceDependencies');
  const part = kind === 'collection' ? 'collections' : 'roles';
  const installed = await installRequirements({
    requirements: args.last('requirements'),
    only: kind !== undefined || args.has('path') ? part : undefined,
    [part]: names,
    force: args.has('force'),
    forceDependencies: args.has('forceDependencies'),
    skipDependencies: args.has('skipDependencies'),
    upgrade: args.has('upgrade'),
    allowPrereleases: args.has('allowPrereleases'),
    offline: args.has('offline'),
    server: args.last('server'),
    token: args.last('token'),
    settings: {
      ...chosen,
      [`${part}_path`]: args.last('path'),
      server_timeout: args.integer('serverTimeout'),
      ignore_certs: args.has('ignoreCertificates') || undefined,
    },
    signal: interrupts.signal,
    reports: [output.report('text')],
  });
  output.line(installed.map(describe).join('\n') || 'Nothing to install.');
}

function describe({ kind, name, version, path, changed }: Installed): string {
  return `${changed ? 'Installed' : 'Kept'} the ${kind} ${name}${version === null ? '' : ` ${version}`} in ${path}`;
}
