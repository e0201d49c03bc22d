// inventories/cluster as it stands, on fresh hosts, with the real kubeadm, kubelet, containerd and control plane. Each test builds on the last.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ansible, kubeletProcess, snapshot, startLab, WAIT } from './lab.js';

let lab: Awaited<ReturnType<typeof startLab>>;
const FIRST_TWO = 'control1,worker1';

beforeAll(async () => {
  lab = await startLab(['control1', 'worker1', 'worker2']);
});

afterAll(() => lab?.stop());

/** A web server that answers with its pod's name, behind a Service of the same name. */
async function runPod(name, node) {
  const overrides = JSON.stringify({ spec: { nodeName: node, terminationGracePeriodSeconds: 0 } });
  await lab.kubectl(
    `run ${name} --image=busybox:lab --port=80 --overrides='${overrides}' --command -- httpd -f -h /etc`,
  );
  await lab.kubectl(`expose pod ${name}`);
  await lab.kubectl(`wait --for=condition=Ready --timeout=4m pod/${name}`);
}

const fetchFrom = (pod, service) =>
  lab.kubectl(`exec ${pod} -- timeout 3 wget -qO- http://${service}/hostname || true`);

test('--check passes on fresh hosts, and changes nothing', async () => {
  const before = await snapshot(lab.hosts.control1);

  const { output } = await lab.converge(FIRST_TWO, {}, '--check');

  expect(output).toMatch(/kubeadm init would create.*kubeadm join would add/s);
  expect(await snapshot(lab.hosts.control1)).toBe(before);
});

test('one run makes both nodes Ready, with held packages and DNS as it was', async () => {
  const { worker1 } = lab.hosts;
  const resolver = await worker1.sh('cat /etc/resolv.conf');

  await lab.converge(FIRST_TWO);

  expect(await lab.readiness()).toBe('h1=True h2=True');
  expect(await worker1.sh('apt-mark showhold')).toBe('kubeadm\nkubectl\nkubelet\n');
  expect(await worker1.sh('cat /etc/resolv.conf')).toBe(resolver);
  expect(await lab.kubectl('get secrets --all-namespaces -o name')).toBe('');
});

test('a second run changes nothing, and the nodes stay Ready throughout', async () => {
  const { control1, worker1 } = lab.hosts;
  const state = () =>
    Promise.all([
      lab.kubectl(`get nodes -o 'jsonpath={.items[*].status.conditions[?(@.type=="Ready")].lastTransitionTime}'`),
      ...[control1, worker1].map(kubeletProcess),
    ]);
  const before = await state();

  expect(await lab.converge(FIRST_TWO)).toMatchObject({ changed: 0 });
  expect(await lab.converge(FIRST_TWO, {}, '--check')).toMatchObject({ changed: 0 });

  expect(await state()).toEqual(before);
  expect(await lab.readiness()).toBe('h1=True h2=True');
});

test('a pod runs on the worker, and a pod on the other node reaches it by its Service', async () => {
  await Promise.all([runPod('near', 'h1'), runPod('web', 'h2')]);

  await expect.poll(() => fetchFrom('near', 'web'), WAIT).toBe('web');
  expect(await lab.kubectl(`exec web -- wget -qO- ${lab.mirror.url}/fingerprint`)).toBe(lab.mirror.fingerprint);
});

test('a new worker joins with --limit, by a token that is shown nowhere and deleted, also when the join fails', async () => {
  const { control1, worker2 } = lab.hosts;
  await control1.sh(`systemd-run --unit=tokens --property=StandardOutput=file:/dev/shm/tokens kubectl --kubeconfig=/etc/kubernetes/admin.conf \
    get secrets -n kube-system --watch -o 'go-template={{index .data "token-secret" | base64decode}}{{"\\n"}}'`);
  for (const host of [control1, worker2])
    await host.sh(
      `systemd-run --unit=arguments sh -c 'while sleep 0.2; do ps -ww -eo args; done > /dev/shm/arguments'`,
    );
  const verbose = ansible ? [] : ['-vvv', '--diff'];

  const failed = await lab.site('worker2', { kubeadm_join_config: { caCertPath: 'not absolute' } }, ...verbose);
  expect(failed.output).toMatch(/kubeadm join failed: .*caCertPath/);
  const joined = await lab.converge('worker2', {}, ...verbose);

  expect(await lab.readiness()).toBe('h1=True h2=True h3=True');
  expect(await lab.kubectl('get secrets --all-namespaces -o name')).toBe('');
  const tokens = [...new Set((await control1.sh('systemctl stop tokens; cat /dev/shm/tokens')).trim().split('\n'))];
  expect(tokens).toEqual([expect.stringMatching(/^\w{16}$/), expect.stringMatching(/^\w{16}$/)]);
  const pattern = tokens.join('|');
  expect(failed.output + joined.output).not.toMatch(new RegExp(pattern));
  expect(await worker2.sh('grep -c "^kubeadm join" /dev/shm/arguments')).not.toBe('0\n');
  for (const host of [control1, worker2]) {
    const found = await host.sh(`systemctl stop arguments; journalctl > /dev/shm/journal
      find /dev/shm/{arguments,journal} /etc /home/deploy /run /tmp /var/{log,tmp,lib/kubelet} /root/.{kube,ansible} -xdev -type f -newer /etc/hostname \
        -size -20M ! -path '/run/containerd/*' -exec grep -lE '${pattern}' {} + 2> /dev/null || true`);
    expect(found).toBe('');
  }
  await runPod('late', 'h3');
  await expect.poll(() => fetchFrom('web', 'late'), WAIT).toBe('late');
});

test("new settings for containerd and a DNS cache leave a node's pods running, and able to resolve names", async () => {
  const variables = { node_containerd_options: { max_concurrent_downloads: 5 }, node_dns_probe_name: lab.mirror.name };

  const { output } = await lab.converge('worker2', variables, '--tags', 'node');

  expect(output).toMatch(/changed: \[worker2\] => \(item=containerd\)/);
  expect(await lab.readiness()).toBe('h1=True h2=True h3=True');
  expect(await lab.kubectl("get pod late -o 'jsonpath={.status.containerStatuses[0].restartCount}'")).toBe('0');
  await expect.poll(() => fetchFrom('late', 'web'), WAIT).toBe('web');
  expect(await lab.hosts.worker2.sh('curl -s --max-time 20 http://web.default.svc/hostname')).toBe('web\n');
});
