import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ended, event, printed, started, taskNamed } from '../../../../../test/support/events.js';
import { widthOf } from '../../terminal/text.js';
import { paste, press, REVIEW, START } from '../controls.js';
import { rowDrawer } from '../draw.js';
import { reduce } from '../state/reduce.js';
import { reviewOfRun } from '../state/review.js';
import { emptyRun } from '../state/run.js';
import { summaryOf } from '../summary.js';
import { layOut } from './frame.js';

const task = taskNamed('Build');
const names = (count) => Array.from({ length: count }, (_, index) => `h${index + 1}`);
const began = (host, ms) => event('host-start', { host, task }, ms);

function after(events) {
  const run = emptyRun(0);
  for (const each of events) reduce(run, each);
  return run;
}

function screen(events, { keys = [], columns = 80, rows = 24, controls = START } = {}) {
  const [run, canvas] = [after(events), { columns, rows, now: 5000, cwd: '/srv' }];
  const review = controls.isReviewing ? reviewOfRun(run, canvas.cwd) : undefined;
  const pressed = keys.reduce((now, key) => press(now, key, layOut(run, now, canvas, review).viewport), controls);
  return rowDrawer(false)(layOut(run, pressed, canvas, review).rows).join('\n');
}

const MIXED = [
  ...started(names(5), task),
  ended('h1', task, 'changed', { diff: '--- before\n+++ after\n-old\n+new\n' }),
  began('h2', 4000),
  event('retry', { host: 'h2', task, attempt: 1, delayMs: 3000, reason: 'not ready', retriesLeft: 4 }, 4500),
  began('h3', 1000),
  event('transfer', { host: 'h3', task, direction: 'upload', bytes: 5e6, totalBytes: 2e7 }),
  printed('h4', task, 'compiling\n'),
  ended('h4', task, 'failed', { result: { msg: 'It broke', rc: 2 } }),
];

test('each state has its word and its note, with failures and stragglers first', () => {
  expect(screen(MIXED).split('\n').slice(0, 14).join('\n')).toMatchInlineSnapshot(`
    " site.yml  ━━━━━━━━━━━━━━━━━━━━━━━━━━━━────────────────────────────  50%   5.0s
     PLAY  Deploy
     TASK  Build                                            ━━━━━─────── 2/5   5.0s
     ✗ 1 failed  ↻ 1 retrying  ⇅ 1 transferring  ● 1 changed  ○ 1 waiting
    ─ [Hosts] Tasks  Warnings  ─────────────────────────────────────────────────────
     › ✗ h4      failed        1.2s  rc=2 compiling
       ⇅ h3      transferring  4.0s  ━━━───────── 25% ↑ 5.0 MB of 20.0 MB
       ● h1      changed       1.2s
       ↻ h2      retrying      1.0s  attempt 2 in 3s · not ready (4 left)
       ○ h5      waiting

    ─ h4 failed 1.2s · Build ───────────────────────────────────────────────────────
     compiling
     It broke (rc=2)"
  `);
});

test('of 1,000 hosts, the failed and the slowest are in sight', () => {
  const events = [
    ...started(names(1000), task),
    began('h7', 3000),
    began('h900', 100),
    ended('h1', task, 'ok'),
    ended('h999', task, 'unreachable'),
  ];

  expect(screen(events)).toMatch(/1–\d+ of 1000.*\n › ⊘ h999 .*\n +. h900 .*4\.9s\n +. h7 .*\n +✓ h1 /);
});

test('long names lose the domain that they share', () => {
  const hosts = ['web01', 'web02'].map((name) => `${name}.eu-west.internal.example.com`);

  expect(screen(started(hosts, task))).toMatch(/○ web01… +waiting\n +○ web02… /);
  expect(screen(started(hosts, task), { columns: 130 })).toContain(`○ ${hosts[1]} `);
});

test('keys open a diff, filter by state or name, and reach the hosts of a task', () => {
  expect(screen(MIXED, { keys: ['down', 'down', 'enter'] })).toMatch(/h1 changed 1.2s · Build.*\n --- before/);
  expect(screen(MIXED, { keys: [...'/retr', 'enter'] }).match(/^ . . h\d/gm)).toEqual([' › ↻ h2']);
  expect(screen(MIXED, { keys: [...'/zz'] })).toContain('Nothing matches');
  expect(screen(MIXED, { keys: ['tab', 'enter', 'enter'] })).toContain(' at site.yml:10:5');
  expect(screen(MIXED, { keys: ['?', 'escape'] })).toBe(screen(MIXED));
});

test('output is followed until it is scrolled, and earlier tasks are a key away', () => {
  const next = taskNamed('Test', 2);
  const events = [
    ...started(['a'], task),
    printed('a', task, 'early\n'),
    ended('a', task, 'ok'),
    printed('a', next, `${names(100).join('\n')}\n`),
  ];

  expect(screen(events, { keys: ['enter'] })).toContain('83–100 of 100');
  expect(screen(events, { keys: ['enter', 'pageup', 'up'] })).toContain('64–81 of 100');
  expect(screen(events, { keys: ['enter', 'left'] })).toContain(' early');
  expect(screen(events, { keys: ['enter', 'left', 'right'] })).toContain(' h100');
});

test('a secret answer leaves no trace, not even of its length', () => {
  const asking = (isSecret) => ({ ...START, question: { text: 'Word: ', isSecret, answer: '' } });

  expect(screen(MIXED, { controls: paste(asking(false), 'pasted q\r'), keys: ['x', 'y', 'backspace'] })).toContain(
    'pasted qx█',
  );
  expect(screen(MIXED, { controls: asking(true), keys: [...'hunter2'] })).toBe(
    screen(MIXED, { controls: asking(true) }),
  );
});

test('whatever the names, the keys and the size, the frame fits and holds no control character', () => {
  const text = fc
    .array(fc.constantFrom('a', 'long word ', '漢字', '🚀', 'é', '\x1b[2J', '\x9b', '\n', '\r', '\t', '\u202e'), {
      maxLength: 40,
    })
    .map((parts) => parts.join(''));
  const keys = fc.array(fc.constantFrom('down', 'enter', 'tab', 'left', '?', '/', 'escape'), { maxLength: 4 });
  const sizes = [fc.integer({ min: 5, max: 130 }), fc.integer({ min: 1, max: 30 })];
  const fits = (host, name, output, keys, columns, rows, controls) => {
    const odd = taskNamed(name);
    const events = [
      ...started([host, 'b'], odd),
      printed(host, odd, output),
      ended(host, odd, 'failed', { result: { msg: output }, diff: output }),
      event('warning', { message: output }),
    ];
    const lines = screen(events, { keys, columns, rows, controls }).split('\n');

    expect(lines).toHaveLength(rows);
    expect(lines.filter((line) => widthOf(line) > columns || /[\p{Cc}\u202e]/u.test(line))).toEqual([]);
    expect(summaryOf(after(events), { now: 0, cwd: '/', columns: 80 }, false)).not.toMatch(/(?!\n)\p{Cc}/u);
  };
  fc.assert(fc.property(text, text, text, keys, ...sizes, fc.constantFrom(START, REVIEW), fits), {
    seed: 1,
    numRuns: 100,
  });
});

test('the review has each distinct failure and diff once, with its hosts and its source', () => {
  const write = taskNamed('Write', 2);
  const diffOn = (host) => `--- before\n+++ after: /etc/app\n-old\n+name ${host}\n`;
  const failure = (host, at) => ({ result: { msg: at === 3 ? 'Disk full' : `No route from ${host} to 10.0.0.${at}` } });
  const events = [
    ...started(names(4), write),
    ...names(4).map((host) => ended(host, write, 'changed', { diff: diffOn(host) })),
    ...names(4).map((host, at) => ended(host, task, 'failed', failure(host, at))),
  ];

  expect(screen(events, { controls: REVIEW, keys: ['end'], rows: 16 })).toMatchInlineSnapshot(`
    " Failed on 4 of 4 hosts.
     2 distinct failures, 1 distinct diff.
    ─  Hosts  Tasks  Warnings [Review] ─────────────────────────────────────────────
       failed        ✗ Build  No route from h1 to 10.0.… 3 hosts     site.yml:10
       failed        ✗ Build  Disk full                  h4          site.yml:10
     › diff          ~ Write  /etc/app                   4 hosts     site.yml:20

    ─ ~ Write ──────────────────────────────────────────────────────────────────────
     Diff, on h1, h2, h3, h4. <host> stands for each one's name
     site.yml:20  Write
     /etc/app
     --- before
     +++ after: /etc/app
     -old
     +name <host>
     q leave   ? help   ↑↓ select   enter open   tab switch   / filter"
  `);
});

test('the summary gathers like failures, and like lines of a long recap', () => {
  const counts = (failed) => ({ ok: 1, changed: 0, unreachable: 0, failed, skipped: 0, rescued: 0, ignored: 0 });
  const failure = { result: { stderr: 'disk full' }, fault: { code: 'x', message: 'It broke', hint: 'Mend it.' } };
  const run = after([
    ...started(names(100), task),
    event('warning', { message: 'Mind this', isDeprecation: false }),
    ended('h1', task, 'failed', failure),
    ended('h2', task, 'failed', failure),
    event('recap', { hosts: Object.fromEntries(names(100).map((host, index) => [host, counts(index < 2 ? 1 : 0)])) }),
    event('run-end', { exitCode: 2, durationMs: 5000 }),
  ]);

  expect(summaryOf(run, { now: 5000, cwd: '/srv', columns: 80 }, false)).toContain(
    '\nh1          : ok=1 changed=0 failed=1\n',
  );
  expect(summaryOf(run, { now: 5000, cwd: '/srv', columns: 100 }, false)).toMatchInlineSnapshot(`
    " [WARNING]: Mind this

    ✗ Build · failed on h1, h2
      It broke
      at site.yml:10:5
      Mend it.
      │ disk full

    PLAY RECAP
    h1          : ok=1 changed=0 unreachable=0 failed=1 skipped=0 rescued=0 ignored=0
    h2          : ok=1 changed=0 unreachable=0 failed=1 skipped=0 rescued=0 ignored=0
    h3 +97 more : ok=1 changed=0 unreachable=0 failed=0 skipped=0 rescued=0 ignored=0

    ✗ Failed on 2 of 100 hosts · 5.0s
    "
  `);
});
