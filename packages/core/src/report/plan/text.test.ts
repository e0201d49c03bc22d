import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answered, changed, planned, recorded } from '../../../../../test/support/records.js';
import { Secrets } from '../../secrets/index.js';
import { Dict } from '../../values/index.js';
import { describePlan } from './describe.js';
import { planMarkdown } from './markdown.js';
import { planText } from './text.js';

const described = (hosts, isInterrupted = false) =>
  describePlan({ hosts }, { secrets: new Secrets(), diffContext: 3, isInterrupted });
const textOf = (...args) => planText(described(...args), { cwd: '/srv', hasColor: false });
const markdownOf = (...args) => planMarkdown(described(...args), '/srv');
const names = (count) => Array.from({ length: count }, (_, at) => `web${at + 1}`);

const [install, write, probe, use, look, tick] = ['Install', 'Write', 'Probe', 'Use it', 'Look', 'Tick'].map(
  (title, at) => planned(at + 1, title),
);
const restart = planned(7, 'Restart', { isHandler: true });
const file = (name, before, after, more = {}) =>
  changed(write, 'file', name, before === '' ? 'create' : 'update', { diff: Dict.from({ before, after }), ...more });

function web(name, workers = 4) {
  const changes = [
    changed(install, 'package', 'nginx', 'create', { fields: [{ name: 'version', after: '1.22' }] }),
    file('/etc/app.conf', 'workers 2\n', `workers ${workers}\nname ${name}\n`, {
      fields: [{ name: 'mode', before: '0644', after: '0640' }],
    }),
    changed(write, 'file', '/etc/key', 'create', { diffOmitted: 'private' }),
    changed(restart, 'service', 'nginx', 'restart'),
    changed(tick, 'task', 'Tick', 'run', { isCertain: false }),
  ];
  const answers = [
    answered(install, 'change'),
    answered(write, 'change', { assumes: [install], notes: ['validate did not run.'] }),
    answered(probe, 'no-change', { didRun: true, assumes: [install] }),
    answered(use, 'unknown', { waitsOn: install, reason: 'The package may bring /etc/nginx.' }),
    answered(look, 'no-change', { mayDependOnPlan: true }),
    answered(tick, 'unknown', { waitsOn: tick, runsEveryTime: true }),
    answered(restart, 'change'),
  ];
  return recorded(name, changes, answers);
}

const location = { file: '/srv/app.j2', line: 3, column: 1, sourceLine: '{{ prot }}' };
const FLEET = [
  recorded(
    'db',
    [],
    [answered(write, 'error', { fault: { code: 'x', message: 'Undefined.', hint: 'Set it.', location } })],
  ),
  recorded('gone', [], [], { code: 'unreachable', message: 'Connection refused.' }),
  web('canary', 8),
  ...names(8).map((name) => web(name)),
];

test('the text has the gist first and last, each group once, and what sets the odd host apart', () => {
  expect(textOf(FLEET)).toMatchInlineSnapshot(`
    "Plan for 11 hosts in 4 groups: 1 will fail, 9 will change, 1 unreachable (cannot tell).

    ── Group 1, 8 hosts: web1, web2, web3, web4, web5 and 3 more (4 changes, 1 task not known yet)
      <host> stands for each host's own name.
      Files
        ~ /etc/app.conf  mode 0644 → 0640  site.yml:20
          │ @@ -1 +1,2 @@
          │ -workers 2
          │ +workers 4
          │ +name <host>
        + /etc/key  site.yml:20
            No diff: only its owner can read the file; --diff shows it.
      Packages
        + nginx  version 1.22  site.yml:10
      Services
        ↻ nginx  restart  site.yml:70
      Handlers that fire
        > Restart  site.yml:70
      Not known yet
        ? Install  1 later task waits on it  site.yml:10
            The package may bring /etc/nginx.
              Use it  site.yml:40
      Assumed to leave alone what later tasks look at
        · Install  for 1 change, 1 unchanged task  site.yml:10
      Notes
        · validate did not run.  site.yml:20
      Checked against the host as it is now, so a planned change may alter the answer
        · Look  site.yml:50
      Did run, because of check_mode: false
        · Probe  site.yml:30
      Run every time, and are not counted
        · Tick  site.yml:60

    ── Group 2, 1 host: canary (4 changes, 1 task not known yet)
      The same as group 1, except:
      Files
        ~ /etc/app.conf  mode 0644 → 0640, unlike group 1  site.yml:20
          │ @@ -1 +1,2 @@
          │ -workers 2
          │ +workers 8
          │ +name canary

    ── Group 3, 1 host: db (will fail)
      Will fail
        ✗ Write  site.yml:20
            Undefined.
            at app.j2:3:1: {{ prot }}
            Hint: Set it.

    ── Group 4, 1 host: gone (cannot tell, unreachable)
      Cannot tell
        ? Unreachable  its remaining tasks have no answer
            Connection refused.

    Plan: 18 to add, 9 to change, 0 to remove, 9 to restart. Tasks: 1 will fail, 27 will change, 18 unchanged, 9 not known yet. Cannot tell for 1 unreachable host.
    "
  `);
});

test('the Markdown has the summary first, and folds each group', () => {
  expect(markdownOf([web('a'), recorded('b')])).toMatchInlineSnapshot(`
    "### Plan for 2 hosts in 2 groups: 1 will change, 1 with nothing to do.

    1. **1 host**, 4 changes, 1 task not known yet: \`a\`
    2. **1 host**, nothing to do: \`b\`

    <details><summary>Group 1, 1 host: 4 changes, 1 task not known yet</summary>

    \`\`\`diff
    # Files
    ! /etc/app.conf  mode 0644 → 0640  site.yml:20
        │ @@ -1 +1,2 @@
    -   │ workers 2
    +   │ workers 4
    +   │ name a
    + /etc/key  site.yml:20
        No diff: only its owner can read the file; --diff shows it.

    # Packages
    + nginx  version 1.22  site.yml:10

    # Services
    ↻ nginx  restart  site.yml:70

    # Handlers that fire
    > Restart  site.yml:70

    # Not known yet
    ? Install  1 later task waits on it  site.yml:10
        The package may bring /etc/nginx.
          Use it  site.yml:40

    # Assumed to leave alone what later tasks look at
    · Install  for 1 change, 1 unchanged task  site.yml:10

    # Notes
    · validate did not run.  site.yml:20

    # Checked against the host as it is now, so a planned change may alter the answer
    · Look  site.yml:50

    # Did run, because of check_mode: false
    · Probe  site.yml:30

    # Run every time, and are not counted
    · Tick  site.yml:60
    \`\`\`

    </details>

    **Plan: 2 to add, 1 to change, 0 to remove, 1 to restart. Tasks: 3 will change, 2 unchanged, 1 not known yet.**
    "
  `);
});

test('a group that is close to the largest says what it lacks, and which line of a long diff is its own', () => {
  const lines = names(30).join('\n');
  const common = ['/a', '/b'].map((name) => file(name, '', 'x\n'));
  const usual = (name) => recorded(name, [...common, file('/long', '', `${lines}\n`), file('/c', '', 'x\n')]);
  const odd = recorded('z', [...common, file('/long', '', `${lines}\ndebug on\n`)]);
  const [, apart] = textOf([usual('p'), usual('q'), odd]).split('The same as group 1, except:');

  expect(apart).toMatch(/Only here: \+debug on\n.*Only in group 1\n +· \/c /s);
  expect(apart).not.toContain('/a');
});

test('a task that is included twice is listed once, with all that waits on it', () => {
  const waits = (task, id) => answered(task, 'unknown', { waitsOn: { ...probe, id }, reason: 'Not run.' });
  const text = textOf([recorded('a', [], [waits(use, 20), waits(look, 21)])]);

  expect(text).toMatch(/Not known yet\n +\? Probe {2}2 later tasks wait on it.*\n +Not run.\n +Use it.*\n +Look.*\n\n/);
});

test('an interrupted plan says so first and last, and calls no host done', () => {
  for (const report of [textOf([recorded('a')], true), markdownOf([recorded('a')], true)]) {
    const lines = report.trimEnd().split('\n');
    expect([lines[0], lines.at(-1)]).toEqual(Array(2).fill(expect.stringContaining('incomplete')));
    expect(report).not.toMatch(/nothing to do/i);
  }
});

/** What is left of Markdown without its fenced blocks and code spans, by CommonMark's rules. */
function outsideCode(markdown) {
  let fence: string | undefined;
  const lines = markdown.split(/\r\n?|\n/).filter((line) => {
    const wasInside = fence !== undefined;
    if (!wasInside) fence = /^ {0,3}(`{3,})[^`]*$/.exec(line)?.[1];
    else if (new RegExp(`^ {0,3}${fence}\`*\\s*$`).test(line)) fence = undefined;
    return !wasInside && fence === undefined;
  });
  expect(fence).toBe(undefined);
  return lines.map((line) => line.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '')).join('\n');
}

test("a host's text stays text, wherever it is", () => {
  const parts = [
    'EVIL',
    '`',
    '```',
    '\n```\nEVIL',
    '\r',
    '\n',
    '\x1b[2J',
    '\x9b',
    '\u202e',
    '\udc80',
    '</details>',
    '\\',
    ' ',
  ];
  const hostile = fc.array(fc.constantFrom(...parts), { minLength: 1 }).map((some) => some.join(''));
  const staysText = (text) => {
    const task = planned(1, text, { location: { file: text, line: 1, column: 1 } });
    const fault = { code: text, message: text, hint: text, location: { ...location, sourceLine: text } };
    const changes = [
      file(text, text, 'x', { fields: [{ name: text, after: text }], tasks: [task] }),
      changed(task, 'task', text, 'run', { diff: Dict.from({ prepared: text }) }),
    ];
    const answers = [
      answered(task, 'error', { fault, notes: [text] }),
      answered(task, 'unknown', { waitsOn: task, reason: text }),
    ];
    const hosts = [recorded(text, changes, answers, fault)];

    expect(textOf(hosts)).not.toMatch(/(?!\n)[\p{Cc}\p{Cs}\u202e]|^EVIL/mu);
    expect(outsideCode(markdownOf(hosts))).not.toMatch(/EVIL|<\/details>.*<\/details>/s);
  };
  fc.assert(fc.property(hostile, staysText), { seed: 1, numRuns: 200 });
});

test.each([
  ['a long diff', [recorded('a', [file('/big', '', 'some line\n'.repeat(20_000))])]],
  ['a long line', [recorded('a', [file('/big', '', '`'.repeat(100_000))])]],
  [
    'many files',
    [
      recorded(
        'a',
        names(5000).map((name) => file(`/étc/${name}`, '', 'x\n')),
      ),
    ],
  ],
  [
    'many groups',
    names(60).map((name, at) =>
      recorded(
        name,
        names(99).map((n) => file(`/${n}/x${at}`, '', 'x\n')),
      ),
    ),
  ],
])('Markdown with %s is cut to fit in a comment, and says so', (_what, hosts) => {
  const markdown = markdownOf(hosts);

  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(60_000);
  expect(outsideCode(markdown)).toMatch(/Cut to fit in a comment.*\n\*\*Plan: \d+ to add[^\n]*\n$/s);
});
