import type { Play } from '../../playbook/index.js';
import type { NeededVariable } from '../../template/index.js';
import { parseBoolean, type Scope, writtenText } from '../../values/index.js';
import type { Project } from '../project/project.js';
import type { RunTimeVariables } from './run-time-variables.js';
import type { SimilarHosts, Visit } from './visit.js';

/** The facts of `setup` that are told apart from connection and magic variables, which also start with `ansible_`. */
const SETUP_FACTS =
  /^(?:all_ipv[46]_addresses|apparmor|architecture|date_time|default_ipv[46]|devices|distribution\w*|dns|domain|effective_\w+_id|env|fqdn|hostname|interfaces|kernel(?:_version)?|lsb|machine(?:_id)?|mem(?:free|total|ory)_mb|mounts|nodename|os_family|pkg_mgr|processor\w*|python(?:_version)?|selinux|service_mgr|swap(?:free|total)_mb|system|uptime_seconds|user_(?:dir|gid|id|shell|uid)|userspace_\w+|virtualization_\w+)$/;

/** The fact that a template reads, as `ansible_facts.NAME` or as `ansible_NAME`. */
export function factOf({ name, key }: NeededVariable, scope: Scope): string | undefined {
  if (name === 'ansible_facts') return key?.startsWith('discovered_') ? undefined : key;
  const fact = name.replace(/^ansible_/, '');
  return fact !== name && SETUP_FACTS.test(fact) && scope.get(name) === undefined ? fact : undefined;
}

/** Tells whether anything may have gathered a fact by the time that a task reads it. If in doubt, it says yes. */
export class FactSources {
  readonly #plays: { readonly play: Play; readonly hostSets: readonly SimilarHosts[] }[] = [];

  constructor(
    private readonly project: Project,
    private readonly runTimeVariables: RunTimeVariables,
    private readonly walker: { readonly visits: readonly Visit[]; readonly unfollowed: readonly Visit[] },
  ) {}

  addPlay(play: Play, hostSets: readonly SimilarHosts[]): void {
    this.#plays.push({ play, hostSets });
  }

  /** What to do about a fact that nothing gathers. */
  hintFor(fact: string): string {
    const module = this.#moduleInPlaceOfSetup(fact);
    return module === undefined
      ? 'Set gather_facts: true, or run setup before this task.'
      : `Run ${module} before this task.`;
  }

  mayGive(fact: string, reader: Visit, hosts: SimilarHosts): boolean {
    if (this.project.settings.factCaching.split('.').at(-1) !== 'memory') return true;
    if (['ansible_facts', fact, `ansible_${fact}`].some((name) => this.runTimeVariables.maySet(name))) return true;
    const isOfSetup = this.#moduleInPlaceOfSetup(fact) === undefined;
    const plays = this.#plays.slice(0, this.#plays.findIndex(({ play }) => play === reader.play) + 1);
    if (isOfSetup && plays.some(({ play, hostSets }) => this.#gathers(play) && mayInclude(hostSets, hosts)))
      return true;
    return this.#visitsBefore(reader).some(
      (visit) =>
        (this.#isOpaque(visit) || visit.module?.factNames?.test(fact) || (isOfSetup && visit.module?.gathersFacts)) &&
        (mayInclude(visit.hostSets, hosts) || visit.leaf.context.keywords.delegate_facts !== undefined),
    );
  }

  #moduleInPlaceOfSetup(fact: string): string | undefined {
    if (SETUP_FACTS.test(fact)) return undefined;
    return this.project.options.modules.find(({ factNames }) => factNames?.test(fact))?.name;
  }

  #gathers({ keywords }: Play): boolean {
    const given = keywords.get('gather_facts') ?? undefined;
    return given === undefined
      ? this.project.settings.gathering !== 'explicit'
      : parseBoolean(writtenText(given)) !== false;
  }

  /** Handlers are listed last, and may be flushed at any point of their play. */
  #visitsBefore(reader: Visit): Visit[] {
    const at = this.walker.visits.indexOf(reader);
    return this.walker.visits.filter(
      (visit, index) =>
        !visit.isLeftOut && (index < at || (visit.play === reader.play && visit.leaf.context.isHandler)),
    );
  }

  /** A module that is not tsible's may return any fact, and an include that was not followed may hold any task. */
  #isOpaque(visit: Visit): boolean {
    if (visit.leaf.kind !== 'task') return this.walker.unfollowed.includes(visit);
    return !this.project.options.modules.some((shipped) => shipped === visit.module);
  }
}

/** A play whose hosts are known only in a run has no host sets. */
function mayInclude(hostSets: readonly SimilarHosts[], { names }: SimilarHosts): boolean {
  const own = new Set(names);
  return hostSets.length === 0 || hostSets.some((hostSet) => hostSet.names.some((name) => own.has(name)));
}
