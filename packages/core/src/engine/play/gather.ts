import { GATHERED } from '../../ansible-syntax/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import { implicitTask, type Task } from '../../playbook/index.js';
import { Dict, fromPlain, type Raw } from '../../values/index.js';
import type { Batch } from './batch.js';

/** The implicit `Gathering Facts` task. It runs under any `--tags`, unless the play or its import has tags. */
export function gatherTask({ play, run }: Batch): Task {
  const { gatherSubset, gatherTimeout, factPath } = run.project.settings;
  const fallbacks = { gather_subset: gatherSubset, gather_timeout: gatherTimeout, fact_path: factPath };
  const args = new Dict<Raw>();
  for (const [name, fallback] of Object.entries(fallbacks)) {
    const value: Raw = play.keywords.get(name) ?? fromPlain(fallback ?? null);
    if (value !== null) args.set(name, value);
  }
  const { tags, keywords } = play.context;
  const context = {
    ...play.context,
    tags: tags.length > 0 ? tags : ['always'],
    keywords: { ...keywords, run_once: [false] },
  };
  return implicitTask({
    name: 'Gathering Facts',
    action: 'gather_facts',
    args: [args],
    context,
    position: play.position,
  });
}

export function needsFacts({ settings, run }: Batch, host: InventoryHost): boolean {
  const {
    variables,
    settings: { gathering },
  } = run.project;
  if (!(settings.gatherFacts ?? gathering !== 'explicit')) return false;
  return gathering !== 'smart' || !variables.store(host.name).facts.has(GATHERED);
}
