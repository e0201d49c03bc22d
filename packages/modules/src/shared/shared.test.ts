import { expect, test } from 'vitest';
import { WantedAttributes } from './attributes.js';
import { codecFor } from './encoding.js';
import { flagChanges } from './flags.js';
import { parseMode } from './mode.js';

const identity = { uid: 0, gid: 0, umask: 0o022 };
const file = { kind: 'file', mode: 0o644, uid: 0, gid: 0 };

test.each([
  ['u=rwx,g=u,o=', 0o644, 0o770],
  ['+w', 0o444, 0o644],
  ['a+X', 0o644, 0o644],
  ['a+X', 0o744, 0o755],
  ['u=r', 0o4755, 0o455],
  ['u-w+x,g+s,+t', 0o644, 0o3544],
  ['0o600', 0o644, 0o600],
])('the mode %s takes %d to %d', (text, mode, expected) => {
  expect(parseMode(text)({ mode, isDirectory: false, umask: 0o022 })).toBe(expected);
});

test.each(['u=rwz', 'rw', '0999', 0o10000])('%s is not a mode', (value) => {
  expect(() => parseMode(value)).toThrow(/mode/);
});

test.each([
  ['+i', 'e', ['+i']],
  ['+i', 'ie', []],
  ['-i', 'e', []],
  ['i', 'Ae', ['+i', '-A']],
])('the attributes %s on a file with %s need %j', (wanted, current, expected) => {
  expect(flagChanges(wanted, current)).toEqual(expected);
});

test('a new owner clears setuid, so the mode is set again', () => {
  const plan = new WantedAttributes({ owner: '7', mode: '4755' }, {}, identity).plan({ ...file, mode: 0o4755 });
  expect(plan.change).toMatchObject({ uid: 7, mode: 0o4755 });
});

test('SELinux options are compared part by part, and mean nothing where it is off', () => {
  const wanted = new WantedAttributes({ setype: 'etc_t', seuser: '_default' }, {}, identity);
  const labelled = (label) => ({ ...file, label, defaultLabel: 'system_u:object_r:bin_t:s0' });

  expect(wanted.plan(labelled('user_u:object_r:tmp_t:s0:c1')).after).toEqual({
    secontext: ['system_u', 'object_r', 'etc_t', 's0:c1'],
  });
  expect(wanted.plan(labelled('system_u:object_r:etc_t:s0')).changed).toBe(false);
  expect(wanted.plan(labelled(undefined)).changed).toBe(false);
});

test.each([
  ['cp1252', '€', [0x80]],
  ['ISO-8859-15', '€', [0xa4]],
  ['utf-16', 'a', [0xff, 0xfe, 0x61, 0]],
  ['utf_16_be', 'a', [0, 0x61]],
])('%s writes and reads %s', (name, text, bytes) => {
  expect([[...codecFor(name).encode(text)], codecFor(name).decode(Buffer.from(bytes))]).toEqual([bytes, text]);
});

test('a character that an encoding lacks is refused', () => {
  expect(() => codecFor('latin-1').encode('€')).toThrow("The character '€' cannot be written in latin-1.");
});
