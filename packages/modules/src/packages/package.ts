import { type Controller, defineAction, type Host, ModuleError, param } from '@tsible/core/module';
import detectManagerScript from './detect-manager.sh';

/** The package managers that a host may report. Any other name could select a module that acts on the controller. */
const MANAGERS =
  `apk apt apt_rpm atomic_container dnf dnf4 dnf5 homebrew installp macports openbsd_pkg opkg pacman pkg5 pkgin
  pkgng portage sorcery svr4pkg swdepot swupd urpmi xbps yum zypper`.split(/\s+/);

export const genericPackage = defineAction({
  name: 'ansible.builtin.package',
  linuxOnly: true,
  installsPackages: true,
  checkMode: true,
  plans: true,
  subject: { kind: 'package', option: 'name' },
  readsAhead: true,
  open: true,
  params: {
    use: param.str({ default: 'auto' }),
  },
  async run({ params: { use }, others, host, controller }) {
    return controller.runModule(use === 'auto' ? await findManager(host, controller) : use, others);
  },
});

async function findManager(host: Host, controller: Controller): Promise<string> {
  const chosen = await controller.variable('ansible_package_use');
  if (typeof chosen === 'string' && chosen !== 'auto') return chosen;
  const fact = controller.fact('pkg_mgr');
  if (typeof fact === 'string' && MANAGERS.includes(fact)) return fact;
  const { stdout } = await host.script(detectManagerScript, [], { onlyReads: true });
  if (MANAGERS.includes(stdout)) return stdout;
  throw new ModuleError('package-manager-unknown', 'Could not detect a package manager.', {
    hint: "Name one with the option 'use'.",
  });
}
