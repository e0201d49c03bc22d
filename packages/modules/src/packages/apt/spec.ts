import { globToRegExp, ModuleError } from '@tsible/core/module';
import { compareVersions } from './version.js';

/** `name`, `name:arch`, `name=version` or `name>=version`; the name and an exact version may be patterns. */
export interface Spec {
  readonly name: string;
  readonly architecture: string | undefined;
  readonly exactly: string | undefined;
  readonly atLeast: string | undefined;
}

export function parseSpec(text: string): Spec {
  // apt-get takes a leading hyphen for an option, and a trailing one for a request to remove, and a tilde for a search.
  const match = /^(?![-~])([^\s:=>/]*[^\s:=>/-])(?::([\w-]*\w))?(?:=([^\s=]+)|>=([^\s=]+))?$/.exec(text);
  if (match === null) {
    throw new ModuleError('package-spec', `invalid package spec: ${text}`, {
      hint: 'Write name, name=version or name>=version, and several packages as a list.',
    });
  }
  const [, name = '', architecture, exactly, atLeast] = match;
  return { name, architecture, exactly, atLeast };
}

export function isPattern({ name }: Spec): boolean {
  return /[*?[]/.test(name);
}

export function acceptsVersion({ exactly, atLeast }: Spec, version: string): boolean {
  if (exactly !== undefined) return globToRegExp(exactly).test(version);
  return atLeast === undefined || compareVersions(version, atLeast) >= 0;
}

export function qualifiedName({ name, architecture }: Spec): string {
  return architecture === undefined ? name : `${name}:${architecture}`;
}

export function noSuchPackage(name: string): ModuleError {
  return new ModuleError('package-unknown', `No package matching '${name}' is available`, {
    hint: 'Check the name, and set update_cache if the lists may be old.',
  });
}
