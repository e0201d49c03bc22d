import { defineModule, globToRegExp, type PlainObject, param, type SurveyRequest } from '@tsible/core/module';
import { bsdCollectors } from './bsd/collectors.js';
import { chooseCollectors } from './subsets.js';

export const setup = defineModule({
  name: 'ansible.builtin.setup',
  checkMode: true,
  plans: true,
  neverChanges: true,
  gathersFacts: true,
  params: {
    gather_subset: param.list(param.str(), { default: ['all'] }),
    gather_timeout: param.int({ default: 10 }),
    filter: param.list(param.str(), { default: [] }),
    fact_path: param.path({ default: '/etc/ansible/facts.d' }),
  },
  async run({ params, host, warn }) {
    const subsets = params.gather_subset.length === 0 ? ['all'] : params.gather_subset.map((name) => name.trim());
    const chosen = chooseCollectors(subsets);
    const identity = await host.identity();
    const collectors = identity.system === 'Linux' ? chosen : bsdCollectors(chosen, identity.system);
    const options = {
      identity,
      factPath: params.fact_path,
      timeout: params.gather_timeout,
      warn,
    };
    const survey = await host.files.survey(collectors.map(({ needs }) => needs(options)).reduce(mergeRequests, {}));
    const gathered = collectors.flatMap(({ collect, prefix = 'ansible_' }) =>
      Object.entries(collect(survey, options)).map(([name, value]) => [prefix + name, value]),
    );
    const facts: PlainObject = {
      ...Object.fromEntries(gathered),
      gather_subset: subsets,
      module_setup: true,
    };
    return { changed: false, ansible_facts: filtered(facts, params.filter) };
  },
});

function mergeRequests(all: SurveyRequest, one: SurveyRequest): SurveyRequest {
  const union = (key: 'read' | 'list' | 'links'): string[] => [...new Set([...(all[key] ?? []), ...(one[key] ?? [])])];
  return {
    ...all,
    ...one,
    read: union('read'),
    list: union('list'),
    links: union('links'),
    probes: { ...all.probes, ...one.probes },
  };
}

/** A pattern may leave out the `ansible_` prefix. */
function filtered(facts: PlainObject, globs: readonly string[]): PlainObject {
  if (globs.length === 0 || globs.includes('')) return facts;
  const patterns = globs.flatMap((glob) => [glob, `ansible_${glob}`]).map(globToRegExp);
  return Object.fromEntries(Object.entries(facts).filter(([name]) => patterns.some((pattern) => pattern.test(name))));
}
