import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { project } from '../../support/project.js';
import { parseRecap } from '../../support/recap.js';

/** A project of one play. It runs without blocking, since the tests' own servers must answer meanwhile. */
export function playbook(play, files = {}, program = 'tsible-playbook') {
  const { folder, env, read } = project({
    'play.yml': JSON.stringify([{ hosts: 'a', gather_facts: false, ...play }], null, 1),
    ...files,
  });
  const run = (...args) =>
    new Promise((resolve) => {
      execFile(
        program,
        ['play.yml', ...args],
        { cwd: folder, env: { ...env, LANG: 'C.UTF-8' }, maxBuffer: 2 ** 26 },
        (error, stdout, stderr) => {
          const recap = parseRecap(stdout);
          const changed = Object.values(recap).reduce((sum, counts) => sum + counts.changed, 0);
          const failure = error && (stdout.match(/^(?:fatal|failed): .*/gm)?.at(-1) ?? stderr);
          resolve({ failure, changed, recap, output: stdout + stderr });
        },
      );
    });
  return { folder, read, run };
}

/** The default `kube_config_dir` would be this machine's own. */
export function rolesPlay(cluster, roles, vars = {}, files = {}) {
  return playbook(
    { roles, vars: { kubeconfig_path: cluster.kubeconfig, kube_config_dir: '{{ playbook_dir }}/kube', ...vars } },
    files,
  );
}

/** Runs named tasks, whether or not they fail, and gives each one's result. With `isFatal`, the failures are not ignored. */
export async function results(cluster, tasks, { files = {}, args = [], isFatal = false } = {}) {
  const names = Object.keys(tasks);
  const save = {
    copy: { dest: 'results.json', content: `{{ [${names}] | to_json }}` },
    check_mode: false,
    diff: false,
  };
  const named = names.map((name) => ({ name, ...tasks[name], register: name, ignore_errors: !isFatal }));
  const { run, read } = playbook(
    {
      module_defaults: { 'group/kubernetes.core.k8s': { kubeconfig: cluster.kubeconfig } },
      tasks: isFatal ? named.reduceRight((always, task) => [{ block: [task], always }], [save]) : [...named, save],
    },
    files,
  );
  const { failure, output } = await run(...args);
  if (failure && !isFatal) throw new Error(output);
  const results = {
    output,
    ...Object.fromEntries(JSON.parse(read('results.json')).map((result, at) => [names[at], result])),
  };
  // Not among the keys, which tests go through.
  return Object.defineProperty(results, 'summary', { value: output.slice(output.indexOf('PLAY RECAP')) });
}

/** Serves files by path, for the length of a test. */
export async function serve(files) {
  const server = createServer(({ url }, response) => response.writeHead(url in files ? 200 : 404).end(files[url]));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
