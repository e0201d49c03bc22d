import { TsibleError } from '../errors/index.js';
import type { RenderContext, Templar } from '../template/index.js';
import { Dict, encode, type Raw, type Scope, ScopeView, toText } from '../values/index.js';
import type { Callbacks, VariableCallback } from './protocol.js';

export interface VariableSource {
  readonly templar: Templar;
  readonly context: RenderContext;
}

/** Lets Python read variables one at a time. They are rendered here, and arrive as data. */
export function variableCallbacks(
  sources: Readonly<Record<string, VariableSource | undefined>>,
): Pick<Callbacks, VariableCallback> {
  return {
    async names({ path: [source = '', ...names] }) {
      const { raw } = follow(sources[source], names);
      return raw instanceof ScopeView ? [...raw.scope.names()] : raw instanceof Dict ? raw.keys().map(toText) : [];
    },
    async variable({ path: [name = '', ...names] }) {
      const source = sources[name];
      const { raw, scope } = follow(source, names);
      if (source === undefined || raw === undefined || scope === undefined) return { kind: 'absent' };
      if (raw instanceof ScopeView || names.at(-1) === 'hostvars') return { kind: 'mapping' };
      try {
        const context = { ...source.context, scope, plan: undefined };
        return { kind: 'value', value: encode(await source.templar.render(raw, context)) };
      } catch (error) {
        // Plugins copy all variables, and must not fail on one that they never use.
        if (!(error instanceof TsibleError)) throw error;
        return { kind: 'value', value: { undefined: error.message } };
      }
    },
  };
}

function follow(
  source: VariableSource | undefined,
  names: readonly string[],
): { raw: Raw | undefined; scope: Scope | undefined } {
  let scope = source?.context.scope;
  let raw: Raw | undefined = scope && new ScopeView(scope);
  for (const name of names) {
    if (raw instanceof ScopeView) scope = raw.scope;
    raw = memberOf(raw, name);
  }
  return { raw, scope };
}

function memberOf(raw: Raw | undefined, name: string): Raw | undefined {
  if (raw instanceof ScopeView) return raw.scope.get(name);
  return raw instanceof Dict ? raw.get(name) : undefined;
}
