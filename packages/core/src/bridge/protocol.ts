// Everything that passes between tsible and a Python worker. packages/core/python is the other side.
import type { VaultSecret } from '../files/index.js';
import type { EncodedValue } from '../values/index.js';
import type { CallbackCall, CallbackChoice, CallbackReport, ConfiguredPlugin, Entity } from './plugin-protocol.js';

/** What tsible asks of a worker, and the callbacks that the worker may use meanwhile. */
export interface Operations {
  /** Runs a module or an action plugin on one host. */
  action: {
    /** `absent` lists variables that the task does not have, so that Python need not ask for them. */
    arguments: { task: TaskDescription; target: TargetDescription; absent: readonly string[] };
    answer: EncodedValue;
    callbacks: VariableCallback | ConnectionCallback;
  };
  /** Selects the keys of `module_defaults` that apply to a module. */
  defaults: { arguments: { name: string; keys: readonly string[] }; answer: readonly string[]; callbacks: never };
  /** Starts a worker that connects to `socket`, and answers with its process id. */
  fork: { arguments: { socket: string; stderr: string }; answer: number; callbacks: never };
  /** Waits for a worker to end, and answers with its exit code or signal. */
  wait: { arguments: { pid: number }; answer: string; callbacks: never };
  /** Adds a source to what `earlier` sources gave. The answer has every host and group, with only the variables that it set. */
  inventory: {
    arguments: { path: string; earlier: InventoryListing<EncodedValue>; usesCache: boolean };
    answer: InventoryListing<EncodedValue>;
    callbacks: never;
  };
  /** Resolves a module's name. If it is not found, `name` is the last one that routing led to. */
  module: {
    arguments: { name: string; collections: readonly string[] };
    answer: { isFound: boolean; name: string };
    callbacks: never;
  };
  /** Calls a filter, a test or a lookup. */
  plugin: {
    arguments: {
      kind: string;
      name: string;
      subject: EncodedValue;
      positional: readonly EncodedValue[];
      keywords: EncodedValue;
      searchPath: readonly string[];
    };
    answer: EncodedValue;
    callbacks: VariableCallback;
  };
  'has-plugin': { arguments: { kind: string; name: string }; answer: boolean; callbacks: never };
  /** Selects the filters or tests that the project's own directories define. */
  'own-plugins': { arguments: { kind: string; names: readonly string[] }; answer: readonly string[]; callbacks: never };
  /** Each `timeout` is in seconds, and applies to one call of a plugin. */
  'load-vars-plugin': {
    arguments: { name: string; isEnabled: boolean; timeout: number };
    answer: { path: string; stages: readonly ('inventory' | 'task')[] };
    callbacks: never;
  };
  /** Calls a vars plugin once for each host or group. */
  vars: {
    arguments: { name: string; directory: string; entities: readonly Entity[]; timeout: number };
    answer: readonly ({ vars: EncodedValue } | { error: string })[];
    callbacks: never;
  };
  /** `options` are those of the command line. */
  'start-callbacks': {
    arguments: { plugins: readonly CallbackChoice[]; options: EncodedValue; hasColor: boolean; timeout: number };
    answer: CallbackReport;
    callbacks: never;
  };
  'call-callbacks': { arguments: { calls: readonly CallbackCall[] }; answer: CallbackReport; callbacks: never };
  'finish-callbacks': { arguments: Record<never, never>; answer: CallbackReport; callbacks: never };
  /** Answers with the facts that a cache plugin has for these hosts. */
  'read-facts': { arguments: { name: string; hosts: readonly string[] }; answer: EncodedValue; callbacks: never };
  /** Null for `facts` removes the host. */
  'write-facts': { arguments: { name: string; host: string; facts: EncodedValue }; answer: null; callbacks: never };
  /** Finds a connection or become plugin, and the variables that set its options. */
  'host-plugin': {
    arguments: { kind: 'connection' | 'become'; name: string };
    answer: { path: string; variables: readonly string[] };
    callbacks: never;
  };
  /** Runs shell text through a connection plugin. The three streams are in base64. */
  exec: {
    arguments: {
      connection: ConfiguredPlugin;
      become: ConfiguredPlugin | null;
      directory: string;
      command: string;
      stdin: string;
    };
    answer: { rc: number; stdout: string; stderr: string };
    callbacks: never;
  };
  disconnect: { arguments: { isReset: boolean }; answer: null; callbacks: never };
}

/** What a worker asks of tsible. A `path` names a source of variables, then a variable, and so on into `hostvars`. */
export interface Callbacks {
  names(given: { path: readonly string[] }): Promise<readonly string[]>;
  variable(given: {
    path: readonly string[];
  }): Promise<{ kind: 'absent' | 'mapping' } | { kind: 'value'; value: EncodedValue }>;
  /** `stdin` is in base64. */
  run(given: { command: string; stdin: string }): Promise<ProgramOutput>;
  /** Runs a module in the host's long-lived Python. If that cannot be done, nothing runs and the answer is null. */
  runModule(given: ModuleInvocation): Promise<ProgramOutput | null>;
  put(given: { local: string; remote: string }): Promise<void>;
  fetch(given: { local: string; remote: string }): Promise<void>;
  reset(): Promise<void>;
}

export interface ProgramOutput {
  readonly rc: number;
  /** In base64. */
  readonly stdout: string;
  readonly stderr: string;
}

export interface ModuleInvocation {
  readonly interpreter: readonly string[];
  /** The digest of the module's code, which `payloadFile` holds on the controller. */
  readonly payload: string;
  readonly payloadFile: string;
  /** The module's name in Python. */
  readonly module: string;
  /** The arguments in JSON, encoded as `profile` says. */
  readonly params: string;
  readonly profile: string;
}

export type VariableCallback = 'names' | 'variable';
export type ConnectionCallback = Exclude<keyof Callbacks, VariableCallback>;
export type Operation = keyof Operations;
export type AnswerOf<O extends Operation> = Operations[O]['answer'];

export interface Request<O extends Operation = Operation> {
  readonly operation: O;
  readonly arguments: Operations[O]['arguments'];
  readonly callbacks?: Pick<Callbacks, Operations[O]['callbacks']>;
  onMessage?(message: Message): void;
}

export interface Response<O extends Operation = Operation> {
  readonly value?: AnswerOf<O>;
  readonly error?: { readonly kind: ErrorKind; readonly message: string };
  readonly messages?: readonly Message[];
}

/** `missing`: no such plugin. `unsupported`: no usable Ansible. `undefined`: a plugin used an undefined variable. */
export type ErrorKind = 'failed' | 'missing' | 'undefined' | 'unreachable' | 'unsupported';

export interface Message {
  readonly kind: 'warning' | 'deprecation' | 'notice';
  readonly text: string;
}

/** Sent with a worker's first request, and again whenever it has changed. */
export interface Setup {
  readonly secrets: readonly VaultSecret[];
  /** The directories of playbooks and roles, which may hold plugin directories. */
  readonly owners: readonly string[];
  readonly playbookFolders: readonly string[];
}

/** One task on one host, with its arguments rendered. */
export interface TaskDescription<Arguments = EncodedValue> {
  readonly module: string;
  readonly name: string;
  readonly args: Arguments;
  readonly checkMode: boolean;
  readonly diffMode: boolean;
  readonly noLog: boolean;
  readonly searchPath: readonly string[];
  readonly role: { readonly name: string; readonly path: string } | null;
  readonly delegate: string | null;
  readonly delegatesFacts: boolean;
}

/** It has no passwords: tsible's connection does the login and the become. */
export interface TargetDescription {
  readonly kind: string;
  readonly address: string;
  readonly port: number | null;
  readonly privateKeyFile: string | null;
  readonly becomeUser: string | null;
  readonly isImplicit: boolean;
}

export interface InventoryListing<Variables> {
  readonly hosts: readonly { readonly name: string; readonly vars: Variables }[];
  readonly groups: readonly {
    readonly name: string;
    readonly hosts: readonly string[];
    readonly children: readonly string[];
    readonly vars: Variables;
  }[];
}

/** The names in the types above, as values. A test compares them with the Python side. */
export const PROTOCOL_NAMES: {
  readonly operations: { readonly [O in Operation]: Record<keyof Operations[O]['arguments'], true> };
  readonly callbacks: Record<keyof Callbacks, true>;
} = {
  operations: {
    action: { task: true, target: true, absent: true },
    defaults: { name: true, keys: true },
    fork: { socket: true, stderr: true },
    wait: { pid: true },
    inventory: { path: true, earlier: true, usesCache: true },
    module: { name: true, collections: true },
    plugin: { kind: true, name: true, subject: true, positional: true, keywords: true, searchPath: true },
    'has-plugin': { kind: true, name: true },
    'own-plugins': { kind: true, names: true },
    'load-vars-plugin': { name: true, isEnabled: true, timeout: true },
    vars: { name: true, directory: true, entities: true, timeout: true },
    'start-callbacks': { plugins: true, options: true, hasColor: true, timeout: true },
    'call-callbacks': { calls: true },
    'finish-callbacks': {},
    'read-facts': { name: true, hosts: true },
    'write-facts': { name: true, host: true, facts: true },
    'host-plugin': { kind: true, name: true },
    exec: { connection: true, become: true, directory: true, command: true, stdin: true },
    disconnect: { isReset: true },
  },
  callbacks: { names: true, variable: true, run: true, runModule: true, put: true, fetch: true, reset: true },
};
