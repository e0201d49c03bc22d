import type { ConnectionSettings } from '../transport/index.js';
import type { ExecRoute } from './exec-route.js';
import type { Host } from './host.js';
import type { Reader } from './joint-reads.js';

export type {
  ConnectionSettings,
  ConnectionsOptions,
  ContainerSettings,
  LocalSettings,
  SshSettings,
  UnknownHostKey,
} from '../transport/index.js';

export interface Become {
  /** Any method that is not implemented fails the task, by name. */
  readonly method: string;
  readonly user: string;
  readonly password: string | undefined;
  readonly executable: string | undefined;
  readonly flags: readonly string[] | undefined;
  /** For sudo: where the shell starts. */
  readonly directory?: string | undefined;
  /** For su: the words of a password prompt, as regular expressions, besides "Password". */
  readonly prompts?: readonly string[] | undefined;
}

export interface Target {
  readonly connection: ConnectionSettings;
  readonly become: Become | undefined;
  /** Set if the connection or the become method is a Python plugin. It then does both. */
  readonly route?: ExecRoute | undefined;
}

/** Receives the progress of work on the target. */
export interface Watcher {
  /** What a `live` command has printed. */
  output(stream: 'stdout' | 'stderr', bytes: Buffer): void;
  /** The `live` command has ended. */
  outputEnd(): void;
  upload(bytes: number, totalBytes: number): void;
  /** A program, or one of tsible's scripts, is about to be sent with these words. */
  command?(words: readonly string[], script?: string): void;
}

export interface TaskAccess {
  readonly environment: Readonly<Record<string, string>>;
  /** Aborting it kills the running command and its descendants on the target. */
  readonly signal: AbortSignal;
  /** Called once for each request that waits for the target. */
  onRoundTrip(): void;
  /** Called when a request starts to wait for a free or a new shell, and again when it has one. */
  readonly onQueue?: ((isQueued: boolean) => void) | undefined;
  readonly watcher?: Watcher | undefined;
}

/** The connections of one run. Targets with equal settings share one. */
export interface Connections {
  /** Starts to connect ahead of need. It never fails: the first task that uses the target gets any error. */
  warm(target: Target): void;
  /** Costs nothing until the host is first used. A host that cannot be reached throws `UnreachableError` then. */
  host(target: Target, access: TaskAccess): Host;
  /** Runs readers that share their round trips. */
  readJointly(target: Target, access: TaskAccess, readers: readonly Reader[]): Promise<void>;
  /** Makes later requests start new shells, on every connection to the machines that these lead to. The logins stay. */
  discardShells(connections: Iterable<ConnectionSettings>): void;
  /** Closes the connection and every shell on it; the next use logs in again. */
  reset(connection: ConnectionSettings): Promise<void>;
  close(): Promise<void>;
}
