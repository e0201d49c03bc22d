import { type ErrorDetails, TsibleError, UnreachableError } from '../../errors/index.js';

const PREFIX = 'Failed to connect to the host via ssh: ';

/** The message starts with Ansible's wording, which playbooks match against. */
export function cannotConnect(code: string, reason: string, details?: ErrorDetails): UnreachableError {
  return new UnreachableError(code, PREFIX + reason, details);
}

/** An ssh2 failure after which the system's ssh may still succeed. */
export class BeyondSsh2Error extends UnreachableError {
  constructor(
    code: string,
    reason: string,
    readonly passwordSpent: boolean,
    details?: ErrorDetails,
  ) {
    super(code, PREFIX + reason, details);
  }
}

export function connectionLost(reason: string): UnreachableError {
  return new UnreachableError('connection-lost', `The connection to the host was lost: ${reason}.`, {
    hint: 'A command that was under way may or may not have finished. It is not sent again.',
  });
}

export function forwardingProhibited(destination: string): TsibleError {
  return new TsibleError('forwarding-prohibited', `The SSH server does not forward to ${destination}.`);
}

export function dialFailed(destination: string, reason: string): TsibleError {
  return new TsibleError('dial-failed', `Cannot connect to ${destination}: ${reason}`);
}

export function passwordExpired({ user, hostname }: { user: string; hostname: string }): UnreachableError {
  return cannotConnect('ssh-login-refused', `${user}@${hostname}: The password has expired.`, {
    hint: 'Log in with ssh once, and choose a new one.',
  });
}

export function loginHint(password: string | undefined): string {
  return password === undefined
    ? 'Check ansible_user and the key, or give a password with --ask-pass.'
    : 'Check the password.';
}
