import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { play, project } from '../../support/project.js';

const DEPLOY = fileURLToPath(new URL('../../../deploy', import.meta.url));
const WAIT = { timeout: 120_000, interval: 300 };

/** The Jobs of `deploy`. The test stands in for the kubelet: it runs each pod's command, and reports how it ended. */
export function testSlices(cluster) {
  const podsOf = (job) => cluster.get(`pods -n slices -l job-name=${job}`).items;
  const pendingOf = (job) => podsOf(job).filter(({ status }) => status.phase === 'Pending');
  const indexOf = ({ metadata }) => metadata.annotations['batch.kubernetes.io/job-completion-index'];

  function report({ metadata }, exitCode) {
    const container = { name: 'tsible', image: 'x', imageID: '', ready: false, restartCount: 0 };
    // Long ago, so that the controller's delay before a retry is over.
    const terminated = { exitCode, finishedAt: '2020-01-01T00:00:00Z' };
    const status = {
      phase: exitCode === 0 ? 'Succeeded' : 'Failed',
      containerStatuses: [{ ...container, state: { terminated } }],
    };
    const patch = `patch pod -n slices ${metadata.name} --subresource=status --type=merge -p ${JSON.stringify({ status })}`;
    expect(cluster.kubectl(patch)).toMatchObject({ status: 0 });
  }

  function runPod(pod, { folder, env }) {
    const [{ command, args = [], env: declared }] = pod.spec.containers;
    const own = Object.fromEntries(declared.map(({ name, value }) => [name, value ?? indexOf(pod)]));
    const options = { cwd: folder, env: { ...env, ...own, RESULTS: folder }, encoding: 'utf8' };
    const result = spawnSync(command[0], [...command.slice(1), ...args], options);
    report(pod, result.status);
    return result;
  }

  test('an Indexed Job runs each slice, retries a killed one and not a failed one, and the results merge', async () => {
    const files = project({
      inventory: 'h[01:20] ansible_connection=local\n',
      'site.yml': play(
        "- shell: echo {{ inventory_hostname }} >> ran\n- {fail: , when: inventory_hostname == 'h07'}",
        'all',
      ),
    });
    cluster.kubectl('create namespace slices');
    cluster.kubectl('label namespace slices pod-security.kubernetes.io/enforce=restricted');
    await expect.poll(() => cluster.get('serviceaccount -n slices default'), WAIT).toBeDefined();
    expect(cluster.kubectl(`create -n slices -f ${DEPLOY}/slices.yaml`)).toMatchObject({ status: 0, stderr: '' });
    await expect.poll(() => pendingOf('tsible-slices').map(indexOf), WAIT).toEqual(['0', '1', '2', '3']);

    const [killed, ...others] = pendingOf('tsible-slices');
    report(killed, 137);
    for (const pod of others) runPod(pod, files);
    await expect.poll(() => pendingOf('tsible-slices').map(indexOf), WAIT).toEqual(['0']);
    runPod(pendingOf('tsible-slices')[0], files);
    await expect
      .poll(() => cluster.get('job -n slices tsible-slices').status, WAIT)
      .toMatchObject({ succeeded: 3, failed: 2, failedIndexes: expect.stringMatching(/^\d$/) });
    expect(cluster.kubectl(`create -n slices -f ${DEPLOY}/merge.yaml`)).toMatchObject({ status: 0, stderr: '' });
    await expect.poll(() => pendingOf('tsible-merge'), WAIT).toHaveLength(1);
    const merged = runPod(pendingOf('tsible-merge')[0], files);

    expect([merged.status, merged.stdout.match(/ok=1 /g).length]).toEqual([2, 20]);
    expect(merged.stdout).toMatch(/^h07 .*failed=1/m);
    expect(files.read('ran').trim().split('\n')).toHaveLength(20);
    expect(podsOf('tsible-slices')).toHaveLength(5);
  });
}
