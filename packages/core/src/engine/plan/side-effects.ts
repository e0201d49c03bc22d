// What a task that the plan could not follow may have done.
import { posix } from 'node:path';
import { PACKAGE_FOLDERS, type PlannedMachine, pathsIn, type SideEffects } from '../../host/index.js';
import { paramName, type Signature } from '../../module/index.js';
import { toText, Unknown, type UnknownCause, type Value } from '../../values/index.js';
import { type KnownArguments, textOf } from './arguments.js';

const INSTALL_FOLDERS = [...PACKAGE_FOLDERS, '/usr/local'];
const ANYTHING: SideEffects = { isUnbounded: true };

/** A command that is said never to change anything is still an assumption of later answers, but makes none unknown. */
export function effectsOfCommand(module: Signature, args: KnownArguments, isQuiet: boolean): SideEffects {
  if (isQuiet) return ANYTHING;
  const text = textOf(args.values);
  const creates = [...pathsIn(text), ...(/\binstall\b/.test(text) ? INSTALL_FOLDERS : [])];
  return { isUnbounded: true, mentions: text, creates, rewrites: pathsOf(module, args, ['removes']) };
}

/** For a module that ran only in check mode, or not at all. */
export function effectsOfModule(module: Signature | undefined, args: KnownArguments): SideEffects {
  const text = textOf(args.values);
  const own = module?.subject?.kind === 'path' ? [module.subject.option] : ['dest', 'path'];
  return {
    isUnbounded: true,
    mentions: text,
    creates: [
      ...pathsIn(text),
      ...(module?.installsPackages || module?.subject?.kind === 'package' ? INSTALL_FOLDERS : []),
    ],
    rewrites: module?.mayCreateFiles ? [] : pathsOf(module, args, own),
  };
}

/** Makes the subject of a task that could not be judged unknown. Returns what else the task may have done. */
export function loseSubject(
  machine: PlannedMachine,
  module: Signature | undefined,
  args: KnownArguments,
  cause: UnknownCause,
): SideEffects {
  const { kind, option = '' } = module?.subject ?? {};
  const given = argumentOf(module, args, option);
  if (kind === undefined || given === undefined || given instanceof Unknown) return effectsOfModule(module, args);
  if (kind === 'path') {
    const rewrites = pathsOf(module, args, [option]);
    return module?.plans && !module.mayCreateFiles && rewrites.length > 0
      ? { rewrites }
      : effectsOfModule(module, args);
  }
  for (const name of textOf(given).split(/[\s,]+/)) machine.subjects.makeUnknown(kind, name, cause);
  if (kind === 'package') return effectsOfModule(module, args);
  return { creates: [...pathsIn(textOf(args.values)), ...(kind === 'user' ? [`/home/${textOf(given)}`] : [])] };
}

export function argumentOf(
  module: Signature | undefined,
  { values }: KnownArguments,
  option: string,
): Value | Unknown | undefined {
  const found = [...values].find(([key]) => ((module && paramName(module, toText(key))) ?? key) === option);
  return found?.[1] ?? undefined;
}

function pathsOf(module: Signature | undefined, args: KnownArguments, options: readonly string[]): string[] {
  const given = options.map((option) => argumentOf(module, args, option));
  return given.flatMap((path) => (typeof path === 'string' && path.startsWith('/') ? posix.resolve(path) : []));
}
