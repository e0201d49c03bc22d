import { setTimeout } from 'node:timers/promises';
import { type Host, ModuleError, splitShellWords } from '@tsible/core/module';
import type { Observed, Service, Verb } from './converge.js';

export interface SysvOptions {
  readonly name: string;
  readonly pattern?: string | undefined;
  readonly sleep?: number | undefined;
  readonly arguments?: string | undefined;
}

// `service` gives the script a clean environment, as at boot.
const CONTROL = `
control() {
  name=$1; shift
  if command -v service >/dev/null; then service "$name" "$@"; else "/etc/init.d/$name" "$@"; fi
}`;

const OBSERVE = `${CONTROL}
[ -x "/etc/init.d/$1" ] || exit 0
enabled=no
for link in /etc/rc[2345].d/S[0-9][0-9]"$1"; do [ -L "$link" ] && enabled=yes; done
output=$(control "$1" status 2>&1)
printf '%s %s\\n%s\\n' "$enabled" "$?" "$output"`;

const LINK = `
if command -v update-rc.d >/dev/null; then update-rc.d "$1" defaults && update-rc.d "$1" "$2"
elif ! command -v chkconfig >/dev/null; then echo 'Neither update-rc.d nor chkconfig is installed.' >&2; exit 1
elif [ "$2" = enable ]; then chkconfig --add "$1" && chkconfig "$1" on
else chkconfig "$1" off
fi`;

/** A script in /etc/init.d. */
export function sysvService(host: Host, options: SysvOptions, signal: AbortSignal): Service {
  const { name, sleep } = options;
  if (/^-|\//.test(name)) throw new ModuleError('option-invalid', `'${name}' is not the name of a service.`);
  async function perform(verb: Verb): Promise<void> {
    if (verb === 'restart') {
      await perform('stop');
      if (sleep) await setTimeout(sleep * 1000, undefined, { signal });
      return perform('start');
    }
    const { rc, stdout, stderr } = await (verb === 'enable' || verb === 'disable'
      ? host.script(LINK, [name, verb])
      : host.script(`${CONTROL}\ncontrol "$@"`, [name, verb, ...splitShellWords(options.arguments ?? '')], {
          ownPipes: true,
        }));
    if (rc === 0) return;
    throw new ModuleError('service-action-failed', `Failed to ${verb} service: ${name}`, {
      result: { rc, stdout, stderr },
    });
  }
  const missingMessage = `Could not find the requested service ${name}: `;
  return { name, missingMessage, observe: () => observe(host, options), perform };
}

async function observe(host: Host, { name, pattern }: SysvOptions): Promise<Observed> {
  const { stdout } = await host.script(OBSERVE, [name]);
  const [, enabled, rc, output = ''] = /^(yes|no) (\d+)\n(.*)/s.exec(stdout) ?? [];
  const isRunning = pattern
    ? (await host.runOrFail(['ps', 'auxww'])).stdout.includes(pattern)
    : rc === '0' && !/\b(?:not running|is stopped|is dead)\b/i.test(output);
  return {
    exists: enabled !== undefined,
    activity: isRunning ? 'running' : 'stopped',
    enabled: enabled === 'yes',
    masked: false,
    status: {},
  };
}
