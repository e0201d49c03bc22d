import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));
const pagesIn = (folder, recursive) =>
  readdirSync(join(root, folder), { recursive }).flatMap((name) => (name.endsWith('.md') ? join(folder, name) : []));
const proseOf = (page) => readFileSync(join(root, page), 'utf8').replace(/^```.*?^```$/gms, '');

/** As GitHub makes them. */
const anchorsOf = (page) =>
  Array.from(proseOf(page).matchAll(/^#+ (.+)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link in the docs leads to a file and a heading that exist', () => {
  const links = [...pagesIn('.', false), ...pagesIn('docs', false), ...pagesIn('roles', true)].flatMap((page) =>
    Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g), ([, path, anchor]) => ({
      page,
      target: path === '' ? page : join(dirname(page), path),
      anchor,
    })),
  );
  const isBroken = ({ target, anchor }) =>
    !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));

  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(isBroken)).toEqual([]);
});
