import { didYouMean } from '@tsible/core/text';
import { type Installed, installRequirements } from '@tsible/library';
import { CommandLineError } from '../options/errors.js';
import { option } from '../options/option.js';
import { BASIC_OPTIONS } from '../options/shared.js';
import { defineCommand } from './command.js';

const WORDS = ['install', 'role', 'collection'];

export const galaxyCommand = defineCommand({
  name: 'tsible-galaxy',
  usage: '[role|collection] install [options] [name ...]',
  operands: WORDS,
  summary: 'Installs roles and collections from a Galaxy server, git or an archive.',
  examples: [
    'install -r requirements.yml',
    'role install -p roles acme.web,1.2.0',
    "collection install 'acme.tools:>=2.0.0,<3.0.0'",
  ],
  options: {
    requirements: option('-r --role-file --requirements-file FILE', 'Install what this file lists.'),
    path: option(
      '-p --roles-path --collections-path FOLDER',
      "Install here. Without 'collection', only roles are installed.",
    ),
    force: option('-f --force', 'Install what is named again, even if it is there.'),
    forceDependencies: option('--force-with-deps', 'The same, for its dependencies too.'),
    skipDependencies: option('-n --no-deps', 'Leave out dependencies.'),
    upgrade: option('-U --upgrade', 'Take the newest collections that fit, not those that are installed.'),
    allowPrereleases: option('--pre', 'Consider prereleases of collections.'),
    server: option('-s --server SERVER', 'The address of a Galaxy server, or a name from server_list.'),
    token: option(
      '--token --api-key TOKEN',
      "That server's token. Other users can see a command line: prefer ansible.cfg.",
    ),
    ignoreCertificates: option('-c --ignore-certs', "Do not check the servers' certificates."),
    ...BASIC_OPTIONS,
  },
  async run({ args, chosen, output, interrupts }) {
    const { kind, names } = readOperands(args.positionals);
    if (args.has('requirements') === names.length > 0)
      throw new CommandLineError('Give either names or a file with -r.');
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
      server: args.last('server'),
      token: args.last('token'),
      settings: {
        ...chosen,
        [`${part}_path`]: args.last('path'),
        ignore_certs: args.has('ignoreCertificates') || undefined,
      },
      signal: interrupts.signal,
      reports: [output.report('text')],
    });
    output.line(installed.map(describe).join('\n') || 'Nothing to install.');
    return 0;
  },
});

function readOperands(words: readonly string[]): { kind: string | undefined; names: readonly string[] } {
  const kind = words[0] === 'role' || words[0] === 'collection' ? words[0] : undefined;
  const [action, ...names] = words.slice(kind === undefined ? 0 : 1);
  if (action === 'install') return { kind, names };
  if (action === undefined) throw new CommandLineError('An action is required.');
  throw new CommandLineError(`The action '${action}' is unknown or not implemented.`, didYouMean(action, WORDS));
}

function describe({ kind, name, version, path, changed }: Installed): string {
  return `${changed ? 'Installed' : 'Kept'} the ${kind} ${name}${version === null ? '' : ` ${version}`} in ${path}`;
}
