import { expect, test } from 'vitest';
import { CONNECTION_VARIABLES } from '../engine/index.js';
import { Dict } from '../values/index.js';
import { MAGIC_VARIABLES, withoutRestricted } from './index.js';

const survivors = (names) => withoutRestricted(new Dict(names.map((name) => [name, 'x']))).keys();

test('a host cannot return a fact that steers a connection or stands for a magic variable', () => {
  const names = [...CONNECTION_VARIABLES, ...MAGIC_VARIABLES.keys()];

  expect(survivors(names)).toEqual([]);
});

test('ordinary facts with similar names stay', () => {
  const names = [
    'ansible_hostname',
    'ansible_user_id',
    'ansible_local',
    'ansible_ssh_host_key_rsa_public',
    'ansible_docker0',
  ];

  expect(survivors(names)).toEqual(names);
});
