import { dictFromPlain, toJson } from '@tsible/core/module';
import { describe, expect, test } from 'vitest';
import { isReady } from './api/wait.js';
import { hideFields } from './fields.js';
import { inOrder } from './objects/converge.js';
import { withProtocols } from './objects/ports.js';
import { maskMessage } from './objects/secrets.js';
import { matchesLabels } from './objects/selectors.js';
import { applyPatch, keepingStoredNulls, withRecord } from './objects/three-way.js';

const plain = (value) => JSON.parse(toJson(value));

test.each([
  ['app=web', true],
  ['app == web, tier', true],
  ['app!=web', false],
  ['absent!=web', true],
  ['!tier', false],
  ['tier in (back, front),app=web', true],
  ['tier notin (front)', false],
  ['absent=', false],
])('the selector %s gives %s', (selector, expected) => {
  const object = dictFromPlain({ metadata: { labels: { app: 'web', tier: 'front' } } });

  expect(matchesLabels(object, [selector])).toBe(expected);
  // An option that is given as text arrives split at its commas.
  expect(matchesLabels(object, selector.split(','))).toBe(expected);
});

test('a selector that cannot be read is an error', () => {
  expect(() => matchesLabels(dictFromPlain({}), ['a in b'])).toThrow("'a in b' is not a label selector");
});

test('hidden fields may be items of lists, and keys with dots', () => {
  const object = dictFromPlain({ notes: { 'a.b/c': 1, d: 2 }, items: [{ env: [1, 2, 3] }] });

  const shown = hideFields(object, ['notes[a.b/c]', 'items[0].env[1]', 'absent.key']);

  expect(plain(shown)).toEqual({ notes: { d: 2 }, items: [{ env: [1, 3] }] });
});

test("a port gets TCP in a CronJob, keeps its own protocol, and is left alone in another group's Service", () => {
  const job = (ports) => ({
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    spec: { jobTemplate: { spec: { template: { spec: { initContainers: [{ ports }] } } } } },
  });
  const udp = { containerPort: 2, protocol: 'UDP' };
  const foreign = { apiVersion: 'serving.knative.dev/v1', kind: 'Service', spec: { ports: [{ port: 1 }] } };

  expect(plain(withProtocols(dictFromPlain(job([{ containerPort: 1 }, udp]))))).toEqual(
    job([{ containerPort: 1, protocol: 'TCP' }, udp]),
  );
  expect(plain(withProtocols(dictFromPlain(foreign)))).toEqual(foreign);
});

test('Namespaces and CRDs are created first and deleted last', () => {
  const steps = ['Pod', 'CustomResourceDefinition', 'Role', 'Namespace'].map((kind) => ({
    kind,
    definition: dictFromPlain({ kind }),
  }));
  const kinds = (isRemoval) => inOrder(steps, isRemoval).map(({ kind }) => kind);

  expect(kinds(false)).toEqual(['Namespace', 'CustomResourceDefinition', 'Pod', 'Role']);
  expect(kinds(true)).toEqual(['Pod', 'Role', 'CustomResourceDefinition', 'Namespace']);
});

test("a client-side apply drops only its own labels, and keeps the server's node port", () => {
  const port = { port: 80, protocol: 'TCP' };
  const live = withRecord(dictFromPlain({ metadata: { labels: { ours: 'a' } }, spec: { ports: [port] } }));
  live.set('spec', dictFromPlain({ ports: [{ ...port, nodePort: 30000 }] }));

  const { metadata, spec } = plain(applyPatch(live, dictFromPlain({ metadata: {}, spec: { ports: [port] } })));

  expect(metadata.labels).toEqual({ ours: null });
  expect(spec.ports).toEqual([{ ...port, nodePort: 30000 }]);
});

test.each([
  ['bad value swordfish here', 'bad value ******** here'],
  ['Invalid value: "map[data:map[old:c2VjcmV0]]": no', 'Invalid value: "(hidden)": no'],
  ['expects ", error found in #10 byte of ...|dfish"}|..., bigger context ...|ordfish"}|... (400)', 'expects " (400)'],
])('the complaint %s loses its secrets', (message, masked) => {
  expect(maskMessage(message, dictFromPlain({ stringData: { key: 'swordfish' } }))).toBe(masked);
});

describe.each([
  ['Deployment', { replicas: 2 }, { replicas: 2, updatedReplicas: 2, availableReplicas: 2 }],
  ['StatefulSet', { replicas: 2 }, { replicas: 2, updatedReplicas: 2, readyReplicas: 2 }],
  ['DaemonSet', {}, { desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberReady: 2 }],
  ['DaemonSet', { updateStrategy: { type: 'OnDelete' } }, { desiredNumberScheduled: 2, numberReady: 2 }],
])('a %s with %j', (kind, spec, counts) => {
  const ready = (status) =>
    isReady(
      dictFromPlain({
        kind,
        metadata: { generation: 2 },
        spec,
        status: { observedGeneration: 2, ...counts, ...status },
      }),
    );

  test('is ready when every count is reached', () => {
    expect(ready({})).toBe(true);
  });

  test.each(['observedGeneration', ...Object.keys(counts)])('is not ready while %s is behind', (counter) => {
    expect(ready({ [counter]: 1 })).toBe(false);
  });
});

test('a patch deletes a field by null, unless null is what the field already holds', () => {
  const patch = dictFromPlain({ spec: { stored: null, set: null, absent: null } });

  const kept = keepingStoredNulls(patch, dictFromPlain({ spec: { stored: null, set: 1 } }));

  expect(plain(kept)).toEqual({ spec: { set: null, absent: null } });
});
