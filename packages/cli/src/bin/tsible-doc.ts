import { main } from '../commands/command.js';
import { docCommand } from '../commands/doc.js';

await main(docCommand);
