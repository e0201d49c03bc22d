import { TsibleError } from '../../errors/index.js';
import { type Fault, faultOf } from '../../events/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import { leavesOf, type Play } from '../../playbook/index.js';
import { Expression, type Scope, type Value } from '../../values/index.js';
import { definitionsAt, type RankedDefinition, scopeAt, searchPathOf } from '../../vars/index.js';
import { playHeading } from '../play/play-settings.js';
import type { Project } from '../project/project.js';
import { definitionsBy } from './task-definitions.js';

export interface HostExplanation {
  readonly host: string;
  /** The rendered value, or the error from rendering it. */
  readonly outcome: { readonly value: Value } | { readonly fault: Fault };
  readonly definitions: readonly RankedDefinition[];
  /** The variables that the value is made of, each with the definition that wins. */
  readonly sources: readonly (readonly [name: string, definition: RankedDefinition])[];
}

export interface PlayExplanation {
  readonly name: string;
  readonly hosts: readonly HostExplanation[];
  /** The definitions that apply to only some of the play's tasks. */
  readonly later: readonly RankedDefinition[];
}

/** Explains a variable as each host sees it at the start of the play. */
export async function explainInPlay(project: Project, play: Play, name: string): Promise<PlayExplanation> {
  const heading = await playHeading(project, play);
  const hosts: HostExplanation[] = [];
  for (const host of project.selection.hosts(heading.patterns))
    hosts.push(await explainOnHost(project, play, host, name));
  const later = [...leavesOf([...play.sections.flat(), ...play.handlers.flat()])].flatMap((leaf) =>
    definitionsBy(project, leaf, name),
  );
  return {
    name: heading.name,
    hosts,
    later: [...new Map(later.map((found) => [`${found.level} ${found.position}`, found])).values()],
  };
}

async function explainOnHost(
  { variables, templar }: Project,
  play: Play,
  host: InventoryHost,
  name: string,
): Promise<HostExplanation> {
  const place = await variables.place({ play, context: play.context, host });
  const whole = scopeAt(place);
  const read = new Set<string>();
  const scope: Scope = {
    get(wanted) {
      read.add(wanted);
      return whole.get(wanted);
    },
    names: () => whole.names(),
  };
  const context = { scope, searchPath: searchPathOf(play.context, play.directory) };
  const outcome = await templar.evaluate(new Expression(name), context).then(
    (value): HostExplanation['outcome'] => ({ value }),
    (error: unknown) => (error instanceof TsibleError ? { fault: faultOf(error) } : Promise.reject(error)),
  );
  const sources = [...read].flatMap((used) =>
    definitionsAt(place, used)
      .slice(0, 1)
      .map((found) => [used, found] as const),
  );
  return { host: host.name, outcome, definitions: definitionsAt(place, name), sources };
}
