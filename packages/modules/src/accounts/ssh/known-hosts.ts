import { createHmac, randomBytes } from 'node:crypto';
import { defineModule, globToRegExp, param } from '@tsible/core/module';
import { describeFile } from '../../shared/describe.js';
import { invalidOption } from '../../shared/options.js';
import { linesOf, TextFile, textOf } from '../../shared/text-file.js';

interface HostKey {
  /** Such as `@cert-authority`, or ''. */
  readonly marker: string;
  readonly hosts: string;
  readonly type: string;
  readonly blob: string;
  readonly line: string;
}

export const knownHosts = defineModule({
  name: 'ansible.builtin.known_hosts',
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'path' },
  params: {
    name: param.str({ required: true, aliases: ['host'] }),
    key: param.str(),
    path: param.path({ default: '~/.ssh/known_hosts' }),
    hash_host: param.bool({ default: false }),
    state: param.choice(['absent', 'present'], { default: 'present' }),
  },
  async run(context) {
    const { params, host } = context;
    const name = params.name.toLowerCase();
    const keys = keysFor(name, params.key ?? '');
    if (params.state === 'present' && keys.length === 0) throw invalidOption('No key specified when adding a host');
    const { path } = params;
    return host.withLock(path, async () => {
      const file = await TextFile.read(host, path);
      const before = linesOf(file.text);
      const lines =
        params.state === 'absent' ? withoutKeys(before, name, keys) : withKeys(before, name, keys, params.hash_host);
      const changed = textOf(lines) !== textOf(before);

      const diff = {
        ...file.diff(changed ? textOf(lines) : file.text),
        before_header: file.exists ? path : '/dev/null',
      };
      if (context.checkMode) return { changed, diff };
      const { stat } = changed ? await host.files.change(file.changesFor(textOf(lines)), path) : file.state;
      if (changed && params.hash_host && params.state === 'present')
        host.plan?.noteAssumption('A run hashes the name with another random salt.');
      return { ...params, key: params.key ?? null, path, ...describeFile(stat), changed, diff };
    });
  },
});

function keysFor(name: string, text: string): HostKey[] {
  if (text !== '' && /\S\s*,/.test(name)) throw invalidOption('Comma separated list of names is not supported.');
  const keys = linesOf(text)
    .filter((line) => !/^\s*(?:#|$)/.test(line))
    .map((line) => entryFor(name, line.trim()));
  if (keys.includes(undefined)) throw invalidOption('Host parameter does not match hashed host field in supplied key');
  return keys.flatMap((key) => key ?? []);
}

/** The line's key, if the line is for this host. */
function entryFor(name: string, line: string): HostKey | undefined {
  const [, marker = '', hosts = '', type = '', blob] = /^\s*(?:(@\S+)\s+)?([^#\s]\S*)\s+(\S+)\s+(\S+)/.exec(line) ?? [];
  return blob !== undefined && covers(hosts, name) ? { marker, hosts, type, blob, line } : undefined;
}

function covers(hosts: string, name: string): boolean {
  if (hosts.startsWith('|1|')) return hosts === hashed(name, Buffer.from(hosts.split('|')[2] ?? '', 'base64'));
  // Brackets here enclose an address with a port, and are not a character class.
  const fits = (pattern: string): boolean => globToRegExp(pattern.replace(/^!/, '').replaceAll('[', '[[]')).test(name);
  const matching = hosts.toLowerCase().split(',').filter(fits);
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}

function hashed(name: string, salt: Buffer): string {
  return `|1|${salt.toString('base64')}|${createHmac('sha1', salt).update(name).digest('base64')}`;
}

/** Each key replaces the host's other keys of its type. Certificate authorities and revoked keys are only added. */
function withKeys(lines: readonly string[], name: string, keys: readonly HostKey[], hash: boolean): string[] {
  const isHashed = ({ hosts }: HostKey): boolean => hosts.startsWith('|1|');
  const meets = (found: HostKey | undefined, key: HostKey): boolean =>
    found?.blob === key.blob &&
    found.marker === key.marker &&
    (hash || isHashed(key) ? isHashed(found) : found.hosts === key.hosts);
  const missing = keys.filter((key) => !lines.some((line) => meets(entryFor(name, line), key)));
  const kept = lines.filter((line) => {
    const found = entryFor(name, line);
    if (found?.marker !== '' || keys.some((key) => meets(found, key))) return true;
    return !missing.some(({ type, marker }) => type === found.type && marker === '');
  });
  return [
    ...kept,
    ...missing.map(({ line, hosts }) => (hash ? line.replace(hosts, hashed(name, randomBytes(20))) : line)),
  ];
}

/**
 * Without keys, all of the host's keys are removed. As in Ansible, a key that the host lacks selects its first key of
 * that type (modules/ssh-key-files).
 */
function withoutKeys(lines: readonly string[], name: string, keys: readonly HostKey[]): string[] {
  const entries = lines.map((line) => entryFor(name, line));
  if (keys.length === 0) return lines.filter((_, at) => entries[at]?.marker !== '');
  const meant = keys.flatMap(({ marker, type, blob }) => {
    const same = entries.filter((found) => found?.marker === marker && found.blob === blob);
    if (same.length > 0 || marker !== '') return same;
    return entries.find((found) => found?.marker === '' && found.type === type) ?? [];
  });
  return lines.filter((_, at) => !meant.includes(entries[at]));
}
