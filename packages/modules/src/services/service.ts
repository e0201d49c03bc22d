import { type Controller, Dict, defineAction, type Host, ModuleError, param, toText } from '@tsible/core/module';
import { converge, STATES } from './converge.js';
import detectInitScript from './detect-init.sh';
import { openrcService } from './openrc.js';
import { underPlan } from './planned.js';
import { sysvService } from './sysv.js';

const MANAGERS = ['systemd', 'sysvinit', 'openrc'] as const;
const SYSV_OPTIONS = ['pattern', 'runlevel', 'sleep', 'arguments'] as const;
const UNIMPLEMENTED = ['upstart', 'runit', 'svc', 'openwrt_init'];

export const service = defineAction({
  name: 'ansible.builtin.service',
  linuxOnly: true,
  checkMode: true,
  plans: true,
  subject: { kind: 'service', option: 'name' },
  // systemd's own options are passed on to it.
  open: true,
  params: {
    name: param.str(),
    state: param.choice([...STATES, 'running']),
    enabled: param.bool(),
    pattern: param.str(),
    runlevel: param.str(),
    sleep: param.int(),
    arguments: param.str({ aliases: ['args'] }),
    use: param.str({ default: 'auto' }),
  },
  async run({ params: given, others, host, controller, checkMode, signal, warn }) {
    if (given.state === 'running') warn("The state 'running' is from an older Ansible. Write 'started'.");
    const params = { ...given, state: given.state === 'running' ? 'started' : given.state } as const;
    const manager = await findManager(params.use.toLowerCase(), host, controller);
    if (manager === 'systemd') {
      for (const option of SYSV_OPTIONS) {
        if (params[option] !== undefined) warn(`Ignoring "${option}" as it is not used in "systemd"`);
      }
      const args = new Dict(others);
      for (const option of ['name', 'state', 'enabled'] as const) {
        if (params[option] !== undefined) args.set(option, params[option]);
      }
      return controller.runModule('ansible.builtin.systemd_service', args);
    }
    const { name, state, enabled } = params;
    const foreign = [
      ...others.keys().map(toText),
      ...(params.runlevel === undefined || manager === 'openrc' ? [] : ['runlevel']),
    ];
    if (foreign.length > 0) {
      throw new ModuleError('option-unknown', `Unsupported parameters for an init script: ${foreign.join(', ')}.`);
    }
    if (!name) throw new ModuleError('option-missing', 'missing required arguments: name');
    if (state === undefined && enabled === undefined) {
      throw new ModuleError('option-missing', 'one of the following is required: state, enabled');
    }
    if (/^-|\//.test(name)) throw new ModuleError('option-invalid', `'${name}' is not the name of a service.`);
    const options = { ...params, name, runlevel: params.runlevel ?? 'default' };
    const found = (manager === 'openrc' ? openrcService : sysvService)(host, options, signal);
    return converge(underPlan(host, found, params), params, checkMode);
  },
});

async function findManager(use: string, host: Host, controller: Controller): Promise<(typeof MANAGERS)[number]> {
  const named = use === 'auto' ? controller.fact('service_mgr') : use.replace(/^ansible\.\w+\./, '');
  if (named === 'systemd_service') return 'systemd';
  // In a container the fact is the name of whatever process 1 is, so only known managers are accepted.
  const isManager = typeof named === 'string' && [...MANAGERS, ...UNIMPLEMENTED].includes(named);
  if (!isManager && use !== 'auto' && named !== 'service') throw unimplemented(use);
  const manager = isManager ? named : (await host.script(detectInitScript, [], { onlyReads: true })).stdout;
  const implemented = MANAGERS.find((name) => name === manager);
  if (implemented !== undefined) return implemented;
  throw unimplemented(manager);
}

function unimplemented(manager: string): ModuleError {
  return new ModuleError('option-unimplemented', `The service manager '${manager}' is not implemented.`, {
    hint: 'service drives systemd, OpenRC and SysV init scripts.',
  });
}
