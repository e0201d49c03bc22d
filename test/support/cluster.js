// A real etcd, API server and controller manager, from the programs that .ci/run installs.
import { execFile, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const script = fileURLToPath(new URL('../lab/cluster', import.meta.url));
export const tools =
  process.env.KUBERNETES_TOOLS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'tsible');
export const binOf = (version) => join(tools, `kubernetes-${version}`, 'bin');

export async function startCluster(version, flags = []) {
  const name = randomUUID().slice(0, 8);
  const env = { ...process.env, CONTROLLERS: '1', ETCD: join(binOf('1.34.3'), 'etcd') };
  const lab = (...args) => promisify(execFile)(script, args, { env });
  const kubeconfig = (await lab('up', name, binOf(version), ...flags)).stdout.trim();
  const folder = dirname(kubeconfig);
  const read = (file) => readFileSync(join(folder, file), 'utf8').trim();
  const program = join(binOf(version), 'kubectl');
  const server = `https://127.0.0.1:${read('port')}`;

  function kubectl(words, input) {
    const args = [`--kubeconfig=${kubeconfig}`, `--cache-dir=${folder}/cache`, ...words.split(' ')];
    const { status, stdout, stderr } = spawnSync(program, args, {
      input,
      encoding: 'utf8',
      env: { HOME: folder },
      maxBuffer: 2 ** 26,
    });
    return { status, stdout: stdout.trim(), stderr };
  }

  return {
    kubeconfig,
    folder,
    server,
    program,
    read,
    kubectl,
    /** The object as the server has it; `undefined` if there is none. */
    get: (words) => JSON.parse(kubectl(`get ${words} -o json --ignore-not-found`).stdout || 'null') ?? undefined,
    /** The text of an administrator's kubeconfig, with other fields for its cluster or another user. */
    configWith: ({ cluster = {}, user = { token: read('token') } } = {}) =>
      JSON.stringify({
        'current-context': 'lab',
        clusters: [
          { name: 'lab', cluster: { server, 'certificate-authority-data': btoa(read('ca.crt')), ...cluster } },
        ],
        users: [{ name: 'someone', user }],
        contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'someone' } }],
      }),
    stop: () => lab('down', name),
  };
}
