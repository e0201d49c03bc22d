import { expect, test } from 'vitest';
import { ended, event, taskNamed } from '../../../../test/support/events.js';
import { Waiting } from './waiting.js';

const task = taskNamed('Build');

function waitingFor(...hosts) {
  const waiting = new Waiting();
  for (const [index, host] of hosts.entries()) waiting.onEvent(event('host-start', { host, task }, index * 500));
  return waiting;
}

test('the line appears once a host has taken two seconds, and goes with its result', () => {
  const waiting = waitingFor('a', 'b');
  expect(waiting.line(1999, 80)).toBe('');
  expect(waiting.line(2000, 80)).toMatch(/^. Waiting for a \(2.0s\), b \(1.5s\)$/);

  waiting.onEvent(ended('a', task, 'ok'));
  expect(waiting.line(2000, 80)).toBe('');
});

test('it counts the hosts that do not fit, and never reaches the edge', () => {
  expect(waitingFor('a\x1b', 'b', 'c').line(61_000, 40)).toMatch(/^. Waiting for a\\x1b \(1m01s\) and 2 more$/);
  expect(waitingFor('x'.repeat(100)).line(3000, 40)).toHaveLength(39);
});
