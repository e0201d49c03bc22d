import { lstatSync, mkdirSync, readlinkSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { quoteShellWord, reasonOf } from '@tsible/core/text';
import { TsibleError } from '@tsible/library';
import { CommandLineError } from '../options/errors.js';
import { BASIC_OPTIONS } from '../options/shared.js';
import { defineCommand } from './command.js';

const SUFFIXES = ['', '-config', '-doc', '-galaxy', '-inventory', '-playbook', '-pull', '-vault'];

export const linkCommand = defineCommand({
  name: 'tsible-link',
  usage: '[options] folder',
  summary: "Makes a folder of ansible-* commands that run tsible, for tools that call Ansible's names.",
  examples: ['~/.local/share/tsible/bin'],
  options: BASIC_OPTIONS,
  async run({ args, output }) {
    const [given, stray] = args.positionals;
    if (!given || stray !== undefined) throw new CommandLineError('Exactly one folder is required.');
    const folder = resolve(given);
    try {
      makeLinks(folder, dirname(realpathSync(process.argv[1] ?? '')));
    } catch (error) {
      if (error instanceof TsibleError) throw error;
      throw new TsibleError({
        code: 'file-unwritable',
        message: `Could not make links in '${folder}': ${reasonOf(error)}.`,
      });
    }
    output.line(`export PATH=${quoteShellWord(folder)}:"$PATH"`);
    return 0;
  },
});

function makeLinks(folder: string, commands: string): void {
  const links = SUFFIXES.map((suffix) => ({ path: join(folder, `ansible${suffix}`), target: `tsible${suffix}.js` }));
  mkdirSync(folder, { recursive: true });
  for (const { path, target } of links) {
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (found === undefined || (found.isSymbolicLink() && basename(readlinkSync(path)) === target)) continue;
    const message = `${path} exists and is not a link to tsible, so nothing was changed.`;
    throw new TsibleError({ code: 'file-exists', message, hint: 'Name a folder of its own.' });
  }
  for (const { path, target } of links) {
    rmSync(path, { force: true });
    symlinkSync(join(commands, target), path);
  }
}
