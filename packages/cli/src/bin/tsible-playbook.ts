import { main } from '../commands/command.js';
import { playbookCommand } from '../commands/playbook.js';

await main(playbookCommand);
