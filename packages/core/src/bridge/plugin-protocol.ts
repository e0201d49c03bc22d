// The data of the operations for vars, callback, connection and become plugins.
import type { EncodedValue } from '../values/index.js';

/** A host or group, as a vars plugin sees it. */
export interface Entity {
  readonly name: string;
  readonly isHost: boolean;
  readonly vars: EncodedValue;
  /** A host's groups, or a group's parents. */
  readonly groups: readonly string[];
}

/** A connection or become plugin, with the variables that set its options. */
export interface ConfiguredPlugin {
  readonly name: string;
  readonly variables: EncodedValue;
}

export interface CallbackChoice {
  readonly name: string;
  /** Known in advance only for a plugin in one of the project's directories. */
  readonly path: string | null;
  readonly isEnabled: boolean;
  readonly isStdout: boolean;
}

/** One call of a callback's method, such as `v2_runner_on_ok`. */
export interface CallbackCall {
  readonly method: string;
  readonly arguments: readonly CallbackArgument[];
  readonly keywords: Readonly<Record<string, boolean>>;
}

/** Python makes one of Ansible's objects of each. `keywords` become its attributes, and `path` is `file:line`. */
export type CallbackArgument =
  | { readonly host: string }
  | { readonly playbook: { readonly path: string; readonly directory: string } }
  | { readonly play: { readonly keywords: EncodedValue; readonly path: string } }
  | { readonly task: CallbackTask }
  | {
      readonly result: {
        readonly task: CallbackTask;
        readonly host: string;
        readonly delegate: string | null;
        readonly data: EncodedValue;
        readonly error: string | null;
      };
    }
  | {
      readonly included: {
        readonly task: CallbackTask;
        readonly target: string;
        readonly hosts: readonly string[];
        readonly label: string | null;
      };
    }
  | {
      readonly stats: {
        readonly hosts: readonly (readonly [string, Readonly<Record<string, number>>])[];
        readonly custom: EncodedValue;
      };
    };

export interface CallbackTask {
  readonly id: number;
  readonly definitionId: number;
  readonly isHandler: boolean;
  readonly module: string;
  readonly path: string;
  readonly keywords: EncodedValue;
  readonly role: { readonly name: string; readonly path: string; readonly collection: string | null } | null;
}

/** What the callbacks did during a request. */
export interface CallbackReport {
  readonly output: readonly {
    readonly stream: 'stdout' | 'stderr';
    readonly text: string;
    readonly isOfStdoutCallback: boolean;
  }[];
  readonly problems: readonly {
    readonly name: string;
    readonly path: string | null;
    readonly what: string;
    readonly reason: string;
  }[];
  /** Whether a stdout callback is running, and has handled the request without an error. */
  readonly isShown: boolean;
}
