import {
  Dict,
  defineAction,
  dictFromPlain,
  ModuleError,
  type ModuleResult,
  type PlainObject,
} from '@tsible/core/module';
import { ApiClient } from './api/client.js';
import { readinessFor } from './api/wait.js';
import { hideFields, textAt } from './fields.js';
import { diffOf } from './objects/compare.js';
import { Converger, inOrder, type Settled } from './objects/converge.js';
import { readDefinitions } from './objects/definitions.js';
import { explain, rethrowFor } from './objects/explain.js';
import { withHashedName } from './objects/hashed-name.js';
import { checkSecret, isSecret, maskValues } from './objects/secrets.js';
import { labelOf } from './objects/target.js';
import { GROUPS, type K8sContext, k8sParams, UNIMPLEMENTED } from './params.js';
import { PlannedCluster } from './planned/cluster.js';
import { PlannedConverger } from './planned/converge.js';

interface Step {
  readonly definition: Dict;
  outcome?: Settled;
}

interface ObjectResult extends PlainObject {
  readonly changed: boolean;
  readonly diff: PlainObject | undefined;
}

export const k8s = defineAction({
  name: 'kubernetes.core.k8s',
  aliases: ['community.kubernetes.k8s'],
  groups: GROUPS,
  checkMode: true,
  plans: true,
  writesObjects: true,
  params: k8sParams,
  unimplemented: [...UNIMPLEMENTED, 'validate'],
  mutuallyExclusive: [
    ['resource_definition', 'src', 'template'],
    ['merge_type', 'apply'],
    ['name', 'generate_name'],
  ],
  async run(context) {
    const { state, continue_on_error: continues } = context.params;
    if (context.params.server_side_apply && !context.params.apply)
      context.warn("'server_side_apply' has no effect without 'apply: true'.");
    const manifests = await readDefinitions(context);
    const definitions = context.params.append_hash ? manifests.map(withHashedName) : manifests;
    if (state !== 'absent') definitions.filter(isSecret).forEach(checkNamedSecret);
    const [api, isReady] = [await ApiClient.open(context), await readinessFor(context)];
    const cluster = PlannedCluster.of(context, api);
    const converger = cluster
      ? new PlannedConverger(context, api, cluster, definitions)
      : new Converger(context, api, isReady, definitions);
    const steps: Step[] = [];
    for (const given of definitions)
      steps.push(...(await converger.expand(given)).map((definition) => ({ definition })));
    for (const step of inOrder(steps, state === 'absent')) {
      step.outcome = await converger.converge(step.definition).catch(asOutcome);
      const { error } = step.outcome;
      if (error && !continues) throw explain(error, step.definition, report(context, steps, true));
      if (error) cluster?.noteRefusal();
    }
    cluster?.conclude();
    return report(context, steps, false);
  },
});

/** A failure is printed whole, so it only names the objects that came before. */
function identityOf(definition: Dict): Dict {
  const metadata = {
    name: textAt(definition, 'metadata', 'name'),
    namespace: textAt(definition, 'metadata', 'namespace'),
  };
  return dictFromPlain({ apiVersion: textAt(definition, 'apiVersion'), kind: textAt(definition, 'kind'), metadata });
}

function checkNamedSecret(secret: Dict): void {
  try {
    checkSecret(secret);
  } catch (error) {
    rethrowFor(secret)(error);
  }
}

function asOutcome(error: unknown): Settled {
  if (error instanceof ModuleError) return { method: undefined, changed: false, error };
  throw error;
}

/** One object's result stands alone, and several are listed in the order of the manifest. */
function report({ params, diffMode }: K8sContext, steps: readonly Step[], isFailure: boolean): ModuleResult {
  const results = steps.flatMap<ObjectResult>(({ definition, outcome }) => {
    if (outcome === undefined) return [];
    const { method, changed, before = new Dict(), after = new Dict(), reply = after, duration, error } = outcome;
    const shown = isFailure && !error ? identityOf(definition) : hideFields(reply, params.hidden_fields);
    const failure = error && !isFailure ? explain(error, definition) : undefined;
    return {
      changed,
      method,
      result: isFailure && isSecret(definition) ? maskValues(shown, '(hidden)') : shown,
      duration,
      diff: diffMode && changed ? diffOf(labelOf(definition), before, after, params.hidden_fields) : undefined,
      error: failure && { ...failure.result, msg: failure.message },
    };
  });
  const [only] = results;
  if (steps.length <= 1) return only ?? { changed: false, result: {} };
  const diff = results.map((result) => result.diff).filter((entry) => entry !== undefined);
  return {
    changed: results.some(({ changed }) => changed),
    result: { results },
    diff: diff.length > 0 ? diff : undefined,
  };
}
