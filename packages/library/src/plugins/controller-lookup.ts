import { arg, createConnections, defineAsyncLookup, type Lookup } from '@tsible/core';
import { bindArguments, type ControllerLookup, Dict, TsibleError } from '@tsible/core/module';

/** Adapts a lookup from the modules package. It runs with a local shell on the controller as its host. */
export function shippedLookup(lookup: ControllerLookup): Lookup {
  const { name, aliases = [], params, unimplemented = [] } = lookup;
  const spellings = Object.entries(params).flatMap(([option, declared]) => [option, ...declared.aliases]);
  return defineAsyncLookup({
    name,
    aliases,
    term: arg.any(),
    options: Object.fromEntries([...spellings, ...unimplemented].map((option) => [option, arg.optional(arg.any())])),
    async run(terms, options, context) {
      const { cwd, env, signal, noteSecret } = context.environment;
      const warn = (message: string): void => context.warn(message);
      const given = new Dict(
        Object.entries(options).flatMap(([option, value]) => (value == null ? [] : [[option, value] as const])),
      );
      for (const [option, value] of given)
        if (typeof value === 'string' && params[String(option)]?.secret) noteSecret(value);
      if (terms.length > 0) warn(`The lookup '${name}' takes only named options.`);
      if (lookup.readsObjects) context.plan?.onServerRead();
      const connections = createConnections({ cwd, env, warn });
      try {
        const connection = { kind: 'local', directory: cwd, shellExecutable: undefined } as const;
        const host = connections.host({ connection, become: undefined }, { environment: {}, signal, onRoundTrip() {} });
        const bound = await bindArguments(lookup, given, { host, warn });
        return await lookup.run({ ...bound, host, checkMode: false, diffMode: false, signal, warn, report() {} });
      } catch (cause) {
        signal.throwIfAborted();
        if (!(cause instanceof TsibleError)) throw cause;
        throw new TsibleError('lookup-failed', `The lookup '${name}' failed: ${cause.message}`, {
          cause,
          hint: cause.hint,
        });
      } finally {
        await connections.close();
      }
    },
  });
}
