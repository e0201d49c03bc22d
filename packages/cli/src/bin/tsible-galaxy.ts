import { main } from '../commands/command.js';
import { galaxyCommand } from '../commands/galaxy.js';

await main(galaxyCommand);
