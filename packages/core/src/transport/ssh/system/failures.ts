import type { UnreachableError } from '../../../errors/index.js';
import type { SshConfig } from '../config.js';
import { cannotConnect, loginHint } from '../errors.js';

/** ssh exits with 255 for every failure, so its message determines the code. The first match wins. */
const CODES: readonly (readonly [RegExp, string])[] = [
  [/REVOKED HOST KEY|revoked by file/, 'host-key-revoked'],
  [/: Permission denied \(|Too many authentication failures/, 'ssh-login-refused'],
  [/HOST IDENTIFICATION HAS CHANGED/, 'host-key-changed'],
  [/Host key verification failed/, 'host-key-unknown'],
  [/Unable to negotiate/, 'ssh-algorithms'],
  [/timed out/, 'ssh-timeout'],
  [/_exchange_identification/, 'ssh-dropped'],
  [/^ssh: (?:connect to host|Could not resolve)/m, 'ssh-connect'],
];

export function loginFailure(stderr: string, { password }: SshConfig, cause: string | undefined): UnreachableError {
  const code = CODES.find(([words]) => words.test(stderr))?.[1] ?? 'ssh-failed';
  const hint = code === 'ssh-login-refused' ? (cause ?? loginHint(password)) : undefined;
  return cannotConnect(code, stderr || 'ssh ended, and gave no reason.', { hint });
}
