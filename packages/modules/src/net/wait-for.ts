import { setTimeout as wait } from 'node:timers/promises';
import {
  defineModule,
  type ModuleContext,
  ModuleError,
  type PlainObject,
  param,
  type Regex,
  regex,
} from '@tsible/core/module';
import { describeFile } from '../shared/describe.js';
import { secondsSince } from '../shared/http/options.js';
import { countConnections, probePort, TCP_STATES } from './port.js';

const ACTIVE_STATES = TCP_STATES.slice(1);

const waitParams = {
  host: param.str({ default: '127.0.0.1' }),
  port: param.int(),
  path: param.path(),
  state: param.choice(['absent', 'drained', 'present', 'started', 'stopped'], { default: 'started' }),
  search_regex: param.str(),
  timeout: param.int({ default: 300 }),
  connect_timeout: param.int({ default: 5 }),
  delay: param.int({ default: 0 }),
  sleep: param.int({ default: 1 }),
  msg: param.str(),
  exclude_hosts: param.list(param.str()),
  active_connection_states: param.list(param.choice(ACTIVE_STATES), { default: ACTIVE_STATES }),
};

type WaitContext = ModuleContext<typeof waitParams>;

interface Condition {
  /** Completes the message "Timeout when waiting for ...". */
  readonly description: string;
  /** Further keys of the result, once the condition holds. */
  check(secondsLeft: number): Promise<PlainObject | undefined>;
}

export const waitFor = defineModule({
  name: 'ansible.builtin.wait_for',
  checkMode: false,
  neverChanges: true,
  waits: true,
  params: waitParams,
  mutuallyExclusive: [['port', 'path']],
  async run(context) {
    const { params, signal } = context;
    const { state, port = null, path = null, search_regex = null } = params;
    const condition = conditionOf(context);
    const start = performance.now();
    const secondsLeft = (): number => params.timeout - (performance.now() - start) / 1000;
    // A timer may fire a moment early, which would make `elapsed` a second short.
    const pause = (seconds: number) => wait(seconds > 0 ? seconds * 1000 + 2 : 0, undefined, { signal });
    await pause(params.delay);
    if (condition === undefined) await pause(params.timeout);
    let found = condition ? await condition.check(secondsLeft()) : {};
    while (found === undefined && condition) {
      await pause(Math.min(params.sleep, secondsLeft()));
      if (secondsLeft() <= 0) {
        const message = params.msg ?? `Timeout when waiting for ${condition.description}`;
        throw new ModuleError('wait-timeout', message, { result: { elapsed: secondsSince(start) } });
      }
      found = await condition.check(secondsLeft());
    }
    const nothingMatched = { match_groups: [], match_groupdict: {} };
    return {
      changed: false,
      state,
      port,
      path,
      search_regex,
      ...nothingMatched,
      ...found,
      elapsed: secondsSince(start),
    };
  },
});

function conditionOf(context: WaitContext): Condition | undefined {
  const { state, port, path, search_regex: search, exclude_hosts: excluded } = context.params;
  const refuse = (message: string) => new ModuleError('option-conflict', message);
  if (path && (state === 'stopped' || state === 'drained'))
    throw refuse(`state=${state} should only be used for checking a port in the wait_for module`);
  if (excluded && state !== 'drained') throw refuse('exclude_hosts should only be with state=drained');
  const pattern = search === undefined ? undefined : regex(search, { multiline: true });
  if (path) return pathCondition(context, path, pattern);
  return port ? portCondition(context, port, pattern) : undefined;
}

function pathCondition({ host, params }: WaitContext, path: string, pattern: Regex | undefined): Condition {
  const look = async (contentUpTo?: number) =>
    (await host.files.inspect([{ path, follow: true, contentUpTo }])).files[0];
  if (params.state === 'absent') {
    return { description: `${path} to be absent.`, check: async () => ((await look()).followed ? undefined : {}) };
  }
  return {
    description: pattern ? `search string ${pattern.pattern} in ${path}` : `file ${path}`,
    async check() {
      const { followed, stat, content } = await look(pattern && Number.POSITIVE_INFINITY);
      const match = content && pattern?.search(content.toString());
      if (followed === undefined || (pattern && !match)) return undefined;
      const groups = match && {
        match_groups: match.groups().map((group) => group ?? null),
        match_groupdict: Object.fromEntries(groupNames(pattern).map((name) => [name, match.group(name) ?? null])),
      };
      return { ...describeFile(stat), ...groups };
    },
  };
}

function groupNames(pattern: Regex | undefined): string[] {
  return Array.from(pattern?.pattern.matchAll(/(?<!\\)\(\?P<(\w+)>/g) ?? [], ([, name = '']) => name);
}

function portCondition({ host, params, signal }: WaitContext, port: number, pattern: Regex | undefined): Condition {
  const { host: address, state } = params;
  const place = `${address}:${port}`;
  if (state === 'drained') {
    const filter = { address, port, states: params.active_connection_states, excluded: params.exclude_hosts ?? [] };
    return {
      description: `${place} to drain`,
      check: async () => ((await countConnections(host, filter)) === 0 ? {} : undefined),
    };
  }
  const question = { address, port, connectSeconds: params.connect_timeout };
  if (state === 'stopped' || state === 'absent') {
    return {
      description: `${place} to stop.`,
      check: async () => ((await probePort(host, signal, question)) === undefined ? {} : undefined),
    };
  }
  const isEnough = (text: string): boolean => pattern === undefined || pattern.search(text) !== undefined;
  return {
    description: pattern ? `search string ${pattern.pattern} in ${place}` : place,
    async check(secondsLeft) {
      const seconds = Math.max(Math.ceil(secondsLeft), 1);
      const connectSeconds = Math.min(question.connectSeconds, seconds);
      const heard = await probePort(host, signal, {
        ...question,
        connectSeconds,
        listen: pattern && { seconds, isEnough },
      });
      return heard !== undefined && isEnough(heard) ? {} : undefined;
    },
  };
}
