import { main } from '../commands/command.js';
import { inventoryCommand } from '../commands/inventory/command.js';

await main(inventoryCommand);
