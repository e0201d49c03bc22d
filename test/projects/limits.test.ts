import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LIMITS } from '../../packages/core/src/errors/index.js';
import { PAST_LIMITS } from '../support/past-limits.js';
import { play, project } from '../support/project.js';

const WITH_SMALL_HEAP = 'NODE_OPTIONS=--max-old-space-size=512 tsible-playbook play.yml';

test.each(PAST_LIMITS.map(([limit, what, ...rest]) => [limit, what, rest]))(
  'the limit on %s refuses %s, by name',
  (limit, _, [files, setup = ':', flags = '']) => {
    const { status, output } = project(files).run(
      `${setup}; ${WITH_SMALL_HEAP} ${flags} > out; status=$?; tail -n 30 out; exit $status`,
    );

    expect(output).toContain(`past the limit on ${limit}, which is`);
    expect([1, 2, 4]).toContain(status);
    expect(output).not.toContain('    at ');
  },
);

test('a command that prints too much is killed, and its host can go on', () => {
  const tasks =
    '- shell: echo $$ > pid; exec yes\n  ignore_errors: true\n- shell: "! grep -s running /proc/$(cat pid)/status"';

  expect(project({ 'play.yml': play(tasks) }).run().stdout).toMatch(/failed=0 .* ignored=1/);
});

test('each limit is tried, and the manual has its figure', () => {
  const manual = readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8');
  const figure = ({ most }) => (most % 2 ** 20 === 0 ? `${most / 2 ** 20} Mi` : most.toLocaleString('en'));

  expect(new Set(PAST_LIMITS.map(([limit]) => limit))).toEqual(new Set(Object.keys(LIMITS)));
  expect(Object.entries(LIMITS).filter(([name, limit]) => !manual.includes(`| ${name} | ${figure(limit)}`))).toEqual(
    [],
  );
});
