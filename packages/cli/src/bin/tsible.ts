import { adHocCommand } from '../commands/ad-hoc.js';
import { main } from '../commands/command.js';

await main(adHocCommand);
