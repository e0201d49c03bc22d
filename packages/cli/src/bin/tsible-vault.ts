import { main } from '../commands/command.js';
import { vaultCommand } from '../commands/vault/command.js';

await main(vaultCommand);
