// Connections that run one command at a time and keep no shell, as Ansible's connection plugins do.

export interface ExecResult {
  readonly rc: number;
  readonly stdout: Buffer;
  readonly stderr: Buffer;
}

export interface ExecConnection {
  /** Runs shell text on the host, as the become user. */
  exec(command: string, stdin: Buffer): Promise<ExecResult>;
  close(isReset: boolean): Promise<void>;
  /** Ends the connection in the middle of a command. */
  kill(): Promise<void>;
}

/** How to reach a target through plugins. */
export interface ExecRoute {
  /** Equal for routes that can share a connection. */
  readonly key: string;
  /** Names the plugins and their files, at the start of a sentence. */
  readonly title: string;
  open(): ExecConnection;
}
