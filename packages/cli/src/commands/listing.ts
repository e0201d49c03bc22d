import { compareText, listPlay, type PlayListing, type Project, repr, type Screen } from '@tsible/core';

export interface Wanted {
  readonly hosts: boolean;
  readonly tasks: boolean;
  readonly tags: boolean;
}

/** `--list-hosts`, `--list-tasks` and `--list-tags`; with none of them, `--syntax-check`. */
export async function printListing(
  project: Project,
  paths: readonly string[],
  wanted: Wanted,
  screen: Screen,
): Promise<void> {
  const isListing = wanted.hosts || wanted.tasks || wanted.tags;
  // Without `--tags`, a list of tags also has those of tasks that `never` hides.
  const isUnselected = wanted.tags && project.options.tags?.length === 0 && project.settings.runTags.length === 0;
  const selection = isUnselected ? { ...project.tags, only: ['all', 'never'] } : project.tags;
  project.checkLimit();
  for (const path of paths) {
    const { plays } = await project.loadPlaybook(path, { requireModules: !isListing });
    screen.line(`\nplaybook: ${path}`);
    for (const [index, play] of isListing ? plays.entries() : []) {
      const listing = await listPlay(project, play, selection);
      screen.line(
        `\n  play #${index + 1} (${listing.patterns.join(',')}): ${listing.name}\tTAGS: [${listing.tags.join(',')}]`,
      );
      for (const line of details(project, listing, wanted)) screen.line(line);
    }
  }
}

function details(project: Project, { patterns, tasks, tags: own }: PlayListing, wanted: Wanted): string[] {
  const hosts = wanted.hosts ? project.hosts(patterns) : [];
  const tags = [...new Set([...own, ...tasks.flatMap((task) => task.tags)])].sort(compareText);
  return [
    ...(wanted.hosts
      ? [
          `    pattern: ${repr([...patterns])}`,
          `    hosts (${hosts.length}):`,
          ...hosts.map(({ name }) => `      ${name}`),
        ]
      : []),
    ...(wanted.tasks
      ? ['    tasks:', ...tasks.map((task) => `      ${task.title}\tTAGS: [${task.tags.join(', ')}]`)]
      : []),
    ...(wanted.tags ? [`      TASK TAGS: [${tags.join(', ')}]`] : []),
  ];
}
