import { TsibleError } from '../errors/index.js';
import { compare, satisfiesOperator, semanticVersion } from '../values/index.js';

const CONDITION = /^(==?|!=|[<>]=?|)\s*(\*|\d+(?:\.\d+){0,2}(?:[-+][\w.+-]+)?)$/;

/** `range` is `*`, or conditions with commas between them, as in `>=1.2,<2.0.0,!=1.4.1`. */
export function satisfies(version: string, range: string): boolean {
  return conditionsOf(range).every(
    ([operator, bound]) =>
      bound === '*' || satisfiesOperator(compareVersions(version, bound), operator.replace(/^=?$/, '==')),
  );
}

export function conditionsOf(range: string): [operator: string, bound: string][] {
  return range.split(',').map((condition) => {
    const [, operator, bound] = CONDITION.exec(condition.trim()) ?? [];
    if (operator !== undefined && bound !== undefined) return [operator, bound];
    throw new TsibleError('version-invalid', `'${range}' is not a version or a range of versions.`, {
      hint: "Write it as '1.2.3', or as '>=1.2.0,<2.0.0'.",
    });
  });
}

export function compareVersions(a: string, b: string): number {
  return compare(semanticVersion(completed(a)), semanticVersion(completed(b)));
}

export function isVersion(text: string): boolean {
  return /^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/.test(text);
}

export function isPrerelease(version: string): boolean {
  return /^[\d.]+-/.test(version);
}

/** A bound may be written as `2` or `2.1`. */
function completed(version: string): string {
  return version.replace(/^[\d.]+/, (numbers) => [...numbers.split('.'), '0', '0'].slice(0, 3).join('.'));
}
