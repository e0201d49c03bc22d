import { listInstalled, yamlText } from '@tsible/library/commands';
import { CommandLineError } from '../../options/errors.js';
import type { Session } from '../command.js';
import type { Operands } from './operands.js';

type Listing = Awaited<ReturnType<typeof listInstalled>>[number];

export async function list(
  { args, chosen, output }: Session<string>,
  { kind = 'role', names }: Operands,
): Promise<void> {
  const format = args.choice('format', ['human', 'json', 'yaml']) ?? 'human';
  if (kind === 'role' && args.has('format')) throw new CommandLineError("--format is for 'collection list'.");
  const directories = args.all('path').flatMap((paths) => paths.split(':'));
  const listings = (await listInstalled(kind, directories, { settings: chosen, reports: [output.report('text')] }))
    .map(({ directory, entries }) => ({
      directory,
      entries: entries.filter(({ name }) => names.length === 0 || names.includes(name)),
    }))
    .filter(({ entries }) => entries.length > 0);
  if (format !== 'human') {
    const data = Object.fromEntries(listings.map((listing) => [listing.directory, versionsOf(listing)]));
    output.line(format === 'json' ? JSON.stringify(data) : yamlText(data));
  } else if (listings.length > 0) output.line(listings.map(kind === 'role' ? roleLines : collectionTable).join('\n'));
  else output.alert(`[WARNING]: No ${[kind, ...names].join(' ')} is installed.`, 'warning');
}

function versionsOf({ entries }: Listing): Record<string, { version: string }> {
  return Object.fromEntries(entries.map(({ name, version = '*' }) => [name, { version }]));
}

function roleLines({ directory, entries }: Listing): string {
  return [`# ${directory}`, ...entries.map(({ name, version = '(unknown version)' }) => `- ${name}, ${version}`)].join(
    '\n',
  );
}

function collectionTable({ directory, entries }: Listing): string {
  const width = Math.max('Collection'.length, ...entries.map(({ name }) => name.length));
  const rows = [
    { name: 'Collection', version: 'Version' },
    { name: '-'.repeat(width), version: '-------' },
    ...entries,
  ];
  return ['', `# ${directory}`, ...rows.map(({ name, version = '*' }) => `${name.padEnd(width)} ${version}`)].join(
    '\n',
  );
}
