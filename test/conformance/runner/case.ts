import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const REFERENCE = 'ansible-core 2.20.3';
export const EXPECT = '-- expect --\n';

export function findCases(path) {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true }).filter((name) => name.endsWith('.case'));
  return names.sort().map((name) => join(path, name));
}

export function readCase(path) {
  const text = readFileSync(path, 'utf8');
  const end = text.includes(`\n${EXPECT}`) ? text.indexOf(`\n${EXPECT}`) + 1 : text.length;
  const source = text.slice(0, end);
  const [header, ...parts] = source.split(/^-- (\S.*) --\n/m);
  const files = new Map();
  for (let index = 0; index < parts.length; index += 2) files.set(parts[index], parts[index + 1]);
  const cmd = files.get('cmd') ?? '$PLAYBOOK -i hosts play.yml\n';
  files.delete('cmd');
  if (![...files.keys()].some((name) => /^hosts($|[/ ])/.test(name)))
    files.set('hosts', 'localhost ansible_connection=local\n');
  const field = (name) => header.match(new RegExp(`^${name}: *(.+)$`, 'm'))?.[1];
  return {
    path,
    source,
    cmd,
    files,
    expected: text.slice(end + EXPECT.length),
    needsSandbox: field('needs') === 'wrap',
    needsAnsible: field('needs') === 'bridge',
    reference: field('recorded') ?? REFERENCE,
    timeoutSeconds: Number(field('timeout') ?? 120),
  };
}
