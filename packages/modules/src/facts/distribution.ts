import type { PlainObject, Survey } from '@tsible/core/module';
import { type Collector, contentOf, parseAssignments } from './collector.js';

const OS_RELEASE = '/etc/os-release';
const REDHAT_RELEASE = '/etc/redhat-release';
const UNKNOWN = 'NA';
export const LSB_PROGRAM = '/usr/bin/lsb_release';

/**
 * By the `ID` in os-release: Ansible's name for the distribution, its family, and the file and variety that Ansible
 * reports.
 */
type Known = readonly [name: string, family: string, variety: string, file?: string];

const redHat = (name: string): Known => [name, 'RedHat', 'RedHat', REDHAT_RELEASE];
const debian = (name: string): Known => [name, 'Debian', 'Debian'];
const suse = (name: string): Known => [name, 'Suse', 'SUSE'];

const KNOWN = new Map<string, Known>(
  Object.entries({
    debian: debian('Debian'),
    raspbian: debian('Debian'),
    ubuntu: debian('Ubuntu'),
    linuxmint: debian('Linux Mint'),
    devuan: debian('Devuan'),
    kali: debian('Kali'),
    neon: ['KDE neon', 'Debian', UNKNOWN],
    parrot: debian('Parrot'),
    'cumulus-linux': debian('Cumulus Linux'),
    deepin: debian('Deepin'),
    uos: debian('Uos'),
    pardus: ['Pardus GNU/Linux', 'Debian', UNKNOWN],
    osmc: ['OSMC', 'Debian', UNKNOWN],
    steamos: debian('SteamOS'),
    pop: ['Pop!_OS', 'Debian', UNKNOWN],
    rhel: redHat('RedHat'),
    centos: redHat('CentOS'),
    rocky: redHat('Rocky'),
    almalinux: redHat('AlmaLinux'),
    fedora: redHat('Fedora'),
    cloudlinux: redHat('CloudLinux'),
    alinux: redHat('Alibaba'),
    tencentos: redHat('TencentOS'),
    eurolinux: redHat('EuroLinux'),
    miraclelinux: redHat('MIRACLE'),
    euleros: redHat('EulerOS'),
    virtuozzo: redHat('Virtuozzo'),
    scientific: redHat('Scientific'),
    kylin: ['Kylin Linux Advanced Server', 'RedHat', UNKNOWN],
    ol: ['OracleLinux', 'RedHat', 'OracleLinux', '/etc/oracle-release'],
    amzn: ['Amazon', 'RedHat', 'Amazon'],
    openEuler: ['openEuler', 'RedHat', UNKNOWN],
    'opensuse-leap': suse('openSUSE Leap'),
    'opensuse-tumbleweed': suse('openSUSE Tumbleweed'),
    'opensuse-microos': suse('openSUSE MicroOS'),
    'sl-micro': suse('SL-Micro'),
    sles: suse('SLES'),
    sles_sap: suse('SLES_SAP'),
    sled: suse('SLED'),
    alpine: ['Alpine', 'Alpine', 'Alpine', '/etc/alpine-release'],
    arch: ['Archlinux', 'Archlinux', 'Archlinux', '/etc/arch-release'],
    archarm: ['Archlinux', 'Archlinux', 'Archlinux', '/etc/arch-release'],
    manjaro: ['Archlinux', 'Archlinux', 'Archlinux', '/etc/arch-release'],
    gentoo: ['Gentoo', 'Gentoo', 'Gentoo', '/etc/gentoo-release'],
    flatcar: ['Flatcar', 'Flatcar', 'Flatcar'],
  } satisfies Record<string, Known>),
);

export interface Distribution {
  readonly name: string;
  readonly family: string;
  readonly version: string;
  readonly major: string;
  readonly minor: string | undefined;
  readonly release: string;
  readonly variety: string;
  readonly file: string;
}

type Files = Pick<Survey, 'files'> & Partial<Pick<Survey, 'paths'>>;

export const distribution: Collector = {
  name: 'distribution',
  provides: ['distribution_version', 'distribution_release', 'distribution_major_version', 'os_family'],
  minimal: true,
  needs: () => ({
    read: [OS_RELEASE, '/usr/lib/os-release', '/etc/debian_version', REDHAT_RELEASE],
    list: [LSB_PROGRAM],
  }),
  collect: distributionFacts,
};

export function distributionFacts(survey: Files): PlainObject {
  const { name, family, version, major, minor, release, variety, file } = identifyDistribution(survey);
  return {
    distribution: name,
    distribution_release: release,
    distribution_version: version,
    distribution_major_version: major,
    distribution_minor_version: minor,
    distribution_file_path: file,
    distribution_file_variety: variety,
    // These two follow how Ansible recognises each system (modules/setup-distributions).
    distribution_file_parsed: variety === 'Archlinux' ? undefined : true,
    distribution_file_search_string: name === 'RedHat' ? 'Red Hat' : undefined,
    os_family: family,
  };
}

export function readOsRelease({ files }: Files): Readonly<Record<string, string | undefined>> {
  return parseAssignments(files.get(OS_RELEASE) ?? files.get('/usr/lib/os-release'));
}

export function identifyDistribution(survey: Files): Distribution {
  const os = readOsRelease(survey);
  const ownName = os.NAME ?? 'OtherLinux';
  const known = os.NAME === 'LMDE' ? debian('Linux Mint Debian Edition') : KNOWN.get(os.ID ?? '');
  const [name, family, variety, file = OS_RELEASE] = known ?? [ownName, ownName, UNKNOWN];
  const redHatRelease = contentOf(survey, REDHAT_RELEASE);
  const debianVersion = name === 'Debian' ? contentOf(survey, '/etc/debian_version') : undefined;
  // Debian testing has no version, and Ansible takes the word that lsb_release has for that.
  const unreleased = debianVersion && survey.paths?.has(LSB_PROGRAM) ? 'n/a' : debianVersion;
  const version = fullerVersion(os.ID, debianVersion, redHatRelease) ?? os.VERSION_ID ?? unreleased ?? UNKNOWN;
  const [major = UNKNOWN, minorPart] = version.split('.');
  const minor = name === 'Amazon' ? (minorPart ?? UNKNOWN) : /^\d+\.(\d+)/.exec(debianVersion ?? '')?.[1];
  const found = { name, family, version, major, minor, variety, file };
  if (os.NAME === 'CentOS Stream')
    return { ...found, release: 'Stream', variety: 'CentOS', file: '/etc/centos-release' };
  if (family === 'Suse') return { ...found, release: minorPart ?? (name.startsWith('SLE') ? '0' : '') };
  const inBrackets =
    /\((.+)\)/.exec(os.VERSION ?? '') ?? (variety === 'RedHat' ? /\((.+)\)/.exec(redHatRelease ?? '') : null);
  return { ...found, release: os.VERSION_CODENAME ?? inBrackets?.[1] ?? UNKNOWN };
}

/** Debian and CentOS keep the point release out of os-release. */
function fullerVersion(id: string | undefined, debianVersion = '', redHatRelease = ''): string | undefined {
  if (id === 'debian') return /^\d+\.\d+/.exec(debianVersion)?.[0];
  return id === 'centos' ? /release (\d+\.\d+)/.exec(redHatRelease)?.[1] : undefined;
}
