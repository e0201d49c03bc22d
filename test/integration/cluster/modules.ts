import { expect, test } from 'vitest';
import { startBalancer } from '../../support/balancer.js';
import { configMap, crd, deployment, namespace, service, yaml } from './manifests.js';
import { results, serve } from './playbooks.js';

const serverSide = (field_manager, force_conflicts = false) => ({
  apply: true,
  server_side_apply: { field_manager, force_conflicts },
});

export function testModules(cluster) {
  test('an object is created, patched, replaced and deleted, each with a true changed', async () => {
    const definition = configMap('default', 'life', { a: '1', b: 'é 🙂 \u0085\u007f' });
    const named = { kind: 'ConfigMap', name: 'life', namespace: 'default' };
    const patch = { k8s: { ...named, definition: { data: { a: '2', c: '3' } } } };
    const seen = await results(cluster, {
      early: { k8s: { ...named, state: 'patched' } },
      create: { k8s: { definition } },
      again: { k8s: { definition } },
      applied: { k8s: { definition, ...serverSide('test') } },
      preview: { ...patch, check_mode: true, diff: true },
      patch,
      replace: { k8s: { definition, force: true } },
      replaceAgain: { k8s: { definition, force: true } },
      spared: { k8s: { ...named, state: 'absent' }, check_mode: true },
      remove: { k8s: { ...named, state: 'absent', wait: true } },
      removeAgain: { k8s: { ...named, state: 'absent' } },
    });

    expect(seen).toMatchObject({
      early: { changed: false, failed: false },
      create: { changed: true, method: 'create', result: { data: definition.data } },
      again: { changed: false, method: 'update' },
      applied: { changed: false, failed: false, method: 'apply' },
      preview: { changed: true, diff: { before: { data: { a: '1' } }, after: { data: { a: '2', c: '3' } } } },
      patch: { changed: true, result: { data: { ...definition.data, a: '2', c: '3' } } },
      replace: { changed: true, method: 'replace' },
      replaceAgain: { changed: false, failed: false },
      spared: { changed: true },
      remove: { changed: true, method: 'delete', failed: false },
      removeAgain: { changed: false, failed: false },
    });
    expect(seen.replace.result.data).toEqual(definition.data);
  });

  test('a client-side apply removes what it set before, and keeps what others set', async () => {
    const withEnv = (...names) =>
      deployment('default', 'three-way', { env: names.map((name) => ({ name, value: 'x' })) });
    const { less, again } = await results(cluster, {
      first: { k8s: { definition: withEnv('KEPT', 'DROPPED'), apply: true } },
      other: { k8s: { definition: withEnv('FOREIGN') } },
      less: { k8s: { definition: withEnv('KEPT'), apply: true } },
      again: { k8s: { definition: withEnv('KEPT'), apply: true } },
    });

    expect(less.result.spec.template.spec.containers[0].env.map(({ name }) => name)).toEqual(['KEPT', 'FOREIGN']);
    expect(again).toMatchObject({ changed: false, failed: false });
  });

  test('a port number that serves both UDP and TCP is kept apart when its object is patched', async () => {
    const ports = (key) => ['UDP', 'TCP'].map((protocol) => ({ name: protocol.toLowerCase(), [key]: 53, protocol }));
    const dns = (...more) => [
      { ...service('default', 'dns'), spec: { type: 'NodePort', ports: [...ports('port'), ...more] } },
      deployment('default', 'dns', { ports: ports('containerPort') }),
    ];
    const { again, more } = await results(cluster, {
      first: { k8s: { definition: dns() } },
      again: { k8s: { definition: dns() } },
      more: { k8s: { definition: dns({ name: 'metrics', port: 9153 }) } },
    });

    expect(again).toMatchObject({ changed: false, failed: false });
    expect(more.result.results).toMatchObject([
      { changed: true, result: { spec: { ports: [...again.result.results[0].result.spec.ports, { port: 9153 }] } } },
      { changed: false, result: { spec: { template: { spec: { containers: [{ ports: ports('containerPort') }] } } } } },
    ]);
  });

  test("the server's warning of a misspelt field is shown, and so is an option without effect", async () => {
    const definition = { ...configMap('default', 'misspelt'), dta: { a: '1' } };
    const { output } = await results(cluster, {
      misspelt: { k8s: { definition, server_side_apply: { field_manager: 'test' } } },
    });

    expect(output).toContain("[WARNING]: 'server_side_apply' has no effect without 'apply: true'.");
    expect(output.includes('[WARNING]: unknown field "dta"')).toBe(!cluster.isOld);
  });

  test('a server-side apply that changes no value still claims its fields', async () => {
    const apply = (manager, data) => ({
      k8s: { definition: configMap('default', 'claimed', data), ...serverSide(manager) },
    });
    const { claim, leave } = await results(cluster, {
      first: apply('them', { a: '1' }),
      claim: apply('us', { a: '1' }),
      leave: apply('them', { b: '2' }),
    });

    expect(claim).toMatchObject({ changed: false, failed: false });
    expect(leave.result.data).toEqual({ a: '1', b: '2' });
  });

  test("a server-side apply takes another manager's field only when forced", async () => {
    const seen = await results(cluster, {
      theirs: { k8s: { definition: configMap('default', 'owned', { a: '1' }), ...serverSide('them') } },
      polite: { k8s: { definition: configMap('default', 'owned', { a: '2' }), ...serverSide('us') } },
      forced: { k8s: { definition: configMap('default', 'owned', { a: '2' }), ...serverSide('us', true) } },
    });

    expect(seen.polite).toMatchObject({
      failed: true,
      status: 409,
      msg: expect.stringContaining('Apply failed with 1 conflict'),
    });
    expect(seen.forced).toMatchObject({ changed: true, result: { data: { a: '2' } } });
  });

  test('a custom resource is patched in the next task, and removed with its CRD', async () => {
    const widget = (size) => ({
      apiVersion: 'shop.test/v1',
      kind: 'Widget',
      metadata: { name: 'w', namespace: 'default' },
      spec: { size },
    });
    const remove = { k8s: { definition: [crd('shop.test', 'Widget'), widget(2)], state: 'absent', wait: true } };
    const seen = await results(cluster, {
      early: { k8s: { definition: widget(1) } },
      define: { k8s: { definition: crd('shop.test', 'Widget') } },
      create: { k8s: { definition: widget(1) } },
      patch: { k8s: { definition: widget(1.5) } },
      remove,
      removeAgain: remove,
    });

    expect(seen).toMatchObject({
      early: { failed: true, msg: 'Widget default/w: no matches for kind "Widget" in version "shop.test/v1"' },
      patch: { changed: true, result: { spec: { size: 1.5 } } },
      remove: { result: { results: [{ changed: true }, { changed: true }] } },
      removeAgain: { changed: false, failed: false },
    });
  });

  test('manifests come from files, URLs, templates and lists, and selectors find and delete them', async () => {
    const labelled = (name, tier) => configMap(undefined, name, {}, { tier });
    const url = await serve({ '/c.yml': yaml([labelled('c', 'back')]) });
    const files = {
      'files/a.yml': `\ufeff${yaml([labelled('a', 'front')])}\n---\n`.replaceAll('\n', '\r\n'),
      'templates/b.j2': yaml([labelled("{{ 'b' }}", 'front')]),
    };
    const inside = { namespace: 'sources', kind: 'ConfigMap' };
    const list = {
      kind: 'ConfigMapList',
      items: [{ metadata: { name: 'd', labels: { tier: 'back' } } }, { metadata: { name: 'e' } }],
    };
    const seen = await results(
      cluster,
      {
        place: { k8s: { definition: namespace('sources') } },
        file: { k8s: { src: 'a.yml', namespace: 'sources' } },
        template: { k8s: { template: 'b.j2', namespace: 'sources' } },
        remote: { k8s: { src: `${url}/c.yml`, namespace: 'sources' } },
        some: { k8s: { definition: list, namespace: 'sources', label_selectors: ['tier in (back, side)'] } },
        front: { k8s_info: { ...inside, label_selectors: ['tier=front'], hidden_fields: ['metadata.labels[tier]'] } },
        remove: { k8s: { ...inside, state: 'absent', label_selectors: ['tier=front'] } },
        left: { k8s_info: { ...inside, kind: 'cm', field_selectors: ['metadata.name!=kube-root-ca.crt'] } },
        dots: { k8s: { ...inside, name: '..', state: 'absent' } },
        unknown: { k8s_info: { kind: 'Gadget' } },
      },
      { files },
    );

    const names = ({ resources }) => resources.map(({ kind, metadata }) => `${kind} ${metadata.name}`);
    expect(names(seen.front)).toEqual(['ConfigMap a', 'ConfigMap b']);
    expect(seen.front.resources[0].metadata.labels).toEqual({});
    expect(names(seen.left)).toEqual(['ConfigMap c', 'ConfigMap d']);
    expect(seen.dots.msg).toContain("'..' is not a valid name");
    expect(seen.unknown).toMatchObject({ api_found: false, resources: [], failed: false });
  });

  test('wait ends when an object is ready, and fails when it never is', async () => {
    const stuck = { kind: 'Deployment', name: 'stuck', namespace: 'default', wait: true };
    const seen = await results(cluster, {
      idle: { k8s: { definition: deployment('default', 'idle'), wait: true } },
      stuck: { k8s: { definition: deployment('default', 'stuck', {}, 1), wait: true, wait_timeout: 1 } },
      unavailable: { k8s_info: { ...stuck, wait_condition: { type: 'Available', status: false } } },
      available: { k8s_info: { ...stuck, wait_condition: { type: 'Available' }, wait_timeout: 0 } },
    });

    expect(seen).toMatchObject({
      idle: { failed: false, result: { status: { observedGeneration: 1 } } },
      stuck: { failed: true, changed: true, msg: 'Deployment default/stuck: Timed out waiting on resource' },
      unavailable: { failed: false, resources: [{ kind: 'Deployment' }] },
      available: { failed: true, msg: expect.stringContaining('Deployment default/stuck') },
    });
  });

  test('a write whose reply is lost happens once, and counts as a change', async () => {
    const faults = ['POST', 'POST', 'PATCH', 'PUT', 'DELETE'].map((method, at) => [
      new RegExp(`^${method} \\S*/${at === 1 ? 'secrets' : 'configmaps'}(?!.*dryRun)`),
      'after',
    ]);
    const { server: host, pending } = await startBalancer(cluster, { faults });
    const { output: _, ...seen } = await results(cluster, {
      create: { k8s: { host, definition: configMap('default', 'lost', { a: '1' }) } },
      generate: { k8s: { host, kind: 'Secret', namespace: 'default', generate_name: 'lost-' } },
      patch: { k8s: { host, definition: configMap('default', 'lost', { a: '2' }) } },
      replace: { k8s: { host, definition: configMap('default', 'lost', { b: '2' }), force: true } },
      remove: { k8s: { host, definition: configMap('default', 'lost'), state: 'absent' } },
    });

    expect(Object.values(seen)).toMatchObject(Array(5).fill({ changed: true, failed: false }));
    expect(pending).toEqual([]);
    expect(cluster.kubectl('get -n default secrets -o name').stdout.match(/lost-/g)).toHaveLength(1);
  });

  test("an invalid manifest gives the object and the server's reason, and is sent once", async () => {
    const { server: host, requests } = await startBalancer(cluster);
    const mistyped = { ...service('default', 'mistyped'), spec: { ports: 'all' } };
    const seen = await results(cluster, {
      invalid: { k8s: { host, definition: [configMap('default', 'Bad_Name'), configMap('default', 'later')] } },
      mistyped: { k8s: { host, definition: mistyped, ...serverSide('test') } },
      homeless: { k8s: { host, definition: configMap('nowhere', 'a') } },
      onward: {
        k8s: { definition: [configMap('default', 'Bad_Name'), configMap('default', 'next')], continue_on_error: true },
      },
    });

    expect(seen).toMatchObject({
      invalid: {
        failed: true,
        status: 422,
        msg: expect.stringMatching(/^ConfigMap default\/Bad_Name: .*metadata.name: Invalid value/),
      },
      mistyped: {
        failed: true,
        status: 500,
        msg: expect.stringMatching(/^Service default\/mistyped: .*expected list/),
      },
      homeless: { failed: true, msg: expect.stringContaining('namespaces "nowhere" not found') },
      onward: { failed: false, result: { results: [{ error: { status: 422 } }, { changed: true }] } },
    });
    expect(requests.filter((request) => !request.startsWith('GET'))).toHaveLength(3);
  });

  test('the values of a Secret are in no diff and no error', async () => {
    const secret = (fields) => ({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'hush', namespace: 'default' },
      ...fields,
    });
    const numberLabel = { metadata: { name: 'hush', namespace: 'default', labels: { a: 1 } } };
    const seen = await results(
      cluster,
      {
        create: { k8s: { definition: secret({ stringData: { key: 'swordfish-one' } }), apply: true } },
        change: { k8s: { definition: secret({ stringData: { key: 'swordfish-two' } }), apply: true } },
        again: { k8s: { definition: secret({ stringData: { key: 'swordfish-two' } }), apply: true } },
        plain: { k8s: { definition: secret({ data: { key: 'swordfish-three' } }) } },
        dumped: { k8s: { definition: secret(numberLabel) } },
        merged: { k8s: { definition: secret(numberLabel), merge_type: 'merge' } },
        posted: {
          k8s: {
            definition: secret({
              metadata: { name: 'new', namespace: 'default' },
              stringData: { key: 'swordfish-four' },
              type: 1,
            }),
          },
        },
        later: { k8s: { definition: [secret({}), configMap('default', 'Bad_Name')] } },
        late: { k8s: { definition: secret({}), wait: true, wait_condition: { type: 'Never' }, wait_timeout: 0 } },
        syntax: { k8s: { definition: 'kind: Secret\nstringData:\n  key: |swordfish-five\n' } },
        remove: { k8s: { definition: secret({}), state: 'absent' } },
      },
      { args: ['--diff'] },
    );

    expect(seen.output).not.toMatch(new RegExp(`ordfish|${btoa('swordfish')}`));
    expect(seen.change.diff).toMatchObject({
      before: { data: { key: '(old value hidden)' } },
      after: { data: { key: '(new value hidden)' } },
    });
    expect(seen.again).toMatchObject({ changed: false, result: { data: { key: btoa('swordfish-two') } } });
    expect(seen.plain.msg).toBe('Secret default/hush: data.key is not base64.');
    expect([seen.dumped, seen.merged, seen.posted, seen.later, seen.late, seen.syntax]).toMatchObject(
      Array(6).fill({ failed: true }),
    );
  });
}
