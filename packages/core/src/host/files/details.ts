import { begin, lineOf, type SectionsByName, unlessBroken } from './script.js';
import { SELINUX_IS_ON } from './stat.js';

export const CHECKSUM_ALGORITHMS = ['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512'] as const;
export type ChecksumAlgorithm = (typeof CHECKSUM_ALGORITHMS)[number];

/** Details that cost a process for each path, and so are read only on request. */
export interface DetailQuery {
  readonly flags?: boolean | undefined;
  readonly defaultLabel?: boolean | undefined;
}

export interface Details {
  /** A symbolic link's target. */
  readonly target: string | undefined;
  /** The letters that `lsattr` shows; absent where it shows none, as for a link. */
  readonly flags: string | undefined;
  /** The inode's generation number, which comes with the flags. */
  readonly version: string | undefined;
  /** The SELinux context that the policy gives to this path. */
  readonly defaultLabel: string | undefined;
}

/** Prints the details of `$_p`. */
export function detailScript({ flags, defaultLabel }: DetailQuery): string {
  const lines = [
    `if [ -L "$_p" ]; then ${begin('target')}; readlink "$_p" || ${unlessBroken('readlink', '[ ! -L "$_p" ]')}; fi`,
  ];
  if (flags) lines.push(`${begin('flags')}; { lsattr -vd "$_p" || lsattr -d "$_p"; } 2>/dev/null`);
  if (defaultLabel) lines.push(`if ${SELINUX_IS_ON}; then ${begin('label')}; matchpathcon -n "$_p"; fi`);
  return lines.join('\n');
}

export function parseDetails(answers: SectionsByName): Details {
  const [, version, flags] = /^\s*(?:(\d+)\s+)?([a-zA-Z-]+) /.exec(lineOf(answers, 'flags') ?? '') ?? [];
  return {
    target: lineOf(answers, 'target'),
    flags: flags?.replaceAll('-', ''),
    version,
    defaultLabel: lineOf(answers, 'label'),
  };
}
