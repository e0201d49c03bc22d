import { listPlay, openProject, type Playbook, type Project } from '@tsible/core';
import { compareText, repr } from '@tsible/core/module';
import { PLAYBOOK_OPTIONS } from './boundary/options.js';
import { shape } from './boundary/shapes.js';
import { loadPlaybooks, playbooksOf, projectOptions } from './session/project.js';
import { inSession, type Session } from './session/session.js';
import type { PlaybookOptions } from './types/options.js';

type Part = 'hosts' | 'tasks' | 'tags';

export interface ListOptions extends PlaybookOptions {
  /** What to list, like `--list-hosts`, `--list-tasks` and `--list-tags`. The default is hosts and tasks. */
  readonly parts?: readonly Part[] | undefined;
}

export interface PlayListing {
  readonly name: string;
  readonly patterns: readonly string[];
  /** The tags set on the play itself. */
  readonly tags: readonly string[];
  /** Empty unless `parts` asks for them. */
  readonly hosts: readonly string[];
  /** A dynamic include is one task. */
  readonly tasks: readonly { readonly name: string; readonly tags: readonly string[] }[];
}

export interface Listing {
  readonly plays: readonly PlayListing[];
  /** The text that `tsible-playbook` prints. */
  readonly text: string;
}

/** Loads playbooks with their roles and imports, and rejects at the first mistake. It connects to nothing. */
export function checkSyntax(options: PlaybookOptions): Promise<void> {
  return inSession(options, PLAYBOOK_OPTIONS, async (session) => {
    const sources = playbooksOf(options);
    const project = await openForListing(session, options);
    project.selection.checkLimit();
    await loadPlaybooks(project, sources);
  });
}

/** Lists the hosts, tasks and tags of playbooks. It connects to nothing, and a missing module is not an error. */
export function listPlaybook(options: ListOptions): Promise<Listing> {
  const shapes = { ...PLAYBOOK_OPTIONS, parts: shape.list(shape.choice('hosts', 'tasks', 'tags')) };
  return inSession(options, shapes, async (session) => {
    const { parts = ['hosts', 'tasks'] } = options;
    const sources = playbooksOf(options);
    const project = await openForListing(session, options);
    project.selection.checkLimit();
    const plays: PlayListing[] = [];
    const lines: string[] = [];
    for (const playbook of await loadPlaybooks(project, sources, { requireModules: false })) {
      const own = await listPlays(project, playbook, parts);
      plays.push(...own);
      lines.push(`\nplaybook: ${playbook.path}`, ...own.map((play, index) => playText(play, index, parts)));
    }
    return { plays, text: `${lines.join('\n')}\n` };
  });
}

async function listPlays(project: Project, { plays }: Playbook, parts: readonly Part[]): Promise<PlayListing[]> {
  // When no tags are selected, the tag list also includes those of tasks tagged `never`.
  const isUnselected =
    parts.includes('tags') && project.options.tags?.length === 0 && project.settings.runTags.length === 0;
  const selection = isUnselected ? { ...project.tags, only: ['all', 'never'] } : project.tags;
  const listings: PlayListing[] = [];
  for (const play of plays) {
    const { name, patterns, tags, tasks } = await listPlay(project, play, selection);
    const hosts = parts.includes('hosts') ? project.selection.hosts(patterns).map((host) => host.name) : [];
    listings.push({ name, patterns, tags, hosts, tasks: tasks.map((task) => ({ name: task.title, tags: task.tags })) });
  }
  return listings;
}

function playText({ name, patterns, tags, hosts, tasks }: PlayListing, index: number, parts: readonly Part[]): string {
  const allTags = [...new Set([...tags, ...tasks.flatMap((task) => task.tags)])].sort(compareText);
  const sections: Record<Part, string[]> = {
    hosts: [
      `    pattern: ${repr([...patterns])}`,
      `    hosts (${hosts.length}):`,
      ...hosts.map((host) => `      ${host}`),
    ],
    tasks: ['    tasks:', ...tasks.map((task) => `      ${task.name}\tTAGS: [${task.tags.join(', ')}]`)],
    tags: [`      TASK TAGS: [${allTags.join(', ')}]`],
  };
  const shown = Object.entries(sections).flatMap(([part, lines]) => (parts.includes(part as Part) ? lines : []));
  return [`\n  play #${index + 1} (${patterns.join(',')}): ${name}\tTAGS: [${tags.join(',')}]`, ...shown].join('\n');
}

/** A listing runs nothing, so what would stop a run is only a warning. */
async function openForListing(session: Session, options: PlaybookOptions): Promise<Project> {
  const onRefusal = ({ message }: Error): void => session.dispatcher.warn(message);
  return openProject({ ...(await projectOptions(session, options)), onRefusal });
}
