import {
  explainInPlay,
  maskFault,
  maskValue,
  openProject,
  type PlayExplanation,
  type Project,
  type RankedDefinition,
} from '@tsible/core';
import {
  asWritten,
  Dict,
  isPasswordVariable,
  isVariableName,
  placeOf,
  type Raw,
  STARS,
  someOf,
  type Value,
  Vaulted,
  withoutSourceLine,
} from '@tsible/core/module';
import { publicData } from './boundary/data.js';
import { publicFault } from './boundary/errors.js';
import { PLAYBOOK_OPTIONS } from './boundary/options.js';
import { shape } from './boundary/shapes.js';
import { loadPlaybooks, playbooksOf, projectOptions } from './session/project.js';
import { inSession } from './session/session.js';
import type { Fault, Json, Position } from './types/data.js';
import type { PlaybookOptions } from './types/options.js';

export interface ExplainOptions extends PlaybookOptions {
  readonly name: string;
}

export interface VariableDefinition {
  /** The precedence level, such as "`host_vars` beside the inventory". */
  readonly level: string;
  /** The value as written, not rendered. */
  readonly value: Json;
  readonly position?: Position | undefined;
}

/** A group of hosts that get the same value from the same definitions. Secrets are masked. */
export interface VariableOnHosts {
  readonly hosts: readonly string[];
  /** The value rendered at the play's start. If rendering fails, `fault` is set instead. */
  readonly value?: Json | undefined;
  readonly fault?: Fault | undefined;
  /** The winning definition, then those that it overrides, in order of precedence. */
  readonly definitions: readonly VariableDefinition[];
}

export interface Explanation {
  /** Of the JSON that `--explain-var` prints. */
  readonly version: 1;
  readonly plays: readonly {
    readonly name: string;
    readonly groups: readonly VariableOnHosts[];
    /** Definitions that apply only during or after some task of the play. Dynamic includes are not searched. */
    readonly later: readonly VariableDefinition[];
  }[];
  /** The text that `--explain-var` prints. */
  readonly text: string;
}

const NAME = shape.required({
  expects: 'the name of a variable',
  holds: (value) => typeof value === 'string' && isVariableName(value),
});

/** Where a variable's value comes from, for each play and host. It connects to no host. */
export function explainVariable(options: ExplainOptions): Promise<Explanation> {
  return inSession(options, { ...PLAYBOOK_OPTIONS, name: NAME }, async (session) => {
    const [sources, { name }] = [playbooksOf(options), options];
    const project = await openProject(await projectOptions(session, options));
    project.selection.checkLimit();
    const found: PlayExplanation[] = [];
    for (const { plays } of await loadPlaybooks(project, sources, { requireModules: false }))
      for (const play of plays) found.push(await explainInPlay(project, play, name));
    const plays = found.map((play) => publicPlay(play, name, project));
    return {
      version: 1 as const,
      plays,
      text: plays.map((play, index) => playText(play, index, name, project.options.cwd)).join('\n'),
    };
  });
}

function publicPlay(
  play: PlayExplanation,
  name: string,
  { loader, options: { secrets } }: Project,
): Explanation['plays'][number] {
  const isSecret = (variable: string, from: RankedDefinition | undefined): boolean =>
    isPasswordVariable(variable) || (from?.position !== undefined && loader.isFromVault(from.position.source));
  const shown = (value: Value, from: RankedDefinition | undefined): Json =>
    isSecret(name, from) ? STARS : publicData(maskValue(value, secrets));
  const definitionOf = (found: RankedDefinition): VariableDefinition => ({
    level: found.level,
    value: shown(
      asWritten(found.value, () => STARS),
      found,
    ),
    position: withoutSourceLine(found.position?.locate()),
  });
  const groups = new Map<string, VariableOnHosts & { hosts: string[] }>();
  for (const { host, outcome, definitions, sources } of play.hosts) {
    const own = definitions.map(definitionOf);
    // Masking by search would miss a secret that is short or that a filter changed, so the whole value is hidden.
    const holdsSecret = sources.some(([used, found]) => isSecret(used, found) || holdsVault(found.value));
    const value = (rendered: Value): Json => (holdsSecret ? STARS : shown(rendered, undefined));
    const entry = {
      ...('value' in outcome
        ? { value: value(outcome.value) }
        : { fault: publicFault(maskFault(outcome.fault, secrets)) }),
      definitions: own,
    };
    const key = JSON.stringify(entry);
    if (groups.get(key)?.hosts.push(host) === undefined) groups.set(key, { hosts: [host], ...entry });
  }
  return { name: play.name, groups: [...groups.values()], later: play.later.map(definitionOf) };
}

function holdsVault(raw: Raw): boolean {
  return raw instanceof Dict || Array.isArray(raw) ? [...raw.values()].some(holdsVault) : raw instanceof Vaulted;
}

function playText(
  { name: title, groups, later }: Explanation['plays'][number],
  index: number,
  name: string,
  cwd: string,
): string {
  const line = (lead: string, { level, value, position }: VariableDefinition): string => {
    const place = position === undefined || position.file.startsWith('<') ? '' : `${placeOf(position, cwd)}, `;
    return `    ${lead.padEnd(11)}${place}${level.replaceAll('`', '')}${level === '`register`' ? '' : `: ${JSON.stringify(value)}`}`;
  };
  const sections = groups.flatMap(({ hosts, value, fault, definitions }) => [
    `  ${someOf(hosts)}: ${fault === undefined ? `${name} = ${JSON.stringify(value)}` : `${fault.message}${fault.hint === undefined ? '' : `. ${fault.hint.replaceAll('\n', ' ')}`}`}`,
    ...definitions.map((definition, at) => line(at === 0 ? 'from' : 'overrides', definition)),
  ]);
  const changes =
    later.length === 0 ? [] : ['  While the play runs:', ...later.map((definition) => line('set by', definition))];
  return `${[`play #${index + 1}: ${title}`, ...(groups.length === 0 ? ['  No host matches.'] : sections), ...changes].join('\n')}\n`;
}
