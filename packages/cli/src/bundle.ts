// The entry of dist/tsible.cjs. The commands and the library share it, so that a plugin's imports are the runner's own.
import { adHocCommand } from './commands/ad-hoc.js';
import { type Command, main } from './commands/command.js';
import { docCommand } from './commands/doc.js';
import { galaxyCommand } from './commands/galaxy.js';
import { inventoryCommand } from './commands/inventory.js';
import { mergeCommand } from './commands/merge.js';
import { playbookCommand } from './commands/playbook.js';
import { vaultCommand } from './commands/vault/command.js';
import type { Options } from './options/option.js';

export * as library from '@tsible/library';

function runner<O extends Options>(command: Command<O>): () => Promise<void> {
  return () => main(command);
}

export const commands = {
  tsible: runner(adHocCommand),
  'tsible-doc': runner(docCommand),
  'tsible-galaxy': runner(galaxyCommand),
  'tsible-inventory': runner(inventoryCommand),
  'tsible-merge': runner(mergeCommand),
  'tsible-playbook': runner(playbookCommand),
  'tsible-vault': runner(vaultCommand),
};
