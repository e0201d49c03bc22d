export interface Question {
  /** As a terminal would show it, such as "SSH password: ". */
  readonly text: string;
  /** `password`: for login, become or vault. `passphrase`: of a private key. `variable`: `vars_prompt`. */
  readonly kind: 'password' | 'passphrase' | 'variable' | 'pause' | 'step' | 'debugger';
  /** The answer must not be shown. */
  readonly isSecret: boolean;
  /** Aborted when the answer is no longer needed. The run then stops waiting for it. */
  readonly signal: AbortSignal;
}

/** A host key that `known_hosts` does not have. A key that has changed is always refused. */
export interface HostKey {
  readonly host: string;
  readonly keyType: string;
  /** As `ssh` shows it: `SHA256:...`. */
  readonly fingerprint: string;
  readonly signal: AbortSignal;
}

/** Functions that ask the operator for input. They are called one at a time. */
export interface Prompts {
  /** `undefined` means that nobody can answer: a prompt takes its default, and a pause does not wait. */
  ask?(question: Question): Promise<string | undefined> | string | undefined;
  /** True accepts the key and adds it to `known_hosts`. Without this function, an unknown key is refused. */
  confirmHostKey?(key: HostKey): Promise<boolean> | boolean;
}
