import { main } from '../commands/command.js';
import { inventoryCommand } from '../commands/inventory.js';

await main(inventoryCommand);
