import type { Survey } from '@tsible/core/module';
import { type Collector, contentOf } from './collector.js';

const DMI = '/sys/devices/virtual/dmi/id';

type Signs = readonly (readonly [path: string, sign: RegExp, type: string])[];

/**
 * Each row is a file, a pattern for its content, and a virtualization type. The first match wins: these rows, then
 * systemd's answer, then `SIGNS`.
 */
const INIT_SIGNS: Signs = [
  ['/proc/1/cgroup', /\/docker(?:\/|-[0-9a-f]+\.scope)/, 'docker'],
  ['/proc/1/cgroup', /\/lxc\/|\/machine\.slice\/machine-lxc/, 'lxc'],
  ['/proc/1/cgroup', /\/system\.slice\/containerd\.service/, 'containerd'],
  ['/proc/1/environ', /container=lxc/, 'lxc'],
  ['/proc/1/environ', /container=podman/, 'podman'],
  ['/proc/1/environ', /(?:^|\0)container=(?!lxc|podman)./, 'container'],
];
const SIGNS: Signs = [
  ['/.dockerenv', /^/, 'docker'],
  ['/proc/xen/capabilities', /^(?!.*control_d)/s, 'xen'],
  [`${DMI}/sys_vendor`, /^oVirt$/m, 'oVirt'],
  [`${DMI}/product_name`, /^RHEV Hypervisor$/m, 'RHEV'],
  [`${DMI}/product_name`, /^(?:KVM|KVM Server|Bochs|AHV|CloudStack KVM Hypervisor)$/m, 'kvm'],
  [`${DMI}/product_name`, /^VMware/, 'VMware'],
  [`${DMI}/product_name`, /^OpenStack (?:Compute|Nova)$/m, 'openstack'],
  [`${DMI}/bios_vendor`, /^Xen$/m, 'xen'],
  [`${DMI}/bios_vendor`, /^innotek GmbH$/m, 'virtualbox'],
  [`${DMI}/bios_vendor`, /^(?:Amazon EC2|DigitalOcean|Hetzner)$/m, 'kvm'],
  [`${DMI}/sys_vendor`, /^(?:QEMU|Amazon EC2|DigitalOcean|Google|Scaleway|Nutanix)$/m, 'kvm'],
  [`${DMI}/sys_vendor`, /^KubeVirt$/m, 'KubeVirt'],
  [`${DMI}/sys_vendor`, /^Microsoft Corporation$/m, 'VirtualPC'],
  [`${DMI}/sys_vendor`, /^Parallels/, 'parallels'],
  [`${DMI}/sys_vendor`, /^OpenStack Foundation$/m, 'openstack'],
  ['/proc/cpuinfo', /^model name.*(?:QEMU Virtual CPU|KVM processor)/m, 'kvm'],
];
const HOST_SIGNS: Signs = [
  ['/proc/xen/capabilities', /control_d/, 'xen'],
  ['/proc/modules', /^kvm /m, 'kvm'],
  ['/proc/modules', /^vboxdrv /m, 'virtualbox'],
];
const CONTAINERS = ['docker', 'lxc', 'containerd', 'podman'];

export const virtual: Collector = {
  name: 'virtual',
  provides: ['virtualization_type', 'virtualization_role', 'virtualization_tech_guest', 'virtualization_tech_host'],
  minimal: false,
  needs: () => ({
    read: [...INIT_SIGNS, ...SIGNS, ...HOST_SIGNS].map(([path]) => path).concat('/run/systemd/container'),
    list: ['/dev/kvm'],
  }),
  collect(survey) {
    const container = contentOf(survey, '/run/systemd/container');
    const guest = [...typesBy(INIT_SIGNS, survey), ...(container ? [container] : []), ...typesBy(SIGNS, survey)];
    const host = [...typesBy(HOST_SIGNS, survey), ...(survey.paths.has('/dev/kvm') ? ['kvm'] : [])];
    if (container || guest.some((type) => CONTAINERS.includes(type))) guest.push('container');
    if (guest.length === 0 && /^virtio /m.test(survey.files.get('/proc/modules') ?? '') && host.length === 0)
      guest.push('kvm');
    return {
      virtualization_type: guest[0] ?? host[0] ?? 'NA',
      virtualization_role: guest.length > 0 ? 'guest' : host.length > 0 ? 'host' : 'NA',
      virtualization_tech_guest: [...new Set(guest)],
      virtualization_tech_host: [...new Set(host)],
    };
  },
};

function typesBy(signs: Signs, { files }: Survey): string[] {
  return signs.filter(([path, sign]) => files.has(path) && sign.test(files.get(path) ?? '')).map(([, , type]) => type);
}
