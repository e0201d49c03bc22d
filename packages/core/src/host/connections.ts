import type { Host } from './host.js';

/** How to reach a host, as the inventory, the play, the command line and the settings say together. */
export type ConnectionSettings = LocalSettings | SshSettings;

export interface LocalSettings {
  readonly kind: 'local';
  /** Where commands start: the playbook's folder. */
  readonly directory: string;
}

export interface SshSettings {
  readonly kind: 'ssh';
  readonly address: string;
  readonly port: number | undefined;
  readonly user: string | undefined;
  readonly password: string | undefined;
  readonly privateKeyFile: string | undefined;
  /** Arguments for `ssh`, already split: `ssh_args`, `ssh_common_args` and `ssh_extra_args`, in that order. */
  readonly sshArguments: readonly string[];
  readonly sshExecutable: string;
  readonly hostKeyChecking: boolean;
  readonly timeoutSeconds: number;
}

export interface Become {
  /** Any method that is not implemented fails the task, by name. */
  readonly method: string;
  readonly user: string;
  readonly password: string | undefined;
  readonly executable: string | undefined;
  readonly flags: readonly string[] | undefined;
}

export interface Target {
  readonly connection: ConnectionSettings;
  readonly become: Become | undefined;
}

export interface TaskAccess {
  readonly environment: Readonly<Record<string, string>>;
  /** Aborting it kills the running command and its descendants on the target. */
  readonly signal: AbortSignal;
  /** Called once for each request that waits for the target. */
  onRoundTrip(): void;
}

export interface UnknownHostKey {
  readonly host: string;
  readonly keyType: string;
  readonly fingerprint: string;
}

export interface ConnectionsOptions {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Absent where nobody can be asked: an unknown key is then refused. */
  readonly confirmHostKey?: ((key: UnknownHostKey) => Promise<boolean>) | undefined;
  /** Asks for the passphrase of an encrypted private key. */
  readonly askSecret?: ((question: string) => Promise<string>) | undefined;
  warn(message: string): void;
}

/** The connections of one run. Targets with equal settings share one. */
export interface Connections {
  /** Starts to connect, ahead of need. A failure is kept for the first task that needs the target. */
  warm(target: Target): void;
  /** Costs nothing until the host is first used. A host that cannot be reached throws `UnreachableError` then. */
  host(target: Target, access: TaskAccess): Host;
  /** Closes the connection and every shell on it; the next use logs in again. */
  reset(connection: ConnectionSettings): Promise<void>;
  close(): Promise<void>;
}
