import { buildCollection } from '@tsible/library/commands';
import { CommandLineError } from '../../options/errors.js';
import type { Session } from '../command.js';
import type { Operands } from './operands.js';

export async function build({ args, chosen, output }: Session<string>, { kind, names }: Operands): Promise<void> {
  if (kind !== 'collection') throw new CommandLineError("Only a collection can be built: write 'collection build'.");
  for (const tree of names.length > 0 ? names : ['.']) {
    const request = { tree, destination: args.last('outputPath') ?? '.', force: args.has('force') };
    const { name, path } = await buildCollection(request, { settings: chosen, reports: [output.report('text')] });
    output.line(`Created collection for ${name} at ${path}`);
  }
}
