import { join } from 'node:path';
import { placed } from '../errors/index.js';
import { exists, listDirectory } from '../files/index.js';
import { type Candidate, type Candidates, folderOf } from './candidates.js';
import { type Context, galaxyError, type Planned } from './context.js';
import { isBuilt } from './manifest.js';
import type { CollectionRequirement } from './requirements.js';
import { conditionsOf, isPrerelease, satisfies } from './versions.js';

/** One constraint on a collection. */
interface Need {
  readonly name: string;
  readonly range: string;
  readonly requirement: CollectionRequirement;
  /** The collection that depends on it, unless the user named it. */
  readonly by: Candidate | undefined;
  /** The only acceptable candidate, if the requirement names a source. */
  readonly fixed?: Candidate;
}

type Chosen = ReadonlyMap<string, Candidate>;

/** Stages one version of each collection, such that every range holds. */
export async function planCollections(
  named: readonly CollectionRequirement[],
  destination: string,
  candidates: Candidates,
  context: Context,
): Promise<Planned[]> {
  const plans: Planned[] = [];
  for (const [name, { version, installedAt, stage }] of await new Solver(candidates, context).solve(named)) {
    const path = installedAt ?? folderOf(destination, name);
    if (installedAt === undefined && listDirectory(path).length > 0 && (!isBuilt(path) || exists(join(path, '.git')))) {
      const hint = 'Move it away first.';
      throw galaxyError('galaxy-occupied', `${path} is not a collection that was installed, so it is not replaced.`, {
        hint,
      });
    }
    plans.push({
      kind: 'collection',
      name,
      version,
      path,
      staged: installedAt === undefined ? await stage() : undefined,
    });
  }
  return plans;
}

/** Chooses the best version of each collection in turn, and backtracks when a later one has no version left. */
class Solver {
  /** The constraints of the first conflict, which is the one that the newest versions lead to. */
  #conflict: readonly Need[] | undefined;

  constructor(
    private readonly candidates: Candidates,
    private readonly context: Context,
  ) {}

  async solve(named: readonly CollectionRequirement[]): Promise<Chosen> {
    const outcome = await this.#extend(await this.#needsOf(named, undefined), new Map());
    if (!(outcome instanceof Set)) return outcome as Chosen;
    const [first, ...others] = this.#conflict ?? [];
    const demands = (this.#conflict ?? []).map(
      ({ range, by }) => `${range}${by === undefined ? '' : ` (for ${by.name} ${by.version})`}`,
    );
    const isUnknown = others.length === 0 && first?.range === '*';
    const problem = isUnknown
      ? `No release of the collection ${first.name} was found`
      : `No version of the collection ${first?.name} is ${demands.join(' and ')}`;
    throw galaxyError(
      'galaxy-unresolved',
      `${problem}${isUnknown && first.by ? `, and ${first.by.name} needs it` : ''}.`,
      { position: first?.requirement.position },
    );
  }

  /**
   * On failure, returns the collections whose chosen versions contributed to it. Backtracking to any other would not
   * help.
   */
  async #extend(needs: readonly Need[], chosen: Chosen): Promise<Chosen | Set<string>> {
    const on = (name: string): Need[] => needs.filter((need) => need.name === name);
    const broken = needs.find(
      ({ name, range }) => !satisfies(chosen.get(name)?.version ?? '', chosen.has(name) ? range : '*'),
    );
    if (broken !== undefined) return this.#deadEnd(on(broken.name));
    const open = needs.find(({ name }) => !chosen.has(name));
    if (open === undefined) return chosen;
    const blamed = new Set<string>();
    for await (const candidate of this.#options(open, on(open.name))) {
      const more = this.context.skipDependencies ? [] : await this.#needsOf(await candidate.dependencies(), candidate);
      const outcome = await this.#extend([...needs, ...more], new Map(chosen).set(open.name, candidate));
      if (!(outcome instanceof Set) || !outcome.has(open.name)) return outcome;
      for (const name of outcome) blamed.add(name);
    }
    return new Set([...blamed, ...this.#deadEnd(on(open.name))]);
  }

  #deadEnd(needs: readonly Need[]): Set<string> {
    this.#conflict ??= needs;
    return new Set(needs.flatMap(({ name, by }) => [name, by?.name ?? name]));
  }

  /** The servers are queried only if the installed version is not acceptable. */
  async *#options({ name, requirement }: Need, needs: readonly Need[]): AsyncGenerator<Candidate> {
    const { force, forceDependencies, upgrade, allowPrereleases } = this.context;
    const fits = ({ version }: Candidate): boolean => needs.every(({ range }) => satisfies(version, range));
    const fixed = needs.find((need) => need.fixed !== undefined)?.fixed;
    if (fixed !== undefined) return yield* [fixed].filter(fits);
    const isForced = forceDependencies || (force && needs.some(({ by }) => by === undefined));
    const installed = isForced ? undefined : this.candidates.installed(name);
    if (installed !== undefined && !upgrade && fits(installed)) yield installed;
    const isNamed = (version: string): boolean =>
      needs.some(({ range }) => conditionsOf(range).some(([, bound]) => bound === version));
    for (const candidate of (await this.candidates.published(requirement)).filter(fits)) {
      if (candidate.version === installed?.version) yield installed;
      else if (allowPrereleases || !isPrerelease(candidate.version) || isNamed(candidate.version)) yield candidate;
    }
    if (installed !== undefined && upgrade && fits(installed)) yield installed;
  }

  async #needsOf(requirements: readonly CollectionRequirement[], by: Candidate | undefined): Promise<Need[]> {
    const needs: Need[] = [];
    for (const requirement of requirements) {
      const { type, source, version = '*', position } = requirement;
      if (type === 'galaxy') needs.push({ name: source, range: version, requirement, by });
      else {
        // The position is omitted if the source's line may hold a password.
        const found = await this.candidates
          .from(requirement)
          .catch((error: unknown) => Promise.reject(placed(error, source.includes('@') ? undefined : position)));
        needs.push(...found.map((fixed) => ({ name: fixed.name, range: fixed.version, requirement, by, fixed })));
      }
    }
    return needs;
  }
}
