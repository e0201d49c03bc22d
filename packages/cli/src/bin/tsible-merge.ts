import { main } from '../commands/command.js';
import { mergeCommand } from '../commands/merge.js';

await main(mergeCommand);
