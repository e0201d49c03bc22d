// Steps in which files and accounts meet: files in homes, and files that generated accounts own.
import { flag, HOME, oneOf, step } from '../modules/values.js';

const home = oneOf('/home/ann', '/home/ann', '/home/bob', '/home/deep', '/home/deep/er');
const inHome = oneOf('/home/ann/notes', '/home/ann/.profile', '/home/bob/notes', '~ann/notes', `${HOME}/notes`);
const attributes = {
  owner: oneOf('ann', 'ann', 'bob', '4200'),
  group: oneOf('ann', 'ops', 'fresh', 4300),
  mode: oneOf('0600', '0750', '2775'),
};

export const homeSteps = [
  [2, step('file', { path: home, state: oneOf('directory') }, { ...attributes, recurse: flag })],
  [1, step('file', { path: home, state: oneOf('absent') })],
  [1, step('file', { path: inHome, state: oneOf('link'), src: oneOf('.profile', '/home/bob'), force: oneOf(true) })],
  [3, step('copy', { dest: inHome, content: oneOf('mine\n', 'other\n') }, attributes)],
  [1, step('copy', { dest: oneOf('/var/mail/ann'), content: oneOf('mail\n') }, { owner: attributes.owner }, 1)],
  [1, step('lineinfile', { path: inHome, line: oneOf('mine', 'umask 077') }, { ...attributes, create: flag })],
  [1, step('stat', { path: oneOf('/home/ann', '/home/bob', '/home/ann/notes', '/home/ann/.profile') })],
  [1, step('user', { name: oneOf('ann', 'bob'), state: oneOf('absent'), remove: oneOf(true) }, { force: flag }, 1)],
  [
    2,
    step(
      'user',
      { name: oneOf('ann', 'bob'), home },
      { move_home: oneOf(true), uid: oneOf(4201), group: oneOf('ops') },
    ),
  ],
  [
    2,
    step('user', { name: oneOf('ann', 'bob') }, { uid: oneOf(4200, 4201), group: oneOf('ops', 'crew'), system: flag }),
  ],
];
