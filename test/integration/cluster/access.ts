import { expect, test } from 'vitest';
import { startBalancer } from '../../support/balancer.js';
import { results } from './playbooks.js';

const list = (options, keywords = {}) => ({
  k8s_info: { kind: 'Namespace', name: 'kube-system', ...options },
  ...keywords,
});

export function testAccess(cluster) {
  test('tokens, client certificates and credential programs log in', async () => {
    const [token, cert, key] = ['token', 'client.crt', 'client.key'].map(cluster.read);
    const apiVersion = 'client.authentication.k8s.io/v1beta1';
    const exec = (args, env = []) => ({ exec: { apiVersion, command: './login', args, env } });
    const users = {
      embedded: { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) },
      beside: { 'client-certificate': 'client.crt', 'client-key': 'client.key' },
      tokenFile: { tokenFile: 'token' },
      execToken: exec(['k/by-token'], [{ name: 'PROFILE', value: 'work' }]),
      execCertificate: exec(['k/by-certificate'], [{ name: 'PROFILE', value: 'work' }]),
    };
    const credential = (status) => JSON.stringify({ apiVersion, kind: 'ExecCredential', status });
    const files = {
      ...Object.fromEntries(Object.entries(users).map(([name, user]) => [`k/${name}`, cluster.configWith({ user })])),
      'k/client.crt': cert,
      'k/client.key': key,
      'k/token': `${token}\n`,
      'k/login': '#!/bin/sh\n[ "$PROFILE" = work ] && [ -n "$KUBERNETES_EXEC_INFO" ] && cat "$1"\n',
      'k/by-token': credential({ token }),
      'k/by-certificate': credential({ clientCertificateData: cert, clientKeyData: key }),
      'k/choice': '\ufeffcurrent-context: lab\r\n',
    };
    const direct = { kubeconfig: '', host: cluster.server, ca_cert: `${cluster.folder}/ca.crt` };

    const { output: _, ...seen } = await results(
      cluster,
      {
        ...Object.fromEntries(Object.keys(users).map((name) => [name, list({ kubeconfig: `k/${name}` })])),
        inline: list({ kubeconfig: JSON.parse(cluster.configWith()) }),
        apiKey: list({ ...direct, api_key: token }),
        options: list({ ...direct, client_cert: 'k/client.crt', client_key: 'k/client.key' }),
        variable: list({ kubeconfig: '' }, { environment: { K8S_AUTH_KUBECONFIG: cluster.kubeconfig } }),
        merged: list({ kubeconfig: '' }, { environment: { KUBECONFIG: 'k/absent:k/choice:k/embedded' } }),
      },
      { files },
    );

    const found = { failed: false, resources: [{ metadata: { name: 'kube-system' } }] };
    expect(seen).toMatchObject(Object.fromEntries(Object.keys(seen).map((name) => [name, found])));
  });

  test('a bad kubeconfig or a refused credential gives the reason, and is not retried', async () => {
    const { server, requests, connections } = await startBalancer(cluster);
    const config = (user, fields = {}) => cluster.configWith({ cluster: { server, ...fields }, user });
    const files = {
      broken: 'users:\n- user:\n    token: |swordfish\n',
      stranger: config({ token: 'swordfish' }),
      weak: config({ token: cluster.read('user-token') }),
      untrusted: config(undefined, { 'certificate-authority-data': btoa(cluster.read('client.crt')) }),
      program: config({ exec: { command: 'sh', args: ['-c', 'echo session expired >&2; exit 3'] } }),
      mismatched: config({
        'client-certificate-data': btoa(cluster.read('client.crt')),
        'client-key-data': btoa(cluster.read('server.key')),
      }),
      provider: config({ 'auth-provider': { name: 'gcp' } }),
    };

    const seen = await results(
      cluster,
      {
        ...Object.fromEntries(['absent', ...Object.keys(files)].map((name) => [name, list({ kubeconfig: name })])),
        context: list({ context: 'lad' }),
        impersonated: list({ impersonate_user: 'nobody' }),
      },
      { files },
    );

    const failing = (pattern) => ({ failed: true, msg: expect.stringMatching(pattern) });
    expect(seen).toMatchObject({
      absent: failing(/^Cannot read the kubeconfig. File not found: absent/),
      broken: failing(/^The kubeconfig broken: Invalid YAML, at line 3/),
      stranger: failing(/^Namespace kube-system: .*401 Unauthorized/),
      mismatched: failing(/^The client certificate and its key cannot be used: .*mismatch/),
      weak: failing(/User "tester" cannot get resource "namespaces"/),
      untrusted: failing(/^No answer from https:\S+: self.signed certificate/),
      program: failing(/'sh' exited with 3: session expired/),
      provider: failing(/'auth-provider', which is not implemented/),
      context: failing(/has no context named 'lad'/),
      impersonated: failing(/User "nobody" cannot get/),
    });
    expect(seen.output).not.toContain('swordfish');
    expect(requests).toEqual(['GET /api/v1', 'GET /api/v1', 'GET /api/v1/namespaces/kube-system']);
    expect(connections()).toBe(4);
  });

  if (cluster.isOld) return;
  test('a balancer that drops everything is given up on after eight tries', async () => {
    const { server, requests } = await startBalancer(cluster, { faults: Array(20).fill([/./, 'before']) });

    const { dropped } = await results(cluster, { dropped: list({ host: server }) });

    expect(dropped.msg).toBe(`No answer from ${server} after 8 tries: the connection was closed early`);
    expect(requests).toHaveLength(8);
  });
}
