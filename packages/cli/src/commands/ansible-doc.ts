// The answers of `ansible-doc`, in the form that tools read.
import { pluginNames } from '@tsible/library/commands';
import { CommandLineError } from '../options/errors.js';
import type { DocumentedModule } from './module-docs.js';

export function pluginListing(type: string, collections: readonly string[], isJson: boolean): string {
  const types = new Map(Object.entries(pluginNames()));
  const names = types
    .get(type)
    ?.filter((name) => collections.length === 0 || collections.some((collection) => name.startsWith(`${collection}.`)))
    .sort();
  if (names === undefined)
    throw new CommandLineError(`--type takes one of module, ${[...types.keys()].join(', ')}, not '${type}'.`);
  return isJson ? json(names.map((name) => [name, `A native ${type} plugin`])) : names.join('\n');
}

/** Each module's manual under the name that it was asked for by, or without `asked` each module's summary. */
export function ansibleModuleJson(modules: readonly DocumentedModule[], asked: readonly string[] | undefined): string {
  if (asked !== undefined) return json(modules.map((module, index) => [asked[index] ?? module.name, manualOf(module)]));
  return json(
    modules.flatMap(({ name, aliases, summary }) => [name, ...aliases].map((each) => [each, summary] as const)),
  );
}

function manualOf({ name, summary, options, example }: DocumentedModule): object {
  const doc = {
    collection: name.split('.', 2).join('.'),
    description: [summary],
    module: name.split('.').at(-1),
    options: Object.fromEntries(options.map((option) => [option.name, optionOf(option)])),
    plugin_name: name,
    short_description: summary,
  };
  return { doc, examples: example, metadata: null, return: null };
}

function optionOf(option: DocumentedModule['options'][number]): object {
  const { aliases, choices, description, required } = option;
  const [type, elements] = option.type.split(' of ');
  return {
    ...(aliases.length > 0 && { aliases }),
    ...(choices.length > 0 && { choices }),
    ...(option.default !== null && { default: option.default }),
    ...(required && { required }),
    description: [description],
    elements,
    type,
  };
}

function json(entries: readonly (readonly [string, unknown])[]): string {
  return JSON.stringify(Object.fromEntries(entries), undefined, 4);
}
