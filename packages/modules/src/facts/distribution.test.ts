import { expect, test } from 'vitest';
import { identifyDistribution } from './distribution.js';

/** The name, version, major version, release and family that Ansible gives for these files in /etc. */
const SYSTEMS = [
  [
    'Debian|12.5|12|bookworm|Debian',
    {
      'os-release':
        'NAME="Debian GNU/Linux"\nVERSION_ID="12"\nVERSION="12 (bookworm)"\nVERSION_CODENAME=bookworm\nID=debian\n',
      debian_version: '12.5\n',
    },
  ],
  [
    'Debian|trixie/sid|trixie/sid|trixie|Debian',
    { 'os-release': 'NAME="Debian GNU/Linux"\nVERSION_CODENAME=trixie\nID=debian\n', debian_version: 'trixie/sid\n' },
  ],
  [
    'Ubuntu|22.04|22|jammy|Debian',
    {
      'os-release':
        'NAME="Ubuntu"\nVERSION_ID="22.04"\nVERSION="22.04.4 LTS (Jammy Jellyfish)"\nVERSION_CODENAME=jammy\nID=ubuntu\n',
      debian_version: 'bookworm/sid\n',
    },
  ],
  [
    'Linux Mint|21.3|21|virginia|Debian',
    {
      'os-release':
        'NAME="Linux Mint"\nVERSION="21.3 (Virginia)"\nID=linuxmint\nVERSION_ID="21.3"\nVERSION_CODENAME=virginia\n',
    },
  ],
  [
    'Debian|11|11|bullseye|Debian',
    {
      'os-release': 'NAME="Raspbian GNU/Linux"\nVERSION_ID="11"\nVERSION_CODENAME=bullseye\nID=raspbian\n',
      debian_version: '11.7\n',
    },
  ],
  [
    'RedHat|9.3|9|Plow|RedHat',
    {
      'os-release': 'NAME="Red Hat Enterprise Linux"\nVERSION="9.3 (Plow)"\nID="rhel"\nVERSION_ID="9.3"\n',
      'redhat-release': 'Red Hat Enterprise Linux release 9.3 (Plow)\n',
    },
  ],
  [
    'CentOS|7.9|7|Core|RedHat',
    {
      'os-release': 'NAME="CentOS Linux"\nVERSION="7 (Core)"\nID="centos"\nVERSION_ID="7"\n',
      'redhat-release': 'CentOS Linux release 7.9.2009 (Core)\n',
      'centos-release': 'CentOS Linux release 7.9.2009 (Core)\n',
    },
  ],
  [
    'CentOS|9|9|Stream|RedHat',
    {
      'os-release': 'NAME="CentOS Stream"\nVERSION="9"\nID="centos"\nVERSION_ID="9"\n',
      'redhat-release': 'CentOS Stream release 9\n',
      'centos-release': 'CentOS Stream release 9\n',
    },
  ],
  [
    'Rocky|9.3|9|Blue Onyx|RedHat',
    {
      'os-release': 'NAME="Rocky Linux"\nVERSION="9.3 (Blue Onyx)"\nID="rocky"\nVERSION_ID="9.3"\n',
      'redhat-release': 'Rocky Linux release 9.3 (Blue Onyx)\n',
    },
  ],
  [
    'AlmaLinux|8.9|8|Midnight Oncilla|RedHat',
    {
      'os-release': 'NAME="AlmaLinux"\nVERSION="8.9 (Midnight Oncilla)"\nID="almalinux"\nVERSION_ID="8.9"\n',
      'redhat-release': 'AlmaLinux release 8.9 (Midnight Oncilla)\n',
    },
  ],
  [
    'OracleLinux|9.3|9|NA|RedHat',
    {
      'os-release': 'NAME="Oracle Linux Server"\nVERSION="9.3"\nID="ol"\nVERSION_ID="9.3"\n',
      'redhat-release': 'Red Hat Enterprise Linux release 9.3 (Plow)\n',
    },
  ],
  [
    'Fedora|40|40||RedHat',
    {
      'os-release':
        'NAME="Fedora Linux"\nVERSION="40 (Server Edition)"\nID=fedora\nVERSION_ID=40\nVERSION_CODENAME=""\n',
      'redhat-release': 'Fedora release 40 (Forty)\n',
    },
  ],
  ['Amazon|2|2|NA|RedHat', { 'os-release': 'NAME="Amazon Linux"\nVERSION="2"\nID="amzn"\nVERSION_ID="2"\n' }],
  [
    'Amazon|2023|2023|NA|RedHat',
    { 'os-release': 'NAME="Amazon Linux"\nVERSION="2023"\nID="amzn"\nVERSION_ID="2023"\n' },
  ],
  [
    'openSUSE Leap|15.5|15|5|Suse',
    { 'os-release': 'NAME="openSUSE Leap"\nVERSION="15.5"\nID="opensuse-leap"\nVERSION_ID="15.5"\n' },
  ],
  [
    'openSUSE Tumbleweed|20240401|20240401||Suse',
    { 'os-release': 'NAME="openSUSE Tumbleweed"\nID="opensuse-tumbleweed"\nVERSION_ID="20240401"\n' },
  ],
  ['SLES|15.5|15|5|Suse', { 'os-release': 'NAME="SLES"\nVERSION="15-SP5"\nVERSION_ID="15.5"\nID="sles"\n' }],
  ['Alpine|3.19.1|3|NA|Alpine', { 'os-release': 'NAME="Alpine Linux"\nID=alpine\nVERSION_ID=3.19.1\n' }],
  ['Archlinux|NA|NA|NA|Archlinux', { 'os-release': 'NAME="Arch Linux"\nID=arch\nBUILD_ID=rolling\n' }],
  ['Some OS|1.2|1|NA|Some OS', { 'os-release': 'NAME="Some OS"\nID=someos\nVERSION_ID=1.2\n' }],
];

test.each(SYSTEMS)('%s', (expected, etc) => {
  const files = new Map(Object.entries(etc).map(([name, text]) => [`/etc/${name}`, text]));
  const { name, version, major, release, family } = identifyDistribution({ files });
  expect([name, version, major, release, family].join('|')).toBe(expected);
});
