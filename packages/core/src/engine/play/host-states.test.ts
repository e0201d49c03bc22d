import { expect, test } from 'vitest';
import { HostStates } from './host-states.js';

const [a, b] = [{ name: 'a' }, { name: 'b' }];

function twoHosts() {
  const left = [];
  return { states: new HostStates([a, b], (host, reason) => left.push(`${host.name} ${reason}`)), left };
}

test('a failure outside any rescue takes the host out of the play', () => {
  const { states, left } = twoHosts();

  expect(states.fail(a)).toBe('failed');

  expect([states.runnable([a, b]), states.failedCount, left]).toEqual([[b], 1, ['a failed']]);
});

test('a failure in a block with a rescue sends the host there, and it stays in the play', async () => {
  const { states, left } = twoHosts();

  const toRescue = await states.catchFailures([a, b], async () => expect(states.fail(a)).toBe('rescued'));

  expect([toRescue, states.runnable([a, b]), left]).toEqual([[a], [a, b], []]);
  expect(states.wouldRescue(a)).toBe(false);
});

test('a failed host runs always, and then nothing more', () => {
  const { states } = twoHosts();
  states.fail(a);

  const failing = states.takeFailing([a, b]);
  expect(states.runnable([a, b])).toEqual([a, b]);
  states.resumeFailing(failing);

  expect(states.runnable([a, b])).toEqual([b]);
});

test('any_errors_fatal does not fail a host that meta has ended', () => {
  const { states, left } = twoHosts();
  states.end(a);

  states.failAll([a, b]);

  expect(left).toEqual(['a ended', 'b failed']);
});

test('a recovered host gets the steps that it missed, once', () => {
  const { states } = twoHosts();
  const rest = [{ kind: 'flush' }];
  states.markUnreachable(a);
  expect(states.withoutUnreachable([a, b], () => rest)).toEqual([b]);
  expect(states.takeRecovered()).toBeUndefined();

  states.recoverUnreachable();

  expect(states.takeRecovered()).toEqual({ hosts: [a], steps: rest });
  expect(states.takeRecovered()).toBeUndefined();
});

test('a handler that is notified twice runs once, for the hosts that notified it', () => {
  const { states } = twoHosts();
  const handler = { name: 'restart' };
  states.notify(a, 'restart');
  states.notify(a, 'web topic');

  states.resolveNotifications([a, b], () => [handler]);

  expect(states.takeNotified([a, b], handler)).toEqual([a]);
  expect(states.hasNotifications(a)).toBe(false);
});

test('a role runs again only on a host that skipped all of its tasks', () => {
  const { states } = twoHosts();
  const role = { key: 'common', allowDuplicates: false };
  states.noteRoleTask(a, role);

  for (const host of [a, b]) states.finishRole(host, role);

  expect(states.eligibleFor([a, b], { context: { role } })).toEqual([b]);
});
