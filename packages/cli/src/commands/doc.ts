import { didYouMean } from '@tsible/core/text';
import { listModules, type ModuleDescription, TsibleError } from '@tsible/library';
import { CommandLineError } from '../options/errors.js';
import { option } from '../options/option.js';
import { BASIC_OPTIONS } from '../options/shared.js';
import { ansibleModuleJson, pluginListing } from './ansible-doc.js';
import { defineCommand } from './command.js';
import { moduleSnippet, moduleText } from './module-text.js';
import { hasAnsibleName } from './version.js';

/** The version of the format of each entry that `--json` prints. */
const JSON_VERSION = 1;

export const docCommand = defineCommand({
  name: 'tsible-doc',
  usage: '[options] [module ...]',
  summary: 'Shows what a native module does, its options, and an example.',
  examples: ['copy', '-s user', '-l', '-l ansible.posix', '--json apt'],
  options: {
    list: option('-l --list', 'List the modules, or those of the collections that are named.'),
    json: option('-j --json', 'Print JSON.'),
    snippet: option('-s --snippet', 'Print a task to paste into a playbook, with the optional options commented out.'),
    type: option('-t --type TYPE', "A type of plugin to list, such as filter. With it, JSON has ansible-doc's form."),
    ...BASIC_OPTIONS,
  },
  async run({ args, output }) {
    const [names, isList, all] = [args.positionals, args.has('list'), listModules()];
    if (!isList && names.length === 0) throw new CommandLineError('Name a module, or give -l.');
    if (args.has('snippet') && (isList || args.has('json')))
      throw new CommandLineError('--snippet cannot be combined with --list or --json.');
    const type = args.last('type') ?? 'module';
    if (type !== 'module') {
      if (!isList) throw new CommandLineError(`Plugins of the type '${type}' can only be listed, with -l.`);
      output.line(pluginListing(type, names, args.has('json')));
      return 0;
    }
    const isListed = ({ name }: ModuleDescription): boolean =>
      names.length === 0 || names.some((collection) => name.startsWith(`${collection}.`));
    // The manual is a separate file of the build, so that the other commands do not load it.
    const { withDocs } = await import('./module-docs.js');
    const modules = (isList ? all.filter(isListed) : names.map((name) => moduleNamed(name, all))).map(withDocs);
    if (args.has('json') && (args.has('type') || hasAnsibleName()))
      output.line(ansibleModuleJson(modules, isList ? undefined : names));
    else if (args.has('json'))
      output.line(
        JSON.stringify(
          modules.map((module) => ({ version: JSON_VERSION, ...module })),
          undefined,
          2,
        ),
      );
    else if (isList)
      output.line(
        modules
          .map(({ name }) => name)
          .sort()
          .join('\n'),
      );
    else output.line(modules.map(args.has('snippet') ? moduleSnippet : moduleText).join('\n\n'));
    return 0;
  },
});

function moduleNamed(written: string, modules: readonly ModuleDescription[]): ModuleDescription {
  const namesOf = ({ name, aliases }: ModuleDescription): string[] =>
    [name, ...aliases].flatMap((full) => [full, full.slice(full.lastIndexOf('.') + 1)]);
  const name = written.replace(/^ansible\.(?:builtin|legacy)\./, '');
  const found = modules.find((module) => namesOf(module).includes(name));
  if (found !== undefined) return found;
  const hint = didYouMean(name, modules.flatMap(namesOf)) ?? 'For one that runs through the bridge, use ansible-doc.';
  throw new TsibleError({ code: 'module-unknown', message: `tsible has no native module '${written}'.`, hint });
}
