import { satisfiesOperator } from '@tsible/core/module';

const OPERATOR = /^\s*(===?|~=|!=|<=?|>=?)\s*(\S+)\s*$/;
const VERSION =
  /^v?(?:(\d+)!)?(\d+(?:\.\d+)*)(?:[-_.]?(a|b|c|rc)[a-z]*[-_.]?(\d*))?(?:[-_.]?post[-_.]?(\d*))?(?:[-_.]?dev[-_.]?(\d*))?/i;
const RELEASE_PARTS = 8;

/** Splits names at their commas, but not inside a requirement such as `a[x,y]>=1,<2`. */
export function splitRequirements(names: readonly string[]): string[] {
  return names
    .join(',')
    .split(/,(?!\s*[<>=!~])(?![^[]*\])/)
    .flatMap((name) => name.trim() || []);
}

export function hasSpecifier(text: string): boolean {
  return /[<>=]/.test(text);
}

/** Whether the output of `pip list --format=freeze` has a package that meets the requirement. */
export function isSatisfied(requirement: string, frozen: string): boolean {
  const [, name = '', specifiers = ''] = /^([\w.-]+)\s*(?:\[.*\])?([^;]*)/.exec(requirement) ?? [];
  const installed = frozen
    .split('\n')
    .map((line) => line.split('=='))
    .find(([other = '']) => canonical(other) === canonical(name))?.[1];
  return (
    installed !== undefined &&
    specifiers.split(',').every((specifier) => specifier.trim() === '' || meets(installed, specifier))
  );
}

export function canonical(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

function meets(version: string, specifier: string): boolean {
  const [, operator = '', wanted = ''] = OPERATOR.exec(specifier) ?? [];
  const order = compare(version, wanted);
  const isIn = (series: string): boolean => `${version}.0.0.`.startsWith(series);
  const isEqual = wanted.endsWith('.*') ? isIn(wanted.slice(0, -1)) : order === 0;
  const verdicts: Readonly<Record<string, boolean>> = {
    '===': version === wanted,
    '==': isEqual,
    '!=': !isEqual,
    '~=': order >= 0 && isIn(wanted.replace(/[^.]*$/, '')),
  };
  return verdicts[operator] ?? satisfiesOperator(order, operator);
}

function compare(a: string, b: string): number {
  const other = sortKey(b);
  return (
    sortKey(a)
      .map((part, at) => part - (other[at] ?? 0))
      .find((difference) => difference !== 0) ?? 0
  );
}

/** The order of PEP 440: development, alpha, beta, candidate, final, post. */
function sortKey(version: string): number[] {
  const [, epoch = 0, release = '', phase, pre = 0, post, dev] = VERSION.exec(version) ?? [];
  const parts = release.split('.');
  const stage = phase
    ? Math.min(phase.toLowerCase().charCodeAt(0) - 96, 3)
    : dev !== undefined && post === undefined
      ? 0
      : 4;
  const padded = Array.from({ length: RELEASE_PARTS }, (_, at) => parts[at] ?? 0);
  return [epoch, ...padded, stage, pre, post ?? -1, dev ?? Number.MAX_SAFE_INTEGER].map(Number);
}
