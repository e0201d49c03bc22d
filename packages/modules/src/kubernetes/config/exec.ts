import { Dict, dictFromPlain, type Host, ModuleError, toJson, toText } from '@tsible/core/module';
import { dictAt, dictsAt, listAt, parseDocuments, textAt, valueAt } from '../fields.js';
import { invalidKubeconfig, type Kubeconfig, pathIn } from './kubeconfig.js';

/** Runs the user's credential program on the target, and gives the `status` of its ExecCredential. */
export async function execCredential(host: Host, user: Kubeconfig, cluster: Dict): Promise<Dict> {
  const exec = valueAt(user.data, 'exec');
  if (exec === undefined) return new Dict();
  const command = textAt(exec, 'command');
  if (command === undefined) throw invalidKubeconfig(user, "has an 'exec' without a 'command'");
  const request = dictFromPlain({
    apiVersion: textAt(exec, 'apiVersion'),
    kind: 'ExecCredential',
    spec: { interactive: false, cluster: valueAt(exec, 'provideClusterInfo') === true ? cluster : undefined },
  });
  const variables = dictsAt(exec, 'env').map((entry) => [textAt(entry, 'name'), textAt(entry, 'value') ?? '']);
  const { rc, stdout, stderr, notStarted } = await host.run(
    [command.includes('/') ? pathIn(user, command) : command, ...listAt(exec, 'args').map(toText)],
    { env: { ...Object.fromEntries(variables), KUBERNETES_EXEC_INFO: toJson(request) }, onlyReads: true },
  );
  const failed = (fault: string, hint?: string): ModuleError =>
    new ModuleError('credential-program-failed', `The credential program '${command}' ${fault}`, { hint });
  if (notStarted) throw failed('could not be started.', textAt(exec, 'installHint'));
  if (rc !== 0) throw failed(`exited with ${rc}: ${stderr.trim()}`);
  const status = dictAt(parseDocuments(stdout, `The output of '${command}'`, true)[0], 'status');
  if (status.has('token') || status.has('clientCertificateData')) return status;
  throw failed('printed no ExecCredential with a token or a certificate.');
}
