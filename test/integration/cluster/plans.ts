// Plans against a real API server, beside the runs that follow them.
import { expect, onTestFinished, test } from 'vitest';
import { compareAnswers } from '../../support/plan-comparison.js';
import { project } from '../../support/project.js';

const GIZMOS = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gizmos.plan.test},
    spec: {group: plan.test, scope: Namespaced, names: {kind: Gizmo, plural: gizmos}, versions: [{name: v1, served: true,
    storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`;
const WEB = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 0, selector: {matchLabels: {a: b}},
    template: {metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: none}]}}}}`;

export function testPlans(cluster) {
  /** Plans the tasks, checks that the namespace is untouched, runs them, and checks that no definite answer was wrong. */
  async function planThenApply(namespace, tasks) {
    const { runAsync } = project({
      hosts: 'a ansible_connection=local\n',
      'play.yml': `
- hosts: a
  gather_facts: false
  vars: {ns: ${namespace}, kubeconfig: ${cluster.kubeconfig}}
  collections: [kubernetes.core]
  module_defaults: {group/kubernetes.core.k8s: {kubeconfig: "{{ kubeconfig }}"}}
  tasks:${tasks.replaceAll('\n', '\n    ')}`,
    });
    const run = async (flags) => (await runAsync(`tsible-playbook -i hosts play.yml ${flags}`)).stdout;
    const stored = () =>
      cluster
        .get(`-n ${namespace} configmaps,secrets,deployments,namespaces,nodes`)
        .items.filter(({ kind, metadata }) => kind !== 'Namespace' || metadata.name === namespace)
        .filter(({ metadata }) => metadata.name !== 'kube-root-ca.crt')
        .map(({ metadata, data, spec }) => [metadata.name, metadata.labels, data, spec?.replicas, spec?.unschedulable]);
    const before = stored();
    const text = await run('--plan --output json');
    expect(stored()).toEqual(before);
    const plan = JSON.parse(text);
    const events = JSON.parse(`[${(await run('--output jsonl')).trim().replaceAll('\n', ',')}]`);
    expect(compareAnswers(plan, events).filter(({ verdict }) => verdict === 'wrong')).toEqual([]);
    const nameOf = (id) => plan.tasks.find((task) => task.id === id).name;
    const { answers, changes } = plan.hosts.a;
    const objects = changes.filter(({ kind }) => kind === 'object');
    return {
      text,
      answers: Object.fromEntries(
        answers.map(({ task, answer, waitsOn }) => [nameOf(task), waitsOn ? `waits on ${nameOf(waitsOn)}` : answer]),
      ),
      certain: objects.filter(({ isCertain }) => isCertain).map(({ action, name }) => `${action} ${name}`),
      diffs: Object.fromEntries(objects.map(({ name, diff }) => [name, diff])),
    };
  }

  test('later tasks are judged against a planned namespace, kind and object', async () => {
    const { answers, certain, diffs } = await planThenApply(
      'planned',
      `
- {name: namespace, k8s: {kind: Namespace, name: "{{ ns }}"}}
- {name: label, k8s: {kind: Namespace, name: "{{ ns }}", definition: {metadata: {labels: {team: a}}}}}
- {name: map, k8s: {kind: ConfigMap, namespace: "{{ ns }}", name: c, definition: {data: {a: one}}}, check_mode: false}
- {name: same, k8s: {kind: cm, namespace: "{{ ns }}", name: c}}
- {name: patch, k8s: {state: patched, kind: ConfigMap, namespace: "{{ ns }}", name: c, definition: {data: {b: two}}}}
- {name: absent, k8s: {state: absent, kind: ConfigMap, namespace: "{{ ns }}", name: other}}
- {name: passing, k8s: {kind: ConfigMap, namespace: "{{ ns }}", name: brief}}
- {name: delete, k8s: {state: absent, kind: ConfigMap, namespace: "{{ ns }}", name: brief}}
- name: crd
  k8s:
    definition: ${GIZMOS.replaceAll('\n', '\n  ')}
- {name: custom, k8s: &custom {api_version: plan.test/v1, kind: Gizmo, namespace: "{{ ns }}", name: g, apply: true}}
- {name: repeat, k8s: *custom}
- {name: other kind, k8s: {api_version: plan.test/v1, kind: Gadget, name: g}, ignore_errors: true}`,
    );

    expect(answers).toEqual({
      namespace: 'change',
      label: 'change',
      map: 'change',
      same: 'no-change',
      patch: 'change',
      absent: 'no-change',
      passing: 'change',
      delete: 'change',
      crd: 'change',
      custom: 'change',
      repeat: 'no-change',
      'other kind': 'waits on custom',
    });
    expect(certain).toEqual([
      'create Namespace planned',
      'create ConfigMap planned/c',
      'create CustomResourceDefinition gizmos.plan.test',
      'create Gizmo planned/g',
    ]);
    expect(diffs['ConfigMap planned/c']).toContain('+  a: one\n+  b: two\n');
  });

  test('a read or a patch of what the plan changes is unknown, and nothing is waited for', async () => {
    cluster.kubectl('create namespace seen');
    cluster.kubectl('-n seen create configmap kept --from-literal=a=old');
    const { answers } = await planThenApply(
      'seen',
      `
- {name: map, k8s: {kind: ConfigMap, namespace: "{{ ns }}", name: c, definition: {data: {a: one}}}}
- {name: read, k8s_info: {kind: ConfigMap, namespace: "{{ ns }}", name: c, wait: true, wait_timeout: 3000}, register: read}
- {name: of it, debug: {}, changed_when: "read.resources == []"}
- {name: read other, k8s_info: {kind: ConfigMap, namespace: "{{ ns }}", name: kept}, register: other}
- {name: of other, debug: {}, changed_when: "other.resources[0].data.a == 'old'"}
- name: lookup
  debug: {}
  changed_when: query('kubernetes.core.k8s', kind='ConfigMap', namespace=ns, resource_name='c', kubeconfig=kubeconfig) == []
- {name: patch, k8s_json_patch: {kind: ConfigMap, namespace: "{{ ns }}", name: c, patch: [{op: remove, path: /data}]}}
- name: workload
  k8s:
    namespace: "{{ ns }}"
    definition: ${WEB.replaceAll('\n', '\n  ')}
- {name: list, k8s_info: {kind: ReplicaSet, api_version: apps/v1, namespace: "{{ ns }}"}, register: sets}
- {name: of list, debug: {}, changed_when: "sets.resources == []"}
- {name: scale, k8s_scale: {api_version: apps/v1, kind: Deployment, namespace: "{{ ns }}", name: web, replicas: 1, wait: false}}`,
    );

    expect(answers).toEqual({
      map: 'change',
      read: 'no-change',
      'of it': 'waits on map',
      'read other': 'no-change',
      'of other': 'change',
      lookup: 'waits on map',
      patch: 'waits on map',
      workload: 'change',
      list: 'no-change',
      'of list': 'waits on workload',
      scale: 'waits on workload',
    });
  });

  test('a planned kubeconfig and manifest are read, and the values of a Secret and hidden fields are not shown', async () => {
    cluster.kubectl('create namespace quiet');
    cluster.kubectl('-n quiet create secret generic old --from-literal=key=first-value');
    const { answers, text, diffs } = await planThenApply(
      'quiet',
      `
- {name: login, copy: {src: "{{ kubeconfig }}", dest: ./config}, no_log: true}
- {name: manifest, copy: {dest: ./map.yml, content: "{kind: ConfigMap, metadata: {name: shown}, data: {a: b}}"}}
- {name: from file, k8s: {kubeconfig: "{{ playbook_dir }}/config", namespace: "{{ ns }}", src: "{{ playbook_dir }}/map.yml"}}
- {name: new, k8s: {kind: Secret, namespace: "{{ ns }}", name: new, apply: true, definition: {stringData: {key: second-value}}}}
- {name: old, k8s: {kind: Secret, namespace: "{{ ns }}", name: old, apply: true, definition: {stringData: {key: third-value}}}}
- {name: hidden, k8s: {kind: ConfigMap, namespace: "{{ ns }}", name: c, hidden_fields: [data], definition: {data: {a: fourth-value}}}}
- {name: more, k8s: {kind: ConfigMap, namespace: "{{ ns }}", name: c, definition: {metadata: {labels: {a: b}}}}}
- {name: no log, k8s: {kind: ConfigMap, namespace: "{{ ns }}", name: d, definition: {data: {a: fifth-value}}}, no_log: true}`,
    );

    expect(new Set(Object.values(answers))).toEqual(new Set(['change']));
    expect(diffs['ConfigMap quiet/shown']).toContain('+  a: b');
    expect(diffs['Secret quiet/old']).toContain('+  key: (new value hidden)');
    for (const value of ['first', 'second', 'third', 'fourth', 'fifth'].map((word) => `${word}-value`)) {
      expect(text).not.toContain(value);
      expect(text).not.toContain(btoa(value));
    }
  });

  test('an object in a namespace that nothing creates is an error', async () => {
    const { answers } = await planThenApply(
      'misspelt',
      '\n- {name: map, k8s: {kind: ConfigMap, namespace: "{{ ns }}", name: c}}',
    );

    expect(answers).toEqual({ map: 'error' });
  });

  test('a cordon is planned, and not made', async () => {
    cluster.kubectl('create -f -', JSON.stringify({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'planned' } }));
    onTestFinished(() => void cluster.kubectl('delete node planned'));

    const { certain } = await planThenApply(
      'default',
      '\n- {name: cordon, k8s_drain: {name: planned, state: cordon}, check_mode: false}',
    );

    expect(certain).toEqual(['update Node planned']);
  });
}
