// The entry of dist/tsible.cjs. The commands and the library share it, so that a plugin's imports are the runner's own.
import { adHocCommand } from './commands/ad-hoc.js';
import { type Command, main } from './commands/command.js';
import { configCommand } from './commands/config.js';
import { docCommand } from './commands/doc.js';
import { galaxyCommand } from './commands/galaxy/command.js';
import { inventoryCommand } from './commands/inventory.js';
import { linkCommand } from './commands/link.js';
import { mergeCommand } from './commands/merge.js';
import { playbookCommand } from './commands/playbook.js';
import { pullCommand } from './commands/pull.js';
import { vaultCommand } from './commands/vault/command.js';
import type { Options } from './options/option.js';

export * as library from '@tsible/library';

function runner<O extends Options>(command: Command<O>): () => Promise<void> {
  return () => main(command);
}

export const commands = {
  tsible: runner(adHocCommand),
  'tsible-config': runner(configCommand),
  'tsible-doc': runner(docCommand),
  'tsible-galaxy': runner(galaxyCommand),
  'tsible-inventory': runner(inventoryCommand),
  'tsible-link': runner(linkCommand),
  'tsible-merge': runner(mergeCommand),
  'tsible-playbook': runner(playbookCommand),
  'tsible-pull': runner(pullCommand),
  'tsible-vault': runner(vaultCommand),
};
