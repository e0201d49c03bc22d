// Runs the tasks of compared/*.yml, and compares each result with what kubernetes.core gave on a server of the same version.
// With RECORD_WITH set to the bin of an Ansible that has the collection and python-kubernetes, it first records those again.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { playbook } from './playbooks.js';

const fileOf = (name) => fileURLToPath(new URL(`compared/${name}`, import.meta.url));
const failed = { failed: true };

/** What tsible gives where it differs on purpose. docs/kubernetes.md lists each. */
const DIFFERENCES = {
  objects: {
    deployment_force_again: { changed: false, method: 'replace' },
    secret_apply_less: { changed: true, result: expect.objectContaining({ data: { a: btoa('one') } }) },
    secret_server_side_less: { changed: true, result: expect.objectContaining({ data: { a: btoa('one') } }) },
    info_name_and_labels: { resources: [] },
    info_bad_field: failed,
    info_bad_label: failed,
    info_groups: failed,
    info_wait_missing: failed,
    info_wait_nothing: failed,
    info_wait_unknown_kind: failed,
    delete_other_label: { changed: false, failed: false },
  },
  operations: {
    scale_timeout: { failed: true, changed: true },
    drain_daemon_with_data: { failed: false, warnings: ['Ignoring DaemonSet-managed Pods: NS/both.'] },
    drain_no_grace: { changed: true, result: expect.stringContaining('1 Pod(s) deleted') },
    // The drain before it has already removed one of the two.
    delete_pods: { result: { results: [{ changed: true }, { changed: false }] } },
  },
};

/** Set by the server or its controllers, at moments of their own; or wording. */
const UNSTABLE =
  /^(?:uid|resourceVersion|managedFields|generation|\w+Timestamp|clusterIPs?|taints|deprecations|\w+_header|.*(?:controller-uid|\/revision|\/ttl))$/;

export function testCompared(cluster) {
  test.each(Object.keys(DIFFERENCES))(
    '%s.yml gives the results of kubernetes.core',
    { timeout: 1_200_000 },
    async (name) => {
      const tasks = parse(readFileSync(fileOf(`${name}.yml`), 'utf8'), { merge: true, maxAliasCount: -1 });
      const recording = fileOf(`${name}.jsonl`);
      if (process.env.RECORD_WITH) {
        const theirs = await resultsOf(tasks, `theirs-${name}`, join(process.env.RECORD_WITH, 'ansible-playbook'));
        writeFileSync(recording, theirs.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
      }

      const ours = Object.fromEntries(await resultsOf(tasks, `ours-${name}`));

      const lines = readFileSync(recording, 'utf8').trim().split('\n');
      const recorded = Object.fromEntries(lines.map((line) => JSON.parse(line)));
      const differing = Object.keys(DIFFERENCES[name]);
      const alike = (results) =>
        Object.fromEntries(Object.entries(results).filter(([task]) => !differing.includes(task)));
      expect(alike(ours)).toEqual(alike(recorded));
      expect(ours).toMatchObject(DIFFERENCES[name]);
      expect(differing.filter((task) => isDeepStrictEqual(ours[task], recorded[task]))).toEqual([]);
    },
  );

  async function resultsOf(tasks, ns, program) {
    const { kubeconfig } = cluster;
    const names = Object.keys(tasks);
    const fullName = ([key, value]) => [key.replace(/^k8s/, 'kubernetes.core.k8s'), value];
    const named = names.map((name) => ({
      name,
      ...Object.fromEntries(Object.entries(tasks[name]).map(fullName)),
      register: `of_${name}`,
      ignore_errors: true,
    }));
    const content = `{{ [${names.map((name) => `of_${name}`)}] | to_json }}`;
    const { run, read } = playbook(
      {
        vars: { ns, kubeconfig, ansible_python_interpreter: '{{ ansible_playbook_python }}' },
        module_defaults: { 'group/kubernetes.core.k8s': { kubeconfig } },
        tasks: [...named, { copy: { dest: 'results.json', content } }],
      },
      {},
      program,
    );
    const { failure, output } = await run();
    if (failure) throw new Error(output);
    const results = JSON.parse(
      read('results.json')
        .replaceAll(ns, 'NS')
        .replace(/(?<=version 1 does not match with actual )\d+/g, 'N'),
    );
    return results.map((result, at) => [names[at], comparable(result)]);
  }
}

function comparable({ msg, ...result }) {
  if (result.failed) return { failed: true, changed: result.changed };
  return stable({ ...result, ...(!result.skipped && msg !== undefined && { msg }) });
}

/** An empty mapping counts as none, and an error or a duration only as being there. */
function stable(value) {
  if (Array.isArray(value)) return value.map(stable);
  if (value === null || typeof value !== 'object') return value;
  const entries = Object.entries(value)
    .filter(([key, item]) => !UNSTABLE.test(key) && !(key === 'status' && typeof item === 'object'))
    .map(([key, item]) => [key, key === 'error' || key === 'duration' ? true : stable(item)]);
  return Object.fromEntries(entries.filter(([, item]) => !isDeepStrictEqual(item, {})));
}
