/** How to reach a host, combined from the inventory, the play, the command line and the settings. */
export type ConnectionSettings = LocalSettings | SshSettings | ContainerSettings | PluginSettings;

interface CommonSettings {
  /** `ansible_shell_executable`: the target's POSIX shell, if it is not `/bin/sh`. */
  readonly shellExecutable?: string | undefined;
}

export interface LocalSettings extends CommonSettings {
  readonly kind: 'local';
  /** Where commands start: the playbook's folder. */
  readonly directory: string;
}

export interface SshSettings extends CommonSettings {
  readonly kind: 'ssh';
  readonly address: string;
  readonly port: number | undefined;
  readonly user: string | undefined;
  readonly password: string | undefined;
  readonly privateKeyFile: string | undefined;
  /** If given, it is used instead of the user's agent. */
  readonly privateKey?: InlineKey | undefined;
  /** The setting `ssh_agent`: the path of an agent's socket, or `auto` for an agent that holds only `privateKey`. */
  readonly agent?: string | undefined;
  /** The PKCS#11 library of a hardware token. `password` is then its PIN, and is never sent to a server. */
  readonly pkcs11Provider?: string | undefined;
  /** Arguments for `ssh`, already split: `ssh_args`, `ssh_common_args` and `ssh_extra_args`, in that order. */
  readonly sshArguments: readonly string[];
  readonly sshExecutable: string;
  readonly hostKeyChecking: boolean;
  readonly timeoutSeconds: number;
  /** How often to try again when no server answers. */
  readonly retries?: number | undefined;
}

/** A private key that is given as text, in `ansible_private_key`. */
export interface InlineKey {
  readonly text: string;
  readonly passphrase: string | undefined;
}

export interface ContainerSettings extends CommonSettings {
  readonly kind: 'docker' | 'podman';
  readonly container: string;
  readonly user: string | undefined;
  readonly executable: string;
  /** Arguments that come before `exec`, such as `--context`. */
  readonly clientArguments: readonly string[];
  readonly directory: string | undefined;
  /** Each as `NAME=value`. */
  readonly environment: readonly string[];
  readonly privileged: boolean;
}

/** A connection plugin of Ansible's. It has no transport: the target's `route` reaches the host. */
export interface PluginSettings extends CommonSettings {
  readonly kind: 'plugin';
  readonly name: string;
  readonly address: string;
  readonly user: string | undefined;
}

export interface UnknownHostKey {
  readonly host: string;
  readonly keyType: string;
  readonly fingerprint: string;
}

export interface ConnectionsOptions {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Absent in a non-interactive run, where an unknown key is refused. */
  readonly confirmHostKey?: ((key: UnknownHostKey) => Promise<boolean>) | undefined;
  /** Asks for the passphrase of an encrypted private key. Returns `undefined` in a non-interactive run. */
  readonly askSecret?: ((question: string) => Promise<string | undefined>) | undefined;
  warn(message: string): void;
  /** Receives the steps of each login, for `-vvv`. No step holds a password. */
  readonly trace?: Trace | undefined;
  /** Leaves the temporary directories of lost runs on the hosts, for a caller that must change nothing. */
  readonly keepsLeftovers?: boolean;
}

export type Trace = (host: string, text: string) => void;
