import { CommandLineError } from '../../options/errors.js';
import { option } from '../../options/option.js';
import { BASIC_OPTIONS } from '../../options/shared.js';
import { defineCommand } from '../command.js';
import { build } from './build.js';
import { init } from './init.js';
import { install } from './install.js';
import { list } from './list.js';
import { readOperands, WORDS } from './operands.js';

const ACTIONS = { install, list, init, build };

/** The options that belong to some actions only. Those that choose a server are allowed everywhere, as in Ansible. */
const OWN_OPTIONS = {
  install: ['requirements', 'path', 'force', 'forceDependencies', 'skipDependencies', 'upgrade', 'allowPrereleases'],
  list: ['path', 'format'],
  init: ['initPath', 'force'],
  build: ['outputPath', 'force'],
};

export const galaxyCommand = defineCommand({
  name: 'tsible-galaxy',
  usage: '[role|collection] (install | list | init | build) [options] [name ...]',
  operands: WORDS,
  summary: 'Installs, lists and starts roles and collections, and packs collections.',
  examples: [
    'install -r requirements.yml',
    'role install -p roles acme.web,1.2.0',
    "collection install 'acme.tools:>=2.0.0,<3.0.0'",
    'collection list --format json',
    'role init --init-path roles web',
    'collection build acme/tools --output-path built',
  ],
  options: {
    requirements: option('-r --role-file --requirements-file FILE', 'Install what this file lists.'),
    path: option(
      '-p --roles-path --collections-path FOLDER',
      "Install here, or list this folder too. Without 'collection', it is for roles only.",
    ),
    force: option('-f --force', 'Install, start or pack what is named, even if it is there.'),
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
    serverTimeout: option('--timeout SECONDS', 'How long to wait for a server. The default is 60.'),
    offline: option('--offline', 'Ask no Galaxy server: dependencies must be installed already.'),
    noCache: option('--no-cache --clear-response-cache', "Has no effect: tsible never caches a server's answers."),
    format: option('--format human|json|yaml', "What 'collection list' prints."),
    initPath: option('--init-path FOLDER', "Where 'init' makes the role or collection."),
    outputPath: option('--output-path FOLDER', "Where 'build' writes the archive."),
    ...BASIC_OPTIONS,
  },
  async run(session) {
    const operands = readOperands(session.args.positionals);
    const { action } = operands;
    const restricted = Object.values(OWN_OPTIONS).flat();
    const stray = session.args.given.find(
      ({ name }) => restricted.includes(name) && !OWN_OPTIONS[action].includes(name),
    );
    if (stray !== undefined) throw new CommandLineError(`${stray.flag} cannot be used with '${action}'.`);
    await ACTIONS[action](session, operands);
    return 0;
  },
});
