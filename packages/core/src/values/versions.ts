// Each scheme turns a version into a list that orders as the version does.
import { ValueError } from '../errors/index.js';
import { toInt } from './number.js';
import { Float } from './scalars.js';
import type { Value } from './value.js';

const PEP440 =
  /^v?(?:(\d+)!)?(\d+(?:\.\d+)*)(?:[-_.]?(alpha|beta|preview|pre|a|b|c|rc)[-_.]?(\d*))?(?:-(\d+)|[-_.]?(?:post|rev|r)[-_.]?(\d*))?(?:[-_.]?dev[-_.]?(\d*))?(?:\+([a-z\d]+(?:[-_.][a-z\d]+)*))?$/;
const SEMANTIC =
  /^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(?:-((?!(?:[^+]*\.)?0\d+(?:[.+]|$))[\da-zA-Z-]+(?:\.[\da-zA-Z-]+)*))?(?:\+[\da-zA-Z-]+(?:\.[\da-zA-Z-]+)*)?$/;
const LAST = new Float(Infinity);

const number = (digits = '0'): Value => toInt(BigInt(digits));
const isNumeric = (part: string): boolean => /^\d+$/.test(part);

export function looseVersion(text: string): Value[] {
  const parts = text.split(/(\d+|[a-z]+|\.)/).filter((part) => part !== '' && part !== '.');
  return parts.map((part) => (isNumeric(part) ? number(part) : part));
}

export function strictVersion(text: string): Value[] {
  const [, major, minor, patch, stage, serial] = parse(/^(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?$/, text);
  return [number(major), number(minor), number(patch), stage ?? 'final', number(serial)];
}

export function semanticVersion(text: string): Value[] {
  const [, major, minor, patch, preview] = parse(SEMANTIC, text);
  const identifiers = (preview?.split('.') ?? []).map(
    (part): Value => (isNumeric(part) ? [0, number(part)] : [1, part]),
  );
  return [number(major), number(minor), number(patch), preview === undefined, identifiers];
}

export function pep440Version(text: string): Value[] {
  const [, epoch, release = '', stage, serial, dashPost, post = dashPost, dev, local] = parse(
    PEP440,
    text.trim().toLowerCase(),
  );
  const isEarlyBuild = stage === undefined && post === undefined && dev !== undefined;
  const rank = stage === undefined ? 3 : stage.startsWith('a') ? 0 : stage.startsWith('b') ? 1 : 2;
  return [
    number(epoch),
    release
      .replace(/(?:\.0+)+$/, '')
      .split('.')
      .map(number),
    [isEarlyBuild ? -1 : rank, number(serial)],
    post === undefined ? -1 : number(post),
    dev === undefined ? LAST : number(dev),
    (local?.split(/[-_.]/) ?? []).map((part) => (isNumeric(part) ? [1, number(part)] : [0, part])),
  ];
}

function parse(scheme: RegExp, text: string): (string | undefined)[] {
  const parts = scheme.exec(text);
  if (parts === null) throw new ValueError('bad-version', `'${text}' is not a valid version of this type`);
  return parts;
}

const VERSION_OPERATORS: Readonly<Record<string, (order: number) => boolean>> = {
  '==': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

/** Whether the result of comparing a version with a bound satisfies an operator such as `>=`. */
export function satisfiesOperator(order: number, operator: string): boolean {
  return VERSION_OPERATORS[operator]?.(order) ?? false;
}
