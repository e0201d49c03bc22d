// What a task that the plan could not follow may have done.
import { posix } from 'node:path';
import { PACKAGE_FOLDERS, type PlannedMachine, pathsIn, type SideEffects } from '../../host/index.js';
import { paramName, type Signature } from '../../module/index.js';
import { toText, Unknown, type UnknownCause, type Value } from '../../values/index.js';
import { type KnownArguments, mentionedPaths, textOf } from './arguments.js';

const INSTALL_FOLDERS = [...PACKAGE_FOLDERS, '/usr/local'];

const EDITING_PROGRAM = /(?:^|[\s;&|(/])(?:rm|mv|cp|ln|tee|touch|truncate|chmod|chown|chgrp|sed\s+-\w*i)\b([^;&|\n]*)/g;
const REDIRECTION = />>?\s*['"]?(\/[^\s;&|'"]+)/g;

const CLUSTER_PROGRAM = /(?:^|[\s;&|(/])(?:kubectl|kubeadm|helm|helmfile|flux|oc)\s/;

export function mayWriteObjects({ mentions = '' }: SideEffects): boolean {
  return CLUSTER_PROGRAM.test(mentions);
}

/** The paths that a command line plainly writes to. */
function writtenPaths(text: string): string[] {
  const operands = [...text.matchAll(EDITING_PROGRAM), ...text.matchAll(REDIRECTION)].map(([, words = '']) => words);
  return pathsIn(operands.join(' '));
}

/** With `changed_when: false`, a command is taken to create only what it plainly writes to. */
export function effectsOfCommand(args: KnownArguments, reportsNoChange: boolean): SideEffects {
  const text = textOf(args.values);
  const rewrites = [...pathsOf(args, ['removes']), ...writtenPaths(text)];
  if (reportsNoChange) return { mayChangeAnything: true, creates: pathsOf(args, ['creates']), rewrites };
  const creates = [...mentionedPaths(args), ...(/\binstall\b/.test(text) ? INSTALL_FOLDERS : [])];
  return { mayChangeAnything: true, mentions: text, creates, rewrites };
}

/** For a module that ran only in check mode, or not at all. */
export function effectsOfModule(module: Signature | undefined, args: KnownArguments): SideEffects {
  const text = textOf(args.values);
  const own = module?.subject?.kind === 'path' ? [module.subject.option] : ['dest', 'path'];
  return {
    mayChangeAnything: true,
    mentions: text,
    creates: [
      ...mentionedPaths(args),
      ...(module?.installsPackages || module?.subject?.kind === 'package' ? INSTALL_FOLDERS : []),
    ],
    rewrites: pathsOf(args, own).map((path) => (module?.mayCreateFiles ? posix.join(path, '/') : path)),
  };
}

/** Makes the subject of a task that could not be judged unknown. Returns what else the task may have done. */
export function makeSubjectUnknown(
  machine: PlannedMachine,
  module: Signature | undefined,
  args: KnownArguments,
  cause: UnknownCause,
): SideEffects {
  const { kind, option = '' } = module?.subject ?? {};
  const given = argumentOf(module, args, option);
  if (kind === undefined || given === undefined || given instanceof Unknown) return effectsOfModule(module, args);
  if (kind === 'path') {
    const rewrites = pathsOf(args, [option]);
    return module?.plans && !module.mayCreateFiles && rewrites.length > 0
      ? { rewrites }
      : effectsOfModule(module, args);
  }
  for (const name of textOf(given).split(/[\s,]+/)) machine.subjects.makeUnknown(kind, name, cause);
  if (kind === 'package') return effectsOfModule(module, args);
  return { creates: [...mentionedPaths(args), ...(kind === 'user' ? [`/home/${textOf(given)}`] : [])] };
}

export function argumentOf(
  module: Signature | undefined,
  { values }: KnownArguments,
  option: string,
): Value | Unknown | undefined {
  const found = [...values].find(([key]) => ((module && paramName(module, toText(key))) ?? key) === option);
  return found?.[1] ?? undefined;
}

function pathsOf({ paths }: KnownArguments, options: readonly string[]): string[] {
  return options.flatMap((option) => paths.get(option) ?? []);
}
