import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Texts for the packages that are published without one: the licence that each declares, with the copyright line of its source. */
const SUPPLIED = new URL('licence-texts/', import.meta.url);
const PACKAGE = /^(.*node_modules\/)((?:@[^/]+\/)?[^/]+)/;

/** The licences of the libraries in a bundle, from its input files. It throws if one has no text. */
export function licencesOf(root, inputs) {
  const folders = inputs.flatMap((input) => {
    const [folder] = PACKAGE.exec(input) ?? [];
    if (folder === undefined) return [];
    const inside = prebundledIn(join(root, input)).map((name) => findPackage(name, join(root, folder)));
    return [join(root, folder), ...inside];
  });
  const notices = new Set([...new Set(folders)].map(noticeOf));
  return [...notices].sort().join(`\n${'-'.repeat(80)}\n\n`);
}

/** A library's file may itself be a bundle, as tar's is. Its source map names the packages inside it. */
function prebundledIn(file) {
  if (!existsSync(`${file}.map`)) return [];
  const { sources } = JSON.parse(readFileSync(`${file}.map`, 'utf8'));
  return sources.flatMap((source) => PACKAGE.exec(source)?.[2] ?? []);
}

function findPackage(name, from) {
  const folder = join(from, 'node_modules', name);
  if (existsSync(folder)) return folder;
  if (dirname(from) === from) throw new Error(`${name} is bundled but not installed, so its licence cannot be read.`);
  return findPackage(name, dirname(from));
}

function noticeOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const own = readdirSync(folder).filter((entry) => /^(?:licen[cs]e|copying)/i.test(entry));
  const files = own.length > 0 ? own.map((entry) => join(folder, entry)) : [new URL(`${name}.txt`, SUPPLIED)];
  const text = files
    .filter((file) => existsSync(file))
    .map((file) => readFileSync(file, 'utf8').trim())
    .join('\n\n');
  if (text === '')
    throw new Error(`${name} is bundled, and has no licence text. Add scripts/licence-texts/${name}.txt.`);
  return `${name} ${version}\n\n${text}\n`;
}
