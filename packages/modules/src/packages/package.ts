import { type Controller, defineAction, type Host, ModuleError, param } from '@tsible/core/module';

// Builtins only. Debian can have dnf as a tool and Red Hat apt, so each counts only beside its own database.
const DETECT = `
if [ -s /var/lib/dpkg/status ] && command -v apt-get >/dev/null; then printf apt; exit; fi
for manager in dnf yum zypper apk pacman; do
  if command -v "$manager" >/dev/null; then printf %s "$manager"; exit; fi
done`;

export const genericPackage = defineAction({
  name: 'ansible.builtin.package',
  installsPackages: true,
  checkMode: true,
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
  const known = (await controller.variable('ansible_package_use')) ?? controller.fact('pkg_mgr');
  if (typeof known === 'string' && known !== 'auto' && known !== 'unknown') return known;
  const { stdout } = await host.script(DETECT, [], { onlyReads: true });
  if (stdout !== '') return stdout;
  throw new ModuleError('package-manager-unknown', 'Could not detect a package manager.', {
    hint: "Name one with the option 'use'.",
  });
}
