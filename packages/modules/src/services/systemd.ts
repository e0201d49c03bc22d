import { defineModule, ModuleError, param } from '@tsible/core/module';
import { converge, STATES } from './converge.js';
import { underPlan } from './planned.js';
import { Systemctl } from './systemctl.js';

export const systemd = defineModule({
  name: 'ansible.builtin.systemd_service',
  aliases: ['ansible.builtin.systemd'],
  checkMode: true,
  plans: true,
  subject: { kind: 'service', option: 'name' },
  params: {
    name: param.str({ aliases: ['service', 'unit'] }),
    state: param.choice(STATES),
    enabled: param.bool(),
    masked: param.bool(),
    force: param.bool({ default: false, nullable: true }),
    daemon_reload: param.bool({ default: false, aliases: ['daemon-reload'] }),
    daemon_reexec: param.bool({ default: false, aliases: ['daemon-reexec'] }),
    scope: param.choice(['system', 'user', 'global'], { default: 'system' }),
    no_block: param.bool({ default: false }),
  },
  async run({ params, host, checkMode, warn }) {
    const { name } = params;
    const needsName = (['state', 'enabled', 'masked'] as const).find((option) => params[option] !== undefined);
    if (!name && needsName) {
      throw new ModuleError('option-missing', `missing parameter(s) required by '${needsName}': name`);
    }
    refusePattern(name ?? '');
    const systemctl = await Systemctl.on(host, params);
    const isRun = !checkMode && host.plan === undefined;
    if (params.daemon_reload && isRun) await systemctl.daemon('daemon-reload');
    if (params.daemon_reexec && isRun) await systemctl.daemon('daemon-reexec');
    if (!name) return { changed: false, name: null, status: {} };
    const unit = systemctl.unit(name, params.state !== undefined, warn);
    return converge(underPlan(host, unit, params, params.scope), params, checkMode);
  },
});

function refusePattern(name: string): void {
  const [wildcard] = /[*?[]/.exec(name) ?? [];
  if (wildcard === undefined) return;
  throw new ModuleError(
    'option-invalid',
    `This module does not currently support using glob patterns, found '${wildcard}' in service name: ${name}`,
  );
}
