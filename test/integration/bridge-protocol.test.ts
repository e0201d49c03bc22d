import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROTOCOL_NAMES } from '../../packages/core/src/bridge/protocol.js';
import { ANSIBLE_BIN } from '../support/ansible.js';

// Each operation's function takes the request and the loader, and then the arguments by name.
const LIST_NAMES = `
import inspect, json, typing
from tsible_bridge import protocol, session
names = lambda function: dict.fromkeys(list(inspect.signature(function).parameters)[2:], True)
operations = {name: names(function) for name, function in session.OPERATIONS.items()}
print(json.dumps({'operations': operations, 'callbacks': dict.fromkeys(typing.get_args(protocol.Callback), True)}))
`;

test('Python has the operations, arguments and callbacks that TypeScript declares', () => {
  const cwd = join(import.meta.dirname, '../../packages/core/python');

  const printed = execFileSync(join(ANSIBLE_BIN, 'python'), ['-B', '-c', LIST_NAMES], { cwd, encoding: 'utf8' });

  expect(JSON.parse(printed)).toEqual(PROTOCOL_NAMES);
});
