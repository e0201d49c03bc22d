import type { TaskDefinition } from '../../events/index.js';
import type { Leaf } from '../../playbook/index.js';
import { asWritten, Dict, Expression, mergeVariables, parseBoolean, writtenText } from '../../values/index.js';
import type { RunState } from './run-state.js';

const SWITCHES = ['become', 'ignore_errors', 'run_once'] as const;

export function writtenArguments({ args }: Leaf): Dict {
  return asWritten(mergeVariables(args.filter((layer) => layer instanceof Dict))) as Dict;
}

/** The task as it is written. Under `no_log` its arguments and the items of its loop are left out. */
export function definitionOf(run: RunState, leaf: Leaf, noLog: boolean): TaskDefinition {
  const { context, loop, register } = leaf;
  const args = leaf.kind === 'meta' ? Dict.from({ _raw_params: leaf.operation }) : writtenArguments(leaf);
  const terms = loop === undefined ? null : noLog ? '(censored due to no_log)' : asWritten(loop.terms);
  const keywords = Dict.from({
    args: noLog ? new Dict() : args,
    no_log: noLog,
    tags: [...new Set(context.tags)],
    when: context.when.map((condition) => (condition instanceof Expression ? condition.text : condition)),
    loop: terms,
    loop_with: loop?.lookup ?? null,
    register: register ?? null,
  });
  for (const name of SWITCHES) {
    const written = context.keywords[name]?.[0];
    if (written !== undefined) keywords.set(name, parseBoolean(writtenText(written)) ?? asWritten(written));
  }
  return { id: run.definitionId(leaf), keywords };
}
