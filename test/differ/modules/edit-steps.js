// Steps that edit text, and the files that they start from.
import fc from 'fast-check';
import { attributes, writing } from './file-steps.js';
import { flag, HOME, linesOf, oneOf, options, someOf, step, weighted } from './values.js';

const LINES = [
  'one',
  'two',
  '',
  'port = 80',
  'port=81',
  '#port = 82',
  '  port = 83',
  'name = é',
  '[main]',
  '[other]',
  'flag',
];
const MARKERS = ['# BEGIN ANSIBLE MANAGED BLOCK', '# END ANSIBLE MANAGED BLOCK'];
const SETTINGS = ['lab.a = 1', 'lab.b=2', 'lab.a=3', '# lab.c = 4', '', '  lab.c = 5 6'];
const MOUNTS = [
  '/dev/a /mnt/a ext4 defaults 0 0',
  '/dev/b\t/mnt/a\txfs\tro',
  '/dev/c /mnt/with\\040space ext4 noauto 1 2',
  '/swap1 none swap sw 0 0',
  '/swap2 swap swap defaults 0 0',
  '# /dev/d /mnt/a ext4 defaults 0 0',
  '/dev/e /mnt/e ext4 defaults 0 0 # spare',
  '',
];

const clean = linesOf([...LINES, ...MARKERS, `${MARKERS[0]}\nold\n${MARKERS[1]}`], 8);
const text = weighted(
  [16, clean],
  [2, clean.map((lines) => lines.trimEnd())],
  [1, clean.map((lines) => lines.replaceAll('\n', '\r\n'))],
);
const file = (path, content) =>
  options(
    { kind: oneOf('file'), path: oneOf(path), text: content },
    { mode: oneOf('600', '755'), foreign: oneOf(true) },
    1,
  );
const link = options({ kind: oneOf('link', 'link', 'hard'), path: oneOf('link'), target: oneOf('a', 'b', 'gone') });

export const editStart = fc.record({ files: fc.tuple(file('a', text), file('b', text), link) });
export const tableStart = fc.record({
  files: fc.tuple(file('sysctl', linesOf(SETTINGS)), file('fstab', linesOf(MOUNTS))),
});

const path = weighted([8, oneOf('a', 'b')], [2, oneOf('link', 'new')], [1, oneOf('no/such/new', '.')]).map(
  (name) => `${HOME}/${name}`,
);
const line = oneOf(...LINES, 'port = 90', 'three', 'a\\b', 'x\ny', 80);
const pattern = oneOf('^port', 'port ?= ?(\\d+)', '^#?\\s*port', 'one|two', '^$', 'o$', '^\\[', 'nothing', '(?i)ONE');
const anchors = { insertafter: fc.oneof(pattern, oneOf('EOF')), insertbefore: fc.oneof(pattern, oneOf('BOF')) };
const common = {
  create: flag,
  backup: flag,
  mode: attributes.mode,
  owner: attributes.owner,
  validate: writing.validate,
};
const searches = { regexp: pattern, search_string: oneOf('port', '[main]', '.') };
const { create: _, ...replacing } = common;
const { validate: __, ...iniCommon } = common;
const iniTarget = { path, section: oneOf('main', 'other', 'new', null), option: oneOf('port', 'name', 'flag', 'p.rt') };
const iniStyle = {
  ...iniCommon,
  exclusive: flag,
  allow_no_value: flag,
  no_extra_spaces: flag,
  ignore_spaces: flag,
  modify_inactive_option: flag,
  follow: flag,
};

export const editSteps = [
  [5, step('lineinfile', { path, line }, { ...common, ...searches, ...anchors, firstmatch: flag }, 3)],
  [
    1,
    step(
      'lineinfile',
      { path, line: oneOf('port = 1\\1', '\\g<0>!', 'plain'), regexp: pattern, backrefs: oneOf(true) },
      { ...common, firstmatch: flag },
    ),
  ],
  [1, step('lineinfile', { path, state: oneOf('absent'), line }, { ...common, ...searches })],
  [1, step('lineinfile', { path, state: oneOf('absent'), regexp: pattern }, common, 1)],
  [
    5,
    step(
      'blockinfile',
      { path, block: oneOf('old', 'new\n', 'one\n\ntwo', '') },
      {
        ...common,
        ...anchors,
        state: oneOf('absent', 'present'),
        marker: oneOf('; {mark}', '{mark}', '# same'),
        marker_begin: oneOf('one'),
        marker_end: oneOf('two'),
        append_newline: flag,
        prepend_newline: flag,
      },
      4,
    ),
  ],
  [
    3,
    step(
      'replace',
      { path, regexp: fc.oneof(pattern, oneOf('\\s+', 'o*', '\\n\\n')) },
      {
        ...replacing,
        replace: oneOf('X', '\\g<0>\\g<0>', '\\1', 'a\\nb'),
        after: oneOf('one', '\\[main\\]', 'port.*'),
        before: oneOf('two', '\\[other\\]', '# END'),
      },
      3,
    ),
  ],
  [3, step('community.general.ini_file', { ...iniTarget, value: oneOf('80', 81, 'é', 'a b') }, iniStyle, 3)],
  [1, step('community.general.ini_file', { ...iniTarget, values: someOf(['80', '81', '90'], 3) }, iniStyle, 3)],
  [
    2,
    step(
      'community.general.ini_file',
      { path, section: iniTarget.section, state: oneOf('absent') },
      { option: iniTarget.option, value: oneOf('80', '81'), exclusive: flag, backup: flag },
    ),
  ],
];

export const tableSteps = [
  [
    1,
    step(
      'ansible.posix.sysctl',
      {
        name: oneOf('lab.a', 'lab.b', 'lab.c', 'lab.new'),
        value: oneOf(1, '3', '5 6', true, 'off'),
        sysctl_file: oneOf(`${HOME}/sysctl`, `${HOME}/sysctl`, `${HOME}/new`),
      },
      { state: oneOf('present', 'absent') },
      // The kernel is not the lab's own, so nothing is loaded into it.
    ).map((task) => ({ ...task, args: { ...task.args, reload: false } })),
  ],
  [
    2,
    step(
      'ansible.posix.mount',
      {
        path: oneOf('/mnt/a', '/mnt/a/', '/mnt/e', '/mnt/with space', 'none', 'swap'),
        state: oneOf('present', 'present', 'absent', 'absent_from_fstab'),
        src: oneOf('/dev/a', '/dev/e', '/swap1', '/swap2'),
        fstype: oneOf('ext4', 'swap'),
      },
      {
        opts: oneOf('ro', 'defaults', 'sw', 'ro,noauto'),
        boot: flag,
        dump: oneOf(1),
        passno: oneOf('2'),
        backup: flag,
      },
    ).map((task) => ({ ...task, args: { ...task.args, fstab: `${HOME}/fstab` } })),
  ],
];
