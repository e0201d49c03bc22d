import { statSync } from 'node:fs';
import { didYouMean } from '@tsible/core/text';
import { readSettings } from '@tsible/library';
import { pythonText, type SettingDescription, settingDescriptions, yamlText } from '@tsible/library/commands';
import { readInput } from '../files/files.js';
import { CommandLineError, usageError } from '../options/errors.js';
import { option } from '../options/option.js';
import { BASIC_OPTIONS } from '../options/shared.js';
import { defineCommand } from './command.js';

const ACTIONS = ['dump', 'list', 'view'];

export const configCommand = defineCommand({
  name: 'tsible-config',
  usage: '(dump | list | view) [options]',
  operands: ACTIONS,
  summary: 'Shows the settings in force (dump), where each can be set (list), or the ansible.cfg (view).',
  examples: ['dump --only-changed', 'list --format json', 'view'],
  options: {
    file: option('-c --config FILE', 'Read this file in place of the ansible.cfg that is found.'),
    onlyChanged: option('--only-changed --changed-only', 'With dump, leave out the settings that are not set.'),
    type: option('-t --type base|all', 'With all, include the options of plugins, such as those of ssh and sudo.'),
    format: option('-f --format display|json|yaml', 'What to print.'),
    ...BASIC_OPTIONS,
  },
  async run({ args, output }) {
    const [action, stray] = args.positionals;
    if (action === undefined || stray !== undefined) throw new CommandLineError('Exactly one action is required.');
    if (!ACTIONS.includes(action))
      throw new CommandLineError(`The action '${action}' is unknown or not implemented.`, didYouMean(action, ACTIONS));
    const env = environmentWith(args.last('file'));
    if (action === 'view') {
      const { file } = readSettings({ env });
      if (file === undefined) throw usageError('file-missing', 'No ansible.cfg was found.');
      output.out((await readInput(file)).toString());
      return 0;
    }
    const hasPlugins = args.choice('type', ['base', 'all']) === 'all';
    const format = args.choice('format', ['display', 'json', 'yaml']) ?? 'display';
    const settings = settingDescriptions({ env }, (message) => output.alert(`[WARNING]: ${message}`, 'warning')).filter(
      ({ isOfPlugin, origin }) => (hasPlugins || !isOfPlugin) && !(args.has('onlyChanged') && origin === 'default'),
    );
    const data =
      action === 'list'
        ? Object.fromEntries(settings.map((setting) => [setting.name, definitionOf(setting)]))
        : settings.map(({ name, origin, value }) => ({ name, origin, value }));
    if (format === 'json') output.line(JSON.stringify(data, undefined, 4));
    else if (format === 'yaml' || action === 'list') output.line(yamlText(data));
    else output.line(settings.map(({ name, origin, value }) => `${name}(${origin}) = ${pythonText(value)}`).join('\n'));
    return 0;
  },
});

function environmentWith(file: string | undefined): NodeJS.ProcessEnv {
  if (file === undefined) return process.env;
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) return { ...process.env, ANSIBLE_CONFIG: file };
  throw usageError('file-missing', `There is no file '${file}'.`);
}

function definitionOf({ fallback, env, ini }: SettingDescription) {
  return {
    default: fallback,
    env: env.map((name) => ({ name })),
    ini: ini.map((name) => name.split('.')).map(([section = '', key = '']) => ({ key, section })),
  };
}
