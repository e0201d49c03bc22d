import { expect, test } from 'vitest';
import { playbookCommand } from '../commands/playbook.js';
import { parseArguments } from './parse.js';

const parse = (...argv) => parseArguments(argv, playbookCommand.options);

test('short flags bundle, and the last of a bundle may take a value', () => {
  const args = parse('-CDvvlweb', 'site.yml', '-e=a=1', '-eb=2');

  expect([args.has('check'), args.has('diff'), args.all('verbose').length]).toEqual([true, true, 2]);
  expect([args.last('limit'), args.all('extraVars'), args.positionals]).toEqual(['web', ['a=1', 'b=2'], ['site.yml']]);
});

test('a value may start with a dash, and so may a playbook after --', () => {
  const args = parse('--ssh-common-args', '-o A=b', '--', '-odd.yml');

  expect([args.last('sshCommonArgs'), args.positionals]).toEqual(['-o A=b', ['-odd.yml']]);
});

test('a whole flag wins over the longer ones that it begins', () => {
  expect(parse('--become').given.map(({ name }) => name)).toEqual(['become']);
});

test.each([
  [['--list'], /could mean --list-tasks or/],
  [['--chekc'], /Unknown option --chekc/],
  [['--check=yes'], /takes no value/],
  [['--limit'], /needs a value/],
])('%j is refused', (argv, message) => {
  expect(() => parse(...argv)).toThrow(message);
});
