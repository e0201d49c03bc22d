// The code blocks of the docs, so that tests run them as they stand.
import { readFileSync } from 'node:fs';

/** Each block of a file, whose path starts at the project's root, as `{ language, code }`. */
export function blocksOf(path) {
  const text = readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
  return Array.from(text.matchAll(/^```(\w*)\n(.*?)^```$/gms), ([, language, code]) => ({ language, code }));
}

export function snippetsOf(path, language) {
  return blocksOf(path).flatMap((block) => (block.language === language ? [block.code] : []));
}
