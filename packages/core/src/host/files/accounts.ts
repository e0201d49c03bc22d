import findGroupScript from './find-group.sh';
import { begin, lineOf, type Script, type SectionsByName } from './script.js';
import { type FileStat, NO_NAME } from './stat.js';

export interface AccountQuery {
  /** Names to resolve to ids. */
  readonly owner?: string | undefined;
  readonly group?: string | undefined;
}

export interface AccountIds {
  /** Absent if there is no such account. */
  readonly uid: number | undefined;
  readonly gid: number | undefined;
}

/** A name that `stat` has just printed, and so is in `$_seen`, needs no look-up. */
export function accountScript({ owner, group }: AccountQuery, script: Script): string {
  const unlessSeen = (field: string, name: string, lookUp: string): string =>
    name === NO_NAME ? lookUp : `case $_seen in *${script.argument(`|${field}=${name}|`)}*) ;; *) ${lookUp};; esac`;
  const lines: string[] = [];
  if (owner) lines.push(unlessSeen('u', owner, `${begin('uid')}; id -u -- ${script.argument(owner)} 2>/dev/null`));
  if (group) {
    lines.push(findGroupScript.text);
    const lookUp = `${begin('gid')}; _find_group ${script.argument(group)} || exit`;
    lines.push(unlessSeen('g', group, lookUp));
  }
  return lines.join('\n');
}

export function parseAccounts(
  { owner, group }: AccountQuery,
  answers: SectionsByName,
  seen: readonly FileStat[],
): AccountIds {
  const [uid, gid] = [lineOf(answers, 'uid'), lineOf(answers, 'gid')?.split(/[:\n]/)[2]];
  return {
    uid: uid ? Number(uid) : seen.find((stat) => owner !== undefined && stat.owner === owner)?.uid,
    gid: gid ? Number(gid) : seen.find((stat) => group !== undefined && stat.group === group)?.gid,
  };
}
