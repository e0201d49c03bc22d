import type { Repository } from './repository.js';
import type { CloneState } from './state.js';
import type { Version } from './version.js';

/** Matches the reflog entry of a commit that was made in the clone, or pushed into it. */
const MADE_HERE =
  /^(?:commit|cherry-pick|revert|am|rebase|merge|pull|push)(?!.*: [Ff]ast-forward$)(?!.*\((?:start|finish)\))/;

/** The commits that only the clone has, and that checking out `version` would leave on no branch. */
export async function commitsAtRisk(repository: Repository, state: CloneState, version: Version): Promise<string[]> {
  const branch = version.kind === 'branch' ? [`refs/heads/${version.name}`] : [];
  const tips = [...branch, ...(state.isDetached ? ['HEAD'] : [])];
  const find = async (): Promise<string[]> =>
    (await Promise.all(tips.map((tip) => madeHere(repository, tip, version)))).flat();
  const suspects = await find();
  if (suspects.length === 0 || version.commit === undefined) return suspects;
  const { plan } = repository.context.host;
  plan?.noteUnknown('Only a fetch can show whether the remote has the local commits.');
  if (plan) return [];
  // The commits may have reached the remote some other way. This fetch downloads only objects, and updates no ref.
  const ref =
    version.kind === 'other' ? version.name : `refs/${version.kind === 'tag' ? 'tags' : 'heads'}/${version.name}`;
  await repository.query([['fetch', '--no-tags', '--refmap=', '--', repository.url, ref]]);
  return find();
}

/**
 * A commit that is unreachable from the remote's refs may still have come from there: in a shallow clone, after a
 * forced push, or from an earlier URL. The reflog distinguishes these. Without a reflog, the commit counts as local.
 */
async function madeHere(
  repository: Repository,
  tip: string,
  { kind, name, commit = name }: Version,
): Promise<string[]> {
  const otherBranches = [...(kind === 'branch' ? [`--exclude=${name}`] : []), '--branches'];
  const [unique, logged] = await repository.query([
    ['rev-list', '--ignore-missing', tip, '--not', '--remotes', '--tags', ...otherBranches, commit, '--'],
    ['log', '--walk-reflogs', '--ignore-missing', '--no-show-signature', '--format=%H %gs', 'HEAD', tip, '--'],
  ]);
  const commits = unique
    ? (repository.check(unique, 'Failed to look for local commits').stdout.match(/\w+/g) ?? [])
    : [];
  const entries = Array.from(logged?.stdout.matchAll(/^(\w+) (.*)$/gm) ?? [], ([, id, action = '']) => ({
    id,
    action,
  }));
  if (!entries.some(({ id }) => id === commits[0])) return commits;
  const own = new Set(entries.filter(({ action }) => MADE_HERE.test(action)).map(({ id }) => id));
  return commits.filter((id) => own.has(id));
}
