import { type ErrorDetails, UnreachableError } from '../../errors/index.js';

/** It starts with Ansible's words, which playbooks match against. */
export function cannotConnect(code: string, reason: string, details?: ErrorDetails): UnreachableError {
  return new UnreachableError(code, `Failed to connect to the host via ssh: ${reason}`, details);
}

export function unsupportedOption(name: string, hint: string): UnreachableError {
  return cannotConnect('ssh-option-unsupported', `the ssh option ${name} is not implemented.`, { hint });
}
