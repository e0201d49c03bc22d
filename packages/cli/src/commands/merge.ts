import { mergeSlices } from '@tsible/library';
import { CommandLineError } from '../options/errors.js';
import { ownOption } from '../options/option.js';
import { BASIC_OPTIONS } from '../options/shared.js';
import { defineCommand } from './command.js';

export const mergeCommand = defineCommand({
  name: 'tsible-merge',
  usage: '[options] result [result ...]',
  summary: 'Joins the JSON results of the slices of a run into one recap, and exits as the whole run would have.',
  examples: ['slice-*.json', '--output json slice-*.json'],
  options: {
    output: ownOption('--output text|json', 'What to print: the recap, or one document with every result.'),
    ...BASIC_OPTIONS,
  },
  async run({ args, output }) {
    if (args.positionals.length === 0) throw new CommandLineError('Name the result of each slice.');
    const format = args.choice('output', ['text', 'json']) ?? 'text';
    const merged = mergeSlices({ files: args.positionals });
    output.line(merged[format]);
    for (const [at, code] of merged.exitCodes.entries())
      if (code !== 0) output.alert(`Slice ${at + 1} ended with exit code ${code}.`, 'error');
    return merged.exitCode;
  },
});
